//! `report.html`: one file that opens offline, drawn from typed results. Figures are inline SVG, and all text goes
//! through maud's escaping.
//!
//! The summary and the main figures are plain HTML. The rest of the result is packed into the page, and the scripts in
//! `script/` show it on demand. This crate opens no file and knows no learner.

mod activities;
mod checks;
mod choose;
mod colours;
mod comparison;
mod graph;
mod heat;
mod index;
mod job;
mod layout;
mod modules;
mod network;
mod oncoprint;
mod pack;
mod page;
mod plot;
mod provenance;
mod report;
mod series;
mod table;
mod terms;
mod tree;

pub use comparison::{Comparison, Contestant};
pub use provenance::Provenance;
pub use report::{REPORTED_EDGES, Report};
