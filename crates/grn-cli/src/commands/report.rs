use std::path::PathBuf;

use grn::{Engine, Result, Source};

use crate::console::print;

/// Draw the report of a finished fit or run again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn report out/modules --pathways go.gmt")]
pub struct Args {
    /// The folder of a fit, or of a whole run
    dir: PathBuf,
    /// Gene sets to test the modules for enrichment in [default: the data set's pathways]
    #[arg(long, value_name = "GMT", alias = "gene-sets")]
    pathways: Option<PathBuf>,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        engine.redraw(&self.dir, self.pathways.map(Source::from).as_ref())?;
        print(format!("Wrote {}", self.dir.join(grn_io::saved::REPORT_FILE).display()))
    }
}
