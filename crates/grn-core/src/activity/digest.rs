//! What a report shows of activities, at a size that does not grow with the cells.

use serde::{Deserialize, Serialize};

use super::{Activities, Association, Trait, TraitValues};
use crate::Profiles;
use crate::significance::Outcome;
use crate::stats::{median, thinned};

/// Beyond this many values, activities are kept by group alone.
const MOST_VALUES: usize = 400_000;
/// The units that the spread of a level is taken from, and the points of a scatter plot or a curve.
const MOST_IN_LEVEL: usize = 1000;
const MOST_POINTS: usize = 200;
/// The whiskers, the box and the median.
const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];

/// Activities, in brief.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Digest {
    /// The regulons or modules.
    pub names: Vec<String>,
    /// The samples; none if they are too many.
    pub samples: Vec<String>,
    /// For each name, its activity in those samples.
    pub values: Vec<Vec<f32>>,
    /// How the activities go with each trait.
    pub traits: Vec<TraitDigest>,
    /// The tests, smallest p first.
    pub tests: Vec<Association>,
}

/// How the activities go with one trait.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TraitDigest {
    /// The trait.
    pub name: String,
    /// The samples, series or donors that its tests count.
    pub units: usize,
    /// Its levels, if it has any, each with its number of units.
    pub levels: Vec<(String, usize)>,
    /// One for each regulon or module.
    pub patterns: Vec<Pattern>,
}

/// How one activity goes with a trait.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// For each level, the quantiles at 5, 25, 50, 75 and 95%.
    Spreads(Vec<[f32; 5]>),
    /// The trait and the activity in some units.
    Points(Vec<[f32; 2]>),
    /// Kaplan and Meier's share that survives each time: where the activity is at most its median, and where it is above.
    Curves([Vec<[f32; 2]>; 2]),
}

impl Digest {
    /// `tests` are those of `activities` against `traits`.
    pub fn new(activities: &Activities, traits: &[Trait], tests: &[Association]) -> Self {
        let are_few = activities.names().len() * activities.samples.len() <= MOST_VALUES;
        let of_row = |row: &[f64]| {
            let values: Vec<f32> = row.iter().take_while(|_| are_few).copied().map(rounded).collect();
            (values, traits.iter().map(|tested| Pattern::new(row, tested)).collect::<Vec<_>>())
        };
        let (values, patterns): (Vec<_>, Vec<_>) =
            activities.map_rows(|rows: &Profiles| rows.rows().map(of_row).collect()).into_iter().unzip();
        let digest = |(place, tested): (usize, &Trait)| TraitDigest {
            name: tested.name.clone(),
            units: tested.units.len(),
            levels: match &tested.values {
                TraitValues::Levels(levels) => levels.iter().map(|(name, units)| (name.clone(), units.len())).collect(),
                _ => Vec::new(),
            },
            patterns: patterns.iter().map(|own| own[place].clone()).collect(),
        };
        Self {
            names: activities.names().to_vec(),
            samples: if are_few { activities.samples.clone() } else { Vec::new() },
            values,
            traits: traits.iter().enumerate().map(digest).collect(),
            tests: tests.to_vec(),
        }
    }
}

impl Pattern {
    fn new(activity: &[f64], tested: &Trait) -> Self {
        let of_unit = |unit: usize| tested.mean_of(unit, activity);
        let units = 0..tested.units.len();
        match &tested.values {
            TraitValues::Levels(levels) => {
                let spread =
                    |units: &[usize]| quantiles(thinned(units, MOST_IN_LEVEL).into_iter().map(of_unit).collect());
                Self::Spreads(levels.iter().map(|(_, units)| spread(units)).collect())
            }
            TraitValues::Numbers(numbers) => {
                let point = |unit: usize| [numbers[unit] as f32, rounded(of_unit(unit))];
                Self::Points(thinned(&units.collect::<Vec<_>>(), MOST_POINTS).into_iter().map(point).collect())
            }
            TraitValues::Survival(outcomes) => {
                let middle = median(units.clone().map(of_unit));
                let half = |is_high: bool| units.clone().filter(move |&unit| (of_unit(unit) > middle) == is_high);
                Self::Curves([false, true].map(|is_high| survival(half(is_high).map(|unit| &outcomes[unit]).collect())))
            }
        }
    }
}

fn rounded(value: f64) -> f32 {
    ((value * 1000.0).round() / 1000.0) as f32
}

fn quantiles(mut values: Vec<f64>) -> [f32; 5] {
    values.sort_unstable_by(f64::total_cmp);
    QUANTILES.map(|share| {
        let place = share * (values.len() - 1) as f64;
        let [below, above] = [place.floor(), place.ceil()].map(|place| values[place as usize]);
        rounded(below + place.fract() * (above - below))
    })
}

/// The share that is left after each time with an event, and after the last time.
fn survival(mut outcomes: Vec<&Outcome>) -> Vec<[f32; 2]> {
    outcomes.sort_by(|a, b| a.time.total_cmp(&b.time));
    let (mut at_risk, mut left, mut curve) = (outcomes.len(), 1.0, Vec::new());
    for tied in outcomes.chunk_by(|a, b| a.time == b.time) {
        let events = tied.iter().filter(|outcome| outcome.is_event).count();
        left *= 1.0 - events as f64 / at_risk as f64;
        at_risk -= tied.len();
        if events > 0 || at_risk == 0 {
            curve.push([tied[0].time as f32, rounded(left)]);
        }
    }
    let last = curve.pop();
    thinned(&curve, MOST_POINTS).into_iter().chain(last).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_censored_leave_the_curve_level() {
        let outcomes = [(1.0, true), (2.0, false), (3.0, true), (3.0, false), (5.0, false)]
            .map(|(time, is_event)| Outcome { time, is_event });
        // 4/5, then 2/3 of that.
        assert_eq!(survival(outcomes.iter().rev().collect()), [[1.0, 0.8], [3.0, 0.533], [5.0, 0.533]]);
        assert_eq!(quantiles(vec![4.0, 0.0, 2.0]), [0.2, 1.0, 2.0, 3.0, 3.8]);
    }
}
