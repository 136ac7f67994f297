//! Reads or simulates a data set.

use std::collections::BTreeMap;

use grn_core::activity::Trait;
use grn_core::prepare::{Preparation, PrepareConfig};
use grn_core::score::Gold;
use grn_core::settings::{Settings, take_text};
use grn_core::{Measurements, Run, SettingError, Table};
use grn_io::config::DatasetEntry;
use grn_io::read::{self, FileFacts, Loaded, Pairs, limits};
use grn_models::simulate::{Model, Simulation};
use serde_json::{Value, json};

use crate::recorder::Recorder;
use crate::truth::Truth;
use crate::{Data, Engine, Result};

/// A data set that is ready to be prepared.
pub(crate) struct LoadedData {
    pub data: Measurements,
    /// Their size and design before the checks of samples, in words.
    pub read: String,
    pub prepare: PrepareConfig,
    /// What became of each sample, if they were checked.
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
    pub rescale: Option<bool>,
    pub gold: Option<Truth>,
    /// What activities are tested against.
    pub traits: Vec<Trait>,
}

/// What data are read for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// The samples are checked, and must fit into a dense matrix unless they are pooled.
    Fitting,
    /// The samples stay as they were read.
    Inspecting,
    /// The samples are checked.
    Measuring,
    /// The model's genes help to tell which way round a table is.
    Predicting(&'a Preparation),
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
            (origin, given) = (format!("simulated data `{}`", entry.name), Some(data));
        }
        let (loaded, checksums) = rayon::join(|| read(entry, given, purpose), || checksums(entry));
        let (Loaded { mut data, prepare, files, mut notices }, checksums) = (loaded?, checksums?);
        let recorder = Recorder::silent();
        let run = Run::observed(seed, recorder.clone());
        if matches!(purpose, Purpose::Fitting) && data.streamed().is_none() {
            let refuse = |problem| grn_io::Error::new(origin.as_ref(), problem);
            limits::check_dense(data.genes().len(), data.expression().samples()).map_err(refuse)?;
        }
        let read = data.describe();
        // Every new sample is predicted, unless copies of it would count as evidence about a trait.
        let has_traits = !source.traits.is_empty() || !source.survival.is_empty();
        let is_checked = has_traits || !matches!(purpose, Purpose::Predicting(_));
        let checks = is_checked.then(|| prepare.check_samples(&data, &run));
        if let Some(checks) = checks.as_ref().filter(|_| !matches!(purpose, Purpose::Inspecting)) {
            data = checks.apply(data);
        }
        if let Some(file) = &source.gold {
            gold = Some(Pairs::read(file)?.gold(&data.context().index(&data.names()), &mut notices)?);
        }
        let mut gold = gold.map(|gold| Truth::new(gold, source.universe, &data));
        if let Some((gold, share)) = gold.as_mut().zip(entry.prior_share) {
            data = gold.share_with(data, share, &run)?;
        }
        notices.extend(recorder.notices());
        let traits = read::traits(data.design(), source, prepare.donor.as_deref(), &mut notices)?;
        tracing::debug!("read {origin}: {read}");
        notices.iter().for_each(|notice| self.observer.notice(notice.clone()));
        Ok(LoadedData {
            data,
            read,
            prepare,
            sample_checks: checks.map(|checks| checks.table),
            origin,
            files,
            notices,
            settings: serde_json::to_value(entry).unwrap_or_default(),
            identity: identity(entry, &checksums, seed),
            checksums,
            gold,
            traits,
            rescale: source.rescale,
        })
    }
}

fn read(entry: &DatasetEntry, given: Option<Measurements>, purpose: Purpose) -> grn_io::Result<Loaded> {
    match (given, purpose) {
        (Some(data), _) => read::with_priors(data, entry),
        (None, Purpose::Fitting | Purpose::Inspecting) => read::dataset(entry, None),
        (None, Purpose::Measuring) => read::dataset_as_normalised(entry),
        (None, Purpose::Predicting(model)) => read::dataset(entry, Some(model)),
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
    let is_drawn = entry.source.simulate.is_some() || entry.prior_share.is_some();
    json!([by_content, entry.prepare, entry.prior_share, is_drawn.then_some(seed)])
}

fn simulate(mut settings: Settings, seed: u64) -> std::result::Result<Simulation<Measurements>, SettingError> {
    let model = Model::named(&take_text(&mut settings, "model")?.unwrap_or_default())?;
    let own_seed = settings
        .shift_remove("seed")
        .map(|own| own.as_u64().ok_or_else(|| SettingError::new("seed", "must be a whole number, 0 or more")));
    (model.simulate)(settings, &Run::new(own_seed.transpose()?.unwrap_or(seed)))
}
