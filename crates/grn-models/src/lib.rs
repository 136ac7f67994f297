//! The built-in learners of grn, and simulators of data with a known network.
//!
//! This crate opens no file and prints nothing.

pub mod beal;
pub mod module_network;
pub mod simulate;

use grn_core::Registry;

/// Every built-in learner.
pub fn builtin() -> Registry {
    Registry::default().with::<beal::Config>().with::<module_network::Config>()
}
