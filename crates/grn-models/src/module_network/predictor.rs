//! Predicts genes from the regulators of the same sample, never from the other genes of their module.

use std::collections::BTreeMap;

use grn_core::stats::{Scale, normal_log_density};
use grn_core::{Condition, Dataset, FitError, Prediction, Predictor, Task};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::tree::Tree;

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub genes: Vec<Gene>,
    pub modules: Vec<ModuleModel>,
    /// How soft each regulator's thresholds are, in its own units.
    pub widths: BTreeMap<usize, f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Gene {
    pub scale: Scale,
    pub module: Option<usize>,
    pub response: Response,
}

/// A standardised gene is `level + loading * activity`, plus noise of this variance.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Response {
    pub level: f64,
    pub loading: f64,
    pub noise: f64,
}

#[derive(Serialize, Deserialize)]
pub struct ModuleModel {
    /// The trees that are averaged.
    pub trees: Vec<Tree>,
    pub calibration: Option<Calibration>,
}

/// Maps the trees' average to the activity, as fitted on samples that they had not seen.
#[derive(Serialize, Deserialize)]
pub struct Calibration {
    pub offset: f64,
    pub slope: f64,
    pub variance: f64,
    /// The share of the variance of the activity that is predicted in those samples.
    #[serde(default)]
    pub r_squared: f64,
}

impl Response {
    /// A gene in no module.
    pub const UNEXPLAINED: Self = Self { level: 0.0, loading: 0.0, noise: 1.0 };
}

/// The probability that a condition holds, which is a logistic step of the given width; unknown for a missing value.
pub fn soft_chance(condition: &Condition, value: f64, width: f64) -> Option<f64> {
    let beyond = if condition.above { value - condition.threshold } else { condition.threshold - value };
    (!value.is_nan())
        .then(|| if width > 0.0 { 1.0 / (1.0 + (-beyond / width).exp()) } else { f64::from(condition.holds(value)) })
}

impl ModuleModel {
    /// The mean and variance of the activity.
    fn predict(&self, chance: &impl Fn(&Condition) -> Option<f64>) -> (f64, f64) {
        let sums = self.trees.iter().map(|tree| tree.predict(chance)).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        let (mean, second) = (sums.0 / self.trees.len() as f64, sums.1 / self.trees.len() as f64);
        match &self.calibration {
            Some(Calibration { offset, slope, variance, .. }) => (offset + slope * mean, *variance),
            None => (mean, second - mean * mean),
        }
    }
}

impl Predictor for Model {
    fn task(&self) -> Task {
        Task::FromRegulators
    }

    fn regulators(&self) -> Option<Vec<usize>> {
        Some(self.widths.keys().copied().collect())
    }

    fn predict(&self, data: &Dataset) -> Result<Prediction, FitError> {
        let rows = data.rows();
        let fits = self.genes.len() == data.genes().len()
            && self.genes.iter().filter_map(|gene| gene.module).all(|module| module < self.modules.len())
            && self.widths.keys().all(|&regulator| regulator < rows);
        if !fits {
            return Err(FitError::DamagedModel("its modules do not match its genes".into()));
        }
        let mut widths = vec![None; rows];
        self.widths.iter().for_each(|(&regulator, &width)| widths[regulator] = Some(width));
        let activity = |module: &ModuleModel, sample: usize| {
            module.predict(&|condition: &Condition| {
                let width = (*widths.get(condition.regulator)?)?;
                soft_chance(condition, data.regulator_values(condition.regulator)[sample], width)
            })
        };
        let samples = data.samples().len();
        let activities: Vec<Vec<(f64, f64)>> = self
            .modules
            .par_iter()
            .map(|module| (0..samples).map(|sample| activity(module, sample)).collect())
            .collect();
        Ok(Prediction::from_fn(data, (0..samples).collect(), |gene, sample, measured| {
            let Gene { scale, module, response: Response { level, loading, noise } } = &self.genes[gene];
            let (mean, variance) = module.map_or((0.0, 0.0), |module| activities[module][sample]);
            let predicted = scale.restore(level + loading * mean);
            (
                predicted,
                normal_log_density(measured - predicted, (noise + loading * loading * variance) * scale.sd.powi(2)),
            )
        }))
    }
}
