//! The saved model, which forecasts each time point from the earlier ones of its series.

use faer::{Mat, concat};
use grn_core::kalman::{Chain, Update};
use grn_core::linalg::{product, row_dots, scale_rows, scaled_identity};
use grn_core::stats::normal_log_density;
use grn_core::{Dataset, FitError, Prediction, Predictor, Profiles, Task};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::grid::{TimePoint, time_points};
use super::posterior::Posterior;
use super::steps::Variables;
use super::weights::Weights;
use crate::shared::stored;

/// The fitted parameters, in standard units.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forecaster {
    variables: Variables,
    /// The mean of [A B].
    #[serde(with = "stored")]
    dynamics: Mat<f64>,
    /// [C D].
    emission: Weights,
    noise_variances: Vec<f64>,
    initial_variance: f64,
}

/// The forecast of one sample, in standard units.
struct Forecast {
    sample: usize,
    means: Vec<f64>,
    variances: Vec<f64>,
}

impl Predictor for Forecaster {
    fn task(&self) -> Task {
        Task::Forecast
    }

    fn predict(&self, data: &Dataset) -> Result<Prediction, FitError> {
        self.check(data)?;
        let by_series: Vec<_> =
            time_points(data).par_iter().map(|series| self.follow(data, series)).collect::<Result<_, _>>()?;
        let forecasts: Vec<Forecast> = by_series.into_iter().flatten().collect();
        let scales = &self.variables.genes;
        let mean = Profiles::from_fn(data.genes().to_vec(), forecasts.len(), |gene, at| {
            scales[gene].restore(forecasts[at].means[gene])
        });
        let variance = |gene: usize, at: usize| forecasts[at].variances[gene] * scales[gene].sd.powi(2);
        let log_density = Profiles::from_fn(data.genes().to_vec(), forecasts.len(), |gene, at| {
            normal_log_density(data.expression.row(gene)[forecasts[at].sample] - mean.row(gene)[at], variance(gene, at))
        });
        if !mean.values().iter().all(|value| value.is_finite()) {
            return Err(FitError::Numerical("a forecast is not finite".into()));
        }
        Ok(Prediction { samples: forecasts.iter().map(|forecast| forecast.sample).collect(), mean, log_density })
    }
}

impl Forecaster {
    pub fn new(posterior: Posterior<'_>) -> Self {
        Self {
            variables: posterior.steps.variables.clone(),
            dynamics: posterior.dynamics.columns(0..posterior.dynamics.shape().1),
            noise_variances: posterior.noise_variances(),
            initial_variance: posterior.initial_variance,
            emission: posterior.emission,
        }
    }

    /// Filters one series step by step, because the estimate of a missing value is an input to the next step.
    fn follow(&self, data: &Dataset, series: &[TimePoint]) -> Result<Vec<Forecast>, FitError> {
        let (k, variables) = (self.dynamics.nrows(), &self.variables);
        let (emission, state_noise) = (self.emission.columns(0..k), Mat::identity(k, k));
        let chain = Chain { transition: self.dynamics.get(.., ..k), noise: state_noise.as_ref() };
        let measured =
            |gene: usize, point: TimePoint| variables.genes[gene].standardise(point.value(data.expression.row(gene)));
        let (mut state, mut covariance) = (Mat::zeros(k, 1), scaled_identity(k, self.initial_variance));
        let mut estimates = Mat::zeros(emission.nrows(), 1);
        let mut forecasts = Vec::new();
        for pair in series.windows(2) {
            let level =
                |&gene: &usize| Some(measured(gene, pair[0])).filter(|y| !y.is_nan()).unwrap_or(estimates[(gene, 0)]);
            let inputs: Vec<f64> =
                variables.regulators.iter().map(level).chain(variables.known_in(data, pair[0].sample)).collect();
            let inputs = Mat::from_fn(inputs.len(), 1, |row, _| inputs[row]);
            state = product(self.dynamics.as_ref(), concat![[state], [inputs]].as_ref());
            covariance = chain.predict(&covariance);

            // Doubt about [C D] widens every gene's noise by one factor.
            let design = concat![[state], [inputs]];
            let doubt = product(design.transpose(), self.emission.covariance_times(design.as_ref()).as_ref())[(0, 0)];
            let noise: Vec<f64> = self.noise_variances.iter().map(|noise| noise * (1.0 + doubt.max(0.0))).collect();
            let means = self.emission.times(design.as_ref());
            let of_state = row_dots(&product(emission.as_ref(), covariance.as_ref()), &emission);
            let variances = of_state.iter().zip(&noise).map(|(state, noise)| state + noise).collect();
            if pair[1].is_measured {
                forecasts.push(Forecast { sample: pair[1].sample, means: means.col_as_slice(0).to_vec(), variances });
            }

            let (mut errors, mut weights) = (Mat::zeros(noise.len(), 1), vec![0.0; noise.len()]);
            for gene in (0..noise.len()).filter(|&gene| !measured(gene, pair[1]).is_nan()) {
                (errors[(gene, 0)], weights[gene]) = (measured(gene, pair[1]) - means[(gene, 0)], noise[gene].recip());
            }
            let weighted = scale_rows(emission.as_ref(), &weights);
            let precision = product(weighted.transpose(), emission.as_ref());
            let update = Update::new(covariance.as_ref(), &precision)?;
            let mut correction = Mat::zeros(k, 1);
            update.apply(correction.as_mut(), product(weighted.transpose(), errors.as_ref()).as_ref());
            estimates = means + product(emission.as_ref(), correction.as_ref());
            state += correction;
            covariance = Mat::clone(&update.covariance);
        }
        Ok(forecasts)
    }

    fn check(&self, data: &Dataset) -> Result<(), FitError> {
        let Variables { genes, known, regulators } = &self.variables;
        let columns = self.dynamics.nrows() + self.variables.inputs();
        let mut spreads = genes.iter().chain(known).map(|scale| &scale.sd).chain(&self.noise_variances);
        let problem = if !self.emission.is_sound()
            || self.emission.shape() != (genes.len(), columns)
            || self.dynamics.ncols() != columns
            || self.noise_variances.len() != genes.len()
        {
            "the sizes of its matrices do not match"
        } else if genes.len() != data.expression.len() || known.len() != data.inputs().len() {
            "its matrices do not match its genes and inputs"
        } else if regulators.iter().any(|&gene| gene >= genes.len()) {
            "a regulator is not among its genes"
        } else if self.initial_variance <= 0.0 || spreads.any(|&spread| spread <= 0.0) {
            "a variance is not positive"
        } else if data.transitions().next().is_none() {
            return Err(FitError::Unsuitable("a forecast needs a time series of at least 2 time points".into()));
        } else {
            return Ok(());
        };
        Err(FitError::DamagedModel(problem.into()))
    }
}
