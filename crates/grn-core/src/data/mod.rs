//! What was measured, and what is known about its genes and samples.

pub mod alteration;
pub mod average;
pub mod cohort;
pub mod context;
pub mod dataset;
pub mod describe;
pub mod design;
pub mod entries;
pub mod expression;
pub mod join;
pub mod measurements;
mod merge;
pub mod names;
pub mod pools;
pub mod priors;
pub mod profiles;
mod recount;
pub mod regulators;
pub mod sign;
pub mod sparse;
mod storage;
pub mod streamed;
pub mod table;
pub mod units;
