//! Data sets with a known network, for tests, benchmarks and first steps.

mod hill;
mod kinetics;
mod modules;
mod state_space;

use grn_core::settings::{self, Settings};
use grn_core::text::unknown;
use grn_core::{Dataset, Module, Run, SettingError, Sign};
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;

pub use hill::Hill;
pub use modules::Modules;
pub use state_space::StateSpace;

/// Every simulator.
pub const MODELS: &[Model] = &[Model::of::<StateSpace>(), Model::of::<Modules>(), Model::of::<Hill>()];

/// A simulated data set with the truth behind it.
pub struct Simulation {
    /// What a learner sees.
    pub data: Dataset,
    /// The true edges as (regulator, target, sign), without self-edges.
    pub edges: Vec<(usize, usize, Sign)>,
    /// The true modules, if there are any.
    pub modules: Vec<Module>,
}

impl Simulation {
    fn new(data: Dataset, edges: Vec<(usize, usize, Sign)>) -> Self {
        Self { data, edges, modules: Vec::new() }
    }
}

/// The settings of a simulator. Doc comments are shown to users.
pub trait Simulator: DeserializeOwned + JsonSchema {
    /// The name in `grn simulate NAME`.
    const NAME: &'static str;

    /// Checks the settings and draws a data set.
    fn simulate(&self, run: &Run) -> Result<Simulation, SettingError>;
}

/// A simulator that takes its settings by name.
pub struct Model {
    /// The name in `grn simulate NAME`.
    pub name: &'static str,
    /// The JSON Schema of its settings.
    pub schema: fn() -> Schema,
    /// Checks settings and draws a data set.
    pub simulate: fn(Settings, &Run) -> Result<Simulation, SettingError>,
}

impl Model {
    const fn of<S: Simulator>() -> Self {
        Self {
            name: S::NAME,
            schema: settings::schema::<S>,
            simulate: |given, run| settings::parse::<S>(given)?.simulate(run),
        }
    }

    /// The simulator of this name.
    pub fn named(name: &str) -> Result<&'static Self, SettingError> {
        MODELS.iter().find(|model| model.name == name).ok_or_else(|| {
            let names: Vec<&str> = MODELS.iter().map(|model| model.name).collect();
            SettingError::new("model", unknown("simulator", name, &names))
        })
    }
}

/// `G1`, `G2` and so on.
fn gene_names(genes: usize) -> Vec<String> {
    (1..=genes).map(|number| format!("G{number}")).collect()
}
