use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::simd::{dispatch, fast_ln};
use crate::stats::{Scale, median, skewness, varies};
use crate::{Block, Entries, Expression, FitError, Measurements, Profiles, StreamedProfiles};

/// What is done to the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Transform {
    /// `counts` if none is negative and all or many are whole numbers; `log` if they are clearly unlogged; else `none`.
    Auto,
    /// Each sample is scaled to the median total, and x becomes log2(1 + x).
    Counts,
    /// x becomes log2(1 + x), as suits TPM.
    Log,
    /// Nothing.
    None,
}

/// A transform with what it learnt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Transformed {
    /// Values are as they were read.
    #[default]
    None,
    /// log2(1 + x).
    Log,
    /// log2(1 + x), after each sample is scaled to this total.
    Counts {
        /// The median total of the training samples.
        total: f64,
    },
}

/// Logarithms of expression do not exceed this, and counts do.
const LARGEST_LOG: f64 = 30.0;
/// Enough genes to judge the scale of the values from.
const SAMPLED_GENES: usize = 200;
/// The least share of whole numbers among estimated counts above zero. Rounding to one decimal gives a tenth.
const WHOLE_AMONG_LARGE: f64 = 0.3;
/// The same where all are as small as logarithms, since log2(1 + x) is whole for the counts 1, 3 and 7.
const WHOLE_AMONG_SMALL: f64 = 0.95;
/// Among fewer values, many may be whole by chance.
const FEWEST_JUDGED: f64 = 100.0;
/// The median gene of unlogged data is at least this skewed.
const SKEWED: f64 = 0.2;

impl Transform {
    /// Decides on the transform for `data`.
    pub fn learn(self, data: &Measurements) -> Result<Transformed, FitError> {
        let transformed = match self {
            Self::Log => Transformed::Log,
            Self::Counts | Self::Auto if self == Self::Counts || are_counts(data.expression()) => {
                Transformed::Counts { total: median(data.totals().into_iter().filter(|&total| total > 0.0)).max(1e-9) }
            }
            Self::Auto if are_unlogged(data.expression()) => Transformed::Log,
            _ => Transformed::None,
        };
        transformed.check(data.expression()).map(|()| transformed)
    }
}

/// Whether no value is negative, and all are whole numbers but those that a quantifier shared out between genes.
fn are_counts(values: &Expression) -> bool {
    let are_mostly_whole = |seen: f64, others: f64, highest: f64| {
        let least_whole = if highest > LARGEST_LOG { WHOLE_AMONG_LARGE } else { WHOLE_AMONG_SMALL };
        seen >= FEWEST_JUDGED && 1.0 - others / seen >= least_whole && negative_gene(values).is_none()
    };
    if let Expression::Streamed(cells) = values {
        let census = cells.census();
        return are_mostly_whole(census.entries() as f64, census.fractions as f64, census.range.1);
    }
    // Far quicker than `fract`, which is a call on older processors. NaN passes.
    let is_other = |value: f64| (value - (value as u64) as f64).abs() > 0.0;
    if values.find_gene(is_other).is_none() {
        return true;
    }
    let (mut seen, mut others, mut highest) = (0.0, 0.0, 0.0_f64);
    for gene in sampled_genes(values) {
        values.visit(gene, |_, value| {
            seen += f64::from(value > 0.0);
            others += f64::from(is_other(value));
            highest = highest.max(value);
        });
    }
    are_mostly_whole(seen, others, highest)
}

fn negative_gene(values: &Expression) -> Option<usize> {
    let is_ruled_out = matches!(values, Expression::Streamed(cells) if cells.census().range.0 >= 0.0);
    if is_ruled_out { None } else { values.find_gene(|value| value < 0.0) }
}

fn sampled_genes(values: &Expression) -> impl Iterator<Item = usize> {
    values.genes_by_name().into_iter().step_by(values.names().len().div_ceil(SAMPLED_GENES).max(1))
}

/// Whether most samples have values too large for logarithms, and genes are skewed in a way that logging mends.
fn are_unlogged(values: &Expression) -> bool {
    if !values.range().is_some_and(|(lowest, highest)| lowest >= 0.0 && highest > LARGEST_LOG) {
        return false;
    }
    // Cells are always skewed.
    if matches!(values, Expression::Streamed(_)) {
        return true;
    }
    let mut is_large = vec![false; values.samples()];
    for gene in 0..values.names().len() {
        values.visit(gene, |sample, value| is_large[sample] |= value > LARGEST_LOG);
    }
    if 2 * is_large.iter().filter(|&&is_large| is_large).count() <= is_large.len() {
        return false;
    }

    let genes: Vec<_> = sampled_genes(values).map(|gene| values.row(gene)).filter(|row| varies(row)).collect();
    let as_read = median(genes.iter().map(|row| skewness(row)));
    let logged = median(genes.iter().map(|row| skewness(&row.iter().map(|value| value.ln_1p()).collect::<Vec<_>>())));
    as_read > SKEWED && logged.abs() < as_read
}

impl Transformed {
    /// What it does, in words.
    pub fn describe(&self) -> &'static str {
        match self {
            Self::None => "values are used as they are",
            Self::Log => "values become log2(1 + x)",
            Self::Counts { .. } => "counts are normalised to the median total, and become log2(1 + x)",
        }
    }

    /// A prepared value in the input's units, for a sample of the median total.
    pub fn restore(&self, value: f64) -> f64 {
        if *self == Self::None { value } else { (value.exp2() - 1.0).max(0.0) }
    }

    /// New data for a model of counts must be counts too. Fractions are fine, but not if all are as small as logarithms.
    pub(crate) fn check_new(&self, values: &Expression) -> Result<(), FitError> {
        if matches!(self, Self::Counts { .. })
            && !are_counts(values)
            && values.find_gene(|value| value.fract() > 0.0).is_some()
            && values.find_gene(|value| value > LARGEST_LOG).is_none()
        {
            return Err(FitError::Unsuitable(
                "the model was fitted to counts, and these values look logged. Give raw counts, or --rescale true"
                    .into(),
            ));
        }
        self.check(values)
    }

    fn check(&self, values: &Expression) -> Result<(), FitError> {
        match (*self != Self::None).then(|| negative_gene(values)).flatten() {
            Some(gene) => Err(FitError::Unsuitable(format!(
                "{} has a negative value, so these are not counts and cannot be logged",
                values.names()[gene]
            ))),
            None => Ok(()),
        }
    }

    /// For each sample, the factor that brings it to the common total.
    pub(crate) fn factors(&self, data: &Measurements) -> Vec<f64> {
        let Self::Counts { total } = self else { return vec![1.0; data.expression().samples()] };
        data.totals().iter().map(|&own| if own > 0.0 { total / own } else { 1.0 }).collect()
    }

    pub(crate) fn apply_to_entries(&self, entries: &mut Entries, factors: &[f64]) {
        if *self != Self::None {
            let Entries { samples, values, .. } = entries;
            values.iter_mut().zip(samples).for_each(|(value, sample)| *value *= factors[*sample as usize]);
            log_each(values);
        }
    }

    pub(crate) fn apply_to_block(&self, block: &mut Block, factors: &[f64]) {
        if *self != Self::None {
            for (&sample, span) in block.samples.iter().zip(block.starts.windows(2)) {
                block.values[span[0]..span[1]].iter_mut().for_each(|value| *value *= factors[sample as usize]);
            }
            log_each(&mut block.values);
        }
    }

    /// The scale of each gene of streamed cells after the transform, if it varies.
    pub(super) fn scales(&self, cells: &StreamedProfiles, factors: &[f64]) -> Vec<Option<Scale>> {
        /// A smaller share of the mean square is rounding error.
        const LEAST_VARIANCE: f64 = 1e-10;
        let zeros = || vec![[0.0; 2]; cells.names().len()];
        let of_block = |mut block: Block| {
            self.apply_to_block(&mut block, factors);
            let mut sums = zeros();
            for (&gene, value) in block.genes.iter().zip(&block.values) {
                let [sum, squares] = &mut sums[gene as usize];
                (*sum, *squares) = (*sum + value, *squares + value * value);
            }
            sums
        };
        let mut sums = zeros();
        cells.scan(of_block, |own| {
            sums.as_flattened_mut().iter_mut().zip(own.as_flattened()).for_each(|(all, own)| *all += own)
        });
        let scale = |sums: &[f64; 2]| {
            let [mean, square] = sums.map(|sum| sum / cells.samples() as f64);
            let variance = square - mean * mean;
            (variance > LEAST_VARIANCE * square).then(|| Scale { mean, sd: variance.sqrt() })
        };
        sums.iter().map(scale).collect()
    }

    pub(super) fn apply(&self, genes: &mut Profiles, factors: &[f64]) {
        if *self != Self::None {
            genes.values_mut().par_chunks_mut(factors.len().max(1)).for_each(|row| {
                row.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
                log_each(row);
            });
        }
    }
}

/// x becomes log2(1 + x). Zeros and missing values stay.
pub(super) fn log_each(values: &mut [f64]) {
    dispatch(
        #[inline(always)]
        || {
            for value in values {
                let logged = fast_ln(1.0 + *value) * std::f64::consts::LOG2_E;
                *value = if *value > 0.0 { logged } else { *value };
            }
        },
    );
}
