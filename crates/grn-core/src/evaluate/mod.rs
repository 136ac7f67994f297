//! How good a result is.

pub mod about;
pub mod conformance;
pub mod curve;
pub mod enrichment;
pub mod held_out;
pub mod score;
pub mod standing;
