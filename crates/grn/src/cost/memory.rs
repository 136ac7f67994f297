//! Refuses a fit that would not fit in memory, rather than have the system kill it.

use grn_core::{Dataset, FitError, Learner};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Small fits are not worth asking the system about.
const SMALL: usize = 100 << 20;

pub fn check(learner: &dyn Learner, data: &Dataset) -> Result<(), FitError> {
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

/// The least of the machine's free memory, and the room under a container's limit and under `ulimit -v`.
fn available() -> Option<usize> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    let process = system.process(own)?;
    // A container's own count of free memory leaves out the page cache, which would make way.
    let container = process.cgroup_limits().map(|limits| limits.total_memory);
    let room = [container, address_space()].into_iter().flatten().map(|limit| limit.saturating_sub(process.memory()));
    // Other systems compress or swap before they refuse, so what they call free is no limit.
    let free = cfg!(target_os = "linux").then(|| system.available_memory());
    room.chain(free).min()?.try_into().ok()
}

#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}
