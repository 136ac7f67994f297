//! Runs the chains until they agree, and pools them.

use grn_core::{FitError, Run, Stop};
use rayon::prelude::*;

use super::candidates::Candidates;
use super::chain::Chain;
use super::prior::Beliefs;
use super::problem::Problem;
use super::tally::Tally;

/// Edges below this probability are too many and too certain to say whether chains agree.
const PLAUSIBLE: f32 = 0.1;
/// The burn-in is a quarter as long as a round. Chains start empty, and take a few sweeps to find their parents.
const SWEEPS_PER_WARM_UP: usize = 4;
const SHORTEST_WARM_UP: usize = 8;
/// The prior adapts after the first of this many parts of the burn-in.
const WARM_UP_PARTS: usize = 3;

/// How long to sample.
#[derive(Clone, Copy)]
pub struct Effort {
    pub chains: usize,
    pub sweeps: usize,
    /// The most times that the sweeps are run.
    pub rounds: usize,
    pub tolerance: f64,
    /// How much the sampler, and so its error, counts in the result.
    pub weight: f64,
}

/// Means over all chains.
pub struct Posterior {
    pub means: Tally,
    /// The root mean square standard error of the plausible edges' probabilities, judged by the spread between chains.
    pub error: f64,
    pub trace: Vec<f64>,
    pub stop: Stop,
}

pub fn sample(
    problem: &Problem,
    beliefs: &Beliefs,
    candidates: &[Candidates],
    effort: Effort,
    run: &Run,
) -> Result<Posterior, FitError> {
    let warm_up = effort.sweeps.div_ceil(SWEEPS_PER_WARM_UP).max(SHORTEST_WARM_UP);
    let steps = run.steps("sampling", effort.chains * (warm_up + effort.sweeps));
    let start = |index: usize| {
        let mut chain = Chain::new(problem, beliefs, candidates, run.stream("chain", index));
        (0..warm_up)
            .try_for_each(|sweep| steps.tick().map(|()| chain.warm_up(WARM_UP_PARTS * sweep >= warm_up)))
            .map(|()| chain)
    };
    let mut chains: Vec<Chain> = (0..effort.chains).into_par_iter().map(start).collect::<Result<_, FitError>>()?;
    let (mut rounds, mut error) = (0, f64::INFINITY);
    while error > effort.tolerance && rounds < effort.rounds {
        let longer = run.steps("sampling on, since the chains disagree", effort.chains * effort.sweeps);
        let steps = if rounds == 0 { &steps } else { &longer };
        chains
            .par_iter_mut()
            .try_for_each(|chain| (0..effort.sweeps).try_for_each(|_| steps.tick().map(|()| chain.sample())))?;
        (rounds, error) = (rounds + 1, effort.weight * standard_error(&chains));
    }
    let iterations = rounds * effort.sweeps;
    let stop =
        if error <= effort.tolerance { Stop::Converged { iterations } } else { Stop::IterationLimit { iterations } };
    let trace = (0..chains[0].trace.len())
        .map(|sweep| chains.iter().map(|chain| chain.trace[sweep]).sum::<f64>() / chains.len() as f64)
        .collect();
    let means = chains.into_iter().map(Chain::finish).reduce(Tally::add).unwrap_or_default().mean(effort.chains);
    Ok(Posterior { means, error, trace, stop })
}

fn standard_error(chains: &[Chain]) -> f64 {
    let (count, sweeps) = (chains.len() as f32, chains[0].tally.sweeps);
    let variance = move |target: usize, place: usize| {
        let probabilities = || chains.iter().map(|chain| chain.tally.edges[target][place].probability / sweeps);
        let mean = probabilities().sum::<f32>() / count;
        (mean > PLAUSIBLE)
            .then(|| f64::from(probabilities().map(|own| (own - mean).powi(2)).sum::<f32>() / (count - 1.0) / count))
    };
    let edges = chains[0].tally.edges.iter().enumerate();
    let variances: Vec<f64> =
        edges.flat_map(|(target, own)| (0..own.len()).filter_map(move |place| variance(target, place))).collect();
    (variances.iter().sum::<f64>() / variances.len().max(1) as f64).sqrt()
}
