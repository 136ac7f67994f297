//! Writes results. Files appear whole or not at all, and never in place of a file that grn did not write.

mod folder;
mod job;
mod modules;
mod tsv;

pub use folder::Folder;
pub use job::JobResult;
pub use modules::tables as module_tables;
pub use tsv::{dataset_files, matrix};
