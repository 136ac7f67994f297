//! Chooses the hidden dimension of a state-space model from the singular values of a block-Hankel matrix.
//!
//! For one series y with lag L, the matrix has block (i, j) = G\[i+j-1\], where G\[k\] is the sum over t of
//! y\[t\] y\[t+k\]'. The series' dimension is the fewest singular values that are more than `cutoff` of their sum.
//! This is the rule of ebdbNet (Rau, Jaffrezic, Foulley and Doerge 2010).

use faer::Mat;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::settings::{between, within};
use crate::stats::{Scale, median};
use crate::{Dataset, FitError, Series, SettingError};

/// The largest matrix that is decomposed, in rows: about a minute's work.
const MAX_ROWS: usize = 5000;

/// The settings of the rule.
///
/// ```
/// use grn_core::{Dataset, Profiles, hankel::Hankel};
/// // Ten genes that follow one oscillation, which takes two states.
/// let names = (0..10).map(|gene| gene.to_string()).collect();
/// let genes = Profiles::from_fn(names, 50, |gene, time| (0.5 * time as f64 + gene as f64).sin());
/// assert_eq!(Hankel::default().select(&Dataset::even_series(genes, &[50]))?.dim, 2);
/// # Ok::<(), grn_core::FitError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Hankel {
    /// The number of block rows and block columns. A series needs twice as many time points.
    pub lag: usize,
    /// The share of the sum of singular values that the dimension must exceed.
    pub cutoff: f64,
    /// How the series' dimensions become one.
    #[serde(rename = "type")]
    pub average: Average,
    /// Takes values as they are, as ebdbNet does. Otherwise genes are standardised, lest their means swamp all else.
    pub raw: bool,
}

/// An average over series, rounded half to even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Average {
    /// The median.
    Median,
    /// The mean.
    Mean,
}

/// The block-Hankel singular values of each series, and the dimension that they suggest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scree {
    /// The median or mean of `dims`.
    pub dim: usize,
    /// The dimension of each series.
    pub dims: Vec<usize>,
    /// The singular values of each series, divided by the largest.
    pub svs: Vec<Vec<f64>>,
    /// The share of their sum that a dimension must exceed.
    pub cutoff: f64,
}

impl Default for Hankel {
    fn default() -> Self {
        Self { lag: 1, cutoff: 0.9, average: Average::Median, raw: false }
    }
}

impl Hankel {
    /// Checks the ranges of `lag` and `cutoff`.
    pub fn check(&self) -> Result<(), SettingError> {
        within("lag", self.lag, 1..=MAX_ROWS)?;
        between("cutoff", self.cutoff, 0.0, 1.0)
    }

    /// Whether a series is long enough for this lag.
    pub fn suits(&self, series: &Series) -> bool {
        series.samples.len() / 2 >= self.lag
    }

    /// Applies the rule to each series that [suits](Self::suits). A missing value counts as its gene's mean.
    pub fn select(&self, data: &Dataset) -> Result<Scree, FitError> {
        self.check().map_err(|error| FitError::Unsuitable(error.to_string()))?;
        let series: Vec<&Series> = data.series().iter().filter(|series| self.suits(series)).collect();
        if series.is_empty() {
            let longest = data.series().iter().map(|series| series.samples.len()).max().unwrap_or(0);
            return Err(FitError::Unsuitable(format!(
                "too few time points. Lag {} needs a time series of at least {}, and the longest has {longest}",
                self.lag,
                2 * self.lag
            )));
        }
        let scales: Vec<Scale> = data.expression.rows().map(Scale::of).collect();
        let value = |gene: usize, sample: usize| {
            let value =
                Some(data.expression.row(gene)[sample]).filter(|value| !value.is_nan()).unwrap_or(scales[gene].mean);
            if self.raw { value } else { scales[gene].standardise(value) }
        };
        let svs: Vec<Vec<f64>> = series
            .par_iter()
            .map(|series| {
                let values =
                    Mat::from_fn(scales.len(), series.samples.len(), |gene, time| value(gene, series.samples[time]));
                singular_values(&values, self.lag)
            })
            .collect::<Result<_, _>>()?;
        let dims: Vec<usize> = svs.iter().map(|values| dimension(values, self.cutoff)).collect();
        let average = match self.average {
            Average::Median => median(dims.iter().map(|&dim| dim as f64)),
            Average::Mean => dims.iter().sum::<usize>() as f64 / dims.len() as f64,
        };
        Ok(Scree { dim: average.round_ties_even() as usize, dims, svs, cutoff: self.cutoff })
    }
}

/// The singular values that can be non-zero, over the largest, for a genes x times matrix.
fn singular_values(values: &Mat<f64>, lag: usize) -> Result<Vec<f64>, FitError> {
    let times = values.ncols();
    // Every block lies in the span of the samples, so their coordinates in it give the same singular values.
    let largest = values.norm_max().max(f64::MIN_POSITIVE);
    let coordinates = (values / largest).qr().thin_R().to_owned();
    let rank = coordinates.nrows();
    if lag * rank > MAX_ROWS {
        let problem = format!("lag {lag} makes a Hankel matrix of more than {MAX_ROWS} rows. Choose a smaller lag");
        return Err(FitError::Unsuitable(problem));
    }
    let blocks: Vec<Mat<f64>> = (1..2 * lag)
        .map(|k| coordinates.subcols(0, times - k) * coordinates.subcols(k, times - k).transpose())
        .collect();
    let hankel = Mat::from_fn(lag * rank, lag * rank, |i, j| blocks[i / rank + j / rank][(i % rank, j % rank)]);
    let mut svs =
        hankel.singular_values().map_err(|_| FitError::Numerical("the Hankel SVD did not converge".into()))?;
    svs.truncate(times - 1);
    let first = svs.first().copied().unwrap_or(0.0).max(f64::MIN_POSITIVE);
    Ok(svs.iter().map(|value| value / first).collect())
}

fn dimension(svs: &[f64], cutoff: f64) -> usize {
    let total: f64 = svs.iter().sum();
    let mut sum = 0.0;
    let last = svs.iter().position(|value| {
        sum += value;
        sum / total > cutoff
    });
    last.unwrap_or(0) + 1
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Run;

    #[test]
    fn equals_the_full_matrix() {
        let mut stream = Run::new(1).stream("values", 0);
        for (genes, times, lag) in [(12, 6, 1), (12, 7, 3), (3, 20, 2)] {
            let y = Mat::from_fn(genes, times, |_, _| stream.random_range(-1.0..2.0));
            let full = Mat::<f64>::from_fn(lag * genes, lag * genes, |i, j| {
                let k = i / genes + j / genes + 1;
                (0..times - k).map(|t| y[(i % genes, t)] * y[(j % genes, t + k)]).sum()
            });
            let (expected, found) = (full.singular_values().unwrap(), singular_values(&y, lag).unwrap());
            for (index, value) in expected.iter().enumerate() {
                assert!((value / expected[0] - found.get(index).unwrap_or(&0.0)).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn the_cutoff_must_be_exceeded() {
        assert_eq!(dimension(&[1.0, 0.5, 0.5], 0.5), 2);
        assert_eq!(dimension(&[1.0, 0.5, 0.5], 0.49), 1);
    }
}
