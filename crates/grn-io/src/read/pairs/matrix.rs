//! A matrix with regulators along one side and targets along the other.

use std::collections::HashMap;

use grn_core::names::groups;

use super::columns::{REGULATOR, TARGET};
use super::{PairRow, Pairs};
use crate::Result;
use crate::read::grid::{Columns, Grid};
use crate::read::header::Header;
use crate::read::text::{Decimal, Row, Rows, is_missing, is_number};
use crate::read::words::key;

/// CellOracle's base network has a row for each peak, with its gene under this header.
const GENE_OF_PEAK: &[u8] = b"gene_short_name";

/// What becomes of the cells that are 0. Most of a motif matrix are.
#[derive(Clone, Copy, PartialEq)]
pub enum Zeros {
    Kept,
    KeptAmongProbabilities,
}

/// The number of columns before the values, if these rows are a matrix.
pub fn label_columns(rows: &Rows) -> Option<usize> {
    if let Some(column) = rows.ahead()[0].cells.iter().take(3).position(|cell| cell == GENE_OF_PEAK) {
        return Some(column + 1);
    }
    let is_matrix_row = |row: &&Row| {
        let mut cells = row.filled().map(|column| row.cell(column));
        let name = cells.next().unwrap_or_default();
        (!is_number(name) || row.span() > 4) && row.span() > 1 && cells.all(|cell| is_number(cell) || is_missing(cell))
    };
    let matrix_rows = rows.ahead().iter().filter(is_matrix_row).count();
    (matrix_rows > 0 && 2 * matrix_rows + 1 >= rows.ahead().len()).then_some(1)
}

impl Pairs {
    pub(super) fn add_matrix(&mut self, mut rows: Rows, labels: usize, zeros: Zeros) -> Result<()> {
        let header = Header::take(&mut rows)?;
        let first = header.first + labels;
        let numbers: Vec<usize> = (first..header.names.len()).collect();
        let decimal = Decimal::Auto.detect(rows.ahead().iter().flat_map(|row| row.cells.iter().skip(first)));
        if numbers.is_empty() {
            return Err(rows.error(header.line, "a matrix needs a header that names its columns"));
        }
        let grid = Grid::read(rows, &header, &Columns { labels: vec![first - 1], numbers, decimal })?;
        let (row_names, column_names) = (&grid.labels[0].labels, &header.names[first..]);
        let regulators_in_rows = labels == 1 && self.has_regulators_in_rows(&header.names[first - 1], &grid);

        let mut index = HashMap::new();
        let mut gene = |name: &String| {
            *index.entry(name.clone()).or_insert_with(|| {
                self.genes.push(name.clone());
                self.genes.len() - 1
            })
        };
        let across: Vec<usize> = column_names.iter().map(&mut gene).collect();
        let are_probabilities = grid.values.iter().all(|value| value.is_nan() || (0.0..=1.0).contains(value))
            && grid.values.iter().any(|value| value.fract() > 0.0);
        let is_kept = |value: &f64| !value.is_nan() && (*value != 0.0 || zeros == Zeros::Kept || are_probabilities);
        for repeats in groups(row_names) {
            let down = gene(&row_names[repeats[0]]);
            for (column, &other) in across.iter().enumerate() {
                // A gene with several rows, one for each of its peaks, takes the strongest.
                let cells = repeats.iter().map(|&row| grid.values[row * across.len() + column]).filter(is_kept);
                let Some(value) = cells.max_by(|a, b| a.abs().total_cmp(&b.abs())) else { continue };
                let (regulator, target) = if regulators_in_rows { (down, other) } else { (other, down) };
                self.rows.push(PairRow { value, ..PairRow::plain(regulator, target, grid.lines[repeats[0]]) });
            }
        }
        Ok(())
    }

    /// By the corner cell, or else by the shorter side, or else by the values.
    fn has_regulators_in_rows(&mut self, corner: &str, grid: &Grid) -> bool {
        let corner = key(corner);
        if [REGULATOR, TARGET].concat().contains(&corner.as_str()) {
            return REGULATOR.contains(&corner.as_str());
        }
        let rows = grid.lines.len();
        let in_rows = if rows * rows == grid.values.len() {
            square_has_regulators_in_rows(&grid.values, rows)
        } else {
            rows * rows < grid.values.len()
        };
        let (taken, other) = if in_rows { ("regulators", "target") } else { ("targets", "regulator") };
        self.notices.push(format!(
            "took {} as a matrix with {taken} in rows. If it is the other way round, write `{other}` in its corner cell",
            self.path.display()
        ));
        in_rows
    }
}

/// Regulators are the side with far fewer genes that have an edge. Else scores are GENIE3's, which has regulators in
/// rows, and marks are Inferelator's, which has targets there.
fn square_has_regulators_in_rows(values: &[f64], size: usize) -> bool {
    let edges = || (0..values.len()).filter(|&cell| values[cell].abs() > 0.0 && cell / size != cell % size);
    let (rows, columns) =
        (groups(edges().map(|cell| cell / size)).len(), groups(edges().map(|cell| cell % size)).len());
    if 2 * rows.min(columns) <= rows.max(columns) {
        rows < columns
    } else {
        values.iter().any(|value| value.fract().abs() > 0.0)
    }
}
