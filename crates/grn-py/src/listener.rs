//! Runs work without the GIL, and meanwhile passes on notices and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use grn::Observer;
use pyo3::prelude::*;

use crate::error::raise;

const POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Listener {
    notices: Mutex<Vec<String>>,
    interrupted: AtomicBool,
}

impl Observer for Listener {
    fn notice(&self, text: String) {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    }

    fn interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}

impl Listener {
    /// Only Python's own thread can log, and see Ctrl-C.
    fn relay(&self, py: Python<'_>) -> PyResult<()> {
        let notices = std::mem::take(&mut *self.notices.lock().unwrap_or_else(PoisonError::into_inner));
        for text in notices {
            py.import("logging")?.call_method1("getLogger", ("grn",))?.call_method1("warning", (text,))?;
        }
        py.check_signals()
    }
}

/// Does `work` on another thread, with an observer that reports to the logger `grn`.
pub fn listen<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Arc<dyn Observer>) -> grn::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (listener, caller) = (Arc::new(Listener::default()), std::thread::current());
    let (observer, (sender, receiver)) = (listener.clone(), channel());
    let worker = std::thread::spawn(move || {
        let _ = sender.send(work(observer));
        caller.unpark();
    });
    loop {
        let outcome = receiver.try_recv();
        if let Err(stop) = listener.relay(py) {
            listener.interrupted.store(true, Ordering::Relaxed);
            py.detach(|| drop(worker.join()));
            return Err(stop);
        }
        match outcome {
            Err(TryRecvError::Empty) => py.detach(|| std::thread::park_timeout(POLL)),
            outcome => return outcome.map_err(raise)?.map_err(raise),
        }
    }
}
