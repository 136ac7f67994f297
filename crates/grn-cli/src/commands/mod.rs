//! One module for each command: its arguments, and what it prints.

pub mod activity;
pub mod completions;
pub mod download;
pub mod export;
pub mod fit;
pub mod hankel;
pub mod init;
pub mod inspect;
pub mod learners;
pub mod predict;
pub mod report;
pub mod run;
pub mod score;
pub mod simulate;
