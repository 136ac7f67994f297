//! The samples as one list of rows: each series in turn, then the steady states.

use std::ops::Range;

use grn_core::Dataset;
use grn_core::stats::median;

pub struct Timeline {
    /// The sample of each row.
    pub samples: Vec<usize>,
    /// The time since the row before; none at the start of a series, or for a steady state.
    pub steps: Vec<Option<f64>>,
    /// The rows of each series of the data set.
    pub series: Vec<Range<usize>>,
    /// The rows of the steady states.
    pub steady: Range<usize>,
}

impl Timeline {
    pub fn new(data: &Dataset) -> Self {
        let (mut samples, mut steps, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        for series in data.series() {
            spans.push(samples.len()..samples.len() + series.samples.len());
            samples.extend(&series.samples);
            steps.extend(std::iter::once(None).chain(series.times.windows(2).map(|pair| Some(pair[1] - pair[0]))));
        }
        let timed = samples.len();
        samples.extend(data.design().steady_samples());
        steps.resize(samples.len(), None);
        Self { steady: timed..samples.len(), samples, steps, series: spans }
    }

    /// Every sample as a steady state.
    pub fn timeless(samples: usize) -> Self {
        Self { samples: (0..samples).collect(), steps: vec![None; samples], series: Vec::new(), steady: 0..samples }
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// The median step, if there are steps.
    pub fn typical_step(&self) -> Option<f64> {
        Some(median(self.steps.iter().flatten().copied())).filter(|step| !step.is_nan())
    }

    /// The time of each row of a series, from its start.
    pub fn times(&self, rows: &Range<usize>) -> Vec<f64> {
        let add = |time: &mut f64, step: &Option<f64>| {
            *time += step.unwrap_or(0.0);
            Some(*time)
        };
        self.steps[rows.clone()].iter().scan(0.0, add).collect()
    }

    /// A known input's drive in each row: its value at the time point before. A series starts without it.
    pub fn input_drive(&self, values: &[f64]) -> Vec<f64> {
        let drive = |(row, step): (usize, &Option<f64>)| match step {
            Some(_) => values[self.samples[row - 1]],
            None if self.steady.contains(&row) => values[self.samples[row]],
            None => 0.0,
        };
        self.steps.iter().enumerate().map(drive).collect()
    }

    /// Fills missing values: between their neighbours in a series, else with the median of the steady states or with 0.
    pub fn fill(&self, values: &mut [f64]) {
        if !values.iter().any(|value| value.is_nan()) {
            return;
        }
        for rows in &self.series {
            let (times, values) = (self.times(rows), &mut values[rows.clone()]);
            let known: Vec<(f64, f64)> =
                times.iter().copied().zip(values.iter().copied()).filter(|point| !point.1.is_nan()).collect();
            for (value, time) in values.iter_mut().zip(times).filter(|(value, _)| value.is_nan()) {
                let (before, after) = known.split_at(known.partition_point(|point| point.0 < time));
                *value = match (before.last(), after.first()) {
                    (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (time - a.0) / (b.0 - a.0),
                    (a, b) => a.or(b).map_or(0.0, |nearest| nearest.1),
                };
            }
        }
        let steady = &mut values[self.steady.clone()];
        let usual = Some(median(steady.iter().copied())).filter(|usual| !usual.is_nan()).unwrap_or(0.0);
        steady.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = usual);
    }
}
