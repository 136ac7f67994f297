//! Tests of the `grn` binary, as users run it. Those that need real data are ignored by default.

mod activities;
mod beal;
mod cases;
mod cells;
mod compare;
mod config;
mod download;
mod external;
mod faults;
mod formats;
mod hankel;
mod learners;
mod library;
mod module_network;
mod output;
mod priors;
mod reading;
mod real_data;
mod released;
mod scoring;
mod support;
mod tumours;
#[cfg(unix)]
mod tutorials;
