use std::path::PathBuf;

use grn::{Engine, Error, Result, Study};
use grn_core::text::count;

use crate::console::print;

/// Fetch the files that a config gives addresses for, and check them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn download configs/suites/dream4.toml --data-dir data")]
pub struct Args {
    /// A TOML file
    config: PathBuf,
    /// The folder to fill [default: that of the config]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let downloaded = Study::open(engine, &self.config, self.data_dir.as_deref(), None, &[])?.download()?;
        downloaded.failures.iter().for_each(|error| tracing::error!("{error}"));
        print(format!(
            "Fetched and checked {}; {} already there",
            count(downloaded.fetched, "file"),
            downloaded.present
        ))?;
        match downloaded.failures.len() {
            0 => Ok(()),
            failed => Err(Error::Failed(format!("{} could not be provided", count(failed, "file")))),
        }
    }
}
