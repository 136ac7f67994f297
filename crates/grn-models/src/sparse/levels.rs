//! The data as the model sees them: on one timeline, transformed, and without gaps.

use grn_core::stats::{Scale, median, range};
use grn_core::text::thousands;
use grn_core::{Dataset, FitError, Profiles, Run, Task};

use super::timeline::Timeline;
use super::transform::Transform;
use super::{Config, smooth};
use crate::Timing;
use crate::shared::regulons::with_those_of_priors;
use rayon::prelude::*;

/// A compendium has at least this share of plain steady states, and series with fewer time points than this.
/// Chosen on the B. subtilis compendium.
const COMPENDIUM_SHARE: f64 = 1.0 / 3.0;
const SHORT_SERIES: f64 = 8.0;
/// Without a list, about this many pairs are tried, which takes seconds. The number of regulators stays within bounds.
const UNLISTED_PAIRS: usize = 10_000_000;
const FEWEST_UNLISTED: usize = 300;
const MOST_UNLISTED: usize = 1500;
/// In standard deviations. Chosen on independent genes with heavy tails, and on the suite `dream4`.
const FARTHEST: f64 = 3.5;

pub struct Levels {
    pub timeline: Timeline,
    /// One for each gene, then each extra regulator.
    pub transforms: Vec<Transform>,
    pub targets: Profiles,
    /// The rows of the data set that may regulate.
    pub regulators: Vec<usize>,
    /// Their measured levels.
    pub measured: Profiles,
    /// An estimate of their true levels.
    pub smoothed: Profiles,
    /// The drive of each known input, in standard units.
    pub inputs: Profiles,
    pub input_scales: Vec<Scale>,
}

impl Levels {
    pub fn new(data: &Dataset, config: &Config, run: &Run) -> Result<Self, FitError> {
        let timeline = timeline(data, config.timing, run);
        let transforms =
            [&data.expression, data.extra_regulators()].map(|rows| Transform::learn(rows, &timeline)).concat();
        let regulators = regulators(data, config.max_regulators, run);
        let standard = |rows: &[usize]| {
            let names = rows.iter().map(|&row| data.regulator_name(row).into()).collect();
            Profiles::par_from_rows(names, timeline.len(), |row, levels| {
                let (transform, values) = (&transforms[rows[row]], data.regulator_values(rows[row]));
                levels
                    .iter_mut()
                    .zip(&timeline.samples)
                    .for_each(|(level, &sample)| *level = transform.apply(values[sample]));
            })
        };
        let (mut targets, mut measured) =
            (standard(&(0..data.genes().len()).collect::<Vec<_>>()), standard(&regulators));
        // A gene that was knocked out still regulates, but its own level says nothing about its regulators.
        let mut row_of = vec![0; timeline.len()];
        timeline.samples.iter().enumerate().for_each(|(row, &sample)| row_of[sample] = row);
        data.design().interventions().iter().for_each(|hit| targets.row_mut(hit.gene)[row_of[hit.sample]] = f64::NAN);
        let mut screen: Vec<usize> = data
            .design()
            .interventions()
            .iter()
            .map(|hit| row_of[hit.sample])
            .filter(|row| timeline.steady.contains(row))
            .collect();
        screen.sort_unstable();
        screen.dedup();
        let plain: Vec<usize> = timeline.steady.clone().filter(|row| screen.binary_search(row).is_err()).collect();
        for rows in [&mut targets, &mut measured] {
            rows.values_mut().par_chunks_mut(timeline.len()).for_each(|values| {
                clip_tails(values, &plain);
                timeline.fill(values);
            });
        }
        let mut smoothed = measured.clone();
        smooth::smooth_series(&mut smoothed, &timeline)?;
        smooth::quieten_screen(&mut smoothed, &screen);
        let drives = data.inputs().rows().flat_map(|values| timeline.input_drive(values)).collect();
        let (inputs, input_scales) =
            Profiles::new(data.inputs().names().to_vec(), timeline.len(), drives).standardised();
        Ok(Self { timeline, transforms, targets, regulators, measured, smoothed, inputs, input_scales })
    }
}

/// A compendium's short series are far apart in time, and say little about dynamics; regulators act within a sample.
pub fn uses_time(data: &Dataset, timing: Timing) -> bool {
    let plain = data.design().steady_samples().len().saturating_sub(data.design().interventions().len());
    let is_compendium = plain as f64 >= COMPENDIUM_SHARE * data.samples().len() as f64
        && median(data.series().iter().map(|series| series.samples.len() as f64)) < SHORT_SERIES;
    timing.task(data) == Task::Forecast && !(timing == Timing::Auto && is_compendium)
}

/// The most regulators where there is no list.
pub fn most_regulators(genes: usize, setting: Option<usize>) -> usize {
    setting.unwrap_or((UNLISTED_PAIRS / genes).clamp(FEWEST_UNLISTED, MOST_UNLISTED))
}

fn timeline(data: &Dataset, timing: Timing, run: &Run) -> Timeline {
    if uses_time(data, timing) {
        return Timeline::new(data);
    }
    if !data.series().is_empty() && timing == Timing::Auto {
        run.notice("took every sample as a steady state, since the series are short and a small part of the data; `timing` changes that");
    }
    Timeline::timeless(data.samples().len())
}

fn regulators(data: &Dataset, limit: Option<usize>, run: &Run) -> Vec<usize> {
    let (genes, mut all) = (data.genes().len(), data.all_regulators());
    let limit = most_regulators(genes, limit);
    if data.listed_regulators().is_some() || genes <= limit {
        return all;
    }
    run.notice(format!("there is no regulator list, so the {} most variable genes may regulate. Give --regulators, or set `max_regulators`", thousands(limit)));
    let spreads: Vec<f64> = data.expression.rows().map(|row| Scale::of(row).sd).collect();
    all[..genes].sort_by(|&a, &b| spreads[b].total_cmp(&spreads[a]));
    all.drain(limit..genes);
    let mut all = with_those_of_priors(&all, data);
    all.retain(|&row| row < data.rows());
    all
}

/// Two genes with a far value in the same sample would correlate by that alone. Only these `rows` are clipped: the far
/// values of a knockout or of a response in time are meant.
fn clip_tails(values: &mut [f64], rows: &[usize]) {
    // A far value widens the scale that it is judged by, so a second pass may find more.
    for _ in 0..2 {
        let scale = Scale::of(values);
        let (lowest, highest) = (scale.restore(-FARTHEST), scale.restore(FARTHEST));
        rows.iter().for_each(|&row| values[row] = values[row].clamp(lowest, highest));
    }
}

/// Whether at least half of the values are above the lowest, which in counts is zero.
pub fn is_mostly_seen(values: &[f64]) -> bool {
    let (lowest, _) = range(values.iter().copied()).unwrap_or_default();
    let present = values.iter().filter(|value| !value.is_nan()).count();
    2 * values.iter().filter(|&&value| value > lowest).count() >= present && !has_centred_zeros(values, present)
}

/// Centring gives the zeros of each batch or donor a level of their own. They still show, as ties below the mean.
fn has_centred_zeros(values: &[f64], present: usize) -> bool {
    /// Rounded values tie too, but hardly so many on one side.
    const LEAST_SHARE: f64 = 0.65;
    const FEWEST_TIED: usize = 3;
    let mean = values.iter().filter(|value| !value.is_nan()).sum::<f64>() / present as f64;
    let (mut low, least): (Vec<f64>, f64) =
        (values.iter().copied().filter(|&value| value < mean).collect(), LEAST_SHARE * present as f64);
    low.len() as f64 > least && {
        low.sort_unstable_by(f64::total_cmp);
        low.chunk_by(|a, b| a == b).map(<[f64]>::len).filter(|&tied| tied >= FEWEST_TIED).sum::<usize>() as f64 > least
    }
}
