//! Climbs the bound. Each iteration tries fast moves first, and falls back on the EM step, which cannot lose.

use grn_core::{FitError, Stop};

use super::posterior::{Point, Posterior};
use super::rotation::{rescaled, rotated};
use super::states::States;

/// A state is proposed for removal once the data determine less than this share of its loadings.
const FADED: f64 = 0.1;
/// A change of basis ends the momentum, so it must gain as much as this many iterations.
const ROTATION_PRICE: f64 = 5.0;
/// Momentum takes a few iterations to build, so one small gain is not yet convergence.
const CALM_ITERATIONS: usize = 3;

/// When to stop.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub max_iterations: usize,
    /// The gain that counts as none, for each value of the data.
    pub tolerance: f64,
}

/// The end of one climb.
pub struct Summit<'a> {
    pub posterior: Posterior<'a>,
    pub trace: Vec<f64>,
    pub stop: Stop,
}

/// Iterates from `posterior`, and calls `tick` before each iteration.
pub fn climb<'a>(
    mut posterior: Posterior<'a>,
    limits: Limits,
    tick: impl Fn() -> Result<(), FitError>,
) -> Result<Summit<'a>, FitError> {
    let negligible = limits.tolerance * (posterior.steps.count() * posterior.steps.genes()) as f64;
    let (mut trace, mut momentum, mut calm) = (Vec::new(), Momentum::default(), 0);
    while trace.len() < limits.max_iterations && calm < CALM_ITERATIONS {
        tick()?;
        let mut next = iterate(&posterior, &mut momentum)?;
        // A change of basis helps early or not at all, so it is tried ever more rarely.
        if (trace.len() + 1).is_power_of_two() && next.hidden() > 1 {
            let price = ROTATION_PRICE * (next.bound - posterior.bound).max(negligible);
            let turned = rotated(&next).and_then(|point| Posterior::new(next.steps, point));
            if let Some(turned) = turned.ok().filter(|turned| turned.bound > next.bound + price) {
                (next, momentum) = (turned, Momentum::default());
            }
        }
        calm = if next.bound - posterior.bound <= negligible { calm + 1 } else { 0 };
        trace.push(next.bound);
        posterior = next;
    }
    let iterations = trace.len();
    let stop =
        if calm == CALM_ITERATIONS { Stop::Converged { iterations } } else { Stop::IterationLimit { iterations } };
    Ok(Summit { posterior, trace, stop })
}

fn iterate<'a>(now: &Posterior<'a>, momentum: &mut Momentum) -> Result<Posterior<'a>, FitError> {
    let attempt = |point: Point| Posterior::new(now.steps, point).ok().filter(|next| next.bound >= now.bound);
    if let Some(next) = without_faded_states(now)?.and_then(attempt) {
        *momentum = Momentum::default();
        return Ok(next);
    }
    let safe = safe_step(now)?;
    let bold = Point {
        states: safe.states.clone(),
        missing: safe.missing.clone(),
        dynamics: now.point.dynamics.bold_update(&now.dynamics_usage),
        emission: now.point.emission.bold_update(&now.emission_usage),
    };
    let bold = rescaled(bold, &now.best_scales);
    if let Some(next) = momentum.push(&bold).and_then(attempt) {
        return Ok(next);
    }
    momentum.run = 0;
    attempt(bold).map_or_else(|| Posterior::new(now.steps, safe), Ok)
}

/// One round of variational EM.
pub fn safe_step(now: &Posterior<'_>) -> Result<Point, FitError> {
    let states = States::infer(now.steps, now, &(0..now.hidden()).collect::<Vec<_>>())?;
    Ok(Point {
        missing: now.point.missing.update(now.steps, now, &states),
        dynamics: now.point.dynamics.safe_update(&now.dynamics_usage),
        emission: now.point.emission.safe_update(&now.emission_usage),
        states,
    })
}

fn without_faded_states(now: &Posterior<'_>) -> Result<Option<Point>, FitError> {
    let Point { missing, dynamics, emission, .. } = &now.point;
    let kept: Vec<usize> =
        (0..now.hidden()).filter(|&state| emission.determined(&now.emission_usage, state) > FADED).collect();
    if kept.len() == now.hidden() {
        return Ok(None);
    }
    Ok(Some(Point {
        states: States::infer(now.steps, now, &kept)?,
        missing: missing.clone(),
        dynamics: dynamics.keep_states(&kept),
        emission: emission.keep_states(&kept),
    }))
}

/// Nesterov's extrapolation. An effect can pass between CB and D almost freely, and plain steps crawl along that ridge.
#[derive(Default)]
struct Momentum {
    last: Option<Point>,
    /// The extrapolations since one failed.
    run: usize,
}

impl Momentum {
    /// Records the plain step, and proposes a point beyond it. Any means make a valid q with the same covariances.
    fn push(&mut self, next: &Point) -> Option<Point> {
        let last = self.last.replace(next.clone())?;
        self.run += 1;
        let factor = self.run as f64 / (self.run + 3) as f64;
        let mut far = Point {
            states: next.states.clone(),
            missing: next.missing.clone(),
            dynamics: next.dynamics.extrapolate(&last.dynamics, factor),
            emission: next.emission.extrapolate(&last.emission, factor),
        };
        far.states.means += (&next.states.means - &last.states.means) * factor;
        far.missing.means.iter_mut().zip(&last.missing.means).for_each(|(now, then)| *now += factor * (*now - then));
        Some(far)
    }
}
