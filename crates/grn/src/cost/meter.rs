//! Time and memory for each job, although jobs run side by side. A job has threads of its own, which count for it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::time::Instant;

use serde::{Deserialize, Serialize};

/// Smaller blocks add little, and threads would fight over the counter.
const SMALLEST_COUNTED: usize = 4096;

/// What a piece of work took. An external program counts in `seconds` only.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cost {
    /// Time on the clock.
    pub seconds: f64,
    /// Time on the processors, summed over threads.
    pub cpu_seconds: f64,
    /// The most memory that it had allocated at once, if the program has a [`CountingAllocator`].
    pub peak_memory_mb: Option<f64>,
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
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    // Two words for each job, so that no allocation can outlive its meter.
    let meter: &'static Meter = Box::leak(Box::default());
    let switch = |meter: Option<&'static Meter>| -> f64 {
        let seconds = rayon::broadcast(|_| {
            METER.set(meter);
            thread_seconds()
        });
        seconds.iter().sum()
    };
    let (start, cpu_before) = (Instant::now(), switch(Some(meter)));
    // Any counting allocator sees this block, so a peak of 0 means that there is none.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(SMALLEST_COUNTED)));
    let result = work();
    let (seconds, cpu_seconds) = (start.elapsed().as_secs_f64(), switch(None) - cpu_before);
    let peak_memory_mb = Some(meter.peak.load(Relaxed) as f64 / 1e6).filter(|&peak| peak > 0.0);
    (result, Cost { seconds, cpu_seconds, peak_memory_mb })
}

/// The time that this thread has spent on a processor.
#[cfg(unix)]
fn thread_seconds() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

#[cfg(windows)]
fn thread_seconds() -> f64 {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};
    const TICKS_PER_SECOND: f64 = 1e7;
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 }; 4];
    // SAFETY: the handle of the current thread is always valid, and the four pointers are to live values.
    unsafe { GetThreadTimes(GetCurrentThread(), &mut created, &mut ended, &mut kernel, &mut user) };
    let ticks = |time: FILETIME| (u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)) as f64;
    (ticks(kernel) + ticks(user)) / TICKS_PER_SECOND
}

#[inline]
fn record(freed: usize, taken: usize) {
    let counted = |bytes: usize| if bytes < SMALLEST_COUNTED { 0 } else { bytes as isize };
    let change = counted(taken) - counted(freed);
    if change != 0
        && let Some(meter) = METER.get()
    {
        meter.peak.fetch_max(meter.held.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

/// The system's allocator, counting what each job holds. Without it, [`Cost::peak_memory_mb`] is unknown. A program
/// may install it:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: grn::CountingAllocator = grn::CountingAllocator;
/// ```
pub struct CountingAllocator;

// SAFETY: every call goes to the system allocator unchanged, and nothing here allocates or unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(layout.size(), size);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(layout.size(), 0);
        unsafe { System.dealloc(block, layout) }
    }
}
