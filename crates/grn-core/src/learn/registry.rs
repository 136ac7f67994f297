use std::sync::Arc;

use schemars::Schema;
use serde_json::Value;

use crate::settings::{self, Settings};
use crate::text::unknown;
use crate::{Input, Learner, LearnerConfig, Predictor, SettingError};

/// The learners that a program offers. Listing, config checks and loading of models all go through it.
#[derive(Clone, Default)]
pub struct Registry {
    entries: Vec<Entry>,
}

/// One kind of learner.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The name in `kind = "..."`.
    pub kind: &'static str,
    /// The JSON Schema of its settings, with their descriptions and defaults.
    pub schema: fn() -> Schema,
    /// Checks settings and builds the learner.
    pub configure: fn(Settings) -> Result<Configured, SettingError>,
    /// The inputs that it uses under its [example](LearnerConfig::example) settings, if those build.
    pub uses: fn() -> Option<Vec<Input>>,
    /// Loads a saved model.
    pub load: fn(&str) -> Result<Box<dyn Predictor>, String>,
}

/// A learner that is ready to fit.
#[derive(Clone)]
pub struct Configured {
    /// The learner.
    pub learner: Arc<dyn Learner>,
    /// Its settings with the defaults filled in.
    pub settings: Value,
}

impl Registry {
    /// Adds a learner, in place of any other of its kind.
    #[must_use]
    pub fn with<C: LearnerConfig>(mut self) -> Self {
        self.entries.retain(|entry| entry.kind != C::KIND);
        self.entries.push(Entry {
            kind: C::KIND,
            schema: settings::schema::<C>,
            configure: configure::<C>,
            uses: || Some(C::example().build().ok()?.uses()),
            load: C::load,
        });
        self
    }

    /// Every learner, in the order in which they were added.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The learner of this kind.
    pub fn get(&self, kind: &str) -> Result<&Entry, SettingError> {
        self.entries.iter().find(|entry| entry.kind == kind).ok_or_else(|| {
            let kinds: Vec<&str> = self.entries.iter().map(|entry| entry.kind).collect();
            SettingError::new("kind", unknown("learner", kind, &kinds))
        })
    }
}

fn configure<C: LearnerConfig>(given: Settings) -> Result<Configured, SettingError> {
    // Starting from the defaults spares a config the `#[serde(default)]` attribute.
    let mut all = as_value(&C::default())?.as_object().cloned().unwrap_or_default();
    all.extend(given);
    let config: C = settings::parse(all)?;
    Ok(Configured { settings: as_value(&config)?, learner: config.build()?.into() })
}

fn as_value<C: LearnerConfig>(config: &C) -> Result<Value, SettingError> {
    serde_json::to_value(config).map_err(|error| SettingError::new("kind", error.to_string()))
}
