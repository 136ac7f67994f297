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

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

use args::Cli;
use clap::Parser;
use commands::Session;
use engine::Engine;
pub use error::{Error, Result};
use grn_core::{Observer, Registry};

/// Runs the command line with the learners of `registry`.
pub fn main(registry: Registry) -> ExitCode {
    exit_status(std::env::args_os(), registry).into()
}

/// The same, for these arguments, of which the first names the program.
pub fn exit_status(arguments: impl IntoIterator<Item = OsString>, registry: Registry) -> u8 {
    let cli = Cli::parse_from(arguments);
    console::start(cli.global.quiet, cli.global.verbose);
    let outcome =
        Session { engine: Engine::new(registry, Arc::new(console::Console)), output: &console::print }.run(cli);
    console::finish();
    outcome.inspect_err(|error| tracing::error!("{}", error.brief())).map_or_else(|error| error.exit_status(), |()| 0)
}

/// Runs a command, such as `["score", "edges.tsv", "--gold", "gold.tsv"]`, without the terminal. Returns what it prints.
pub fn call(words: Vec<String>, registry: Registry, observer: Arc<dyn Observer>) -> Result<String> {
    let cli = Cli::try_parse_from(std::iter::once("grn".into()).chain(words));
    let cli = cli.map_err(|usage| {
        Error::Failed(usage.to_string().trim_start_matches("error: ").lines().next().unwrap_or_default().into())
    })?;
    let printed = Mutex::new(String::new());
    let output = |text: &dyn std::fmt::Display| {
        *printed.lock().unwrap_or_else(PoisonError::into_inner) += &format!("{text}\n");
        Ok(())
    };
    Session { engine: Engine::new(registry, observer), output: &output }.run(cli)?;
    Ok(printed.into_inner().unwrap_or_else(PoisonError::into_inner))
}
