//! Reads users' files into [`Measurements`](grn_core::Measurements).
//!
//! Each format gives a `Matrix`: values, names, and what the file says about its samples. The design, the joins with
//! other files and the checks are the same for all formats.

mod alterations;
mod assemble;
mod clues;
mod combine;
mod dataset;
mod design;
mod expression;
mod extra;
mod formats;
mod genes;
mod gmt;
mod grid;
mod header;
mod interventions;
mod labels;
mod layout;
mod list;
mod matrix;
mod naming;
mod networks;
mod pairs;
mod priors;
mod sample_names;
mod sheet;
pub(crate) mod text;
mod traits;
mod transcripts;
mod words;

pub mod limits;

pub use dataset::{Loaded, dataset, dataset_as_normalised, with_priors};
pub use formats::input_checksum;
pub use gmt::gene_sets;
pub use matrix::FileFacts;
pub use pairs::{Meaning, PairRow, Pairs, Ranking};
pub use text::Decimal;
pub use traits::traits;
