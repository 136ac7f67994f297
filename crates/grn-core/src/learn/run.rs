use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::{RngExt, SeedableRng};
use sha2::{Digest, Sha256};

use crate::FitError;

/// A random stream that is the same on every platform and release.
pub type Stream = rand::rngs::ChaCha8Rng;

/// Hears how a fit is going. Calls come from any thread.
pub trait Observer: Send + Sync {
    /// `done` of at most `total` steps of a stage are complete.
    fn progress(&self, _stage: &str, _done: usize, _total: usize) {}

    /// Something that the user should know about the data or the result.
    fn notice(&self, _text: String) {}

    /// Whether the user asked to stop.
    fn interrupted(&self) -> bool {
        false
    }
}

/// A learner's link to the outside: it hands out randomness, and takes progress and notices.
#[derive(Clone)]
pub struct Run {
    seed: u64,
    observer: Arc<dyn Observer>,
    is_part: bool,
}

/// Counts steps that any thread may take.
pub struct Steps<'a> {
    run: &'a Run,
    stage: &'a str,
    total: usize,
    done: AtomicUsize,
}

impl Steps<'_> {
    /// Reports one more step, as [`Run::progress`] does.
    pub fn tick(&self) -> Result<(), FitError> {
        self.run.progress(self.stage, self.done.fetch_add(1, Ordering::Relaxed).min(self.total), self.total)
    }
}

/// An observer that ignores everything.
pub struct Silent;

impl Observer for Silent {}

struct Part {
    name: String,
    whole: Arc<dyn Observer>,
}

impl Observer for Part {
    fn progress(&self, stage: &str, done: usize, total: usize) {
        self.whole.progress(&format!("{}: {stage}", self.name), done, total);
    }

    fn interrupted(&self) -> bool {
        self.whole.interrupted()
    }
}

impl Run {
    /// A run that nobody watches.
    pub fn new(seed: u64) -> Self {
        Self::observed(seed, Arc::new(Silent))
    }

    /// A run that reports to `observer`.
    pub fn observed(seed: u64, observer: Arc<dyn Observer>) -> Self {
        Self { seed, observer, is_part: false }
    }

    /// The run of a fit within this one, such as a fold. It has a seed of its own, and keeps its notices to itself.
    #[must_use]
    pub fn part(&self, task: &str, index: usize) -> Self {
        let observer = Arc::new(Part { name: format!("{task} {}", index + 1), whole: self.observer.clone() });
        Self { seed: self.stream(task, index).random(), observer, is_part: true }
    }

    /// Whether only the edges and the predictor are wanted, so that further tables can be spared.
    pub fn is_part(&self) -> bool {
        self.is_part
    }

    /// The random stream of one task, such as `("restart", 3)`. It depends on the seed and this key alone, so the
    /// order in which threads take tasks changes nothing.
    pub fn stream(&self, task: &str, index: usize) -> Stream {
        let key = Sha256::new().chain_update(self.seed.to_le_bytes()).chain_update((index as u64).to_le_bytes());
        Stream::from_seed(key.chain_update(task).finalize().into())
    }

    /// Reports that `done` of at most `total` steps are complete. Call it often, and pass its error on: that is how
    /// a fit is interrupted.
    pub fn progress(&self, stage: &str, done: usize, total: usize) -> Result<(), FitError> {
        self.observer.progress(stage, done, total);
        if self.observer.interrupted() { Err(FitError::Interrupted) } else { Ok(()) }
    }

    /// A counter for a stage whose `total` steps are done in parallel.
    pub fn steps<'a>(&'a self, stage: &'a str, total: usize) -> Steps<'a> {
        Steps { run: self, stage, total, done: AtomicUsize::new(0) }
    }

    /// Tells the user something. Notices are recorded in order, so give them outside parallel loops.
    pub fn notice(&self, text: impl Into<String>) {
        self.observer.notice(text.into());
    }
}
