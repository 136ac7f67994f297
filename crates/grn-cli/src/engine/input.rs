use std::collections::BTreeMap;

use grn_core::settings::Settings;
use grn_core::text::examples;
use grn_core::{Dataset, Run, SettingError};
use grn_io::config::{DatasetEntry, take_text};
use grn_io::read::{self, Loaded};
use grn_models::simulate::{Model, Simulation};

use super::Engine;
use crate::Result;

/// A data set that has been read or simulated.
pub struct Input {
    /// Its part of the config.
    pub entry: DatasetEntry,
    /// Its files or its simulator, for messages.
    pub origin: String,
    /// The data, and how they were read.
    pub loaded: Loaded,
    /// The SHA-256 of each of its files.
    pub checksums: BTreeMap<String, String>,
}

impl Input {
    /// The data, before preparation.
    pub fn data(&self) -> &Dataset {
        &self.loaded.data
    }
}

impl Engine {
    /// Reads or simulates a data set. `known_genes` help to tell which way round a table is.
    pub fn load(&self, entry: &DatasetEntry, seed: u64, known_genes: Option<&[String]>) -> Result<Input> {
        let source = &entry.source;
        let checksums = || {
            source
                .paths()
                .into_iter()
                .filter(|path| path.is_file())
                .map(|path| Ok((path.display().to_string(), grn_io::checksum(&path)?)))
                .collect::<Result<_>>()
        };
        let (origin, loaded) = match &source.simulate {
            Some(settings) => {
                let data = simulate(settings.clone(), seed)?.data;
                (format!("simulated data `{}`", entry.name), Loaded { data, files: Vec::new(), notices: Vec::new() })
            }
            None => {
                let paths: Vec<String> = source.expression.iter().map(|path| path.display().to_string()).collect();
                let origin = if paths.len() <= 3 { paths.join(", ") } else { examples(paths) };
                (origin, read::dataset(source, known_genes)?)
            }
        };
        tracing::debug!("read {origin}: {}", loaded.data.describe());
        loaded.notices.iter().for_each(|notice| self.observer.notice(notice.clone()));
        Ok(Input { entry: entry.clone(), origin, loaded, checksums: checksums()? })
    }
}

fn simulate(mut settings: Settings, seed: u64) -> std::result::Result<Simulation, SettingError> {
    let mut draw = || {
        let model = Model::named(&take_text(&mut settings, "model")?.unwrap_or_default())?;
        (model.simulate)(std::mem::take(&mut settings), &Run::new(seed))
    };
    draw().map_err(|error| error.inside("simulate"))
}
