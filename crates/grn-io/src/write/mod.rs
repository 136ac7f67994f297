//! Writes results. Files appear whole or not at all, and never in place of a file that grn did not write.

mod dataset;
mod folder;
mod job;
mod modules;
pub(crate) mod tsv;

pub use dataset::{dataset_files, plain_inputs};
pub use folder::Folder;
pub use job::{JobResult, write_report};
pub use modules::tables as module_tables;
pub use tsv::{matrix, table};
