//! Decides which way round a table is, and what each column holds. The table's shape is never a clue.

use crate::config::GenesIn;
use grn_core::text::shorten;

use super::clues::Clues;
use super::header::Header;
use super::text::{Rows, is_missing, is_number};
use super::words::{Role, is_statistic, key};
use crate::Result;
use grn_core::names::{NameIndex, groups};

/// What the columns of a table hold.
pub(crate) struct Layout {
    /// The column that names the rows, if one does.
    pub names: Option<usize>,
    /// Other columns that hold no expression values.
    pub details: Vec<usize>,
    pub numbers: Vec<usize>,
    /// Whether the format says that all of `numbers` are samples or genes.
    pub is_stated: bool,
    /// The orientation, and the reason for it, if the header settles it.
    pub genes_in: Option<(GenesIn, &'static str)>,
}

impl Layout {
    /// That of a format with gene names first, and samples in these columns.
    pub fn stated(details: Vec<usize>, samples: std::ops::Range<usize>) -> Self {
        let genes_in = Some((GenesIn::Rows, "the format"));
        Self { names: Some(0), details, numbers: samples.collect(), is_stated: true, genes_in }
    }

    pub fn of(header: &Header, rows: &Rows, clues: &Clues) -> Result<Self> {
        let cells =
            |column: usize| rows.ahead().iter().map(move |row| row.cell(column)).filter(|cell| !is_missing(cell));
        let is_text = |column: usize| cells(column).next().is_some() && !cells(column).any(is_number);
        let roles: Vec<Option<Role>> = header.names.iter().map(|name| clues.role(name)).collect();
        // The names may stand behind a column of row numbers, or further right.
        let is_named = |column: &usize| matches!(roles[*column], Some(Role::Gene | Role::Sample)) && is_text(*column);
        let starts_with_numbers = roles[header.first].is_none() && cells(header.first).all(is_number);
        let first = (header.first..roles.len()).find(is_named).filter(|_| starts_with_numbers).unwrap_or(header.first);
        let counter = (first != header.first
            && ["", "index", "unnamed0", "x"].contains(&key(&header.names[header.first]).as_str()))
        .then_some(header.first);
        let corner = header.names[first].as_str();

        let mut genes_in = match (clues.config.genes_in, roles[first]) {
            (GenesIn::Auto, Some(Role::Gene)) => Some((GenesIn::Rows, "the corner cell")),
            (GenesIn::Auto, _) if roles.contains(&Some(Role::Time)) => Some((GenesIn::Columns, "the time column")),
            (GenesIn::Auto, Some(Role::Sample | Role::Series | Role::Knockout)) => {
                Some((GenesIn::Columns, "the corner cell"))
            }
            (GenesIn::Auto, _) => None,
            (given, _) => Some((given, "`genes_in`")),
        };
        let mostly_words = 2 * cells(first).filter(|cell| !is_number(cell)).count() > cells(first).count();
        let first_names_rows = match (genes_in, roles[first]) {
            (Some((GenesIn::Rows, _)), _) | (_, Some(Role::Sample)) => true,
            (_, Some(Role::Time | Role::Series | Role::Knockout)) => false,
            _ => mostly_words || ["", "id", "name", "index", "unnamed0"].contains(&key(corner).as_str()),
        };
        if !first_names_rows && genes_in.is_none() {
            let all_differ = groups(cells(first)).len() == cells(first).count();
            if all_differ && cells(first).all(|cell| cell.iter().all(u8::is_ascii_digit)) {
                let problem = format!(
                    "the first column, `{}`, holds whole numbers, which may be gene IDs or a gene's values. Say which with `genes_in` (--genes-in): rows for IDs, columns for values",
                    shorten(corner)
                );
                return Err(rows.error(header.line, problem));
            }
            genes_in = Some((GenesIn::Columns, "the lack of row names"));
        }

        let genes_in_columns = matches!(genes_in, Some((GenesIn::Columns, _)));
        let of_samples = [clues.named_columns(), vec!["batch".into()]].concat();
        let mut layout = Self {
            names: first_names_rows.then_some(first),
            details: Vec::new(),
            numbers: Vec::new(),
            is_stated: false,
            genes_in,
        };
        for (column, name) in header.names.iter().enumerate().skip(header.first) {
            if [layout.names, counter].contains(&Some(column)) {
                continue;
            }
            let leading = layout.numbers.is_empty();
            let by_name = match roles[column] {
                Some(Role::Gene | Role::GeneDetail) => {
                    !genes_in_columns && (leading || roles[column] == Some(Role::Gene) || key(name).contains("length"))
                }
                // Further right, a short word such as `Rep` or `run` is more likely a gene.
                Some(_) => genes_in_columns && (leading || name.len() > 3 || of_samples.contains(&key(name))),
                None if genes_in_columns => of_samples.contains(&key(name)),
                None => is_statistic(name),
            };
            if name.is_empty() && cells(column).next().is_some() {
                return Err(rows.error(
                    header.line,
                    format!("column {} has values but no name. Name it or remove it", column + 1),
                ));
            } else if by_name || is_text(column) {
                layout.details.push(column);
            } else if !name.is_empty() {
                layout.numbers.push(column);
            }
        }
        if layout.numbers.is_empty() {
            return Err(rows.error(
                header.line,
                "no column holds expression values. A table needs a header, and numbers below it",
            ));
        }
        Ok(layout)
    }
}

/// The orientation that the other files support, and the reason for it.
pub(crate) fn orient(row_names: &[String], column_names: &[String], clues: &Clues) -> (GenesIn, &'static str) {
    let by_sheet = clues.sheet.map(|sheet| sheet.overlap(column_names).0.cmp(&sheet.overlap(row_names).0));
    let by_list =
        clues.genes.map(|genes| NameIndex::new(row_names).count(genes).cmp(&NameIndex::new(column_names).count(genes)));
    let votes = [(by_sheet, "the sample sheet"), (by_list, "the list of genes")];
    let decided = votes.into_iter().find_map(|(vote, reason)| Some((vote.filter(|vote| vote.is_ne())?, reason)));
    decided.map_or((GenesIn::Rows, "default"), |(vote, reason)| {
        (if vote.is_gt() { GenesIn::Rows } else { GenesIn::Columns }, reason)
    })
}
