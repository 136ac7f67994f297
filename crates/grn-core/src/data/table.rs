use serde::{Deserialize, Serialize};

/// A result that is written as `<name>.tsv`.
///
/// ```
/// let table = grn_core::Table::new("noise").text("gene", ["a", "b"]).numbers("sd", [0.5, 0.25]);
/// assert_eq!(table.rows(), 2);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The file's name, without its extension.
    pub name: String,
    /// Headers with their columns, all of one length.
    pub columns: Vec<(String, Column)>,
}

/// The cells of one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    /// Names or labels.
    Text(Vec<String>),
    /// Numbers. `None` is a cell that does not apply.
    Numbers(Vec<Option<f64>>),
}

impl Table {
    /// A table without columns.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), columns: Vec::new() }
    }

    /// Adds a column of text.
    pub fn text(mut self, header: &str, cells: impl IntoIterator<Item = impl ToString>) -> Self {
        self.columns.push((header.into(), Column::Text(cells.into_iter().map(|cell| cell.to_string()).collect())));
        self
    }

    /// Adds a column of numbers, or of optional numbers.
    pub fn numbers(mut self, header: &str, cells: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        self.columns.push((header.into(), Column::Numbers(cells.into_iter().map(Into::into).collect())));
        self
    }

    /// The length of the columns.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.rows())
    }

    /// Whether a report can keep and show it. A larger table is in its own file only.
    pub fn is_small(&self) -> bool {
        const MOST_CELLS: usize = 50_000;
        self.rows() * self.columns.len() <= MOST_CELLS
    }

    /// The column with this header.
    pub fn column(&self, header: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.0 == header).map(|column| &column.1)
    }

    /// A cell of a column of text; empty if there is no such column.
    pub fn text_at(&self, header: &str, row: usize) -> &str {
        if let Some(Column::Text(cells)) = self.column(header) { &cells[row] } else { "" }
    }

    /// A cell of a column of numbers.
    pub fn number_at(&self, header: &str, row: usize) -> Option<f64> {
        if let Some(Column::Numbers(cells)) = self.column(header) { cells[row] } else { None }
    }

    /// Whether the columns have one length, and every number is finite.
    pub(crate) fn is_sound(&self) -> bool {
        self.columns.iter().all(|(_, column)| {
            let finite = match column {
                Column::Text(_) => true,
                Column::Numbers(cells) => cells.iter().flatten().all(|cell| cell.is_finite()),
            };
            finite && column.rows() == self.rows()
        })
    }
}

impl Column {
    fn rows(&self) -> usize {
        match self {
            Self::Text(cells) => cells.len(),
            Self::Numbers(cells) => cells.len(),
        }
    }
}
