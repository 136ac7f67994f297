//! The TOML config: data sets and learners, every pair of which is fitted.

mod dataset;
mod overrides;
mod source;

use std::path::Path;

use grn_core::settings::{self, Settings};
use grn_core::{Configured, Registry, SettingError};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub use dataset::{DatasetConfig, DatasetEntry, Many};
pub use overrides::Override;
pub use source::ConfigFile;

/// The seed where none is given.
pub const DEFAULT_SEED: u64 = 1;

/// A checked config.
pub struct Config {
    /// The seed of every random stream.
    pub seed: u64,
    /// The data sets.
    pub datasets: Vec<DatasetEntry>,
    /// The learners.
    pub learners: Vec<LearnerEntry>,
    /// How the learners are tested.
    pub evaluate: Evaluate,
}

/// How the learners are tested.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Evaluate {
    /// The folds of cross-validation, each of whole series or samples; 0 turns it off.
    pub folds: Option<usize>,
}

/// One `[[learner]]`, ready to fit.
pub struct LearnerEntry {
    /// The name of its folder.
    pub name: String,
    /// Its kind in the registry.
    pub kind: &'static str,
    /// The learner and its settings.
    pub configured: Configured,
}

/// A config for `grn run`.
#[derive(Deserialize, JsonSchema)]
#[serde(default)]
struct Outline {
    /// The seed of every random stream.
    seed: u64,
    /// The data sets.
    dataset: Vec<Settings>,
    /// The learners.
    learner: Vec<Settings>,
    /// How the learners are tested.
    evaluate: Settings,
}

impl Default for Outline {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED, dataset: Vec::new(), learner: Vec::new(), evaluate: Settings::new() }
    }
}

impl Config {
    /// Checks every key and value. Paths are taken relative to `folder`. An error's key is its path from the top,
    /// such as `learner.0.hidden`.
    pub fn new(tree: Settings, folder: &Path, registry: &Registry) -> Result<Self, SettingError> {
        let outline: Outline = settings::parse(tree)?;
        let datasets =
            section("dataset", outline.dataset, |table| DatasetEntry::new(table, folder), |entry| &entry.name)?;
        let learners =
            section("learner", outline.learner, |table| LearnerEntry::new(table, registry), |entry| &entry.name)?;
        let evaluate: Evaluate = settings::parse(outline.evaluate).map_err(|error| error.inside("evaluate"))?;
        if evaluate.folds == Some(1) {
            return Err(SettingError::new("evaluate.folds", "must be at least 2, or 0 for none"));
        }
        Ok(Self { seed: outline.seed, datasets, learners, evaluate })
    }
}

impl LearnerEntry {
    /// Checks a `[[learner]]` table.
    pub fn new(mut table: Settings, registry: &Registry) -> Result<Self, SettingError> {
        let kinds = || registry.entries().iter().map(|entry| entry.kind).collect::<Vec<_>>().join(", ");
        let kind = take_text(&mut table, "kind")?
            .ok_or_else(|| SettingError::new("kind", format!("is missing. The choices are {}", kinds())))?;
        let entry = registry.get(&kind)?;
        let name = take_text(&mut table, "name")?.unwrap_or(kind);
        Ok(Self { name, kind: entry.kind, configured: (entry.configure)(table)? })
    }
}

/// Reads the tables of one section, whose names become folders.
fn section<T>(
    key: &str,
    tables: Vec<Settings>,
    read: impl Fn(Settings) -> Result<T, SettingError>,
    name_of: impl Fn(&T) -> &String,
) -> Result<Vec<T>, SettingError> {
    if tables.is_empty() {
        return Err(SettingError::new(key, format!("there is none. Add a [[{key}]] table")));
    }
    let mut entries: Vec<T> = Vec::new();
    for (index, table) in tables.into_iter().enumerate() {
        let place = |error: SettingError| error.inside(&format!("{key}.{index}"));
        let entry = read(table).map_err(place)?;
        let name = name_of(&entry);
        let is_safe = |character: char| character.is_alphanumeric() || "-_.+=, ()".contains(character);
        if name.is_empty() || name.len() > 100 || name.starts_with('.') || !name.chars().all(is_safe) {
            let problem = "must suit a folder: up to 100 letters, digits, spaces or -_.+=,() and no dot in front";
            return Err(place(SettingError::new("name", problem)));
        }
        // Some file systems ignore letter case.
        if entries.iter().any(|other| name_of(other).to_lowercase() == name.to_lowercase()) {
            return Err(place(SettingError::new(
                "name",
                format!("`{name}` is taken. Give each {key} a name of its own"),
            )));
        }
        entries.push(entry);
    }
    Ok(entries)
}

/// Removes a key whose value must be text.
pub fn take_text(table: &mut Settings, key: &str) -> Result<Option<String>, SettingError> {
    match table.shift_remove(key) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(other) => Err(SettingError::new(key, format!("must be text in quotes, not {other}"))),
    }
}
