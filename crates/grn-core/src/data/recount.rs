//! Finds the counts behind cells that were normalised, and perhaps logged.
//!
//! A logged value of a shallow cell is lower on average, so that depth would make genes correlate. The smallest value of a
//! cell stands for one read, which shows the others.

use std::sync::Arc;

use crate::{Block, CellWriter, Expression, Invalid, Shelf};

/// What undoes no logarithm, the natural one of 1 + x, and the binary one.
const INVERSES: [fn(f64) -> f64; 3] = [|value| value, f64::exp_m1, |value| value.exp2() - 1.0];
const PROBED_CELLS: usize = 50;
/// Larger counts suffer too much from rounding to tell anything.
const TELLING: std::ops::Range<f64> = 1.1..20.0;
const FEWEST_TELLING: usize = 100;
const TOLERANCE: f64 = 0.03;
const LEAST_WHOLE: f64 = 0.98;

impl Expression {
    /// None unless these are cells whose values are no counts, but were made of counts.
    pub(super) fn recounted(&self, shelf: &Arc<dyn Shelf>) -> Result<Option<Self>, Invalid> {
        let probed = self.first_cells();
        let are_made = probed.iter().flatten().all(|&value| value > 0.0)
            && probed.iter().flatten().any(|value| value.fract() > 0.0);
        let inverse = INVERSES.into_iter().find(|&inverse| are_made && gives_counts(&probed, inverse));
        let Some(inverse) = inverse.filter(|_| self.is_of_cells()) else { return Ok(None) };
        let cells = self.clone().into_streamed(shelf)?;
        if cells.census().range.0 < 0.0 {
            return Ok(None);
        }
        let mut writer = CellWriter::new(shelf.clone(), self.samples());
        let recount = |block: Block| {
            let values = block.cells().flat_map(|(_, _, values)| counts(values, inverse)).map(f64::round).collect();
            Block { values, ..block }
        };
        cells.scan(recount, |block| {
            for (cell, genes, values) in block.cells() {
                genes.iter().zip(values).for_each(|(&gene, &count)| writer.add(gene as usize, cell, count));
            }
        });
        Ok(Some(writer.finish(self.names().to_vec())?.into()))
    }

    /// The values that are not zero.
    fn first_cells(&self) -> Vec<Vec<f64>> {
        if let Self::Streamed(cells) = self {
            let block = cells.first_block().unwrap_or_default();
            return block.cells().take(PROBED_CELLS).map(|(_, _, values)| values.to_vec()).collect();
        }
        let (genes, cells): (Vec<usize>, Vec<usize>) =
            ((0..self.names().len()).collect(), (0..self.samples().min(PROBED_CELLS)).collect());
        let values = self.dense(&genes, &cells);
        cells.iter().map(|&cell| values.rows().map(|row| row[cell]).filter(|&value| value != 0.0).collect()).collect()
    }
}

fn counts(cell: &[f64], inverse: fn(f64) -> f64) -> impl Iterator<Item = f64> {
    let one = inverse(cell.iter().copied().fold(f64::INFINITY, f64::min));
    cell.iter().map(move |&value| inverse(value) / one)
}

fn gives_counts(cells: &[Vec<f64>], inverse: fn(f64) -> f64) -> bool {
    let telling: Vec<f64> =
        cells.iter().flat_map(|cell| counts(cell, inverse)).filter(|count| TELLING.contains(count)).collect();
    let whole = telling.iter().filter(|count| (*count - count.round()).abs() < TOLERANCE).count();
    telling.len() >= FEWEST_TELLING && whole as f64 >= LEAST_WHOLE * telling.len() as f64
}
