//! The genes by which samples are compared.

use rayon::prelude::*;

use crate::prepare::Transformed;
use crate::{Expression, Measurements, Profiles};

/// Enough genes to compare two samples by.
const GENES: usize = 256;

pub struct Probe {
    /// Their rows in the data.
    pub genes: Vec<usize>,
    /// Their transformed values in every sample.
    pub values: Profiles,
}

impl Probe {
    pub fn new(data: &Measurements, transform: Transformed) -> Self {
        let genes = well_seen_genes(data.expression());
        let samples: Vec<usize> = (0..data.expression().samples()).collect();
        let mut values = data.expression().dense(&genes, &samples);
        transform.apply(&mut values, &transform.factors(data));
        Self { genes, values }
    }

    /// Makes a sample's values missing.
    pub fn forget(&mut self, sample: usize) {
        (0..self.values.len()).for_each(|gene| self.values.row_mut(gene)[sample] = f64::NAN);
    }
}

/// Genes that are neither zero nor missing in most samples, spread evenly by name. Where those are few, the best seen.
fn well_seen_genes(values: &Expression) -> Vec<usize> {
    let times_seen = |gene: usize| {
        let mut seen = 0;
        values.visit(gene, |_, value| seen += usize::from(value.abs() > 0.0));
        seen
    };
    let seen: Vec<usize> = (0..values.names().len()).into_par_iter().map(times_seen).collect();
    let mut descending = seen.clone();
    descending.sort_unstable_by(|a, b| b.cmp(a));
    let fewest = descending.get(GENES).copied().unwrap_or(0).min(values.samples() / 2).max(1);
    let genes: Vec<usize> = values.genes_by_name().into_iter().filter(|&gene| seen[gene] >= fewest).collect();
    let taken = genes.len().min(GENES);
    (0..taken).map(|place| genes[place * genes.len() / taken]).collect()
}
