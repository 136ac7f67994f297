//! What several learners share.

pub mod covariates;
pub mod pairs;
pub mod stored;
pub mod timing;
