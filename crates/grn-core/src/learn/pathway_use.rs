use serde::{Deserialize, Serialize};

use crate::Table;
use crate::text::{count, shorten, significant};

/// What one pathway, or one class of them, achieved in the modules' trees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathwayUse {
    /// Its members that may regulate.
    pub regulators: usize,
    /// The disjunctions within it.
    pub splits: usize,
    /// Their summed gain.
    pub gain: f64,
    /// How it compares with random sets, if any were drawn.
    pub controls: Option<Controls>,
}

/// The merit of real sets beside that of matched random ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// That of the real sets.
    pub merit: f64,
    /// The mean of the random ones.
    pub random_merit: f64,
    /// The share of all, the real one included, with at least its merit.
    pub p: f64,
}

/// The pathways that share a description in their GMT.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathwayClass {
    /// That description.
    pub name: String,
    /// The number of pathways.
    pub sets: usize,
    /// The sum of their uses.
    pub total: PathwayUse,
}

impl PathwayUse {
    /// Adds the columns of `uses` to a table with a row for each.
    pub fn add_columns(table: Table, uses: &[Self]) -> Table {
        let table = table
            .numbers("regulators", uses.iter().map(|row| row.regulators as f64))
            .numbers("splits", uses.iter().map(|row| row.splits as f64))
            .numbers("gain", uses.iter().map(|row| row.gain));
        let Some(controls) = uses.iter().map(|row| row.controls).collect::<Option<Vec<_>>>() else { return table };
        table
            .numbers("merit", controls.iter().map(|row| row.merit))
            .numbers("random_merit", controls.iter().map(|row| row.random_merit))
            .numbers("p", controls.iter().map(|row| row.p))
    }
}

impl PathwayClass {
    /// The name of their table.
    pub const TABLE: &str = "pathway_classes";

    /// What the disjunctions do and do not show, as a sentence. None if there are none.
    pub fn describe(classes: &[Self]) -> Option<String> {
        /// With more, the descriptions of a GMT are hardly classes.
        const MOST_COMPARED: usize = 8;
        let mut classes: Vec<&Self> = classes.iter().collect();
        let per_set = |class: &Self| class.total.splits as f64 / class.sets as f64;
        classes.sort_by(|a, b| per_set(b).total_cmp(&per_set(a)));
        classes.first().filter(|first| first.total.splits > 0)?;
        let describe = |class: &&Self| {
            let test = class
                .total
                .controls
                .map(|test| format!(", p = {} against matched random sets", significant(test.p, 2)));
            format!(
                "{} from {}{}",
                class.total.splits,
                count(class.sets, &format!("`{}` set", shorten(&class.name))),
                test.unwrap_or_default()
            )
        };
        let supply: Vec<String> = classes.iter().filter(|_| classes.len() <= MOST_COMPARED).map(describe).collect();
        let supply = if supply.is_empty() {
            String::new()
        } else {
            format!(" By class, most for each set first: {}.", supply.join("; "))
        };
        let advice = if classes[0].total.controls.is_some() {
            ""
        } else {
            " `controls` tests the sets against matched random ones."
        };
        Some(format!(
            "Random sets supply disjunctions too, so their number does not show that a pathway is at work.{supply}{advice}"
        ))
    }

    /// One row for each class.
    pub fn table(classes: &[Self]) -> Table {
        let table = Table::new(Self::TABLE)
            .text("class", classes.iter().map(|class| &class.name))
            .numbers("sets", classes.iter().map(|class| class.sets as f64));
        PathwayUse::add_columns(table, &classes.iter().map(|class| class.total).collect::<Vec<_>>())
    }
}
