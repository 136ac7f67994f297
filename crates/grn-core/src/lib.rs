//! The vocabulary of grn: data, the learner contract, results, and the numerics that learners share.
//!
//! This crate opens no file and prints nothing. Data flow one way:
//!
//! ```text
//! Measurements -> prepare -> Dataset -> Learner::fit -> Fit -> evaluate
//! ```

// Each folder builds on those before it: math, data, learn, prepare, activity, evaluate.
mod data;
mod error;
mod evaluate;
mod learn;
mod math;

pub mod activity;
pub mod prepare;
pub mod settings;
pub mod text;

pub use data::cohort::Cohort;
pub use data::context::{Context, Pathway};
pub use data::dataset::Dataset;
pub use data::design::{Annotation, Design, Intervention, Series};
pub use data::entries::Entries;
pub use data::expression::Expression;
pub use data::measurements::Measurements;
pub use data::pools::Pools;
pub use data::priors::{Prior, Priors};
pub use data::profiles::Profiles;
pub use data::regulators::{RegulatorKind, Regulators};
pub use data::sign::Sign;
pub use data::sparse::SparseProfiles;
pub use data::streamed::{Block, ByGene, CellWriter, MemoryShelf, Shelf, StreamedProfiles};
pub use data::table::{Column, Table};
pub use data::units::Unit;
pub use data::{alteration, names};
pub use error::{FitError, Invalid};
pub use evaluate::about::About;
pub use evaluate::{conformance, enrichment, held_out, score, standing};
pub use faer;
pub use learn::edges::{Edge, EdgeColumn, Edges, MAX_EDGES};
pub use learn::fit::{Fit, Stop, Trajectories};
pub use learn::hankel::{self, Scree};
pub use learn::input::Input;
pub use learn::learner::{Learner, LearnerConfig, Needs};
pub use learn::modules::{Condition, Member, Module, Significance, Split, TreeNode};
pub use learn::pathway_use::{Controls, PathwayClass, PathwayUse};
pub use learn::predictor::{Prediction, Predictor, Save, Task, load_predictor};
pub use learn::registry::{Configured, Entry, Registry};
pub use learn::run::{Observer, Run, Silent, Steps, Stream};
pub use learn::signatures::{FEWEST_TARGETS, Signature, Signatures, Statistic};
pub use math::{kalman, linalg, significance, simd, spectrum, stats};
pub use settings::SettingError;
