//! Time and memory for each job, although jobs run side by side. A job has threads of its own, which count for it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::time::Instant;

use serde::{Deserialize, Serialize};

/// What a piece of work took. An external program counts in `seconds` only.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cost {
    /// Time on the clock.
    pub seconds: f64,
    /// Time on the processors, summed over threads.
    pub cpu_seconds: f64,
    /// The most memory that it had allocated at once.
    pub peak_memory_mb: f64,
}

#[derive(Default)]
struct Meter {
    held: AtomicIsize,
    peak: AtomicIsize,
}

thread_local! {
    static METER: Cell<Option<&'static Meter>> = const { Cell::new(None) };
}

/// Does `work` on the current thread pool, and measures it. Nothing else may be using that pool.
pub(super) fn measure<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    // Two words for each job, so that no allocation can outlive its meter.
    let meter: &'static Meter = Box::leak(Box::default());
    let switch = |meter: Option<&'static Meter>| -> f64 {
        let seconds = rayon::broadcast(|_| {
            METER.set(meter);
            cpu_time::ThreadTime::try_now().map_or(0.0, |time| time.as_duration().as_secs_f64())
        });
        seconds.iter().sum()
    };
    let (start, cpu_before) = (Instant::now(), switch(Some(meter)));
    let result = work();
    let (seconds, cpu_seconds) = (start.elapsed().as_secs_f64(), switch(None) - cpu_before);
    (result, Cost { seconds, cpu_seconds, peak_memory_mb: meter.peak.load(Relaxed) as f64 / 1e6 })
}

/// Small blocks are not counted: they add little, and threads would fight over the counter.
#[inline]
fn record(freed: usize, taken: usize) {
    let counted = |bytes: usize| if bytes < 4096 { 0 } else { bytes as isize };
    let change = counted(taken) - counted(freed);
    if change != 0
        && let Some(meter) = METER.get()
    {
        meter.peak.fetch_max(meter.held.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

/// Without memory, Rust would abort. This ends with advice instead; earlier results are safe either way.
#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        let advice = "error: out of memory. Keep fewer genes with `top_genes`, give a list of regulators, or allow more memory\n";
        let _ = std::io::Write::write_all(&mut std::io::stderr(), advice.as_bytes());
        std::process::exit(1);
    }
    block
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system allocator unchanged, and nothing here allocates or unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(layout.size(), size);
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(layout.size(), 0);
        unsafe { System.dealloc(block, layout) }
    }
}
