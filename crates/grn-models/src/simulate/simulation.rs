use grn_core::{Dataset, Invalid, Measurements, Module, Run, SettingError, Sign};
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

/// A simulated data set with the truth behind it.
pub struct Simulation<D = Dataset> {
    /// What a learner sees.
    pub data: D,
    /// The true edges as (regulator, target, sign), without self-edges.
    pub edges: Vec<(usize, usize, Sign)>,
    /// The true modules, if there are any.
    pub modules: Vec<Module>,
}

impl<D> Simulation<D> {
    pub(super) fn new(data: D, edges: Vec<(usize, usize, Sign)>) -> Self {
        Self { data, edges, modules: Vec::new() }
    }
}

/// The settings of a simulator. Doc comments are shown to users.
pub trait Simulator: DeserializeOwned + JsonSchema {
    /// What it draws: a data set, or measurements that are too many for one.
    type Data: Into<Measurements>;

    /// The name in `grn simulate NAME`.
    const NAME: &'static str;

    /// Checks the settings and draws a data set.
    fn simulate(&self, run: &Run) -> Result<Simulation<Self::Data>, SettingError>;
}

/// `G1`, `G2` and so on, in random order, so that no name tells a hub or a module.
pub(super) fn gene_names(genes: usize, run: &Run) -> Vec<String> {
    let mut names: Vec<String> = (1..=genes).map(|number| format!("G{number}")).collect();
    names.shuffle(&mut run.stream("names", 0));
    names
}

/// Settings that pass their own checks, and still give no data set.
pub(super) fn unsound(cause: Invalid) -> SettingError {
    SettingError::new("model", cause.0)
}
