//! `report.html`: one file that opens offline, drawn from typed results. Figures are inline SVG, and all text goes
//! through maud's escaping.
//!
//! This crate opens no file and knows no learner.

mod choose;
mod comparison;
mod heat;
mod job;
mod layout;
mod modules;
mod network;
mod page;
mod plot;
mod report;
mod series;
mod tree;

pub use comparison::{Comparison, Contestant};
pub use report::{REPORTED_EDGES, Report};
