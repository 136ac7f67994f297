//! Loads data sets, fits learners to them, and writes the results. It prints nothing: an [`Observer`] hears the news.

mod bootstrap;
mod comparison;
mod evaluate;
mod input;
mod job;
mod learners;
mod memory;
mod meter;
mod plan;
mod predict;
mod recorder;
mod redraw;
mod schedule;
mod score;
mod standings;
mod study;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use evaluate::HeldOut;
use grn_core::{Observer, Registry};
pub use input::Input;
pub use job::{Fitted, Job, JobRecord, RECORD};
pub use meter::Cost;
pub use plan::{Plan, PlannedJob, PlannedLearner};
pub use predict::Predicted;
pub use schedule::Outcome;
pub use study::{Results, Study};

use crate::{Error, Result};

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

impl Engine {
    /// An engine with these learners, and its own: `consensus` and `external`.
    pub fn new(registry: Registry, observer: Arc<dyn Observer>) -> Self {
        Self { registry: learners::with_engine_learners(registry), observer }
    }

    /// The same engine, with a label before all that it reports.
    fn labelled(&self, label: Option<&str>) -> Self {
        Self { registry: self.registry.clone(), observer: recorder::Recorder::new(label, &self.observer) }
    }
}

/// Does `work` on threads of its own, one for each core if `threads` is 0. A panic, in a plug-in say, fails this work alone.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool =
        pool.map_err(|cause| Error::Failed(format!("cannot start threads: {cause}. Ask for fewer with --threads")))?;
    catch_unwind(AssertUnwindSafe(|| pool.install(work)))
        .unwrap_or_else(|_| Err(Error::Failed("the program panicked, which is a bug".into())))
}
