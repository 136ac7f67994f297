use std::path::{Path, PathBuf};

use grn_core::Table;
use grn_io::config::{Config, ConfigFile, Override};
use grn_io::write::Folder;

use crate::engine::{Engine, Job, VERSION};
use crate::{Error, Result, console, summary};

/// Fit every learner of a config to every data set of it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn run study.toml --data-dir data --set learner.hidden=7")]
pub struct Args {
    /// A TOML file; `grn init` writes one to start from
    config: PathBuf,
    /// The folder for the results [default: out/<name of the config>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The folder that the config's paths start from [default: that of the config]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Change a key of the config: seed=2, learner.NAME.hidden=7, or learner.hidden=7 for every learner
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
}

impl Args {
    pub fn run(self, engine: &Engine, seed: Option<u64>) -> Result<()> {
        let mut file = ConfigFile::open(&self.config)?;
        let data_dir = self.data_dir.as_deref().or(self.config.parent()).unwrap_or(Path::new(""));
        let config =
            Config::new(file.tree(&self.set)?, data_dir, &engine.registry).map_err(|error| file.locate(&error))?;
        let seed = seed.unwrap_or(config.seed);
        let out = self.out.unwrap_or_else(|| Path::new("out").join(self.config.file_stem().unwrap_or_default()));
        let mut folder = Folder::open(&out, "summary.json", &["summary.tsv"])?;
        let load = |(index, entry)| {
            engine.load(entry, seed, None).map_err(|error| match error {
                Error::Usage(error) => file.locate(&error.inside(&format!("dataset.{index}"))).into(),
                other => other,
            })
        };
        let inputs = config.datasets.iter().enumerate().map(load).collect::<Result<Vec<_>>>()?;
        let mut rows = Vec::new();
        for input in &inputs {
            for learner in &config.learners {
                let path = out.join(&input.entry.name).join(&learner.name);
                let (job_folder, label) =
                    (Engine::job_folder(&path)?, format!("{}/{}", input.entry.name, learner.name));
                let (fitted, record) = engine.fit(Job {
                    input,
                    learner,
                    seed,
                    folds: config.evaluate.folds.unwrap_or(0),
                    label: Some(&label),
                })?;
                engine.save(&fitted, &record, job_folder)?;
                console::print(summary::job(input, &learner.name, &fitted, &path) + "\n")?;
                rows.push((&input.entry.name, &learner.name, record));
            }
        }
        let table = Table::new("summary")
            .text("dataset", rows.iter().map(|row| row.0))
            .text("learner", rows.iter().map(|row| row.1))
            .text("stop", rows.iter().map(|row| row.2.stop))
            .numbers("selected", rows.iter().map(|row| row.2.selected as f64))
            .numbers("seconds", rows.iter().map(|row| row.2.cost.seconds));
        folder.write_table(&table)?;
        let entrants: Vec<_> = rows
            .iter()
            .map(|row| crate::engine::comparison::Entrant {
                dataset: row.0.clone(),
                learner: row.1.clone(),
                records: vec![row.2.clone()],
            })
            .collect();
        folder.write_table(&crate::engine::comparison::differences(&entrants))?;
        for row in &rows {
            if let Some(h) = &row.2.held_out {
                console::print(format!(
                    "{}: held-out density gain {:.4}, R^2 {:.4}",
                    row.1,
                    h.total().density_gain(),
                    h.total().r_squared()
                ))?;
            }
        }
        folder.commit(&serde_json::json!({ "version": VERSION }))?;
        console::print(format!("The summary is in {}", out.join("summary.tsv").display()))
    }
}
