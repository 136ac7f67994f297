use crate::stats::{Scale, varies};

/// The values of one row that are not zero, missing ones included. Work on them costs a sparse row little.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    /// The sample of each.
    pub samples: Vec<u32>,
    /// The values.
    pub values: Vec<f64>,
    /// The number of other samples.
    pub zeros: usize,
}

impl Entries {
    pub(crate) fn of_row(row: &[f64]) -> Self {
        let (mut samples, mut kept) = (vec![0; row.len() + 1], 0);
        // No branch, since the zeros of single cells come at random.
        for (sample, &value) in (0..).zip(row) {
            samples[kept] = sample;
            kept += usize::from(value != 0.0);
        }
        samples.truncate(kept);
        let values = samples.iter().map(|&sample| row[sample as usize]).collect();
        Self { samples, values, zeros: row.len() - kept }
    }

    /// The number of missing values.
    pub fn missing(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }

    /// The length of the whole row.
    pub fn row_length(&self) -> usize {
        self.values.len() + self.zeros
    }

    /// Whether the values of the whole row differ by more than rounding.
    pub fn varies(&self) -> bool {
        varies(&self.values) || (self.zeros > 0 && self.values.iter().any(|&value| varies(&[0.0, value])))
    }

    /// The scale of the whole row.
    pub fn scale(&self) -> Scale {
        let present = || self.values.iter().filter(|value| !value.is_nan());
        let count = (present().count() + self.zeros).max(1) as f64;
        let mean = present().sum::<f64>() / count;
        let squares = present().map(|value| (value - mean).powi(2)).sum::<f64>() + self.zeros as f64 * mean * mean;
        Scale { mean, sd: if self.varies() { (squares / count).sqrt() } else { 1.0 } }
    }
}
