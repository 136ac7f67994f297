use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::stats::median;
use crate::{Dataset, FitError};

/// What is done to the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Transform {
    /// `counts` if all values are whole numbers and none is negative, else `none`.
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

impl Transform {
    /// Decides on the transform for `data`.
    pub fn learn(self, data: &Dataset) -> Result<Transformed, FitError> {
        let are_counts =
            || data.expression.values().iter().all(|value| value.is_nan() || (*value >= 0.0 && value.fract() == 0.0));
        let transformed = match self {
            Self::Log => Transformed::Log,
            Self::Counts | Self::Auto if self == Self::Counts || are_counts() => {
                Transformed::Counts { total: median(totals(data).into_iter().filter(|&total| total > 0.0)).max(1e-9) }
            }
            _ => Transformed::None,
        };
        transformed.check(data).map(|()| transformed)
    }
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
    pub(super) fn check_new(&self, data: &Dataset) -> Result<(), FitError> {
        let values = || data.expression.values().iter();
        if matches!(self, Self::Counts { .. })
            && values().any(|value| value.fract() > 0.0)
            && !values().any(|&value| value > 30.0)
        {
            return Err(FitError::Unsuitable(
                "the model was fitted to counts, and these values look logged. Give raw counts".into(),
            ));
        }
        self.check(data)
    }

    fn check(&self, data: &Dataset) -> Result<(), FitError> {
        match data.expression.rows().position(|row| *self != Self::None && row.iter().any(|&value| value < 0.0)) {
            Some(gene) => Err(FitError::Unsuitable(format!(
                "{} has a negative value, so these are not counts and cannot be logged",
                data.genes()[gene]
            ))),
            None => Ok(()),
        }
    }

    /// Each sample's total over all genes, if the transform needs it. Take it before genes are left out.
    pub(super) fn totals(&self, data: &Dataset) -> Option<Vec<f64>> {
        matches!(self, Self::Counts { .. }).then(|| totals(data))
    }

    /// For each sample, the factor that brings it to the common total.
    pub(super) fn factors(&self, totals: Option<&[f64]>, samples: usize) -> Vec<f64> {
        match (self, totals) {
            (Self::Counts { total }, Some(totals)) => {
                totals.iter().map(|&own| if own > 0.0 { total / own } else { 1.0 }).collect()
            }
            _ => vec![1.0; samples],
        }
    }

    pub(super) fn apply_to_row(&self, row: &mut [f64], factors: &[f64]) {
        if *self != Self::None {
            row.iter_mut()
                .zip(factors)
                .filter(|(value, _)| **value != 0.0)
                .for_each(|(value, factor)| *value = (1.0 + *value * factor).log2());
        }
    }

    /// Transforms the genes, and returns the samples' factors.
    pub(super) fn apply(&self, data: &mut Dataset) -> Vec<f64> {
        let factors = self.factors(data.totals.take().as_deref(), data.samples.len());
        (0..data.expression.len()).for_each(|gene| self.apply_to_row(data.expression.row_mut(gene), &factors));
        factors
    }
}

fn totals(data: &Dataset) -> Vec<f64> {
    data.totals.clone().unwrap_or_else(|| {
        let mut totals = vec![0.0; data.samples.len()];
        for gene in data.genes_by_name() {
            totals.iter_mut().zip(data.expression.row(gene)).for_each(|(total, value)| *total += value.max(0.0));
        }
        totals
    })
}
