//! Estimates the true levels of the regulators. Noise in a regulator would otherwise hide its effect.

use std::collections::BTreeMap;

use faer::Mat;
use grn_core::linalg::{Cholesky, product};
use grn_core::stats::median;
use grn_core::{FitError, Profiles};

use super::timeline::Timeline;

/// In typical steps.
const LENGTHS: [f64; 5] = [2.0, 4.0, 8.0, 16.0, 32.0];
/// Shares of the variance.
const NOISES: [f64; 9] = [0.01, 0.03, 0.06, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9];
/// Longer series are smoothed in pieces, since the cost grows with the cube.
const LONGEST: usize = 120;

/// Smooths each row through time with a Matern-3/2 process, whose length and noise have the most evidence for that row.
pub fn smooth_series(levels: &mut Profiles, timeline: &Timeline) -> Result<(), FitError> {
    let Some(step) = timeline.typical_step() else { return Ok(()) };
    // Pieces with the same times share one factorisation.
    let mut designs: BTreeMap<Vec<u64>, Vec<usize>> = BTreeMap::new();
    for rows in &timeline.series {
        let length = rows.len().div_ceil(rows.len().div_ceil(LONGEST));
        for start in rows.clone().step_by(length) {
            designs
                .entry(
                    timeline
                        .times(&(start..rows.end.min(start + length)))
                        .iter()
                        .map(|time| (time / step).to_bits())
                        .collect(),
                )
                .or_default()
                .push(start);
        }
    }
    let (measured, timed) = (levels.matrix().to_owned(), timeline.steady.start);
    let mut best = vec![f64::NEG_INFINITY; levels.len()];
    for (length, noise) in LENGTHS.into_iter().flat_map(|length| NOISES.map(|noise| (length, noise))) {
        let (mut weights, mut log_det) = (Mat::zeros(timed, levels.len()), 0.0);
        for (times, starts) in &designs {
            let covariance = Mat::from_fn(times.len(), times.len(), |a, b| {
                let distance = 3f64.sqrt() * (f64::from_bits(times[a]) - f64::from_bits(times[b])).abs() / length;
                (1.0 - noise) * (1.0 + distance) * (-distance).exp() + noise * f64::from(a == b)
            });
            let factor = Cholesky::new(covariance.as_ref())?;
            let inverse = factor.inverse();
            log_det += factor.log_det * starts.len() as f64;
            for &start in starts {
                weights
                    .subrows_mut(start, times.len())
                    .copy_from(product(inverse.as_ref(), measured.subrows(start, times.len())));
            }
        }
        for (row, best) in best.iter_mut().enumerate() {
            let (values, weights) = (&measured.col_as_slice(row)[..timed], weights.col_as_slice(row));
            let evidence = -log_det - timed as f64 * grn_core::simd::dot(values, weights).max(1e-12).ln();
            if evidence > *best {
                *best = evidence;
                levels
                    .row_mut(row)
                    .iter_mut()
                    .zip(values.iter().zip(weights))
                    .for_each(|(level, (value, weight))| *level = value - noise * weight);
            }
        }
    }
    Ok(())
}

/// In a screen of knockouts most genes are at rest in most samples. So small departures from rest are taken for noise.
pub fn quieten_screen(levels: &mut Profiles, rows: &[usize]) {
    const FEWEST: usize = 8;
    /// In median absolute deviations: about two standard deviations.
    const NOISE_DEVIATIONS: f64 = 3.0;
    /// How sharply a departure goes from being noise to being kept. Chosen on the DREAM4 knockouts.
    const SHARPNESS: i32 = 4;
    for gene in (0..levels.len()).filter(|_| rows.len() >= FEWEST) {
        let values = levels.row_mut(gene);
        let rest = median(rows.iter().map(|&row| values[row]));
        let noise = NOISE_DEVIATIONS * median(rows.iter().map(|&row| (values[row] - rest).abs())) + 1e-9;
        for &row in rows {
            let share = ((values[row] - rest) / noise).powi(SHARPNESS);
            values[row] = rest + (values[row] - rest) * share / (1.0 + share);
        }
    }
}
