//! Reads or simulates a data set.

use std::collections::{BTreeMap, HashMap};

use grn_core::prepare::PrepareConfig;
use grn_core::score::{Gold, Scores, Universe};
use grn_core::settings::{Settings, take_text};
use grn_core::{Dataset, Edges, Measurements, Run, SettingError, Table};
use grn_io::config::DatasetEntry;
use grn_io::read::{self, FileFacts, Loaded, Pairs, limits};
use grn_models::simulate::{Model, Simulation};
use serde_json::{Value, json};

use crate::recorder::Recorder;
use crate::{Data, Engine, Result};

/// A data set that is ready to be prepared.
pub(crate) struct LoadedData {
    pub data: Measurements,
    /// Their size and design before the checks of samples, in words.
    pub read: String,
    pub prepare: PrepareConfig,
    /// What became of each sample, if the data are for fitting.
    pub sample_checks: Option<Table>,
    /// Its files or its simulator, for messages.
    pub origin: String,
    pub files: Vec<FileFacts>,
    pub notices: Vec<String>,
    /// Its part of the config, defaults included.
    pub settings: Value,
    /// The SHA-256 of each of its files.
    pub checksums: BTreeMap<String, String>,
    /// Its settings, with checksums in place of paths.
    pub identity: Value,
    /// Kept apart from the data, so that no learner sees it.
    gold: Option<(Gold, Universe)>,
}

/// What data are read for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// A large sparse matrix is cut to its most variable genes, and the samples are checked.
    Fitting,
    /// The same, but the samples stay as they were read.
    Inspecting,
    /// The model's genes help to tell which way round a table is, and none is cut.
    Predicting(&'a [String]),
}

impl LoadedData {
    /// Scores the edges of `prepared` data against the gold standard, if there is one.
    pub fn score(&self, edges: &Edges, prepared: &Dataset) -> Option<Scores> {
        let (gold, universe) = self.gold.as_ref()?;
        let index: HashMap<&String, usize> = gold.genes.iter().zip(0..).collect();
        let numbers: Vec<usize> = prepared.names().iter().map(|name| index[name]).collect();
        let ranking = edges.ranked.iter().map(|edge| ((numbers[edge.regulator], numbers[edge.target]), edge.score));
        gold.score(ranking, gold.genes.len(), *universe)
    }
}

impl Engine {
    pub(crate) fn load(&self, data: Data, purpose: Purpose) -> Result<LoadedData> {
        let (entry, given) = data.into_entry()?;
        self.load_entry(&entry, given, self.seed(), purpose)
    }

    /// Reads `entry`, unless its measurements are `given`. Simulated data are drawn with `seed`.
    pub(crate) fn load_entry(
        &self,
        entry: &DatasetEntry,
        given: Option<Measurements>,
        seed: u64,
        purpose: Purpose,
    ) -> Result<LoadedData> {
        let source = &entry.source;
        if let Some(absent) = entry.downloads.iter().find(|download| !download.path.exists()) {
            let problem = "it is not there. `grn download` with this config and --data-dir fetches it";
            return Err(grn_io::Error::new(&absent.path, problem).into());
        }
        let (mut origin, mut gold) = (source.describe(), None);
        let mut given = given;
        if let Some(settings) = &source.simulate {
            let Simulation { data, edges, .. } =
                simulate(settings.clone(), seed).map_err(|error| error.inside("simulate"))?;
            let positives = edges.iter().map(|edge| (edge.0, edge.1)).collect();
            gold = Some(Gold { genes: data.names(), positives, ..Gold::default() });
            (origin, given) = (format!("simulated data `{}`", entry.name), Some(data.into()));
        }
        let (loaded, checksums) = rayon::join(|| read(entry, given, purpose), || checksums(entry));
        let (Loaded { mut data, files, mut notices }, checksums) = (loaded?, checksums?);
        let (read, sample_checks);
        if matches!(purpose, Purpose::Predicting(_)) {
            (read, sample_checks) = (data.describe(), None);
        } else {
            let recorder = Recorder::silent();
            let run = Run::observed(seed, recorder.clone());
            data = entry.prepare.narrow(data, &run);
            let refuse = |problem| grn_io::Error::new(origin.as_ref(), problem);
            limits::check_dense(data.genes().len(), data.expression().samples()).map_err(refuse)?;
            read = data.describe();
            let checks = entry.prepare.check_samples(&data, &run);
            if matches!(purpose, Purpose::Fitting) {
                data = checks.apply(data);
            }
            sample_checks = Some(checks.table);
            notices.extend(recorder.notices());
        }
        if let Some(file) = &source.gold {
            gold = Some(Pairs::read(file)?.gold(&data.names(), &mut notices)?);
        }
        tracing::debug!("read {origin}: {read}");
        notices.iter().for_each(|notice| self.observer.notice(notice.clone()));
        Ok(LoadedData {
            data,
            read,
            prepare: entry.prepare.clone(),
            sample_checks,
            origin,
            files,
            notices,
            settings: serde_json::to_value(entry).unwrap_or_default(),
            identity: identity(entry, &checksums, seed),
            checksums,
            gold: gold.map(|gold| (gold, source.universe)),
        })
    }
}

fn read(entry: &DatasetEntry, given: Option<Measurements>, purpose: Purpose) -> grn_io::Result<Loaded> {
    match (given, purpose) {
        (Some(data), _) => Ok(Loaded { data, files: Vec::new(), notices: Vec::new() }),
        (None, Purpose::Fitting | Purpose::Inspecting) => read::dataset(entry, None),
        (None, Purpose::Predicting(genes)) => read::dataset(entry, Some(genes)),
    }
}

fn checksums(entry: &DatasetEntry) -> grn_io::Result<BTreeMap<String, String>> {
    entry.source.paths().iter().map(|path| Ok((path.display().to_string(), read::input_checksum(path)?))).collect()
}

fn identity(entry: &DatasetEntry, checksums: &BTreeMap<String, String>, seed: u64) -> Value {
    let mut by_content = entry.source.clone();
    for file in by_content.files() {
        if let Some(sum) = checksums.get(&file.path().display().to_string()) {
            *file = sum.into();
        }
    }
    json!([by_content, entry.prepare, entry.source.simulate.as_ref().map(|_| seed)])
}

fn simulate(mut settings: Settings, seed: u64) -> std::result::Result<Simulation, SettingError> {
    let model = Model::named(&take_text(&mut settings, "model")?.unwrap_or_default())?;
    let own_seed = settings
        .shift_remove("seed")
        .map(|own| own.as_u64().ok_or_else(|| SettingError::new("seed", "must be a whole number, 0 or more")));
    (model.simulate)(settings, &Run::new(own_seed.transpose()?.unwrap_or(seed)))
}
