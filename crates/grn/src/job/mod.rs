//! One learner on one data set.

mod bootstrap;
mod held_out;
mod single;

pub mod activities;
pub mod files;
pub mod fitted;
pub mod predict;
pub mod record;
pub mod result;
pub mod work;
