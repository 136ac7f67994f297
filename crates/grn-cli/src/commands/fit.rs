use std::path::PathBuf;

use grn::{Engine, Method, Override, Result};

use crate::args::DataArgs;
use crate::console::print;
use crate::summary;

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
    #[arg(long, value_name = "KIND", default_value = Method::DEFAULT)]
    learner: String,
    /// A setting of the learner; `grn learners KIND` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let method =
            self.set.into_iter().fold(Method::new(&self.learner), |method, given| method.set(&given.key, given.value));
        print(summary::job(&engine.fit_into(self.data.0, method, &self.out)?, &self.out))
    }
}
