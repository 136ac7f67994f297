//! Reads and checks settings, for learners, simulators and the config alike.

use std::fmt::Display;
use std::ops::{Bound, RangeBounds};

use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::text::unknown;

/// Settings by name, as a config or `--set` gives them.
pub type Settings = Map<String, Value>;

/// A setting that is unknown, of the wrong type or out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{key}`: {problem}")]
pub struct SettingError {
    /// The setting, with dots between the levels of a nested one.
    pub key: String,
    /// What is wrong, and what would be right.
    pub problem: String,
}

impl SettingError {
    /// An error about the setting `key`.
    pub fn new(key: &str, problem: impl Into<String>) -> Self {
        Self { key: key.into(), problem: problem.into() }
    }

    /// The same error, seen from the table that holds `table`.
    #[must_use]
    pub fn inside(self, table: &str) -> Self {
        Self { key: format!("{table}.{}", self.key), ..self }
    }
}

/// Checks that `value` lies in `range`. NaN lies in none that has a bound.
///
/// ```
/// use grn_core::settings::within;
/// assert!(within("cutoff", 0.9, 0.0..1.0).is_ok());
/// assert!(within("cutoff", f64::NAN, 0.0..1.0).is_err());
/// ```
pub fn within<T: PartialOrd + Display>(key: &str, value: T, range: impl RangeBounds<T>) -> Result<(), SettingError> {
    if range.contains(&value) {
        return Ok(());
    }
    let limit = |bound: Bound<&T>, included: &str, excluded: &str| match bound {
        Bound::Included(limit) => Some(format!("{included} {limit}")),
        Bound::Excluded(limit) => Some(format!("{excluded} {limit}")),
        Bound::Unbounded => None,
    };
    let limits = [limit(range.start_bound(), "at least", "above"), limit(range.end_bound(), "at most", "below")];
    let limits: Vec<String> = limits.into_iter().flatten().collect();
    Err(SettingError::new(key, format!("must be {}, not {value}", limits.join(" and "))))
}

/// Checks that `value` lies strictly between `low` and `high`.
pub fn between(key: &str, value: f64, low: f64, high: f64) -> Result<(), SettingError> {
    within(key, value, (Bound::Excluded(low), Bound::Excluded(high)))
}

/// Reads a struct from settings. An unknown key is an error that names the nearest valid one.
pub fn parse<T: DeserializeOwned + JsonSchema>(settings: Settings) -> Result<T, SettingError> {
    check_keys(&settings, &schema::<T>())?;
    serde_path_to_error::deserialize(Value::Object(settings)).map_err(|error| {
        let problem = error.inner().to_string();
        let plain = [("usize", "a whole number, 0 or more"), ("u64", "a whole number, 0 or more"), ("f64", "a number")];
        let problem = plain.iter().fold(problem, |text, (rust, words)| {
            text.replace(&format!("expected {rust}"), &format!("expected {words}"))
        });
        SettingError::new(&error.path().to_string(), problem)
    })
}

/// Reads a struct from those settings that are its own, and removes them.
pub fn take<T: DeserializeOwned + JsonSchema>(settings: &mut Settings) -> Result<T, SettingError> {
    parse(properties(&schema::<T>()).filter_map(|(key, _)| settings.shift_remove_entry(key)).collect())
}

/// Refuses a key that the schema does not have.
pub fn check_keys(settings: &Settings, schema: &Schema) -> Result<(), SettingError> {
    let valid: Vec<&str> = properties(schema).map(|(key, _)| key.as_str()).collect();
    let stranger = settings.keys().find(|key| !valid.contains(&key.as_str()));
    stranger.map_or(Ok(()), |key| Err(SettingError::new(key, unknown("key", key, &valid))))
}

/// The JSON Schema of a settings struct, with every part in place rather than by reference.
pub fn schema<T: JsonSchema>() -> Schema {
    let settings = schemars::generate::SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>()
}

/// Each setting of a schema with its own schema, in the order of the struct.
pub fn properties(schema: &Schema) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

/// Removes a key whose value must be text.
pub fn take_text(table: &mut Settings, key: &str) -> Result<Option<String>, SettingError> {
    match table.shift_remove(key) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(other) => Err(SettingError::new(key, format!("must be text in quotes, not {other}"))),
    }
}
