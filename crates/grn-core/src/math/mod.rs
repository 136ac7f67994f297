//! Numerics that know nothing of genes.

pub mod kalman;
pub mod linalg;
pub mod significance;
pub mod simd;
pub mod spectrum;
pub mod stats;
