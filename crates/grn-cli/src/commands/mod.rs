//! One module for each command: its arguments, and what it prints.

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

use std::fmt::Display;

use grn_core::settings::Settings;
use grn_io::config::{DEFAULT_SEED, Override};

use crate::Result;
use crate::args::{Cli, Commands};
use crate::engine::{self, Engine};

/// An engine, and where a command's results go.
pub struct Session<'a> {
    pub engine: Engine,
    pub output: &'a (dyn Fn(&dyn Display) -> Result<()> + Sync),
}

impl std::ops::Deref for Session<'_> {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl Session<'_> {
    pub fn run(&self, Cli { command, global }: Cli) -> Result<()> {
        let seed = global.seed.unwrap_or(DEFAULT_SEED);
        engine::on_threads(global.threads.map_or(0, usize::from), || match command {
            Commands::Run(args) => args.run(self, global.seed),
            Commands::Fit(args) => args.run(self, seed),
            Commands::Predict(args) => args.run(self),
            Commands::Score(args) => args.run(self),
            Commands::Report(args) => args.run(self),
            Commands::Export(args) => args.run(self),
            Commands::Hankel(args) => args.run(self),
            Commands::Inspect(args) => args.run(self),
            Commands::Simulate(args) => args.run(self, seed),
            Commands::Download(args) => args.run(self),
            Commands::Learners(args) => args.run(self),
            Commands::Init(args) => args.run(self),
            Commands::Completions(args) => args.run(self),
        })
    }

    fn print(&self, text: impl Display) -> Result<()> {
        (self.output)(&text)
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
