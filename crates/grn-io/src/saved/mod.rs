//! Reads back what grn wrote. Every format that was ever released must still load.

mod edges;
mod format;
pub(crate) mod job;
pub(crate) mod model;
mod table;

pub use edges::read_edges;
pub use format::{
    ACTIVITIES_FILE, EDGES_FILE, FIT_FILE, FORMAT_VERSION, MANY_ACTIVITIES_FILE, MODEL_FILE, RECORD, REPORT_FILE,
    VALUES_FILE,
};
pub use job::{SavedJob, alterations_of};
pub use model::Model;
pub use table::read_table;
