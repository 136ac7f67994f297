//! Loads data sets, fits learners to them, and writes the results. It prints nothing: an [`Observer`] hears the news.

pub mod comparison;
mod evaluate;
mod input;
mod job;
mod meter;
mod predict;
mod recorder;

use std::sync::Arc;

pub use evaluate::HeldOut;
use grn_core::{Observer, Registry};
pub use input::Input;
pub use job::{Fitted, Job, JobRecord};
pub use predict::Predicted;

/// The version of grn.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What all work shares.
#[derive(Clone)]
pub struct Engine {
    /// The learners on offer.
    pub registry: Registry,
    /// Who hears of progress and notices, and may interrupt.
    pub observer: Arc<dyn Observer>,
}
