//! The state-space model with feedback of Beal, Falciani, Ghahramani, Rangel and Wild (2005).
//!
//! ```text
//! x[t] = A x[t-1] + B u[t-1] + w,   w ~ N(0, I)
//! y[t] = C x[t]   + D u[t-1] + v,   v ~ N(0, R),   R diagonal
//! ```
//!
//! y is the standardised genes and x is hidden. u is the regulators among y, the known inputs and a constant. A is the
//! *transition*, B the *feedback*, C the *emission* and D the *direct* effect. An edge's score is the |Z| of its entry
//! in CB + D, under the variational posterior q(x) q(A, B) q(C, D, R) q(missing values).
//!
//! ```
//! use grn_core::{LearnerConfig, Run};
//! use grn_models::simulate::{Simulator, StateSpace};
//!
//! let truth = StateSpace::default().simulate(&Run::new(1))?;
//! let fit = grn_models::beal::Config::default().build()?.fit(&truth.data, &Run::new(1))?;
//! let best = fit.edges.ranked[0];
//! assert!(truth.edges.contains(&(best.regulator, best.target, best.sign)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ascent;
mod config;
mod ebdbn;
mod forecast;
mod missing;
mod network;
mod output;
mod posterior;
mod regression;
mod relevance;
mod rotation;
mod start;
mod states;
mod steps;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::atomic::{AtomicUsize, Ordering};

use grn_core::hankel::Hankel;
use grn_core::text::count;
use grn_core::{Dataset, Fit, FitError, Learner, Needs, Run, Table};
use rayon::prelude::*;

use ascent::{Limits, Summit};
pub use config::{Config, Hidden};
pub use ebdbn::EbdbnConfig;
use forecast::Forecaster;
use network::{Effects, Selection};
use steps::Steps;

/// The most states that a rule may choose. The Hankel rule grows with the length of a series, even on noise.
const MOST_CHOSEN: usize = 20;
/// The scan by evidence ends after this many sizes in a row that do not raise the bound by [`WORTHWHILE`].
const PATIENCE: usize = 3;
const WORTHWHILE: f64 = 1.0;

/// What an edge's Z score is of.
#[derive(Clone, Copy, PartialEq)]
enum Variant {
    /// CB + D.
    Beal,
    /// D, given the states.
    Ebdbn,
}

struct Beal {
    variant: Variant,
    hidden: Hidden,
    restarts: usize,
    limits: Limits,
    selection: Selection,
    hankel: Hankel,
}

impl Learner for Beal {
    fn needs(&self) -> Needs {
        Needs { samples: 4, transitions: 3 }
    }

    fn memory(&self, data: &Dataset) -> usize {
        // Each restart holds a few candidate posteriors, in the primal or the dual form.
        let (genes, inputs) = (data.genes().len(), data.regulator_genes().len());
        let posterior = 8 * (genes + 2 * inputs) * inputs.min(data.samples.len());
        8 * self.restarts.min(rayon::current_num_threads()) * posterior
            + 4 * size_of_val(data.expression.values())
            + grn_core::Edges::memory(data)
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        self.needs().check(data)?;
        if data.regulator_genes().is_empty() {
            return Err(FitError::Unsuitable("it needs a regulator among the genes".into()));
        }
        let steps = Steps::new(data);
        give_notices(data, &steps, run);
        let mut fit = Fit::default();
        let (summit, choice) = self.choose_and_fit(data, &steps, run, &mut fit)?;
        let Summit { posterior, trace, stop } = summit;

        run.progress("scoring edges", 0, 1)?;
        let edges = match self.variant {
            Variant::Beal => Effects::new(&posterior).edges(self.selection),
            Variant::Ebdbn => Effects::direct(&ebdbn::given_states(&posterior)?).edges(self.selection),
        };
        let cut_short = edges.ranked.len() < edges.scored && edges.ranked.last().is_some_and(|edge| edge.selected);
        if cut_short && matches!(self.selection, Selection::Fdr(_)) {
            run.notice(
                "Every listed edge passes `fdr`. Those past the cut have no q, and are not counted as selected.",
            );
        }
        fit.findings = vec![
            format!(
                "Started from {} ({choice}), and kept {}.",
                count(choice.states, "hidden state"),
                posterior.hidden()
            ),
            output::describe_selection(&edges, self.selection),
        ];
        fit.tables.extend(output::tables(&posterior, data));
        fit.trajectories = output::trajectories(&posterior, data)?;
        Ok(Fit { edges, trace, stop, predictor: Some(Box::new(Forecaster::new(posterior))), ..fit })
    }
}

/// A number of states to start from, with its origin.
struct Choice {
    states: usize,
    rule: Hidden,
}

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.rule {
            Hidden::Hankel => "by the Hankel rule",
            Hidden::Evidence => "by the evidence",
            Hidden::Number(_) => "by the setting",
        })
    }
}

impl Beal {
    /// Fits the number of states that the settings ask for, and leaves the grounds for that number in `fit`.
    fn choose_and_fit<'a>(
        &self,
        data: &Dataset,
        steps: &'a Steps,
        run: &Run,
        fit: &mut Fit,
    ) -> Result<(Summit<'a>, Choice), FitError> {
        let possible = steps.genes().min(steps.count() - 1);
        let (wanted, most) = match self.hidden {
            Hidden::Number(number) => (number, possible),
            Hidden::Hankel => (fit.scree.insert(self.hankel.select(data)?).dim, possible.min(MOST_CHOSEN)),
            Hidden::Evidence => return self.scan(steps, possible.min(MOST_CHOSEN), run, fit),
        };
        if wanted > most {
            run.notice(format!(
                "{} are too many for these data, so the fit starts from {most}.",
                count(wanted, "hidden state")
            ));
        }
        let states = wanted.min(most);
        Ok((self.best_restart(steps, states, run)?, Choice { states, rule: self.hidden }))
    }

    /// Fits ever more states while the bound rises.
    fn scan<'a>(
        &self,
        steps: &'a Steps,
        most: usize,
        run: &Run,
        fit: &mut Fit,
    ) -> Result<(Summit<'a>, Choice), FitError> {
        let (mut best, mut states) = (self.best_restart(steps, 0, run)?, 0);
        let (mut kept, mut bounds) = (vec![0], vec![best.posterior.bound]);
        while bounds.len() <= most.min(states + PATIENCE) {
            let hidden = bounds.len();
            let summit = self.best_restart(steps, hidden, run)?;
            kept.push(summit.posterior.hidden());
            bounds.push(summit.posterior.bound);
            if summit.posterior.bound > best.posterior.bound + WORTHWHILE {
                (best, states) = (summit, hidden);
            }
        }
        fit.tables
            .push(Table::new("evidence").text("hidden", 0..bounds.len()).text("kept", kept).numbers("bound", bounds));
        Ok((best, Choice { states, rule: Hidden::Evidence }))
    }

    fn best_restart<'a>(&self, steps: &'a Steps, hidden: usize, run: &Run) -> Result<Summit<'a>, FitError> {
        // Without states, every start is the same.
        let restarts = if hidden == 0 { 1 } else { self.restarts };
        let (stage, done) = (format!("fitting {}", count(hidden, "hidden state")), AtomicUsize::new(0));
        let tick = || run.progress(&stage, done.fetch_add(1, Ordering::Relaxed), restarts * self.limits.max_iterations);
        let climb = |restart| {
            ascent::climb(start::start(steps, hidden, restart, run.stream("restart", restart))?, self.limits, tick)
        };
        // Ties go to the earlier restart, however the work is split.
        let better = |a: Summit<'a>, b: Summit<'a>| Ok(if b.posterior.bound > a.posterior.bound { b } else { a });
        (0..restarts).into_par_iter().map(climb).try_reduce_with(better).expect("there is at least one restart")
    }
}

fn give_notices(data: &Dataset, steps: &Steps, run: &Run) {
    if data.has_uneven_times() {
        run.notice("The time points are unevenly spaced. This model counts steps, so it takes them as even.");
    }
    if !data.extra_regulators.is_empty() {
        run.notice("Ignored the extra regulators. Add them to the expression table, or as `inputs`.");
    }
    let ignored = data.samples.len() - steps.samples.len();
    if ignored > 0 {
        run.notice(format!(
            "Ignored {} outside any time series: this model has no steady states.",
            count(ignored, "sample")
        ));
    }
}
