//! The vocabulary of grn: data sets, the learner contract, results, and the numerics that learners share.
//!
//! This crate opens no file and prints nothing. Data flow one way:
//!
//! ```text
//! Dataset -> prepare -> Learner::fit -> Fit -> score
//! ```

mod cohort;
mod dataset;
mod describe;
mod edges;
mod fit;
mod learner;
mod modules;
mod predictor;
mod profiles;
mod registry;
mod run;
mod subset;
mod table;

pub mod conformance;
pub mod enrichment;
pub mod hankel;
pub mod held_out;
pub mod kalman;
pub mod linalg;
pub mod prepare;
pub mod score;
pub mod settings;
pub mod simd;
pub mod stats;
pub mod text;

pub use cohort::Cohort;
pub use dataset::{Annotation, Dataset, Intervention, Pathway, Prior, Series};
pub use edges::{Edge, EdgeColumn, Edges, MAX_EDGES, Sign};
pub use faer;
pub use fit::{Fit, Scree, Stop, Trajectories};
pub use learner::{FitError, Learner, LearnerConfig, Needs};
pub use modules::{Condition, Module, Split, TreeNode};
pub use predictor::{Prediction, Predictor, Save, Task, load_predictor};
pub use profiles::Profiles;
pub use registry::{Configured, Entry, Registry};
pub use run::{Observer, Run, Steps, Stream};
pub use settings::SettingError;
pub use subset::Unit;
pub use table::{Column, Table};
