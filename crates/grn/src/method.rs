use grn_core::settings::Settings;
use grn_core::{Registry, SettingError};
use grn_io::config::{LearnerEntry, Override};
use serde_json::Value;

/// A kind of learner with its settings. They are checked when it is used.
///
/// ```
/// let method = grn::Method::new("beal").set("hidden", 7).set("bootstrap", 50);
/// ```
#[derive(Clone, Debug)]
pub struct Method {
    kind: String,
    settings: Vec<Override>,
}

impl Method {
    /// The kind of learner where none is named.
    pub const DEFAULT: &str = "sparse";

    /// A kind of learner on its defaults.
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.into(), settings: Vec::new() }
    }

    /// Changes a setting. Dots in `key` reach into a table, as in `regulator_weights.EGFR`.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.settings.push(Override { key: key.into(), value: value.into() });
        self
    }

    pub(crate) fn into_entries(self, registry: &Registry) -> Result<Vec<LearnerEntry>, SettingError> {
        let mut table: Settings = Override::table(&self.settings)?;
        if table.contains_key("grid") {
            return Err(SettingError::new("grid", "makes several jobs, so it needs a config and `grn run`"));
        }
        table.insert("kind".into(), self.kind.into());
        LearnerEntry::expand(table, registry)
    }
}

impl From<&str> for Method {
    fn from(kind: &str) -> Self {
        Self::new(kind)
    }
}
