//! The top level of a config.

use std::collections::HashSet;
use std::path::Path;

use grn_core::settings::{self, Settings, within};
use grn_core::{Registry, SettingError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{DatasetEntry, LearnerEntry};

/// The seed where none is given.
pub const DEFAULT_SEED: u64 = 1;

/// A checked config.
pub struct Config {
    /// The seed of simulated data.
    pub seed: u64,
    /// The seeds that each learner runs with.
    pub seeds: Vec<u64>,
    /// The data sets.
    pub datasets: Vec<DatasetEntry>,
    /// The learners, with their grids spelled out.
    pub learners: Vec<LearnerEntry>,
    /// How the learners are tested.
    pub evaluate: Evaluate,
}

/// How the learners are tested.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Evaluate {
    /// The folds of cross-validation, each of whole series or samples; 0 turns it off. By default there are 5 where
    /// several learners meet a data set without a gold standard, else none.
    pub folds: Option<usize>,
    /// Splits each gold standard by target. The edges of this share of its targets are given to every learner as priors,
    /// and only the other targets are scored.
    pub prior_share: Option<f64>,
}

/// A config for `grn run`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Outline {
    /// The seed of every random stream.
    #[serde(default = "default_seed")]
    seed: u64,
    /// Runs each learner several times: a list of seeds, or a number of them counted from `seed`.
    seeds: Option<Seeds>,
    #[serde(default)]
    dataset: Vec<Settings>,
    #[serde(default)]
    learner: Vec<Settings>,
    #[serde(default)]
    evaluate: Settings,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "must be a number of seeds, or a list of them")]
enum Seeds {
    Count(u16),
    List(Vec<u64>),
}

fn default_seed() -> u64 {
    DEFAULT_SEED
}

impl Config {
    /// Checks every key and value. Paths are taken relative to `folder`. An error's key is its path from the top,
    /// such as `learner.0.hidden`.
    pub fn new(tree: Settings, folder: &Path, registry: &Registry) -> Result<Self, SettingError> {
        let Outline { seed, seeds, dataset, learner, evaluate } = settings::parse(tree)?;
        let mut seeds = match seeds.unwrap_or(Seeds::Count(1)) {
            Seeds::Count(count) => (0..count.into()).map(|offset| seed.wrapping_add(offset)).collect(),
            Seeds::List(list) => list,
        };
        seeds.sort_unstable();
        seeds.dedup();
        within("seeds", seeds.len(), 1..=10_000)?;
        let mut datasets =
            section("dataset", dataset, |_, table| Ok(vec![DatasetEntry::new(table, folder)?]), |entry| &entry.name)?;
        let expand = |index, table| {
            Ok(LearnerEntry::expand(table, registry)?
                .into_iter()
                .map(|entry| LearnerEntry { table: index, ..entry })
                .collect())
        };
        let learners = section("learner", learner, expand, |entry| &entry.name)?;
        let evaluate: Evaluate = settings::parse(evaluate).map_err(|error| error.inside("evaluate"))?;
        if evaluate.folds == Some(1) {
            return Err(SettingError::new("evaluate.folds", "must be at least 2, or 0 for none"));
        }
        if let Some(share) = evaluate.prior_share {
            settings::between("evaluate.prior_share", share, 0.0, 1.0)?;
            for (index, entry) in datasets.iter_mut().enumerate() {
                if entry.source.priors.is_some() {
                    let problem =
                        "cannot go with `prior_share`, which makes the priors from the gold standard. Remove one";
                    return Err(SettingError::new(&format!("dataset.{index}.priors"), problem));
                }
                entry.prior_share = (entry.source.gold.is_some() || entry.source.simulate.is_some()).then_some(share);
            }
            if datasets.iter().all(|entry| entry.prior_share.is_none()) {
                return Err(SettingError::new(
                    "evaluate.prior_share",
                    "splits gold standards, and no data set has `gold`",
                ));
            }
        }
        Ok(Self { seed, seeds, datasets, learners, evaluate })
    }
}

/// Reads the tables of one section, whose names become folders.
fn section<T>(
    key: &str,
    tables: Vec<Settings>,
    read: impl Fn(usize, Settings) -> Result<Vec<T>, SettingError>,
    name_of: impl Fn(&T) -> &String,
) -> Result<Vec<T>, SettingError> {
    if tables.is_empty() {
        return Err(SettingError::new(key, format!("there is none. Add a [[{key}]] table")));
    }
    let (mut entries, mut taken) = (Vec::new(), HashSet::new());
    for (index, table) in tables.into_iter().enumerate() {
        let place = |error: SettingError| error.inside(&format!("{key}.{index}"));
        for entry in read(index, table).map_err(place)? {
            let name = name_of(&entry);
            let is_safe = |character: char| character.is_alphanumeric() || "-_.+=, ()".contains(character);
            if name.is_empty() || name.len() > 200 || name.starts_with('.') || !name.chars().all(is_safe) {
                let problem = "must suit a folder: up to 200 letters, digits, spaces or -_.+=,() and no dot in front";
                return Err(place(SettingError::new("name", problem)));
            }
            // Some file systems ignore letter case.
            if !taken.insert(name.to_lowercase()) {
                return Err(place(SettingError::new(
                    "name",
                    format!("`{name}` is taken. Give each {key} a name of its own"),
                )));
            }
            entries.push(entry);
        }
    }
    Ok(entries)
}
