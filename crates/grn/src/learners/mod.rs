//! The learners that need files or other jobs, and so belong to the engine.

pub mod consensus;
pub mod external;
mod process;

use grn_core::Registry;

/// Adds the engine's own learners.
pub fn with_engine_learners(registry: Registry) -> Registry {
    registry.with::<consensus::Config>().with::<external::Config>()
}
