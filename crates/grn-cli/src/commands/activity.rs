use std::path::PathBuf;

use grn::{Engine, Network, Result};
use grn_core::FEWEST_TARGETS;

use crate::args::DataArgs;
use crate::console::print;
use crate::summary::indented;

/// Give each sample the activities of a network's regulators, or of gene sets
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  grn activity counts.tsv --network collectri.tsv --samples sheet.csv --traits treatment --out out/activity"
)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// A list or matrix of edges, a GMT, or the folder of a fit
    #[arg(long, value_name = "NET")]
    network: PathBuf,
    /// A regulator with fewer targets in the data gets no activity
    #[arg(long, value_name = "N", default_value_t = FEWEST_TARGETS)]
    min_targets: usize,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let mut network = Network::from(&self.network);
        network.min_targets = self.min_targets;
        let result = engine.activity(self.data.0, network, Some(&self.out))?;
        let (read, findings) = (&result.record.read, &result.record.findings);
        print(format!("Read {}\n  {read}\n{}Files are in {}", result.origin, indented(findings), self.out.display()))
    }
}
