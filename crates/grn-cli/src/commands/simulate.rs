use std::path::PathBuf;

use grn::{Engine, Override, Result, Simulated};
use grn_core::text::count;
use grn_models::simulate::{MODELS, Model};

use crate::console::print;
use crate::reference;

/// Draw a data set with a known network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn simulate state-space --set genes=100 --out sim\n\n--help lists each simulator's settings.", after_long_help = models())]
pub struct Args {
    /// The simulator
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(MODELS.iter().map(|model| model.name)))]
    model: String,
    /// The folder for the files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A setting of the simulator
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let Simulated { data, edges, files } = engine.simulate(&self.model, Override::table(&self.set)?, &self.out)?;
        print(format!(
            "Simulated {}; {}\nWrote {} in {}",
            data.describe(),
            count(edges, "true edge"),
            files.join(", "),
            self.out.display()
        ))
    }
}

fn models() -> String {
    let describe = |model: &Model| {
        let schema = (model.schema)();
        format!(
            "\n{}: {}\n{}",
            model.name,
            reference::headline(&schema),
            textwrap::indent(&reference::template(&schema), "  ")
        )
    };
    format!(
        "Example:\n  grn simulate state-space --set genes=100 --out sim\n{}",
        MODELS.iter().map(describe).collect::<String>()
    )
}
