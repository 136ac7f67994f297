//! The promises that every learner keeps, as a check for its tests.
//!
//! ```
//! # fn test(registry: grn_core::Registry) -> Result<(), Box<dyn std::error::Error>> {
//! grn_core::conformance::check(registry.get("my-learner")?, Default::default())?;
//! # Ok(()) }
//! ```

use rand::RngExt;

use crate::prepare::PrepareConfig;
use crate::settings::Settings;
use crate::{
    Dataset, Design, Entry, Fit, FitError, Learner, Measurements, Prior, Priors, Profiles, Regulators, Run, Unit,
};

const GENES: usize = 8;

/// Checks a learner with `settings`, which are usually none, and says which promise it breaks:
///
/// - its settings round-trip through their serialised form;
/// - the number of threads, and the order of genes and samples, change nothing;
/// - scores are finite, missing values or not, and edges start at listed regulators only;
/// - it fits the least data that its [`Needs`](crate::Needs) allow;
/// - a saved model loads again, and predicts the same finite values.
pub fn check(entry: &Entry, settings: Settings) -> Result<(), String> {
    let configured = (entry.configure)(settings).map_err(|error| format!("its settings are refused: {error}"))?;
    let again = (entry.configure)(configured.settings.as_object().cloned().unwrap_or_default());
    ensure(again.is_ok_and(|again| again.settings == configured.settings), "its settings do not round-trip")?;

    let learner = &*configured.learner;
    let needs = learner.needs();
    let data = example(&vec![10; needs.samples.max(needs.transitions).div_ceil(9).max(6)]);
    let (prepared, first) = fit(learner, &data, 1)?;
    ensure(!first.edges.ranked.is_empty(), "it finds no edge")?;
    ensure(fit(learner, &data, 3)?.1.edges == first.edges, "the number of threads changes its edges")?;
    let backwards: Vec<Unit> = data.design().units().into_iter().rev().collect();
    let reordered = Measurements::from(data.clone()).dense(&(0..GENES).rev().collect::<Vec<_>>(), &[], &backwards);
    ensure(fit(learner, &reordered, 1)?.1.edges == first.edges, "the order of genes or samples changes its edges")?;
    check_model(entry, &first, &prepared)?;

    for regulators in [vec![1, 4], vec![0]] {
        let list = Regulators::default().with_listed(Some(regulators.clone()));
        let listed = data.clone().with(|context| context.regulators = list).map_err(|error| error.0)?;
        let edges = fit(learner, &listed, 1)?.1.edges.ranked;
        ensure(edges.iter().all(|edge| regulators.contains(&edge.regulator)), "it ignores the regulator list")?;
    }
    let mut gappy = data.clone();
    gappy.expression.values_mut().iter_mut().step_by(11).for_each(|value| *value = f64::NAN);
    let (prepared, with_gaps) = fit(learner, &gappy, 1).map_err(|problem| format!("with missing values, {problem}"))?;
    check_model(entry, &with_gaps, &prepared)?;

    let mut least = example(&[needs.samples.max(needs.transitions + 1).max(2)]);
    if needs.transitions == 0 {
        let design = Design::numbered(least.samples().len());
        least = least.with(|context| context.design = design).map_err(|error| error.0)?;
    }
    fit(learner, &least, 1).map(drop).map_err(|problem| format!("on the least data that it says it needs, {problem}"))
}

fn check_model(entry: &Entry, fit: &Fit, data: &Dataset) -> Result<(), String> {
    let Some(predictor) = &fit.predictor else { return Ok(()) };
    let saved = predictor.save().map_err(|error| format!("its model cannot be saved: {error}"))?;
    let loaded = (entry.load)(saved.get()).map_err(|error| format!("its model cannot be loaded: {error}"))?;
    let failed = |error: FitError| format!("its model cannot predict: {error}");
    let (before, after) = (predictor.predict(data).map_err(failed)?, loaded.predict(data).map_err(failed)?);
    ensure(before.mean.values().iter().all(|value| value.is_finite()), "its predictions are not finite")?;
    ensure(before.mean == after.mean, "its model predicts otherwise after loading")
}

fn fit(learner: &dyn Learner, data: &Dataset, threads: usize) -> Result<(Dataset, Fit), String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| error.to_string())?;
    let attempt = || {
        let run = Run::new(1);
        let (_, prepared) = PrepareConfig::default().learn(&data.clone().into(), learner.follows_time(), &run)?;
        let fit = learner.fit(&prepared, &run)?;
        fit.check().map(|()| (prepared, fit))
    };
    pool.install(attempt).map_err(|error| format!("the fit fails: {error}"))
}

/// Series in which the first two genes drive the others, with a few of those edges as priors.
fn example(lengths: &[usize]) -> Dataset {
    let (mut stream, samples) = (Run::new(1).stream("conformance", 0), lengths.iter().sum());
    let names = (0..GENES).map(|gene| format!("G{gene}")).collect();
    let mut values = Profiles::from_fn(names, samples, |_, _| stream.random_range(0.0..1.0));
    for (sample, gene) in (1..samples).flat_map(|sample| (0..GENES).map(move |gene| (sample, gene))) {
        values.row_mut(gene)[sample] +=
            0.7 * values.row(gene % 2)[sample - 1] + if gene < 2 { 0.0 } else { values.row(gene % 2)[sample] };
    }
    let priors = Priors::new(vec![Prior::listed(0, 2), Prior::listed(0, 4), Prior::listed(1, 3)]);
    let data = Dataset::even_series(values, lengths);
    priors.and_then(|priors| data.with(|context| context.priors = priors)).expect("the priors are among the genes")
}

fn ensure(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
