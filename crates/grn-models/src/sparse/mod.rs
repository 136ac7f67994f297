//! A sparse continuous-time state-space model. Each gene's true level is hidden, decays at its own rate, and is driven by
//! a few regulators and by unknown stimuli:
//!
//! ```text
//! dx[i]/dt = decay[i] (b[i] + sum over chosen j of w[i,j] f(x[j]) + stimuli - x[i]) + noise,    y = x + noise
//! ```
//!
//! Which terms are present has a spike-and-slab prior. Where many genes move together, no sparse model is right, and
//! co-expression has most of the say: see `independence` and `evidence`.

mod candidates;
mod chain;
mod coexpression;
mod config;
mod curves;
mod drivers;
mod dynamics;
mod evidence;
mod factors;
mod forecast;
mod independence;
mod kernel;
mod lanes;
mod levels;
mod nuisance;
mod posterior;
mod prior;
mod problem;
mod result;
mod sampled;
mod smooth;
mod tally;
#[cfg(test)]
mod tests;
mod timeline;
mod transform;
mod whiten;
mod window;
mod within;

use coexpression::Coexpression;
pub use config::Config;
use drivers::Drivers;
use evidence::Evidence;
use grn_core::linalg::unit_columns;
use grn_core::settings::within;
use grn_core::spectrum::Spectrum;
use grn_core::{
    Dataset, Fit, FitError, Input, Learner, LearnerConfig, Needs, Predictor, Run, SettingError, load_predictor,
};
use levels::Levels;
use nuisance::Nuisance;
use prior::Beliefs;
use result::Findings;
use sampled::{Sampler, shortlist};
use within::WithinPools;

use crate::shared::regulons::Regulons;

/// Up to this many pairs, a response may be curved. That takes four times the work.
const CURVED_PAIRS: usize = 250_000;

impl LearnerConfig for Config {
    const KIND: &'static str = "sparse";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        within("fdr", self.fdr, 0.0..=1.0)?;
        within("parents", self.parents, 0.001..=20.0)?;
        within("power", self.power.unwrap_or(1.0), 0.01..=1.0)?;
        within("max_regulators", self.max_regulators.unwrap_or(1), 1..)?;
        within("chains", self.chains, 2..=256)?;
        within("sweeps", self.sweeps.unwrap_or(1), 1..=10_000)?;
        within("max_rounds", self.max_rounds, 1..=100)?;
        within("tolerance", self.tolerance, 0.0..=1.0)?;
        Ok(Box::new(Sparse(self)))
    }

    fn load(json: &str) -> Result<Box<dyn Predictor>, String> {
        load_predictor::<forecast::Model>(json)
    }
}

struct Sparse(Config);

impl Learner for Sparse {
    fn needs(&self) -> Needs {
        self.0.timing.needs()
    }

    fn follows_time(&self) -> bool {
        self.0.timing.follows_time()
    }

    fn uses(&self) -> Vec<Input> {
        self.0.timing.uses(&[Input::Knockouts, Input::Inputs, Input::ExtraRegulators, Input::Priors])
    }

    fn memory(&self, data: &Dataset) -> usize {
        let (genes, rows, listed) = (data.genes().len(), data.samples().len(), data.all_regulators().len());
        let regulators = if data.listed_regulators().is_some() {
            listed
        } else {
            listed.min(levels::most_regulators(genes, self.0.max_regulators))
        };
        let (cells, forms) = if levels::uses_time(data, self.0.timing) { (35, 2) } else { (1, 1) };
        let stimuli = (data.series().len() * 25).min(500);
        let columns_of = |count: usize| count * (forms + 3 * usize::from(genes * regulators <= CURVED_PAIRS)) + stimuli;
        let (columns, tried) = (columns_of(regulators), shortlist(genes, regulators).unwrap_or(regulators));
        let of_cells = 4 * cells * (columns * columns + rows * (genes + columns));
        let of_chains = (self.0.chains + 2) * genes * (12 * tried + 4 * columns_of(tried));
        let of_regulons = if data.priors().is_empty() {
            0
        } else {
            Regulons::memory(data, regulators + data.priors().by_regulator().count())
        };
        let of_coexpression = 4 * genes * regulators + of_regulons + WithinPools::memory(data, regulators);
        of_cells + 32 * rows * (genes + columns) + of_chains + of_coexpression + grn_core::Edges::memory(data)
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        let config = &self.0;
        let levels = Levels::new(data, config, run)?;
        let genes = levels.targets.len();
        let mut drivers = Drivers::default();
        drivers.add_regulators(&levels, genes * levels.regulators.len() <= CURVED_PAIRS);
        drivers.add_inputs(&levels.inputs);
        if config.stimuli {
            drivers.add_stimuli(&levels.timeline);
        }
        let within = WithinPools::learn(data, &levels.regulators)?;
        run.progress("whitening", 0, 1)?;
        let (nuisance, whitened) = Nuisance::learn(&levels)?;
        let beliefs = Beliefs::new(&drivers, data, config.parents);
        let weight = nuisance.independence.sampler_weight(&data.expression);
        let sampler = Sampler { levels: &levels, beliefs: &beliefs, config, weight };
        // Shared curves and hidden causes are no evidence for an edge, but a prediction must follow them.
        let whole = nuisance.is_large().then(|| sampler.sample_whole(&nuisance, run)).transpose()?;
        let (sampled, problem) = sampler.sample(&nuisance, run)?;
        let coexpression = Coexpression::new(data, &levels, plain_spectrum(&levels, whitened)?)?;

        let regulons =
            (!data.priors().is_empty()).then(|| Regulons::learn(data, &levels.regulators, run)).transpose()?;
        let evidence = Evidence {
            data,
            regulators: &levels.regulators,
            problem: &problem,
            beliefs: &beliefs,
            sampled: &sampled,
            coexpression: &coexpression,
            regulons: regulons.as_ref(),
            within: within.as_ref(),
            weight,
        };
        let whole = whole.as_ref().unwrap_or(&sampled);
        Ok(Findings { data, levels: &levels, drivers: &drivers, evidence, whole, config }.fit())
    }
}

/// That of the targets as they are. Without dynamics, whitening has changed nothing.
fn plain_spectrum(levels: &Levels, whitened: Spectrum) -> Result<Spectrum, FitError> {
    if levels.timeline.series.is_empty() {
        return Ok(whitened);
    }
    drop(whitened);
    Spectrum::of(unit_columns(levels.targets.matrix().to_owned()).as_ref())
}
