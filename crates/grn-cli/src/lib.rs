//! The `grn` command as a library, so that a crate can add learners to it.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     grn_cli::main(grn_models::builtin())
//! }
//! ```

mod args;
mod commands;
mod console;
mod error;
mod leaderboard;
mod reference;
mod summary;

pub mod engine;

use std::process::ExitCode;

use clap::Parser;
pub use error::{Error, Result};
use grn_core::Registry;

/// Runs the command line with the learners of `registry`.
pub fn main(registry: Registry) -> ExitCode {
    let cli = args::Cli::parse();
    console::start(cli.global.quiet, cli.global.verbose);
    let work = || commands::dispatch(cli.command, cli.global.seed, registry);
    let outcome = engine::on_threads(cli.global.threads.map_or(0, usize::from), work);
    console::finish();
    outcome.map_or_else(
        |error| {
            tracing::error!("{}", error.brief());
            ExitCode::from(error.exit_status())
        },
        |()| ExitCode::SUCCESS,
    )
}
