//! One module for each command: its arguments, and what it prints.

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

use std::sync::Arc;

use grn_core::Registry;
use grn_core::settings::Settings;
use grn_io::config::{DEFAULT_SEED, Override};

use crate::Result;
use crate::args::Commands;
use crate::console::Console;
use crate::engine::Engine;

pub fn dispatch(command: Commands, given_seed: Option<u64>, registry: Registry) -> Result<()> {
    let engine = Engine::new(registry, Arc::new(Console));
    let seed = given_seed.unwrap_or(DEFAULT_SEED);
    match command {
        Commands::Run(args) => args.run(&engine, given_seed),
        Commands::Fit(args) => args.run(&engine, seed),
        Commands::Predict(args) => args.run(&engine),
        Commands::Score(args) => args.run(&engine),
        Commands::Download(args) => args.run(&engine),
        Commands::Report(args) => args.run(&engine),
        Commands::Export(args) => args.run(&engine),
        Commands::Hankel(args) => args.run(&engine),
        Commands::Inspect(args) => args.run(&engine),
        Commands::Simulate(args) => args.run(seed),
        Commands::Learners(args) => args.run(&engine.registry),
        Commands::Init(args) => args.run(),
    }
}

/// The settings that a list of `--set` options makes.
fn settings(overrides: &[Override]) -> Result<Settings> {
    let mut settings = Settings::new();
    for given in overrides {
        given.apply(&mut settings)?;
    }
    Ok(settings)
}
