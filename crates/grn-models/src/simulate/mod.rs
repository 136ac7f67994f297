//! Data sets with a known network, for tests, benchmarks and first steps.

mod cells;
mod hill;
mod kinetics;
mod modules;
mod simulation;
mod state_space;

use grn_core::settings::{self, Settings};
use grn_core::text::unknown;
use grn_core::{Measurements, Run, SettingError};
use schemars::Schema;

pub use cells::Cells;
pub use hill::Hill;
pub use modules::Modules;
pub use simulation::{Simulation, Simulator};
pub use state_space::StateSpace;

/// Every simulator.
pub const MODELS: &[Model] =
    &[Model::of::<StateSpace>(), Model::of::<Modules>(), Model::of::<Hill>(), Model::of::<Cells>()];

/// A simulator that takes its settings by name.
pub struct Model {
    /// The name in `grn simulate NAME`.
    pub name: &'static str,
    /// The JSON Schema of its settings.
    pub schema: fn() -> Schema,
    /// Checks settings and draws a data set.
    pub simulate: fn(Settings, &Run) -> Result<Simulation<Measurements>, SettingError>,
}

impl Model {
    const fn of<S: Simulator>() -> Self {
        Self {
            name: S::NAME,
            schema: settings::schema::<S>,
            simulate: |given, run| {
                let Simulation { data, edges, modules } = settings::parse::<S>(given)?.simulate(run)?;
                Ok(Simulation { data: data.into(), edges, modules })
            },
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
