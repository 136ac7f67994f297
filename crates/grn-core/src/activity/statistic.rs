//! Activities before they are standardised. Genes are visited once, and only their values that are not zero.

use rayon::prelude::*;

use crate::{Entries, Profiles, Signature, Signatures, Statistic};

/// The genes whose entries are held at once.
const BLOCK: usize = 512;
/// Keeps the t value of a sample that follows the weights exactly finite.
const LEAST_UNEXPLAINED: f64 = 1e-12;

/// A gene less its mean: `base` in every sample, plus the entries.
struct Centred {
    base: f64,
    entries: Entries,
}

/// For each sample, the sum of all genes and of their squares.
struct Totals {
    sums: Vec<f64>,
    squares: Vec<f64>,
}

/// Sets x samples. `gene(number)` gives a gene's entries, and `means` are those of all genes.
pub fn raw_activities(
    signatures: &Signatures,
    means: &[f64],
    samples: usize,
    gene: &(dyn Fn(usize) -> Option<Entries> + Sync),
) -> Profiles {
    let names = signatures.sets.iter().map(|set| set.name.clone()).collect();
    let mut activities = Profiles::new(names, samples, vec![0.0; signatures.sets.len() * samples]);
    let mut totals = Totals { sums: vec![0.0; samples], squares: vec![0.0; samples] };
    let mut bases = Vec::with_capacity(means.len());
    for first in (0..means.len()).step_by(BLOCK) {
        let numbers = first..means.len().min(first + BLOCK);
        let centre = |number: usize| Centred::new(gene(number), means[number]);
        let block: Vec<Centred> = numbers.clone().into_par_iter().map(centre).collect();
        let add_members = |(row, set): (&mut [f64], &Signature)| {
            for &(member, weight) in set.members.iter().filter(|member| numbers.contains(&member.0)) {
                block[member - first].each(|sample, value| row[sample] += weight * value);
            }
        };
        let rows = activities.values_mut().par_chunks_mut(samples.max(1)).zip(&signatures.sets);
        rayon::join(|| rows.for_each(add_members), || block.iter().for_each(|gene| totals.add(gene)));
        bases.extend(block.iter().map(|gene| gene.base));
    }
    totals.add_bases(&bases);
    activities.values_mut().par_chunks_mut(samples.max(1)).zip(&signatures.sets).for_each(|(row, set)| {
        let base: f64 = set.members.iter().map(|&(member, weight)| weight * bases[member]).sum();
        row.iter_mut().for_each(|product| *product += base);
        if signatures.statistic == Statistic::Slope {
            let weights = Weights::of(&set.members, means.len());
            let samples = row.iter_mut().zip(&totals.sums).zip(&totals.squares);
            samples.for_each(|((product, &sum), &squares)| *product = weights.t_value(*product, sum, squares));
        }
    });
    activities
}

impl Centred {
    /// A missing value, or a missing gene, counts as the mean.
    fn new(entries: Option<Entries>, mean: f64) -> Self {
        let Some(mut entries) = entries else { return Self { base: 0.0, entries: Entries::default() } };
        // Without zeros the mean may dwarf the spread, and is best taken off before anything is squared.
        let base = if entries.zeros > 0 { -mean } else { 0.0 };
        for value in &mut entries.values {
            *value = if value.is_nan() { -base } else { *value - (mean + base) };
        }
        Self { base, entries }
    }

    #[inline]
    fn each(&self, mut visit: impl FnMut(usize, f64)) {
        let Entries { samples, values, .. } = &self.entries;
        samples.iter().zip(values).for_each(|(&sample, &value)| visit(sample as usize, value));
    }
}

impl Totals {
    fn add(&mut self, gene: &Centred) {
        gene.each(|sample, value| {
            self.sums[sample] += value;
            self.squares[sample] += value * (value + 2.0 * gene.base);
        });
    }

    fn add_bases(&mut self, bases: &[f64]) {
        let (sum, squares) = (bases.iter().sum::<f64>(), bases.iter().map(|base| base * base).sum::<f64>());
        self.sums.iter_mut().for_each(|total| *total += sum);
        self.squares.iter_mut().for_each(|total| *total += squares);
    }
}

/// The weights of one set over all genes, most of which are zero.
pub struct Weights {
    genes: f64,
    mean: f64,
    scatter: f64,
}

impl Weights {
    pub fn of(members: &[(usize, f64)], genes: usize) -> Self {
        let genes = genes as f64;
        let mean = members.iter().map(|member| member.1).sum::<f64>() / genes;
        let of_others = (genes - members.len() as f64) * mean.powi(2);
        Self { genes, mean, scatter: members.iter().map(|member| (member.1 - mean).powi(2)).sum::<f64>() + of_others }
    }

    /// t = r sqrt((genes - 2) / (1 - r^2)), from a sample's product with the weights and the sums of its values and squares.
    #[inline]
    pub fn t_value(&self, product: f64, sum: f64, squares: f64) -> f64 {
        let (covariance, scatters) = (product - self.mean * sum, self.scatter * (squares - sum * sum / self.genes));
        let unexplained = (scatters - covariance * covariance).max(LEAST_UNEXPLAINED * scatters);
        if scatters > 0.0 { covariance * ((self.genes - 2.0).max(1.0) / unexplained).sqrt() } else { 0.0 }
    }
}
