//! How active each regulator or module is in each sample, and what that goes with.

mod associations;
mod model;
mod statistic;
#[cfg(test)]
mod tests;
mod traits;

pub use associations::Association;
pub use model::{Activities, ActivityModel, Readout};
pub use traits::{Trait, TraitValues};
