//! Cuts a large single-cell matrix to the genes that are worth making dense.

use rayon::prelude::*;

use super::PrepareConfig;
use super::transform::are_counts;
use crate::simd::fast_ln;
use crate::stats::median;
use crate::text::{count, thousands};
use crate::{Expression, Measurements, Run};

/// A sparse matrix with more values than this, zeros included, is cut. Made dense, it takes 400 MB.
const DENSE_VALUES: usize = 50_000_000;
/// The usual number of highly variable genes in single-cell studies.
const DEFAULT_GENES: usize = 2000;

impl PrepareConfig {
    /// Keeps the most variable genes of large sparse data, and those that are listed. Other data stay as they are.
    /// Call it once, on all cells, so that every fold has the same genes.
    pub fn narrow(&self, data: Measurements, run: &Run) -> Measurements {
        self.narrow_beyond(DENSE_VALUES, data, run)
    }

    pub(super) fn narrow_beyond(&self, most_values: usize, data: Measurements, run: &Run) -> Measurements {
        let (values, genes) = (data.expression(), data.genes().len());
        let totals = data.totals();
        if matches!(values, Expression::Dense(_)) || genes * values.samples() <= most_values {
            return data.with_totals(totals);
        }
        let scatters = scatters(values, &totals);
        let mut kept = values.genes_by_name();
        kept.sort_by(|&a, &b| scatters[b].total_cmp(&scatters[a]));
        kept.truncate(self.top_genes.unwrap_or(DEFAULT_GENES));
        kept.extend([data.context().regulators.listed(), data.targets()].into_iter().flatten().flatten());
        kept.sort_unstable();
        kept.dedup();
        run.notice(format!(
            "kept {} of {}: the most variable, and those that are listed. `top_genes` changes that",
            thousands(kept.len()),
            count(genes, "gene")
        ));
        data.into_genes(&kept, totals)
    }
}

/// Each gene's sum of squares about its mean. Counts are judged normalised and logged.
fn scatters(values: &Expression, totals: &[f64]) -> Vec<f64> {
    let (usual, are_counts) = (median(totals.iter().copied()).max(1.0), are_counts(values));
    let scatter = |gene: usize| {
        let (mut sum, mut squares) = (0.0, 0.0);
        values.visit(gene, |cell, value| {
            let value = if are_counts { fast_ln(1.0 + value.max(0.0) * usual / totals[cell].max(1.0)) } else { value };
            if !value.is_nan() {
                sum += value;
                squares += value * value;
            }
        });
        squares - sum * sum / totals.len() as f64
    };
    (0..values.names().len()).into_par_iter().map(scatter).collect()
}
