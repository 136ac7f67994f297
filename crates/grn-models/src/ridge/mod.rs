//! Ridge regression of every gene on all regulators, from one SVD.

mod model;

use faer::Mat;
use grn_core::linalg::product;
use grn_core::settings::within;
use grn_core::stats::Scale;
use grn_core::{
    Dataset, Fit, FitError, Input, Learner, LearnerConfig, Needs, Predictor, Run, SettingError, Task, load_predictor,
};
use model::{Model, Target};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timing;
use crate::shared::covariates::Covariates;
use crate::shared::pairs::from_products;
use crate::shared::timing::causes_and_effects;
use grn_core::spectrum::Spectrum;

/// Ridge regression on all regulators, which is a VAR(1) on time series: the predictor to beat.
///
/// An edge's score is its coefficient over that coefficient's posterior standard deviation. As many edges are selected
/// as there are genes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    /// When regulators act.
    pub timing: Timing,
    /// The penalty on standardised coefficients. By default the evidence picks one for each gene.
    pub penalty: Option<f64>,
}

impl LearnerConfig for Config {
    const KIND: &'static str = "ridge";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        within("penalty", self.penalty.unwrap_or(1.0), 1e-6..=1e12)?;
        Ok(Box::new(Ridge(self)))
    }

    fn load(json: &str) -> Result<Box<dyn Predictor>, String> {
        load_predictor::<Model>(json)
    }
}

/// The penalties to choose from, as powers of 2 times the design's sum of squares: from next to none to overwhelming.
const PENALTY_POWERS: std::ops::RangeInclusive<i32> = -16..=2;

struct Ridge(Config);

impl Learner for Ridge {
    fn needs(&self) -> Needs {
        self.0.timing.needs()
    }

    fn follows_time(&self) -> bool {
        self.0.timing.follows_time()
    }

    fn uses(&self) -> Vec<Input> {
        self.0.timing.uses(&[Input::Inputs, Input::ExtraRegulators])
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        let task = self.0.timing.task(data);
        let (causes, effects) = causes_and_effects(task, data)?;
        let design = Covariates::learn(data, &causes);
        let Spectrum { squares, scores, axes } = Spectrum::of(design.matrix(data, &causes).as_ref())?;
        run.progress("regressing", 0, 1)?;
        let (outputs, scales) = data.expression.select_samples(&effects).standardised();
        let mut weights = product(scores.transpose(), outputs.matrix());
        let typical = (design.regulators.len() * causes.len()) as f64;
        let penalties: Vec<f64> = self
            .0
            .penalty
            .map_or_else(|| PENALTY_POWERS.map(|power| typical * 2f64.powi(power)).collect(), |penalty| vec![penalty]);
        let solver = Solver {
            squares: &squares,
            log_dets: penalties
                .iter()
                .map(|penalty| squares.iter().map(|square| (square / penalty).ln_1p()).sum())
                .collect(),
            penalties: &penalties,
            freedom: causes.len() as f64 - 1.0,
        };
        let solve = |(gene, weights): (usize, faer::ColMut<'_, f64>)| {
            let own = design.regulators.binary_search(&gene).ok().filter(|_| task == Task::FromRegulators);
            solver.solve(weights, outputs.matrix().col(gene).squared_norm_l2(), own, scales[gene])
        };
        let targets: Vec<Target> =
            weights.col_iter_mut().enumerate().collect::<Vec<_>>().into_par_iter().map(solve).collect();

        // The variance of a coefficient is noise (1 - hat) / penalty.
        let hat = |row: usize, penalty: f64| -> f64 {
            axes.row(row).iter().zip(&squares).map(|(axis, square)| axis * axis * square / (square + penalty)).sum()
        };
        let spreads = Mat::from_fn(design.regulators.len(), penalties.len(), |row, index| {
            ((1.0 - hat(row, penalties[index])).max(1e-12) / penalties[index]).sqrt()
        });
        let left = axes.subrows(0, design.regulators.len()).transpose();
        let z = |row: usize, gene: usize, coefficient: f64| {
            coefficient / (spreads[(row, targets[gene].penalty)] * targets[gene].noise.sqrt())
        };
        let edges = from_products(&design.regulators, left, weights.as_ref(), z).with_top_selected(data.genes().len());
        Ok(Fit::new(edges).with_predictor(Model { task, design, squares, penalties, axes, weights, targets }))
    }
}

/// Keeps a gene with few samples from seeming to have no noise.
const PRIOR_SQUARES: f64 = 0.5;

struct Solver<'a> {
    squares: &'a [f64],
    penalties: &'a [f64],
    /// For each penalty, ln det(I + X X' / penalty).
    log_dets: Vec<f64>,
    freedom: f64,
}

impl Solver<'_> {
    /// Turns S U'y into the coefficients along the axes, under the penalty with the most evidence.
    ///
    /// A gene that is its `own` regulator is taken out of the design by a rank-one update: with h the share of it that
    /// the full design explains, the coefficients and the residual grow by 1 / (1 - h).
    fn solve(&self, mut weights: faer::ColMut<'_, f64>, total: f64, own: Option<usize>, scale: Scale) -> Target {
        let residual = |penalty: f64| {
            let explained: f64 = weights
                .as_ref()
                .iter()
                .zip(self.squares)
                .map(|(weight, square)| weight * weight / (square + penalty))
                .sum();
            let left = (total - explained).max(1e-12 * total.max(1.0));
            let unexplained = if own.is_some() { (1.0 - left / penalty).max(1e-12) } else { 1.0 };
            (left / unexplained + PRIOR_SQUARES, unexplained)
        };
        let cost = |index: usize| {
            let (left, unexplained) = residual(self.penalties[index]);
            (self.freedom * left.ln() + self.log_dets[index] + unexplained.ln(), index)
        };
        let penalty = (0..self.penalties.len()).map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1);
        let (left, unexplained) = residual(self.penalties[penalty]);
        weights
            .as_mut()
            .iter_mut()
            .zip(self.squares)
            .for_each(|(weight, square)| *weight /= (square + self.penalties[penalty]) * unexplained);
        Target { scale, penalty, noise: left / self.freedom, own }
    }
}

#[cfg(test)]
mod tests {
    use grn_core::Profiles;
    use grn_core::linalg::{Cholesky, scaled_identity};
    use rand::RngExt;

    use super::*;

    #[test]
    fn predictions_equal_the_normal_equations() {
        let mut stream = Run::new(1).stream("values", 0);
        for (genes, samples, timing) in
            [(5, 30, Timing::Steady), (12, 8, Timing::Steady), (5, 30, Timing::Series), (12, 8, Timing::Series)]
        {
            let names = (0..genes).map(|gene| gene.to_string()).collect();
            let data = Dataset::even_series(Profiles::from_fn(names, samples, |_, _| stream.random()), &[samples]);
            let fit = Ridge(Config { timing, penalty: Some(3.0) }).fit(&data, &Run::new(1)).unwrap();
            let predicted = fit.predictor.unwrap().predict(&data).unwrap().mean;
            let (causes, effects) = causes_and_effects(timing.task(&data), &data).unwrap();
            let (outputs, scales) = data.expression.select_samples(&effects).standardised();
            for (gene, scale) in scales.iter().enumerate() {
                let others: Vec<usize> =
                    (0..genes).filter(|&other| other != gene || timing == Timing::Series).collect();
                let inputs = data.expression.select(&others, &causes).standardised().0;
                let x = inputs.matrix();
                let inverse =
                    Cholesky::new((x.transpose() * x + scaled_identity(others.len(), 3.0)).as_ref()).unwrap().inverse();
                let expected = x * inverse * x.transpose() * outputs.matrix().col(gene);
                assert!(
                    expected
                        .iter()
                        .zip(predicted.row(gene))
                        .all(|(expected, found)| (scale.restore(*expected) - found).abs() < 1e-9)
                );
            }
        }
    }
}
