//! Chooses the number of states, fits, and scores the edges.

use std::sync::atomic::{AtomicUsize, Ordering};

use grn_core::hankel::Hankel;
use grn_core::text::count;
use grn_core::{Dataset, Fit, FitError, Input, Learner, Needs, Run, Table};
use rayon::prelude::*;

use super::ascent::{Limits, Summit};
use super::forecast::Forecaster;
use super::hidden::Hidden;
use super::network::{Effects, Selection};
use super::posterior::{Point, Posterior};
use super::states::States;
use super::steps::Steps;
use super::{ascent, output, start};

/// The most states that a rule may choose. The Hankel rule grows with the length of a series, even on noise.
const MOST_CHOSEN: usize = 20;
/// The scan by evidence ends after this many sizes in a row that do not raise the bound by [`WORTHWHILE`].
const PATIENCE: usize = 3;
const WORTHWHILE: f64 = 1.0;
/// Stands for none, while every factorisation stays defined.
const NO_VARIANCE: f64 = 1e-9;

/// What an edge's Z score is of.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    /// CB + D.
    Beal,
    /// D, given the states.
    Ebdbn,
}

pub struct Beal {
    pub variant: Variant,
    pub hidden: Hidden,
    pub restarts: usize,
    pub limits: Limits,
    pub selection: Selection,
    pub hankel: Hankel,
}

impl Learner for Beal {
    fn needs(&self) -> Needs {
        Needs { samples: 4, transitions: 3 }
    }

    fn uses(&self) -> Vec<Input> {
        vec![Input::Time, Input::Inputs]
    }

    fn memory(&self, data: &Dataset) -> usize {
        // Each restart holds a few candidate posteriors, in the primal or the dual form.
        let (genes, inputs) = (data.genes().len(), data.regulator_genes().len());
        let posterior = 8 * (genes + 2 * inputs) * inputs.min(data.samples().len());
        8 * self.restarts.min(rayon::current_num_threads()) * posterior
            + 4 * size_of_val(data.expression.values())
            + grn_core::Edges::memory(data)
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        self.needs().check(data.design())?;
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
            Variant::Ebdbn => Effects::direct(&given_states(&posterior)?).edges(self.selection),
        };
        let cut_short = edges.ranked.len() < edges.scored && edges.ranked.last().is_some_and(|edge| edge.selected);
        if cut_short && matches!(self.selection, Selection::Fdr(_)) {
            run.notice(
                "Every listed edge passes `fdr`. Those past the cut have no q, and are not counted as selected.",
            );
        }
        let started = count(choice.states, "hidden state");
        fit.findings = vec![format!("Started from {started} ({choice}), and kept {}.", posterior.hidden())];
        fit.selection = Some(output::describe_selection(&edges, self.selection));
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
        fit.tables.push(
            Table::new("evidence")
                .numbers("hidden", (0..bounds.len()).map(|hidden| hidden as f64))
                .numbers("kept", kept.iter().map(|&kept| kept as f64))
                .numbers("bound", bounds),
        );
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
    let skipped = steps.samples.iter().filter(|point| !point.is_measured).count();
    if skipped > 0 {
        run.notice(format!(
            "Series lack {} that most others have. Those count as missing.",
            count(skipped, "time point")
        ));
    }
    if data.design().has_uneven_times() {
        run.notice("The time points are unevenly spaced. This model counts steps, so it takes them as even.");
    }
    let ignored = data.samples().len() + skipped - steps.samples.len();
    if ignored > 0 {
        run.notice(format!(
            "Ignored {} outside any time series: this model has no steady states.",
            count(ignored, "sample")
        ));
    }
}

/// The posterior of the parameters if the states were known to be at their means.
fn given_states<'a>(posterior: &Posterior<'a>) -> Result<Posterior<'a>, FitError> {
    let states = States::independent(posterior.steps, posterior.point.states.means.clone(), NO_VARIANCE);
    Posterior::new(posterior.steps, Point { states, ..posterior.point.clone() })
}
