//! Everything that may drive a gene. Each driver has a few forms, and an edge takes one of them.

use std::ops::Range;

use grn_core::Profiles;
use grn_core::stats::{Scale, range};

use super::levels::Levels;
use super::timeline::Timeline;

/// Responses to a regulator's place in its range, from 0 to 1: straight, saturating, late, and switch-like.
const SHAPES: [fn(f64) -> f64; 4] =
    [|x| x, |x| -(-BEND * x).exp(), |x| (BEND * x).exp(), |x| (2.0 * BEND * (x - 0.5)).tanh()];
/// How strongly the curved responses bend. Chosen on DREAM4, as were the next two.
const BEND: f64 = 2.5;
/// The prior standard deviations of effects, in units of the target's noise.
const SLAB: f64 = 1.5;
const STIMULUS_SLAB: f64 = 7.0;
/// The stimuli of all series have at most about this many forms together.
const STIMULUS_FORMS: usize = 400;
/// A stimulus can end at no more times than this, and start late at a quarter as many.
const MOST_ENDS: usize = 24;
const ENDS_PER_START: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// A row of the data set. Its forms are the shapes of a response.
    Regulator(usize),
    /// A known input.
    Input(usize),
    /// The unknown stimulus of a series. Its forms are the times at which it ends.
    Stimulus(usize),
}

pub struct Driver {
    pub source: Source,
    /// Its columns.
    pub forms: Range<usize>,
}

/// The drivers, regulators first, and the drive of each form in each row.
#[derive(Default)]
pub struct Drivers {
    pub all: Vec<Driver>,
    /// The driver of each column.
    pub owner: Vec<usize>,
    /// For each column of a stimulus, the rows of its series in which it is on.
    pub spans: Vec<Range<usize>>,
    /// For each column, the standard deviation of its values, or the height of a stimulus: the effect of a weight of 1.
    pub sizes: Vec<f32>,
    /// Column after column, each times the prior standard deviation of its weight.
    pub values: Vec<f64>,
}

impl Drivers {
    /// A regulator's forms are the shapes of a response to its smoothed level, of which all but the first need `curved`.
    /// In time series a straight response to its measured level is one more: what smoothing removes is not always noise.
    pub fn add_regulators(&mut self, levels: &Levels, curved: bool) {
        let timeline = &levels.timeline;
        for (index, &regulator) in levels.regulators.iter().enumerate() {
            // Smoothing leaves little of a gene that is mostly noise, and such a gene should explain little.
            let reliability = Scale::of(levels.smoothed.row(index)).sd.powi(2);
            let form = |values: &[f64], shape: fn(f64) -> f64, size: f64| {
                let (low, high) = range(values.iter().copied()).unwrap_or_default();
                // A regulator acts through its protein, so it is its level at the start of a step that counts.
                let acting =
                    timeline.steps.iter().enumerate().map(|(row, step)| values[row - usize::from(step.is_some())]);
                let drive: Vec<f64> = acting.map(|value| shape((value - low) / (high - low).max(1e-12))).collect();
                let scale = Scale::of(&drive);
                (drive.iter().map(|&value| size * scale.standardise(value)).collect(), 0..0)
            };
            let smoothed = SHAPES
                .into_iter()
                .take(if curved { SHAPES.len() } else { 1 })
                .map(|shape| form(levels.smoothed.row(index), shape, reliability));
            let measured = (!timeline.series.is_empty()).then(|| form(levels.measured.row(index), SHAPES[0], 1.0));
            self.add(Source::Regulator(regulator), SLAB, smoothed.chain(measured));
        }
    }

    /// `drives` has a row for each known input, in standard units.
    pub fn add_inputs(&mut self, drives: &Profiles) {
        for (input, values) in drives.rows().enumerate() {
            self.add(Source::Input(input), SLAB, [(values.to_vec(), 0..0)].into_iter());
        }
    }

    /// A stimulus starts with its series and ends at any time point, or starts at any and lasts to the end.
    pub fn add_stimuli(&mut self, timeline: &Timeline) {
        let each = (STIMULUS_FORMS / timeline.series.len().max(1)).clamp(1, MOST_ENDS);
        for (series, rows) in timeline.series.iter().enumerate().filter(|(_, rows)| rows.len() > 2) {
            let steps = rows.len() - 1;
            let early = (2..=rows.len()).rev().step_by(steps.div_ceil(each)).map(|end| 1..end);
            let late = (2..rows.len() - 1)
                .step_by(steps.div_ceil(each / ENDS_PER_START + 1))
                .map(|start| start..rows.len())
                .filter(|_| each >= ENDS_PER_START);
            let form = |span: Range<usize>| {
                ((0..timeline.len()).map(|row| f64::from(span.contains(&row.wrapping_sub(rows.start)))).collect(), span)
            };
            self.add(Source::Stimulus(series), STIMULUS_SLAB, early.chain(late).map(form));
        }
    }

    fn add(&mut self, source: Source, slab: f64, forms: impl Iterator<Item = (Vec<f64>, Range<usize>)>) {
        let first = self.owner.len();
        for (drive, span) in forms {
            self.values.extend(drive.iter().map(|value| slab * value));
            self.sizes.push((slab * if span.is_empty() { Scale::of(&drive).sd } else { 1.0 }) as f32);
            self.spans.push(span);
            self.owner.push(self.all.len());
        }
        self.all.push(Driver { source, forms: first..self.owner.len() });
    }

    pub fn columns(&self) -> usize {
        self.owner.len()
    }
}
