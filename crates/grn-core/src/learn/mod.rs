//! The contract between the engine and a learner, and what a learner finds.

pub mod edges;
pub mod fit;
pub mod hankel;
pub mod input;
pub mod learner;
pub mod modules;
pub mod pathway_use;
pub mod predictor;
pub mod registry;
pub mod run;
pub mod signatures;
