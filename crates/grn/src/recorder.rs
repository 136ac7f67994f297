use std::sync::{Arc, Mutex, PoisonError};

use grn_core::{Observer, Silent};

/// Keeps the notices of one job for its record, and passes everything on under the job's label.
pub(crate) struct Recorder {
    label: String,
    outer: Arc<dyn Observer>,
    notices: Mutex<Vec<String>>,
}

impl Recorder {
    pub fn new(label: Option<&str>, outer: &Arc<dyn Observer>) -> Arc<Self> {
        let label = label.map_or(String::new(), |label| format!("{label}: "));
        Arc::new(Self { label, outer: outer.clone(), notices: Mutex::default() })
    }

    /// Keeps notices, and passes nothing on.
    pub fn silent() -> Arc<Self> {
        Self::new(None, &(Arc::new(Silent) as Arc<dyn Observer>))
    }

    pub fn notices(&self) -> Vec<String> {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Observer for Recorder {
    fn progress(&self, stage: &str, done: usize, total: usize) {
        self.outer.progress(&format!("{}{stage}", self.label), done, total);
    }

    fn notice(&self, text: String) {
        self.outer.notice(format!("{}{text}", self.label));
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    }

    fn interrupted(&self) -> bool {
        self.outer.interrupted()
    }
}
