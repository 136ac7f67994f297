//! How often an edge comes back when the series or samples are drawn again.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use grn_core::prepare::PrepareConfig;
use grn_core::text::count;
use grn_core::{Dataset, EdgeColumn, FitError, Invalid, Learner, Measurements, Run, Series, Unit};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::Fitted;

/// Fewer series than this are cut into pieces, or every resample would be much the same.
const FEWEST_SERIES: usize = 3;
/// The steps in such a piece.
const PIECE_STEPS: usize = 3;

/// Adds the column `stability`: the share of resamples that put an edge among their best. "Best" is as many edges as
/// the fit itself selected, and at least as many as there are genes.
pub(super) fn add_stability(
    fitted: &mut Fitted,
    learner: &dyn Learner,
    resamples: usize,
    run: &Run,
) -> Result<(), FitError> {
    let (data, edges) = (&fitted.data, &fitted.fit.edges);
    let top = edges.selected().max(data.genes().len());
    let ranks: HashMap<(&str, &str), usize> = edges.ranked.iter().map(|edge| edge.names(data)).zip(0..).collect();
    let counts: Vec<AtomicUsize> = edges.ranked.iter().map(|_| AtomicUsize::new(0)).collect();
    let pool = Measurements::from(if data.series().len() < FEWEST_SERIES { in_pieces(data)? } else { data.clone() });
    let strata: (Vec<Unit>, Vec<Unit>) =
        pool.design().units().into_iter().partition(|unit| matches!(unit, Unit::Series(_)));
    let resample = |index: usize| {
        let mut stream = run.stream("bootstrap", index);
        let drawn: Vec<Unit> = [&strata.0, &strata.1]
            .iter()
            .flat_map(|units| units.iter().map(move |_| *units))
            .filter_map(|units| units.choose(&mut stream).copied())
            .collect();
        match Fitted::new(&pool.with_units(&drawn), &PrepareConfig::as_it_is(), learner, &run.part("resample", index)) {
            Ok(Fitted { data, fit, .. }) => {
                let best = fit.edges.ranked.iter().take(top).filter(|edge| edge.score > 0.0);
                best.filter_map(|edge| ranks.get(&edge.names(&data)))
                    .for_each(|&rank| _ = counts[rank].fetch_add(1, Ordering::Relaxed));
                Ok(1)
            }
            Err(FitError::Unsuitable(_)) => Ok(0),
            Err(error) => Err(error),
        }
    };
    let usable: usize = (0..resamples).into_par_iter().map(resample).sum::<Result<usize, FitError>>()?;
    if usable < resamples {
        run.notice(format!(
            "{} of {} had too little data to fit, and do not count",
            resamples - usable,
            count(resamples, "resample")
        ));
    }
    let values = counts.into_iter().map(|count| count.into_inner() as f64 / usable.max(1) as f64).collect();
    fitted.fit.edges.columns.push(EdgeColumn { name: "stability".into(), values });
    Ok(())
}

/// The same steps in time, as many short series.
fn in_pieces(data: &Dataset) -> Result<Dataset, Invalid> {
    let cut = |series: &Series| {
        let piece = |first: usize| {
            let points = first..series.samples.len().min(first + PIECE_STEPS + 1);
            Series {
                name: series.name.clone(),
                samples: series.samples[points.clone()].to_vec(),
                times: series.times[points].to_vec(),
            }
        };
        (0..series.samples.len().max(2) - 1).step_by(PIECE_STEPS).map(piece).collect::<Vec<_>>()
    };
    let design = data.design().clone().with_series(data.series().iter().flat_map(cut).collect())?;
    data.clone().with(|context| context.design = design)
}
