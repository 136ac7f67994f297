use std::path::PathBuf;

use grn::{Engine, Result};
use grn_io::write::export::FORMATS;

use crate::console::print;

/// Write a network in another tool's format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn export out/first --format graphml > network.graphml")]
pub struct Args {
    /// The folder of a fit
    dir: PathBuf,
    /// The first four are graphs of the selected edges; the others rank all edges
    #[arg(long, value_parser = FORMATS.map(|format| format.name))]
    format: String,
    /// Write the best N edges, selected or not
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// A new file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        match &self.out {
            Some(path) => engine.export_into(&self.dir, &self.format, self.top, path),
            None => print(engine.export(&self.dir, &self.format, self.top)?.trim_end_matches('\n')),
        }
    }
}
