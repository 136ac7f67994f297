//! Tests each activity against each trait.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Activities, Trait, TraitValues};
use crate::significance::{Correlation, Cox, Tested, Whole};
use crate::stats::false_discovery_q;
use crate::{Profiles, Table};

/// One activity against one trait, or against one of its levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Association {
    /// The regulon or module.
    pub name: String,
    /// The trait.
    pub column: String,
    /// The level; empty for a number or a survival time.
    pub level: String,
    /// A difference of means, a correlation, or a log hazard ratio.
    pub effect: f64,
    /// The two-sided p-value.
    pub p: f64,
    /// Benjamini and Hochberg's q, over all tests of all traits.
    pub q: f64,
}

/// The tests of an activity's values against a trait, each with its level.
type Tests<'a> = Box<dyn Fn(&[f64]) -> Vec<(&'a str, Tested)> + Sync + 'a>;

impl Association {
    /// Every test, smallest p first.
    pub fn all(activities: &Activities, traits: &[Trait]) -> Vec<Self> {
        let mut rows: Vec<Self> = traits
            .iter()
            .flat_map(|tested| {
                let tests = tests(&tested.values);
                activities.map_rows(|rows| Self::with_trait(rows, tested, &tests))
            })
            .collect();
        rows.sort_by(|a, b| a.p.total_cmp(&b.p).then(b.effect.abs().total_cmp(&a.effect.abs())));
        let qs = false_discovery_q(rows.iter().map(|row| row.p).collect(), rows.len());
        rows.iter_mut().zip(qs).for_each(|(row, q)| row.q = q);
        rows
    }

    fn with_trait(activities: &Profiles, tested: &Trait, tests: &Tests) -> Vec<Self> {
        let of_activity = |row: usize| {
            let values = activities.row(row);
            let by_unit: Vec<f64> = (0..tested.units.len()).map(|unit| tested.mean_of(unit, values)).collect();
            tests(&by_unit).into_iter().map(move |(level, Tested { effect, p })| {
                let (name, column) = (activities.names()[row].clone(), tested.name.clone());
                Self { name, column, level: level.into(), effect, p, q: 1.0 }
            })
        };
        (0..activities.len()).into_par_iter().flat_map_iter(of_activity).collect()
    }

    /// The table `associations`.
    pub fn table(rows: &[Self]) -> Table {
        Table::new("associations")
            .text("name", rows.iter().map(|row| &row.name))
            .text("trait", rows.iter().map(|row| &row.column))
            .text("level", rows.iter().map(|row| &row.level))
            .numbers("effect", rows.iter().map(|row| row.effect))
            .numbers("p", rows.iter().map(|row| row.p))
            .numbers("q", rows.iter().map(|row| row.q))
    }
}

fn tests(values: &TraitValues) -> Tests<'_> {
    match values {
        TraitValues::Levels(levels) => Box::new(|values| {
            let whole = Whole::of(values);
            levels.iter().map(|(level, members)| (level.as_str(), whole.test_against_rest(members))).collect()
        }),
        TraitValues::Numbers(numbers) => {
            let correlation = Correlation::with(numbers);
            Box::new(move |values| vec![("", correlation.test(values))])
        }
        TraitValues::Survival(outcomes) => {
            let cox = Cox::new(outcomes);
            Box::new(move |values| vec![("", cox.test(values))])
        }
    }
}
