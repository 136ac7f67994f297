//! A sparse continuous-time state-space model. Each gene's true level is hidden, decays at its own rate, and is driven by
//! a few regulators and by unknown stimuli:
//!
//! ```text
//! dx[i]/dt = decay[i] (b[i] + sum over chosen j of w[i,j] f(x[j]) + stimuli - x[i]) + noise,    y = x + noise
//! ```
//!
//! Which terms are present has a spike-and-slab prior, and an edge's score is its posterior probability.

mod chain;
mod config;
mod drivers;
mod dynamics;
mod factors;
mod forecast;
mod kernel;
mod lanes;
mod levels;
mod posterior;
mod prior;
mod problem;
mod result;
mod smooth;
mod tally;
#[cfg(test)]
mod tests;
mod timeline;
mod transform;
mod whiten;

pub use config::Config;
use drivers::Drivers;
use grn_core::settings::within;
use grn_core::{
    Dataset, Fit, FitError, Input, Learner, LearnerConfig, Needs, Predictor, Run, SettingError, load_predictor,
};
use levels::Levels;
use posterior::Effort;
use prior::Beliefs;
use problem::Problem;
use result::Findings;

/// Up to this many pairs, a response may be curved. That takes four times the work.
const CURVED_PAIRS: usize = 250_000;
/// The default sweeps times the targets and columns: small problems get long chains, since those are cheap.
const WORK: usize = 7_000_000;
const FEWEST_SWEEPS: usize = 16;
const MOST_SWEEPS: usize = 400;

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
        let columns = regulators * (forms + 3 * usize::from(genes * regulators <= CURVED_PAIRS))
            + (data.series().len() * 25).min(500);
        let (shared, per_chain) =
            (4 * cells * (columns * columns + rows * (genes + columns)), genes * (8 * regulators + 4 * columns));
        shared + 32 * rows * (genes + columns) + self.0.chains * per_chain + grn_core::Edges::memory(data)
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
        run.progress("whitening", 0, 1)?;
        let problem = Problem::new(&levels.targets, &drivers, &levels.timeline, config.power)?;
        let beliefs = Beliefs::new(&drivers, data, config.parents);
        let sweeps = config.sweeps.unwrap_or((WORK / (genes * problem.width)).clamp(FEWEST_SWEEPS, MOST_SWEEPS));
        let effort = Effort { chains: config.chains, sweeps, rounds: config.max_rounds, tolerance: config.tolerance };
        let posterior = posterior::sample(&problem, &beliefs, effort, run)?;
        Ok(Findings { data, levels: &levels, drivers: &drivers, problem: &problem, config }.fit(posterior))
    }
}
