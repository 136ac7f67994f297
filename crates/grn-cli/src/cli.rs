//! The command line as a whole.

use clap::{Args, CommandFactory, Parser, Subcommand};
use grn::{Engine, Result};

use crate::commands::{
    activity, completions, download, export, fit, hankel, init, inspect, learners, predict, report, run, score,
    simulate,
};

/// Infer gene regulatory networks from expression data.
#[derive(Parser)]
#[command(name = "grn", version, after_help = "First steps:\n  grn init demo\n  grn run demo/grn.toml")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Commands,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Global {
    /// The seed of every random stream [default: 1, or the config's]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Say more about each step
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// Show no progress and no notices
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Commands {
    Run(run::Args),
    Fit(fit::Args),
    Predict(predict::Args),
    Activity(activity::Args),
    Score(score::Args),
    Report(report::Args),
    Export(export::Args),
    Hankel(hankel::Args),
    Inspect(inspect::Args),
    Simulate(simulate::Args),
    Download(download::Args),
    Learners(learners::Args),
    Init(init::Args),
    Completions(completions::Args),
}

impl Commands {
    pub fn run(self, engine: &Engine) -> Result<()> {
        match self {
            Self::Run(args) => args.run(engine),
            Self::Fit(args) => args.run(engine),
            Self::Predict(args) => args.run(engine),
            Self::Activity(args) => args.run(engine),
            Self::Score(args) => args.run(engine),
            Self::Report(args) => args.run(engine),
            Self::Export(args) => args.run(engine),
            Self::Hankel(args) => args.run(engine),
            Self::Inspect(args) => args.run(engine),
            Self::Simulate(args) => args.run(engine),
            Self::Download(args) => args.run(engine),
            Self::Learners(args) => args.run(engine),
            Self::Init(args) => args.run(),
            Self::Completions(args) => args.run(Cli::command()),
        }
    }
}
