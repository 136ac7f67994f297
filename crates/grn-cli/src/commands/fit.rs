use std::path::PathBuf;

use grn_io::config::Override;

use super::Session;
use crate::args::DataArgs;
use crate::{Result, summary};

/// Fit one learner to one data set
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  grn fit expression.tsv --regulators tfs.txt --out out/first\n  grn fit series.tsv --learner beal --set hidden=7 --out out/beal"
)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The kind of learner; `grn learners` lists them
    #[arg(long, value_name = "KIND", default_value = "sparse")]
    learner: String,
    /// A setting of the learner; `grn learners KIND` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
}

impl Args {
    pub fn run(self, session: &Session, seed: u64) -> Result<()> {
        let mut settings = super::settings(&self.set)?;
        settings.insert("kind".into(), self.learner.into());
        let (input, fitted, record) = session.fit_one(&self.data.entry()?, settings, seed, Some(&self.out))?;
        session.print(summary::job(&input, &fitted, &record, &self.out))
    }
}
