use std::sync::Arc;

use rand::SeedableRng;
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
}

struct Silent;

impl Observer for Silent {}

impl Run {
    /// A run that nobody watches.
    pub fn new(seed: u64) -> Self {
        Self::observed(seed, Arc::new(Silent))
    }

    /// A run that reports to `observer`.
    pub fn observed(seed: u64, observer: Arc<dyn Observer>) -> Self {
        Self { seed, observer }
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

    /// Tells the user something. Notices are recorded in order, so give them outside parallel loops.
    pub fn notice(&self, text: impl Into<String>) {
        self.observer.notice(text.into());
    }
}
