//! Every learner of a config on every data set of it.

mod entrant;
pub mod schedule;
mod standings;
#[cfg(test)]
mod tests;

pub mod comparison;
#[cfg(feature = "download")]
pub mod download;
pub mod outcome;
pub mod plan;
pub mod record;
pub mod run;
