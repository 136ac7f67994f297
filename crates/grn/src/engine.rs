use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use grn_core::settings::within;
use grn_core::{Observer, Registry, Run, Silent};
use grn_io::config::DEFAULT_SEED;
use grn_io::write::Folder;

use crate::learners::with_engine_learners;
use crate::recorder::Recorder;
use crate::{Error, RECORD, Result};

/// The version of grn.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

const MOST_THREADS: usize = 1024;

/// What all work shares. Each call works on threads of its own, so a process may fork between calls.
///
/// ```
/// let engine = grn::Engine { seed: Some(7), threads: 1, ..grn::Engine::default() };
/// assert!(engine.registry.get("sparse").is_ok());
/// ```
#[derive(Clone)]
pub struct Engine {
    /// The learners on offer.
    pub registry: Registry,
    /// Who hears of progress and notices, and may interrupt.
    pub observer: Arc<dyn Observer>,
    /// The seed of every random stream. By default it is 1, or a config's own.
    pub seed: Option<u64>,
    /// The number of threads, on which no result depends; 0 for one on each core.
    pub threads: usize,
}

impl Default for Engine {
    /// The built-in learners, and nobody listening.
    fn default() -> Self {
        Self::new(grn_models::builtin())
    }
}

impl Engine {
    /// An engine with these learners, and its own: `consensus` and `external`.
    pub fn new(registry: Registry) -> Self {
        Self { registry: with_engine_learners(registry), observer: Arc::new(Silent), seed: None, threads: 0 }
    }

    /// Copies a job's folder, as safely as a fit writes one.
    pub fn copy_job(&self, source: &Path, destination: &Path) -> Result<()> {
        self.work(|| Ok(Folder::copy(source, destination, RECORD)?))
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    /// For work that draws no random numbers, and only reports.
    pub(crate) fn observed(&self) -> Run {
        Run::observed(self.seed(), self.observer.clone())
    }

    /// The same engine, with a label before all that it reports.
    pub(crate) fn labelled(&self, label: Option<&str>) -> Self {
        Self { observer: Recorder::new(label, &self.observer), ..self.clone() }
    }

    /// Does `work` on this engine's number of threads.
    pub(crate) fn work<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        on_threads(self.threads, work)
    }
}

/// Does `work` on threads of its own. A panic, in a plug-in say, fails this work alone.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let (mut work, mut outcome) = (Some(work), None);
    install(threads, &mut || outcome = work.take().map(|work| work()))?;
    outcome.expect("work that did not panic has an outcome")
}

/// Not generic, so that the pool's machinery is compiled once.
fn install(threads: usize, work: &mut (dyn FnMut() + Send)) -> Result<()> {
    within("threads", threads, 0..=MOST_THREADS)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool =
        pool.map_err(|cause| Error::Failed(format!("cannot start threads: {cause}. Ask for fewer with --threads")))?;
    catch_unwind(AssertUnwindSafe(|| pool.install(work)))
        .map_err(|_| Error::Failed("the program panicked, which is a bug".into()))
}
