use std::time::Instant;

use serde::{Deserialize, Serialize};

/// What a piece of work took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    /// Time on the clock.
    pub seconds: f64,
    /// The most memory that the process held.
    pub peak_memory_mb: f64,
}

/// Does `work`, and measures it.
pub(super) fn measure<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    let start = Instant::now();
    let result = work();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    (result, Cost { seconds: start.elapsed().as_secs_f64(), peak_memory_mb: kilobytes.unwrap_or(0.0) / 1024.0 })
}
