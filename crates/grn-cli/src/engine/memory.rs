//! Refuses a fit that would not fit in memory, rather than have the system kill it.

use grn_core::{Dataset, FitError, Learner};

/// Small fits are not worth asking the system about.
const SMALL: usize = 100 << 20;

pub(super) fn check(learner: &dyn Learner, data: &Dataset) -> Result<(), FitError> {
    let needed = learner.memory(data);
    match (needed > SMALL).then(available).flatten().filter(|&available| available < needed) {
        None => Ok(()),
        Some(available) => Err(FitError::Other(format!(
            "it would need about {} MB of memory, and {} MB are free. Keep fewer genes with `top_genes`, or give a shorter list of regulators",
            needed >> 20,
            available >> 20
        ))),
    }
}

/// The least of the machine's free memory, and the room under a container's limit and under `ulimit -v`. Linux only.
fn available() -> Option<usize> {
    let number = |file: &str, label: &str| -> Option<usize> {
        std::fs::read_to_string(file)
            .ok()?
            .lines()
            .find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok())
    };
    let room = |limit: Option<usize>, used: &str| Some(limit?.saturating_sub(number("/proc/self/status", used)? << 10));
    let free = number("/proc/meminfo", "MemAvailable:").map(|kilobytes| kilobytes << 10);
    let group = std::fs::read_to_string("/proc/self/cgroup")
        .ok()
        .and_then(|text| Some(text.lines().last()?.strip_prefix("0::")?.to_owned()));
    let container = number(&format!("/sys/fs/cgroup{}/memory.max", group.unwrap_or_default()), "");
    [free, room(container, "VmRSS:"), room(number("/proc/self/limits", "Max address space"), "VmRSS:")]
        .into_iter()
        .flatten()
        .min()
}
