//! The files of grn: readers for users' data, the TOML config, and writers for results.
//!
//! This crate knows no learner.

mod checksum;
mod error;
mod spreadsheet;

pub mod config;
pub mod export;
pub mod model;
pub mod read;
pub mod report;
pub mod saved;
pub mod write;

pub use checksum::{checksum, checksum_of, input_checksum};
pub use error::{Error, Result};
