//! Time and memory: what a fit may take, and what it took.

pub mod memory;
pub mod meter;
