//! The built-in learners of grn, and simulators of data with a known network.
//!
//! This crate opens no file and prints nothing.

pub mod beal;
pub mod correlation;
pub mod forest;
pub mod module_network;
pub mod regulon;
pub mod ridge;
pub mod simulate;
pub mod sparse;

mod shared;

use grn_core::Registry;
pub use shared::timing::Timing;

/// Every built-in learner.
pub fn builtin() -> Registry {
    Registry::default()
        .with::<sparse::Config>()
        .with::<regulon::Config>()
        .with::<beal::Config>()
        .with::<beal::EbdbnConfig>()
        .with::<module_network::Config>()
        .with::<correlation::Config>()
        .with::<ridge::Config>()
        .with::<forest::Config>()
}
