use faer::Mat;
use grn_core::linalg::product;
use grn_core::stats::{Scale, normal_log_density};
use grn_core::{Dataset, FitError, Prediction, Predictor, Task};
use serde::{Deserialize, Serialize};

use crate::shared::covariates::Covariates;
use crate::shared::timing::causes_and_effects;

/// The coefficients are `axes` times `weights`, which is never formed.
#[derive(Serialize, Deserialize)]
pub struct Model {
    pub task: Task,
    pub design: Covariates,
    /// The squared singular values of the design.
    pub squares: Vec<f64>,
    pub penalties: Vec<f64>,
    /// Columns of the design x rank.
    #[serde(with = "crate::shared::stored")]
    pub axes: Mat<f64>,
    /// Rank x genes.
    #[serde(with = "crate::shared::stored")]
    pub weights: Mat<f64>,
    pub targets: Vec<Target>,
}

#[derive(Serialize, Deserialize)]
pub struct Target {
    pub scale: Scale,
    /// A position among the penalties.
    pub penalty: usize,
    pub noise: f64,
    /// The gene's own column of the design, if that must not predict it.
    pub own: Option<usize>,
}

impl Predictor for Model {
    fn task(&self) -> Task {
        self.task
    }

    fn regulators(&self) -> Option<Vec<usize>> {
        Some(self.design.regulators.clone())
    }

    fn predict(&self, data: &Dataset) -> Result<Prediction, FitError> {
        let (rank, columns) = (self.squares.len(), self.design.len());
        let fits = self.design.fits(data)
            && (self.axes.shape(), self.weights.shape(), self.targets.len())
                == ((columns, rank), (rank, data.genes().len()), data.genes().len())
            && self
                .targets
                .iter()
                .all(|target| target.penalty < self.penalties.len() && target.own.is_none_or(|own| own < columns));
        if !fits {
            return Err(FitError::DamagedModel("its coefficients do not match its genes".into()));
        }
        let (causes, effects) = causes_and_effects(self.task, data)?;
        let inputs = self.design.matrix(data, &causes);
        let scores = product(inputs.as_ref(), self.axes.as_ref());
        let means = product(scores.as_ref(), self.weights.as_ref());
        let leverage = Mat::from_fn(causes.len(), self.penalties.len(), |row, index| {
            let explained: f64 = scores
                .row(row)
                .iter()
                .zip(&self.squares)
                .map(|(score, square)| score * score * square / (square + self.penalties[index]))
                .sum();
            (inputs.row(row).squared_norm_l2() - explained).max(0.0) / self.penalties[index]
        });
        let own_weight = |(gene, target): (usize, &Target)| {
            target.own.map_or(0.0, |own| self.axes.row(own) * self.weights.col(gene))
        };
        let own_weights: Vec<f64> = self.targets.iter().enumerate().map(own_weight).collect();
        Ok(Prediction::from_fn(data, effects, |gene, row, measured| {
            let Target { scale, penalty, noise, own } = self.targets[gene];
            let mean =
                scale.restore(means[(row, gene)] - own.map_or(0.0, |own| own_weights[gene] * inputs[(row, own)]));
            (mean, normal_log_density(measured - mean, noise * (1.0 + leverage[(row, penalty)]) * scale.sd.powi(2)))
        }))
    }
}
