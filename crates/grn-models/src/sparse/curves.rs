//! Replicate series that share a mean curve hold that curve once, however many they are. Only their departures from
//! it are independent.

use faer::{Mat, MatRef};
use grn_core::names::groups;

use super::timeline::Timeline;

/// The means are scaled down as their variance, over that which chance would give it, passes these: in whitened genes
/// and in plain ones. Chosen on the suites `dream4` and `irma`, on independent curves, and on T cells with shuffled replicates.
const WHITENED_EXCESS: f64 = 2.0;
const PLAIN_EXCESS: f64 = 8.0;
/// A smoothed regulator is mostly its curve, so a strong curve must go almost wholly.
const PLAIN_EXPONENT: f64 = 1.5;
/// Taking off less of the mean than this hardly changes a model.
const STRONG: f64 = 0.3;

/// Scales down the mean over the series at each time.
#[derive(Default)]
pub struct Curves {
    /// The rows of each time that several series have.
    times: Vec<Vec<usize>>,
    /// The share of the mean that is taken off.
    removed: f64,
}

impl Curves {
    /// Learns how far the means exceed what chance would give. Each gene chooses its own dynamics, so that must hold for
    /// the `plain` genes as for the `whitened` ones. Genes are centred columns of one length.
    pub fn learn(plain: MatRef<'_, f64>, whitened: MatRef<'_, f64>, timeline: &Timeline) -> Self {
        let points = timeline.series.iter().flat_map(|rows| timeline.times(rows));
        let mut times = groups(points.map(|time| (time as f32).to_bits()));
        times.retain(|rows| rows.len() > 1);
        let of_plain = (PLAIN_EXCESS / excess(plain, &times)).powf(PLAIN_EXPONENT);
        let kept = (WHITENED_EXCESS / excess(whitened, &times)).min(of_plain).min(1.0);
        Self { times, removed: 1.0 - kept }
    }

    pub fn are_strong(&self) -> bool {
        self.removed > STRONG
    }

    /// The rows' worth of variance that this takes away.
    pub fn lost_rows(&self) -> f64 {
        self.times.len() as f64 * (1.0 - (1.0 - self.removed).powi(2))
    }

    pub fn remove(&self, columns: &mut Mat<f64>) {
        for column in (0..columns.ncols()).filter(|_| self.removed > 0.0) {
            let values = columns.col_as_slice_mut(column);
            for rows in &self.times {
                let mean = rows.iter().map(|&row| values[row]).sum::<f64>() / rows.len() as f64;
                rows.iter().for_each(|&row| values[row] -= self.removed * mean);
            }
        }
    }
}

/// The F statistic: the variance of the mean at one time, over that which the departures would give it.
fn excess(genes: MatRef<'_, f64>, times: &[Vec<usize>]) -> f64 {
    let (mut between, mut total) = (0.0, 0.0);
    for gene in genes.col_iter() {
        for rows in times {
            between += rows.iter().map(|&row| gene[row]).sum::<f64>().powi(2) / rows.len() as f64;
            total += rows.iter().map(|&row| gene[row].powi(2)).sum::<f64>();
        }
    }
    let departures: usize = times.iter().map(|rows| rows.len() - 1).sum();
    between * departures as f64 / ((total - between) * times.len() as f64).max(f64::MIN_POSITIVE)
}
