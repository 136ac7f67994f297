//! One gene's equation, discretised exactly. With r = exp(-decay * step),
//!
//! ```text
//! x[t] = r x[t-1] + (1 - r) drive[t] + process noise,    y[t] = x[t] + measurement noise
//! ```
//!
//! A steady state, or the start of a series, has r = 0.

use serde::{Deserialize, Serialize};

use super::timeline::Timeline;

/// The share of a gene's level that survives a typical step.
const PERSISTENCE: [f64; 7] = [0.1, 0.3, 0.5, 0.65, 0.8, 0.9, 0.96];
/// The share of the unexplained variance that is process noise.
const PROCESS_SHARES: [f64; 5] = [0.05, 0.2, 0.5, 0.8, 0.95];

/// The parameters that are not integrated out. Genes choose theirs from a grid, so that they can share Gram matrices.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dynamics {
    pub decay: f64,
    pub process: f64,
    /// The further variance at the start of a series, for series that start far from rest.
    pub displacement: f64,
}

/// The Kalman filter of one gene on a timeline. Its variances do not depend on the data.
#[derive(Clone)]
pub struct Filter {
    rows: Vec<Row>,
    log_scale: f64,
}

#[derive(Clone, Copy)]
struct Row {
    persistence: f64,
    gain: f64,
    inverse_sd: f64,
}

impl Dynamics {
    /// A cell has up to this many neighbours.
    pub const DIRECTIONS: u32 = 8;

    pub fn grid(timeline: &Timeline, displacement: f64) -> Vec<Self> {
        let Some(step) = timeline.typical_step() else {
            return vec![Self { decay: 1.0, process: 0.5, displacement: 0.0 }];
        };
        PERSISTENCE
            .iter()
            .flat_map(|persistence| {
                PROCESS_SHARES.map(|process| Self { decay: -persistence.ln() / step, process, displacement })
            })
            .collect()
    }

    /// A neighbour on a grid of `size` cells, for `direction` 0 to 7; none past the edge.
    pub fn neighbour(cell: usize, direction: usize, size: usize) -> Option<usize> {
        let width = PROCESS_SHARES.len();
        let around = direction + usize::from(direction >= 4);
        let (row, column) = ((cell / width + around / 3).checked_sub(1)?, (cell % width + around % 3).checked_sub(1)?);
        Some(row * width + column).filter(|&next| column < width && next < size)
    }

    /// The filter for a gene that is measured in the rows that `is_measured`.
    pub fn filter(&self, timeline: &Timeline, is_measured: impl Fn(usize) -> bool) -> Filter {
        let mut variance = 0.0;
        let row = |(index, step): (usize, &Option<f64>)| {
            let persistence = step.map_or(0.0, |step| (-self.decay * step).exp());
            let displacement = if step.is_none() && index < timeline.steady.start { self.displacement } else { 0.0 };
            let predicted = persistence.powi(2) * (variance - self.process) + self.process + displacement;
            let total = predicted + 1.0 - self.process;
            let gain = if is_measured(index) { predicted / total } else { 0.0 };
            variance = predicted * (1.0 - gain);
            Row { persistence, gain, inverse_sd: total.sqrt().recip() }
        };
        let rows: Vec<Row> = timeline.steps.iter().enumerate().map(row).collect();
        Filter { log_scale: rows.iter().map(|row| row.inverse_sd.ln()).sum(), rows }
    }
}

impl Filter {
    /// The log of the Jacobian of whitening.
    pub fn log_scale(&self) -> f64 {
        self.log_scale
    }

    /// The standard deviation of a row's one-step forecast, in units of the gene's noise.
    pub fn sd(&self, row: usize) -> f64 {
        self.rows[row].inverse_sd.recip()
    }

    /// Turns a drive into the levels that it leads to.
    pub fn response(&self, mut values: Vec<f64>) -> Vec<f64> {
        let mut level = 0.0;
        for (value, row) in values.iter_mut().zip(&self.rows) {
            level = row.persistence * level + (1.0 - row.persistence) * *value;
            *value = level;
        }
        values
    }

    /// Turns levels into their innovations, which are independent and of equal variance.
    pub fn whitened(&self, mut values: Vec<f64>) -> Vec<f64> {
        let mut level = 0.0;
        for (value, row) in values.iter_mut().zip(&self.rows) {
            let error = *value - row.persistence * level;
            level = row.persistence * (1.0 - row.gain) * level + row.gain * *value;
            *value = error * row.inverse_sd;
        }
        values
    }
}
