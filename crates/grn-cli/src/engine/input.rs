use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use grn_core::score::{Gold, Scores};
use grn_core::settings::Settings;
use grn_core::{Dataset, Edges, Run, SettingError};
use grn_io::config::{DatasetEntry, take_text};
use grn_io::read::{self, Loaded, Pairs};
use grn_models::simulate::{Model, Simulation};
use serde_json::{Value, json};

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
    /// Its settings, with checksums in place of paths.
    pub(super) identity: Value,
    /// Kept apart from the data, so that no learner sees it.
    gold: Option<Gold>,
}

impl Input {
    /// The data, before preparation.
    pub fn data(&self) -> &Dataset {
        &self.loaded.data
    }

    /// Scores the edges of `prepared` data against the gold standard, if there is one.
    pub fn score(&self, edges: &Edges, prepared: &Dataset) -> Option<Scores> {
        let gold = self.gold.as_ref()?;
        let index: HashMap<&String, usize> = gold.genes.iter().zip(0..).collect();
        let numbers: Vec<usize> =
            prepared.genes().iter().chain(prepared.extra_regulators.names()).map(|name| index[name]).collect();
        let ranking = edges.ranked.iter().map(|edge| ((numbers[edge.regulator], numbers[edge.target]), edge.score));
        gold.score(ranking, gold.genes.len(), self.entry.source.universe)
    }
}

impl Engine {
    /// Reads or simulates a data set. `known_genes` help to tell which way round a table is.
    pub fn load(&self, entry: &DatasetEntry, seed: u64, known_genes: Option<&[String]>) -> Result<Input> {
        let source = &entry.source;
        if let Some(absent) = entry.downloads.iter().find(|download| !download.path.exists()) {
            return Err(grn_io::Error::new(
                &absent.path,
                "it is not there. `grn download` with this config and --data-dir fetches it",
            )
            .into());
        }
        let (origin, mut loaded, mut gold, sums) = if let Some(settings) = &source.simulate {
            let Simulation { data, edges, .. } =
                simulate(settings.clone(), seed).map_err(|error| error.inside("simulate"))?;
            let gold = Gold {
                genes: data.genes().to_vec(),
                positives: edges.iter().map(|edge| (edge.0, edge.1)).collect(),
                ..Gold::default()
            };
            (
                format!("simulated data `{}`", entry.name),
                Loaded { data, files: Vec::new(), notices: Vec::new() },
                Some(gold),
                Vec::new(),
            )
        } else {
            let checksums =
                || source.paths().iter().map(|path| grn_io::input_checksum(path)).collect::<grn_io::Result<Vec<_>>>();
            let (loaded, sums) = rayon::join(|| read::dataset(entry, known_genes), checksums);
            (source.describe(), loaded?, None, sums?)
        };
        if let Some(path) = &source.gold {
            let known = [loaded.data.genes(), loaded.data.extra_regulators.names()].concat();
            gold = Some(Pairs::read(path)?.gold(&known, &mut loaded.notices)?);
        }
        tracing::debug!("read {origin}: {}", loaded.data.describe());
        loaded.notices.iter().for_each(|notice| self.observer.notice(notice.clone()));

        let mut by_content = source.clone();
        by_content.files().zip(&sums).for_each(|(path, sum)| *path = PathBuf::from(sum));
        let identity = json!([by_content, entry.prepare, source.simulate.as_ref().map(|_| seed)]);
        let checksums = source.paths().iter().map(|path| path.display().to_string()).zip(sums).collect();
        Ok(Input { entry: entry.clone(), origin, loaded, checksums, identity, gold })
    }
}

fn simulate(mut settings: Settings, seed: u64) -> std::result::Result<Simulation, SettingError> {
    let model = Model::named(&take_text(&mut settings, "model")?.unwrap_or_default())?;
    let own_seed = settings
        .shift_remove("seed")
        .map(|own| own.as_u64().ok_or_else(|| SettingError::new("seed", "must be a whole number, 0 or more")));
    (model.simulate)(settings, &Run::new(own_seed.transpose()?.unwrap_or(seed)))
}
