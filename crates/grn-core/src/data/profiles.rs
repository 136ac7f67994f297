use faer::MatRef;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::stats::Scale;

/// Named rows of values over the same samples: genes, known inputs, hidden states. NaN marks a missing value.
///
/// ```
/// let genes = grn_core::Profiles::new(vec!["a".into(), "b".into()], 3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
/// assert_eq!(genes.row(1), [4.0, 5.0, 6.0]);
/// assert_eq!(genes.matrix()[(2, 0)], 3.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Profiles {
    pub(super) names: Vec<String>,
    samples: usize,
    values: Vec<f64>,
}

impl Profiles {
    /// Takes `values` row after row.
    ///
    /// # Panics
    /// If there are not `samples` values for each name.
    pub fn new(names: Vec<String>, samples: usize, values: Vec<f64>) -> Self {
        assert_eq!(values.len(), names.len() * samples, "one value for each row and sample");
        Self { names, samples, values }
    }

    /// Fills each cell with `value(row, sample)`.
    pub fn from_fn(names: Vec<String>, samples: usize, mut value: impl FnMut(usize, usize) -> f64) -> Self {
        let mut values = Vec::with_capacity(names.len() * samples);
        for row in 0..names.len() {
            values.extend((0..samples).map(|sample| value(row, sample)));
        }
        Self { names, samples, values }
    }

    /// Fills the rows in parallel, each with `fill(row, values)`.
    pub fn par_from_rows(names: Vec<String>, samples: usize, fill: impl Fn(usize, &mut [f64]) + Sync) -> Self {
        let mut values = vec![0.0; names.len() * samples];
        values.par_chunks_mut(samples.max(1)).enumerate().for_each(|(row, values)| fill(row, values));
        Self { names, samples, values }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The number of values in a row.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The name of each row.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// One row's value in every sample.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.samples..][..self.samples]
    }

    /// One row, to change in place.
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.samples..][..self.samples]
    }

    /// The rows in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        (0..self.len()).map(|row| self.row(row))
    }

    /// All values, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// All values, to change in place.
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// The values as a samples x rows matrix, without a copy.
    pub fn matrix(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.values, self.samples, self.len())
    }

    /// The number of missing values.
    pub fn missing(&self) -> usize {
        self.values.par_chunks(1 << 16).map(|block| block.iter().filter(|value| value.is_nan()).count()).sum()
    }

    /// A copy in which each row has mean 0 and variance 1, and missing values are 0; and the scale of each row.
    pub fn standardised(&self) -> (Self, Vec<Scale>) {
        let scales: Vec<Scale> = self.rows().map(Scale::of).collect();
        let standard = |row: usize, sample: usize| scales[row].standardise_or_zero(self.row(row)[sample]);
        (Self::from_fn(self.names.clone(), self.samples, standard), scales)
    }

    /// A copy with the given rows and samples, in the given order.
    pub fn select(&self, rows: &[usize], samples: &[usize]) -> Self {
        let names = rows.iter().map(|&row| self.names[row].clone()).collect();
        Self::from_fn(names, samples.len(), |row, sample| self.values[rows[row] * self.samples + samples[sample]])
    }

    /// Each row's mean in each group of samples. It is missing only where all of the group's values are.
    pub fn means(&self, groups: &[Vec<usize>]) -> Self {
        Self::from_fn(self.names.clone(), groups.len(), |row, group| {
            let values = || groups[group].iter().map(|&sample| self.row(row)[sample]).filter(|value| !value.is_nan());
            values().sum::<f64>() / values().count() as f64
        })
    }

    /// A copy with every row and the given samples.
    pub fn select_samples(&self, samples: &[usize]) -> Self {
        self.select(&(0..self.len()).collect::<Vec<_>>(), samples)
    }
}

#[derive(Deserialize)]
struct Unchecked {
    names: Vec<String>,
    samples: usize,
    /// JSON has no NaN, and writes a missing value as null.
    values: Vec<Option<f64>>,
}

impl TryFrom<Unchecked> for Profiles {
    type Error = &'static str;

    fn try_from(Unchecked { names, samples, values }: Unchecked) -> Result<Self, Self::Error> {
        if names.len().checked_mul(samples) != Some(values.len()) {
            return Err("a matrix does not have the size that it states");
        }
        Ok(Self { names, samples, values: values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect() })
    }
}
