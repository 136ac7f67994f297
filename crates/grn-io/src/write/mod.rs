//! Writes results. Files appear whole or not at all, and never in place of a file that grn did not write.

mod dataset;
mod folder;
pub mod h5ad;
mod job;
mod lock;
mod modules;
mod tsv;

pub mod export;

pub use dataset::{dataset_files, plain_inputs};
pub use folder::Folder;
pub use job::JobResult;
pub use modules::tables as module_tables;
pub use tsv::{activities, as_written, matrix};
