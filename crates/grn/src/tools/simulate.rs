//! Writes a data set with a known network.

use std::path::Path;

use grn_core::settings::Settings;
use grn_core::{Measurements, Run, Table};
use grn_io::write::{self, Folder};
use grn_models::simulate::{Model, Simulation};
use serde_json::json;

use crate::{Engine, Result, VERSION};

/// What was simulated and written.
pub struct Simulated {
    /// The data.
    pub data: Measurements,
    /// The number of true edges.
    pub edges: usize,
    /// The names of the files.
    pub files: Vec<String>,
}

impl Engine {
    /// Draws a data set from the simulator called `model`, and writes it with its true network.
    pub fn simulate(&self, model: &str, settings: Settings, out: &Path) -> Result<Simulated> {
        let mut folder = Folder::open(out, "simulate.json", &["expression.tsv", "gold.tsv"])?;
        self.work(move || {
            let Simulation { data, edges, modules } =
                (Model::named(model)?.simulate)(settings.clone(), &Run::new(self.seed()))?;
            write::dataset_files(&mut folder, &data)?;
            let names = data.names();
            let gold = Table::new("gold")
                .text("regulator", edges.iter().map(|edge| &names[edge.0]))
                .text("target", edges.iter().map(|edge| &data.genes()[edge.1]))
                .text("sign", edges.iter().map(|edge| edge.2.symbol()));
            folder.write_table(&gold)?;
            let tables = (!modules.is_empty()).then(|| write::module_tables(&modules, &data.unprepared()));
            for table in
                tables.into_iter().flat_map(|[members, splits, ..]| [members, splits]).filter(|table| table.rows() > 0)
            {
                folder.write_table(&Table { name: format!("true_{}", table.name), ..table })?;
            }
            let files = folder.staged().to_vec();
            folder.commit(&json!({ "version": VERSION, "model": model, "settings": settings, "seed": self.seed() }))?;
            Ok(Simulated { data, edges: edges.len(), files })
        })
    }
}
