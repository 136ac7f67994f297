//! A forest for every gene would be far larger than its data, so the model is the data and a seed, and regrows them.

use faer::Mat;
use grn_core::stats::range;
use grn_core::stats::{Scale, normal_log_density};
use grn_core::{Dataset, FitError, Prediction, Predictor, Profiles, Run, Task};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cut::Table;
use super::tree::Grower;
use super::{Config, Features};
use crate::shared::covariates::Covariates;
use crate::shared::timing::causes_and_effects;

/// Up to this many columns, trying all at each split is affordable, and on the DREAM4 series more accurate.
const FEW_COLUMNS: usize = 200;
/// A level of zero has no logarithm, and counts as this share of the data's range.
const LOWEST_LEVEL: f64 = 1e-6;
pub const MOST_TREES: usize = 100_000;

#[derive(Serialize, Deserialize)]
pub struct Model {
    task: Task,
    trees: usize,
    tried: usize,
    seed: u64,
    pub design: Covariates,
    /// Cases x columns of the design.
    #[serde(with = "crate::shared::stored")]
    pub inputs: Mat<f64>,
    /// For each gene and case, standardised: its level, or in a time series its rate of production.
    pub outputs: Profiles,
    scales: Vec<Scale>,
    /// Each gene's rate of decay, in a time series.
    decay: Vec<f64>,
    /// Each gene's mean, which stands in for a missing level.
    means: Vec<f64>,
}

impl Model {
    pub fn new(config: &Config, data: &Dataset, run: &Run) -> Result<Self, FitError> {
        let task = config.timing.task(data);
        let (mut causes, _) = causes_and_effects(task, data)?;
        let (mut outputs, mut decay) = (data.expression.clone(), Vec::new());
        if task == Task::Forecast {
            causes.extend(data.design().steady_samples());
            let bounds = range(data.expression.values().iter().copied()).unwrap_or_default();
            decay = data.expression.rows().map(|row| decay_rate(row, bounds, data)).collect();
            let steps: Vec<_> = data.design().timed_transitions().collect();
            outputs = Profiles::from_fn(data.genes().to_vec(), causes.len(), |gene, case| {
                let row = data.expression.row(gene);
                steps.get(case).map_or(0.0, |&(from, to, length)| (row[to] - row[from]) / length)
                    + decay[gene] * row[causes[case]]
            });
        }
        // A gene that was knocked out says nothing about its regulators.
        for hit in data.design().interventions() {
            causes
                .iter()
                .enumerate()
                .filter(|(_, sample)| **sample == hit.sample)
                .for_each(|(case, _)| outputs.row_mut(hit.gene)[case] = f64::NAN);
        }
        let scales: Vec<Scale> = outputs.rows().map(Scale::of).collect();
        (0..outputs.len()).for_each(|gene| {
            outputs.row_mut(gene).iter_mut().for_each(|value| *value = scales[gene].standardise(*value))
        });
        let design = Covariates::learn(data, &causes);
        let takes_all = config.features == Features::All
            || (config.features == Features::Auto && task == Task::Forecast && design.len() <= FEW_COLUMNS);
        let tried = if takes_all { design.len() } else { design.len().isqrt() };
        let (inputs, means) =
            (design.matrix(data, &causes), data.expression.rows().map(|row| Scale::of(row).mean).collect());
        let seed = run.stream("forest", 0).random::<u32>().into();
        Ok(Self { task, trees: config.trees, tried, seed, design, inputs, outputs, scales, decay, means })
    }

    /// The training cases, followed by any new ones.
    pub fn table(&self, new: Option<&Mat<f64>>) -> Table {
        let known = self.inputs.nrows();
        Table::new(known + new.map_or(0, Mat::nrows), self.inputs.ncols(), |case, column| {
            match new.filter(|_| case >= known) {
                Some(new) => new[(case - known, column)],
                None => self.inputs[(case, column)],
            }
        })
    }

    /// Grows one gene's forest. If it `predicts`, each tree also predicts the cases that it has not drawn.
    pub fn grow<'a>(&self, table: &'a Table, gene: usize, predicts: bool) -> Grower<'a> {
        let own = self.design.regulators.binary_search(&gene).ok().filter(|_| self.task == Task::FromRegulators);
        let mut grower =
            Grower::new(table, self.outputs.row(gene), own, self.tried, Run::new(self.seed).stream("gene", gene));
        (0..self.trees).for_each(|_| grower.add_tree(predicts));
        grower
    }
}

/// dynGENIE3's estimate: the steepest exponential between the highest and the lowest value of a series.
/// Levels count from the lowest value of any gene, so a shift of the data changes nothing.
fn decay_rate(row: &[f64], (floor, ceiling): (f64, f64), data: &Dataset) -> f64 {
    let rate = |series: &grn_core::Series| {
        let points = || {
            series
                .samples
                .iter()
                .zip(&series.times)
                .filter(|point| !row[*point.0].is_nan())
                .map(|(&sample, &time)| (((row[sample] - floor) / (ceiling - floor)).max(LOWEST_LEVEL), time))
        };
        let (low, high) = (points().min_by(|a, b| a.0.total_cmp(&b.0))?, points().max_by(|a, b| a.0.total_cmp(&b.0))?);
        Some((high.0 / low.0).ln() / (high.1 - low.1).abs())
    };
    data.series().iter().filter_map(rate).fold(0.0, f64::max)
}

impl Predictor for Model {
    fn task(&self) -> Task {
        self.task
    }

    fn is_quick(&self) -> bool {
        false
    }

    fn regulators(&self) -> Option<Vec<usize>> {
        Some(self.design.regulators.clone())
    }

    fn predict(&self, data: &Dataset) -> Result<Prediction, FitError> {
        let (genes, known) = (data.genes().len(), self.inputs.nrows());
        let fits = self.design.fits(data)
            && [self.outputs.len(), self.scales.len(), self.means.len()] == [genes; 3]
            && (self.outputs.samples(), self.inputs.ncols()) == (known, self.design.len())
            && (self.task == Task::FromRegulators || self.decay.len() == genes)
            && self.trees <= MOST_TREES;
        if !fits {
            return Err(FitError::DamagedModel("its data do not match its genes".into()));
        }
        let (causes, effects) = causes_and_effects(self.task, data)?;
        let table = self.table(Some(&self.design.matrix(data, &causes)));
        let predict = |gene: usize| {
            let predicted = self.grow(&table, gene, true).predictions();
            let errors: Vec<f64> = predicted
                .iter()
                .zip(self.outputs.row(gene))
                .map(|(predicted, actual)| (predicted - actual).powi(2))
                .collect();
            (predicted, Scale::of(&errors).mean.max(1e-6))
        };
        let forests: Vec<(Vec<f64>, f64)> = (0..genes).into_par_iter().map(predict).collect();
        let lengths: Vec<f64> = data.design().timed_transitions().map(|step| step.2).collect();
        Ok(Prediction::from_fn(data, effects, |gene, case, measured| {
            let ((predicted, error), scale) = (&forests[gene], self.scales[gene]);
            let (mut mean, mut sd) = (scale.restore(predicted[known + case]), scale.sd * error.sqrt());
            if self.task == Task::Forecast {
                let level = Some(data.expression.row(gene)[causes[case]])
                    .filter(|level| !level.is_nan())
                    .unwrap_or(self.means[gene]);
                (mean, sd) = (level + lengths[case] * (mean - self.decay[gene] * level), sd * lengths[case]);
            }
            (mean, normal_log_density(measured - mean, sd * sd))
        }))
    }
}
