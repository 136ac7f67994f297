//! The TOML config: data sets and learners, every pair of which is fitted.

mod dataset;
mod download;
mod file;
mod learner;
mod outline;
mod overrides;
mod reading;
mod schema;

pub use dataset::{DatasetConfig, DatasetEntry, Many};
pub use download::Download;
pub use file::ConfigFile;
pub use learner::LearnerEntry;
pub use outline::{Config, DEFAULT_SEED, Evaluate};
pub use overrides::Override;
pub use reading::{GenesIn, Repeated};
pub use schema::{json_schema, sections};
