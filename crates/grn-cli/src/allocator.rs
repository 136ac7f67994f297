//! The command's allocator. It lives beside `main`, so that a program with a learner of its own has it too.

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use grn::CountingAllocator;

const ADVICE: &str =
    "error: out of memory. Keep fewer genes with `top_genes`, give a list of regulators, or allow more memory\n";

/// Unset in a process that links the command without running it, such as Python's.
static EXITS: AtomicBool = AtomicBool::new(false);

#[global_allocator]
static ALLOCATOR: Advising = Advising;

struct Advising;

/// Without memory, Rust would abort. From now on the process ends with advice instead.
pub fn exit_when_exhausted() {
    EXITS.store(true, Ordering::Relaxed);
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() && EXITS.load(Ordering::Relaxed) {
        let _ = std::io::stderr().write_all(ADVICE.as_bytes());
        std::process::exit(1);
    }
    block
}

// SAFETY: every call goes to `CountingAllocator` unchanged, and nothing here allocates or unwinds.
unsafe impl GlobalAlloc for Advising {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { CountingAllocator.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { CountingAllocator.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { CountingAllocator.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { CountingAllocator.dealloc(block, layout) }
    }
}
