use std::path::PathBuf;

use grn_core::text::count;
use grn_core::{Run, Table};
use grn_io::config::Override;
use grn_io::write::{self, Folder};
use grn_models::simulate::{MODELS, Model, Simulation};
use serde_json::json;

use super::Session;
use crate::engine::VERSION;
use crate::{Result, reference};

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
    pub fn run(self, session: &Session, seed: u64) -> Result<()> {
        let settings = super::settings(&self.set)?;
        let mut folder = Folder::open(&self.out, "simulate.json", &["expression.tsv", "gold.tsv"])?;
        let Simulation { data, edges, modules } =
            (Model::named(&self.model)?.simulate)(settings.clone(), &Run::new(seed))?;
        write::dataset_files(&mut folder, &data)?;
        let gold = Table::new("gold")
            .text("regulator", edges.iter().map(|edge| data.regulator_name(edge.0)))
            .text("target", edges.iter().map(|edge| &data.genes()[edge.1]))
            .text("sign", edges.iter().map(|edge| edge.2.symbol()));
        folder.write_table(&gold)?;
        for table in write::module_tables(&modules, &data).into_iter().take(2).filter(|table| table.rows() > 0) {
            folder.write_table(&Table { name: format!("true_{}", table.name), ..table })?;
        }
        let files = folder.staged().join(", ");
        folder.commit(&json!({ "version": VERSION, "model": self.model, "settings": settings, "seed": seed }))?;
        session.print(format!(
            "Simulated {}; {}\nWrote {files} in {}",
            data.describe(),
            count(edges.len(), "true edge"),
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
