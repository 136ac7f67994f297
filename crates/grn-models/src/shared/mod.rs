//! What several learners share.

pub mod covariates;
pub mod pairs;
pub mod probable;
pub mod regulons;
pub mod stored;
pub mod timing;
