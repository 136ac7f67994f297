//! The files of grn: readers for users' data, the TOML config, and writers for results. Tables and matrices in
//! [`memory`] are read by the same rules as files.
//!
//! This crate knows no learner.

mod checksum;
mod error;
mod shelf;
mod spreadsheet;

pub mod config;
pub mod memory;
pub mod read;
pub mod saved;
pub mod write;

pub use checksum::{checksum, checksum_of};
pub use error::{Error, Result};
pub use shelf::TemporaryShelf;
