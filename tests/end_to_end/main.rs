//! Tests of the `grn` binary, as users run it. Those that need real data are ignored by default.

mod beal;
mod config;
mod hankel;
mod module_network;
mod output;
mod reading;
mod support;
