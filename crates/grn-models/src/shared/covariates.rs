//! The columns that a regression draws on: the regulators, then the known inputs.

use faer::Mat;
use grn_core::Dataset;
use grn_core::stats::Scale;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Covariates {
    pub regulators: Vec<usize>,
    /// One for each column.
    scales: Vec<Scale>,
}

impl Covariates {
    /// Takes each column's scale from these samples.
    pub fn learn(data: &Dataset, samples: &[usize]) -> Self {
        let regulators = data.all_regulators();
        let scales = columns(&regulators, data)
            .map(|values| Scale::of(&samples.iter().map(|&sample| values[sample]).collect::<Vec<_>>()))
            .collect();
        Self { regulators, scales }
    }

    pub fn len(&self) -> usize {
        self.scales.len()
    }

    /// Whether `data` have these columns, which a damaged model may not.
    pub fn fits(&self, data: &Dataset) -> bool {
        self.regulators.iter().all(|&row| row < data.rows())
            && self.len() == self.regulators.len() + data.inputs().len()
    }

    /// Samples x columns, standardised. A missing value counts as the mean.
    pub fn matrix(&self, data: &Dataset, samples: &[usize]) -> Mat<f64> {
        let columns: Vec<&[f64]> = columns(&self.regulators, data).collect();
        Mat::from_fn(samples.len(), self.len(), |row, column| {
            self.scales[column].standardise_or_zero(columns[column][samples[row]])
        })
    }
}

fn columns<'a>(regulators: &'a [usize], data: &'a Dataset) -> impl Iterator<Item = &'a [f64]> {
    regulators.iter().map(|&row| data.regulator_values(row)).chain(data.inputs().rows())
}
