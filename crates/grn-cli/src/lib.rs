//! The `grn` command as a library, so that a crate can add learners to it.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     grn_cli::main(grn_models::builtin())
//! }
//! ```

mod allocator;
mod args;
mod cli;
mod commands;
mod console;
mod leaderboard;
mod reference;
mod summary;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use cli::Cli;
use grn::{Engine, Registry};

/// Runs the command line with the learners of `registry`.
pub fn main(registry: Registry) -> ExitCode {
    exit_status(std::env::args_os(), registry).into()
}

/// The same, for these arguments, of which the first names the program.
pub fn exit_status(arguments: impl IntoIterator<Item = OsString>, registry: Registry) -> u8 {
    let Cli { command, global } = Cli::parse_from(arguments);
    console::start(global.quiet, global.verbose);
    allocator::exit_when_exhausted();
    let threads = global.threads.map_or(0, usize::from);
    let outcome = command.run(&Engine {
        observer: Arc::new(console::Console),
        seed: global.seed,
        threads,
        ..Engine::new(registry)
    });
    console::finish();
    outcome.map_or_else(|error| console::fail(&error), |()| 0)
}
