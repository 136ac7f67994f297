//! One run of the sampler, from the levels to its means.

use grn_core::{FitError, Run};

use super::candidates::Candidates;
use super::dynamics::Dynamics;
use super::levels::Levels;
use super::nuisance::Nuisance;
use super::posterior::{self, Effort, Posterior};
use super::prior::Beliefs;
use super::problem::Problem;
use super::tally::EdgeTally;
use super::{CURVED_PAIRS, Config};

/// The default sweeps times the targets and columns: small problems get long chains, since those are cheap.
const WORK: usize = 7_000_000;
/// A visit to a target costs as much as this many slots, however few it has.
const SLOTS_OF_A_VISIT: usize = 256;
/// In a larger problem, the sampler tries this many regulators for each target.
const SHORTLIST: usize = 32;
const FEWEST_SWEEPS: usize = 16;
/// A sampler with less of the say than this may run half as long, since its error counts for as little.
const MINOR_WEIGHT: f64 = 0.25;
const MOST_SWEEPS: usize = 400;

pub struct Sampler<'a> {
    pub levels: &'a Levels,
    pub beliefs: &'a Beliefs<'a>,
    pub config: &'a Config,
    /// How much the sampler counts in the result.
    pub weight: f64,
}

pub struct Sampled {
    pub candidates: Vec<Candidates>,
    pub posterior: Posterior,
    pub grid: Vec<Dynamics>,
    slab: f64,
}

impl Sampler<'_> {
    /// Samples the data less `nuisance`. The problem comes apart from the result, since it takes most of the memory.
    pub fn sample(&self, nuisance: &Nuisance, run: &Run) -> Result<(Sampled, Problem), FitError> {
        self.sample_with(nuisance, |effort| effort, run)
    }

    /// Samples the data as they are. Mean effects settle sooner than single probabilities, so a short run is enough.
    pub fn sample_whole(&self, nuisance: &Nuisance, run: &Run) -> Result<Sampled, FitError> {
        let brief = |effort: Effort| Effort { chains: 2, sweeps: effort.sweeps.div_ceil(2), rounds: 1, ..effort };
        Ok(self.sample_with(&nuisance.kept(self.levels), brief, run)?.0)
    }

    fn sample_with(
        &self,
        nuisance: &Nuisance,
        adjust: fn(Effort) -> Effort,
        run: &Run,
    ) -> Result<(Sampled, Problem), FitError> {
        let Self { levels, beliefs, config, weight } = *self;
        run.progress("choosing candidates", 0, 1)?;
        let (problem, first) = Problem::new(levels, beliefs.drivers, nuisance, config.power);
        let candidates =
            Candidates::all(&problem, &first, beliefs, shortlist(problem.targets, levels.regulators.len()));
        drop(first);
        let slots: usize = candidates.iter().map(|own| own.window.width().max(SLOTS_OF_A_VISIT)).sum();
        let fewest = if weight < MINOR_WEIGHT { FEWEST_SWEEPS / 2 } else { FEWEST_SWEEPS };
        let sweeps = config.sweeps.unwrap_or((WORK / slots).clamp(fewest, MOST_SWEEPS));
        let effort =
            Effort { chains: config.chains, sweeps, rounds: config.max_rounds, tolerance: config.tolerance, weight };
        let posterior = posterior::sample(&problem, beliefs, &candidates, adjust(effort), run)?;
        Ok((Sampled { candidates, posterior, grid: nuisance.grid.clone(), slab: problem.slab }, problem))
    }
}

impl Sampled {
    /// The drivers that were tried for a target, in ascending order, with their means.
    pub fn tried(&self, target: usize) -> impl Iterator<Item = (usize, &EdgeTally)> {
        let drivers = self.candidates[target].window.drivers.iter().map(|&driver| driver as usize);
        drivers.zip(&self.posterior.means.edges[target])
    }

    /// The probability of an edge, and its mean effect if it is there: the change in the target's level at rest, for one
    /// standard deviation of a regulator or input, or for a stimulus. None if it was not tried.
    pub fn edge(&self, target: usize, driver: usize) -> Option<(f32, f64)> {
        let EdgeTally { probability, weighted_effect, .. } =
            self.posterior.means.edges[target][self.candidates[target].window.place(driver)?];
        Some((probability, f64::from(weighted_effect / probability.max(f32::MIN_POSITIVE)) * self.slab))
    }
}

/// The number of regulators that the sampler tries for each target, unless it tries all.
pub fn shortlist(genes: usize, regulators: usize) -> Option<usize> {
    (genes * regulators > CURVED_PAIRS && regulators > 2 * SHORTLIST).then_some(SHORTLIST)
}
