use serde::{Deserialize, Serialize};

use crate::Table;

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

    /// One row for each class.
    pub fn table(classes: &[Self]) -> Table {
        let table = Table::new(Self::TABLE)
            .text("class", classes.iter().map(|class| &class.name))
            .numbers("sets", classes.iter().map(|class| class.sets as f64));
        PathwayUse::add_columns(table, &classes.iter().map(|class| class.total).collect::<Vec<_>>())
    }
}
