//! Predicts new data. Their stimuli are unknown, and the future cannot be used to smooth the regulators.
//! So each gene's drive, from its likely edges, is calibrated anew on the training data under those same conditions.

use faer::Mat;
use grn_core::simd::dot;
use grn_core::stats::{Scale, normal_log_density};
use grn_core::{Dataset, FitError, Needs, Prediction, Predictor, Profiles, Task};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::dynamics::{Dynamics, Filter};
use super::levels::Levels;
use super::timeline::Timeline;
use super::transform::Transform;

/// The edges were chosen on the training data, so their effects may shrink there but hardly grow.
const LARGEST_GAIN: f64 = 2.0;
/// Keeps the noise of a gene that is fitted exactly above zero.
const PRIOR_SQUARES: f64 = 0.05;
/// Weights are shrunk, so no more than one for this many rows costs a degree of freedom.
const ROWS_PER_WEIGHT: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Model {
    task: Task,
    /// One for each gene, then each extra regulator.
    transforms: Vec<Transform>,
    input_scales: Vec<Scale>,
    genes: Vec<Gene>,
}

#[derive(Serialize, Deserialize)]
struct Gene {
    /// The sources that drive it, with their weights. Known inputs are numbered after the extra regulators.
    weights: Vec<(usize, f32)>,
    level: f64,
    gain: f64,
    noise: f64,
    dynamics: Dynamics,
}

impl Model {
    /// `weights` has each gene's sources.
    pub fn calibrated(data: &Dataset, levels: &Levels, grid: &[Dynamics], weights: Vec<Vec<(usize, f32)>>) -> Self {
        let timeline = &levels.timeline;
        let task = if timeline.series.is_empty() { Task::FromRegulators } else { Task::Forecast };
        let mut model = Self {
            task,
            transforms: levels.transforms.clone(),
            input_scales: levels.input_scales.clone(),
            genes: Vec::new(),
        };
        let sources = model.sources(data, timeline);
        let filters: Vec<(Filter, Vec<f64>)> = grid
            .iter()
            .map(|dynamics| dynamics.filter(timeline, |_| true))
            .map(|filter| (filter.clone(), filter.whitened(vec![1.0; timeline.len()])))
            .collect();
        let calibrate = |(gene, weights): (usize, Vec<(usize, f32)>)| {
            let drive = drive(&weights, &sources);
            let fit = |(dynamics, (filter, ones)): (&Dynamics, &(Filter, Vec<f64>))| {
                let (x, y) = (
                    filter.whitened(filter.response(drive.clone())),
                    filter.whitened(levels.targets.row(gene).to_vec()),
                );
                let centred = |a: &[f64], b: &[f64]| dot(a, b) - dot(a, ones) * dot(b, ones) / dot(ones, ones);
                let gain = (centred(&x, &y) / (centred(&x, &x) + 1e-9)).clamp(0.0, LARGEST_GAIN);
                let left = centred(&y, &y) - 2.0 * gain * centred(&x, &y) + gain * gain * centred(&x, &x);
                let noise = (left + PRIOR_SQUARES)
                    / (timeline.len() as f64 - 2.0 - weights.len().min(timeline.len() / ROWS_PER_WEIGHT) as f64)
                        .max(1.0);
                let level = (dot(&y, ones) - gain * dot(&x, ones)) / dot(ones, ones);
                (
                    filter.log_scale() - timeline.len() as f64 / 2.0 * noise.ln(),
                    Gene { weights: Vec::new(), level, gain, noise, dynamics: *dynamics },
                )
            };
            let best =
                grid.iter().zip(&filters).map(fit).max_by(|a, b| a.0.total_cmp(&b.0)).expect("the grid has a cell").1;
            Gene { weights, ..best }
        };
        model.genes = weights.into_par_iter().enumerate().map(calibrate).collect();
        model
    }

    /// Rows of the timeline x sources: what each source contributes to the drive there. A missing value is the last one.
    fn sources(&self, data: &Dataset, timeline: &Timeline) -> Mat<f64> {
        let mut sources = Mat::zeros(timeline.len(), self.transforms.len() + self.input_scales.len());
        for (source, transform) in self.transforms.iter().enumerate() {
            let (values, mut last) = (data.regulator_values(source), 0.0);
            for (row, acting) in sources.col_as_slice_mut(source).iter_mut().enumerate() {
                let now = transform.apply(values[timeline.samples[row]]);
                let before = timeline.steps[row].map(|_| last);
                last = if now.is_nan() { before.unwrap_or(0.0) } else { now };
                *acting = before.unwrap_or(last);
            }
        }
        for (input, (values, scale)) in data.inputs().rows().zip(&self.input_scales).enumerate() {
            let column = sources.col_as_slice_mut(self.transforms.len() + input);
            column
                .iter_mut()
                .zip(timeline.input_drive(values))
                .for_each(|(acting, value)| *acting = scale.standardise(value));
        }
        sources
    }
}

fn drive(weights: &[(usize, f32)], sources: &Mat<f64>) -> Vec<f64> {
    let mut drive = vec![0.0; sources.nrows()];
    for &(source, weight) in weights {
        drive
            .iter_mut()
            .zip(sources.col_as_slice(source))
            .for_each(|(drive, value)| *drive += f64::from(weight) * value);
    }
    drive
}

impl Predictor for Model {
    fn task(&self) -> Task {
        self.task
    }

    fn regulators(&self) -> Option<Vec<usize>> {
        let used = self
            .genes
            .iter()
            .flat_map(|gene| &gene.weights)
            .map(|weight| weight.0)
            .filter(|&source| source < self.transforms.len());
        Some(used.collect::<std::collections::BTreeSet<_>>().into_iter().collect())
    }

    fn predict(&self, data: &Dataset) -> Result<Prediction, FitError> {
        let sizes = (data.genes().len(), data.rows(), data.inputs().len());
        let sources_exist = self.genes.iter().flat_map(|gene| &gene.weights).all(|weight| weight.0 < sizes.1 + sizes.2);
        if (self.genes.len(), self.transforms.len(), self.input_scales.len()) != sizes || !sources_exist {
            return Err(FitError::DamagedModel("its weights do not match its genes".into()));
        }
        let forecasts = self.task == Task::Forecast;
        Needs { transitions: forecasts.into(), ..Needs::default() }.check(data.design())?;
        let timeline = if forecasts { Timeline::new(data) } else { Timeline::timeless(data.samples().len()) };
        let sources = self.sources(data, &timeline);
        let rows: Vec<usize> = (0..timeline.len()).filter(|&row| !forecasts || timeline.steps[row].is_some()).collect();
        let predict = |(index, gene): (usize, &Gene)| {
            let (transform, values) = (&self.transforms[index], data.expression.row(index));
            let filter = gene.dynamics.filter(&timeline, |row| !values[timeline.samples[row]].is_nan());
            let expected: Vec<f64> = filter
                .response(drive(&gene.weights, &sources))
                .iter()
                .map(|response| gene.level + gene.gain * response)
                .collect();
            let surprise = |row: usize| {
                Some(transform.apply(values[timeline.samples[row]]) - expected[row])
                    .filter(|surprise| !surprise.is_nan())
            };
            let surprises: Vec<f64> = (0..timeline.len()).map(|row| surprise(row).unwrap_or(0.0)).collect();
            let innovations = filter.whitened(surprises.clone());
            let at = |&row: &usize| {
                let (mean, measured) =
                    (expected[row] + surprises[row] - innovations[row] * filter.sd(row), values[timeline.samples[row]]);
                let density = normal_log_density(transform.apply(measured) - mean, gene.noise * filter.sd(row).powi(2));
                (transform.invert(mean), density + transform.log_slope(measured))
            };
            rows.iter().map(at).collect::<Vec<_>>()
        };
        let (means, densities): (Vec<f64>, Vec<f64>) = self.genes.par_iter().enumerate().flat_map_iter(predict).unzip();
        let [mean, log_density] =
            [means, densities].map(|values| Profiles::new(data.genes().to_vec(), rows.len(), values));
        Ok(Prediction { samples: rows.iter().map(|&row| timeline.samples[row]).collect(), mean, log_density })
    }
}
