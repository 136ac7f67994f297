//! Finds samples that are empty, or far from all others in most genes. A knockout moves a minority of genes, and a cell
//! of a rare type has its like.

use rayon::prelude::*;

use super::probe::Probe;
use crate::Measurements;
use crate::stats::{median, two_sided_z};

/// With fewer genes or samples, nothing says what a usual sample is like.
const FEWEST_GENES: usize = 20;
const FEWEST_SAMPLES: usize = 8;
/// A sample is suspect if its median gene is this many times as far from its usual level as in the median sample.
const SUSPECT: f64 = 3.0;
/// From here on it is wild even if it has its like: no cell differs so much, but two unlogged samples do.
const ABSURD: f64 = 30.0;
/// A sample is like another if their deviations have a squared cosine of at least this, and more than chance gives.
const ALIKE: f64 = 0.2;
/// The chance that noise passes for the like of any sample.
const CHANCE: f64 = 0.01;
/// Where more than this share of the samples are suspect, they are a kind of their own.
const MOST_SUSPECTS: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Empty,
    Faint,
    Wild,
}

impl Fault {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Empty => "empty sample",
            Self::Faint => "nearly empty cell",
            Self::Wild => "wild sample",
        }
    }

    pub fn setting(self) -> &'static str {
        if self == Self::Faint { "min_genes" } else { "drop_wild_samples" }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Empty => "every value is zero or missing",
            Self::Faint => "it shows too few genes",
            Self::Wild => "most genes are far from their usual level, and no other sample is like it",
        }
    }
}

pub fn find(data: &Measurements, probe: &Probe) -> Vec<(usize, Fault)> {
    if probe.genes.len() < FEWEST_GENES {
        return Vec::new();
    }
    let empty = empty_samples(data);
    let is_knockout = |sample: usize| data.design().interventions().iter().any(|hit| hit.sample == sample);
    let wild = wild_samples(probe).into_iter().filter(|sample| !empty.contains(sample) && !is_knockout(*sample));
    empty.iter().map(|&sample| (sample, Fault::Empty)).chain(wild.map(|sample| (sample, Fault::Wild))).collect()
}

/// In ratios, a sample of zeros is the reference that the others were divided by.
fn empty_samples(data: &Measurements) -> Vec<usize> {
    let totals = data.totals();
    let empty: Vec<usize> = (0..totals.len()).filter(|&sample| totals[sample] == 0.0).collect();
    if empty.is_empty() || data.expression().find_gene(|value| value < 0.0).is_some() { Vec::new() } else { empty }
}

fn wild_samples(probe: &Probe) -> Vec<usize> {
    let samples = probe.values.samples();
    let rows: Vec<&[f64]> = probe.values.rows().collect();
    let genes: Vec<Vec<f64>> = rows.into_par_iter().filter_map(deviations).collect();
    if genes.len() < FEWEST_GENES || samples < FEWEST_SAMPLES {
        return Vec::new();
    }
    let size_of = |sample: usize| median(genes.iter().map(|gene| gene[sample].abs()));
    let sizes: Vec<f64> = (0..samples).into_par_iter().map(size_of).collect();
    let usual = median(sizes.iter().copied());
    let suspects: Vec<usize> = (0..samples).filter(|&sample| sizes[sample] > SUSPECT * usual).collect();
    if suspects.len() as f64 > MOST_SUSPECTS * samples as f64 {
        return Vec::new();
    }
    let is_wild = |&sample: &usize| sizes[sample] > ABSURD * usual || !has_like(&genes, sample);
    suspects.into_par_iter().filter(is_wild).collect()
}

/// A gene's distances from its median, in units of their own median. None if most values are the same.
fn deviations(values: &[f64]) -> Option<Vec<f64>> {
    let centre = median(values.iter().copied());
    let spread = median(values.iter().map(|value| (value - centre).abs()));
    (spread > 0.0).then(|| values.iter().map(|value| (value - centre) / spread).collect())
}

fn has_like(genes: &[Vec<f64>], sample: usize) -> bool {
    let samples = genes[0].len();
    let (mut products, mut squares) = (vec![0.0; samples], vec![0.0; samples]);
    for gene in genes.iter().filter(|gene| !gene[sample].is_nan()) {
        for (other, value) in gene.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            products[other] += gene[sample] * value;
            squares[other] += value * value;
        }
    }
    let least = ALIKE.max(two_sided_z(CHANCE / samples as f64).powi(2) / genes.len() as f64).sqrt();
    (0..samples).any(|other| other != sample && products[other] > least * (squares[sample] * squares[other]).sqrt())
}
