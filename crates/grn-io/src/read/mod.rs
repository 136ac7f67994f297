//! Reads users' files into [`Measurements`](grn_core::Measurements).
//!
//! Each format gives a `Matrix`: values, names, and what the file says about its samples. The design, the joins with
//! other files and the checks are the same for all formats.

mod alterations;
mod clues;
mod combine;
mod courses;
mod dataset;
mod extra;
mod formats;
mod genes;
mod gmt;
mod grid;
mod header;
mod interventions;
mod layout;
mod linked;
mod list;
mod matrix;
mod networks;
mod pairs;
mod priors;
mod pseudotime;
mod sample_names;
mod sheet;
pub(crate) mod text;
mod time;
mod traits;
mod words;

pub mod limits;

pub use dataset::{Loaded, dataset, with_priors};
pub use formats::input_checksum;
pub use gmt::gene_sets;
pub use matrix::FileFacts;
pub use pairs::{Meaning, PairRow, Pairs};
pub use text::Decimal;
pub use traits::traits;
