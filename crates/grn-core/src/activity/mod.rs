//! How active each regulator or module is in each sample, and what that goes with.

mod associations;
mod digest;
mod model;
mod of_cells;
mod statistic;
#[cfg(test)]
mod tests;
mod traits;
mod values;

pub use associations::Association;
pub use digest::{Digest, Pattern, TraitDigest};
pub use model::{ActivityModel, Readout};
pub use traits::{Trait, TraitValues};
pub use values::Activities;
