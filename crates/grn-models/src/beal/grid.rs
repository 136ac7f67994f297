//! The model counts steps. Where a series lacks a time point that the others have, one step must not span two.

use grn_core::{Dataset, Series};

/// A time point of a series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimePoint {
    /// Its sample, or else the last one before it, whose inputs still hold.
    pub sample: usize,
    pub is_measured: bool,
}

impl TimePoint {
    /// A gene's value, which is missing where there is no sample.
    pub fn value(self, gene: &[f64]) -> f64 {
        if self.is_measured { gene[self.sample] } else { f64::NAN }
    }
}

/// The time points of each series: its own, and between them those that most series have.
pub fn time_points(data: &Dataset) -> Vec<Vec<TimePoint>> {
    let shared = shared_times(data.series());
    let of_series = |series: &Series| {
        let mut points = Vec::new();
        for (at, (&sample, &time)) in series.samples.iter().zip(&series.times).enumerate() {
            let next = series.times.get(at + 1).copied().unwrap_or(time);
            let skipped =
                shared[shared.partition_point(|&shared| shared <= time)..].partition_point(|&shared| shared < next);
            points.push(TimePoint { sample, is_measured: true });
            points.extend(std::iter::repeat_n(TimePoint { sample, is_measured: false }, skipped));
        }
        points
    };
    data.series().iter().map(of_series).collect()
}

/// In ascending order, the times that more than half of the series which span them have.
fn shared_times(series: &[Series]) -> Vec<f64> {
    let mut times: Vec<f64> = series.iter().flat_map(|series| &series.times).copied().collect();
    times.sort_unstable_by(f64::total_cmp);
    let spanning = |time: f64| {
        series.iter().filter(|series| (series.times[0]..=series.times[series.times.len() - 1]).contains(&time)).count()
    };
    let repeated = times.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
    repeated.filter(|same| 2 * same.len() > spanning(same[0])).map(|same| same[0]).collect()
}

#[cfg(test)]
mod tests {
    use grn_core::{Design, Profiles};

    use super::*;

    #[test]
    fn only_times_that_most_series_have_are_bridged() {
        let times: [&[f64]; 4] = [&[0.0, 1.0, 2.0, 8.0], &[0.0, 1.0, 2.0, 5.0, 8.0], &[0.0, 8.0], &[1.0, 2.0]];
        let lengths = times.map(<[f64]>::len);
        let mut series = Design::even_series(&lengths).series().to_vec();
        series.iter_mut().zip(times).for_each(|(series, times)| series.times = times.into());
        let design = Design::numbered(13).with_series(series).unwrap();
        let data = Dataset::new(Profiles::new(vec!["a".into()], 13, vec![0.0; 13]), design).unwrap();
        let points = time_points(&data);
        assert_eq!(points.iter().map(Vec::len).collect::<Vec<_>>(), [4, 5, 4, 2]);
        let bridged: Vec<_> = points[2].iter().map(|point| (point.sample, point.is_measured)).collect();
        assert_eq!(bridged, [(9, true), (9, false), (9, false), (10, true)]);
    }
}
