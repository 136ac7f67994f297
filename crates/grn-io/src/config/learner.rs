use grn_core::settings::{self, Settings, properties, within};
use grn_core::{Configured, Registry, SettingError};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::Value;

/// The most points of one grid.
const GRID_POINTS: usize = 10_000;

/// One learner with one choice of settings, ready to fit.
#[derive(Clone)]
pub struct LearnerEntry {
    /// The name of its folder.
    pub name: String,
    /// The name of its `[[learner]]`, which all points of a grid share.
    pub family: String,
    /// The position of that table in the config.
    pub table: usize,
    /// Its kind in the registry.
    pub kind: &'static str,
    /// The learner and its settings.
    pub configured: Configured,
    /// The number of resamples; 0 for none.
    pub bootstrap: usize,
}

/// The keys that every `[[learner]]` may have, beside the settings of its kind.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Common {
    /// The kind of learner.
    kind: Option<String>,
    /// The name of its folder. By default it is the kind.
    name: Option<String>,
    /// Fits this many resamples of the series or samples, and gives each edge its `stability`.
    bootstrap: usize,
    /// Lists of values for some settings, such as `{ hidden = [0, 2, 4] }`. Every combination is fitted.
    grid: Settings,
}

impl LearnerEntry {
    /// Checks a `[[learner]]` table, and gives one entry for each point of its grid.
    pub fn expand(mut table: Settings, registry: &Registry) -> Result<Vec<Self>, SettingError> {
        let Common { kind, name, bootstrap, grid } = settings::take(&mut table)?;
        within("bootstrap", bootstrap, 0..=100_000)?;
        let kinds = || registry.entries().iter().map(|entry| entry.kind).collect::<Vec<_>>().join(", ");
        let entry = registry
            .get(&kind.ok_or_else(|| SettingError::new("kind", format!("is missing. The choices are {}", kinds())))?)?;
        settings::check_keys(&table, &with_common_keys((entry.schema)()))?;

        let family = name.unwrap_or(entry.kind.into());
        let mut points = vec![(family.clone(), table)];
        for (key, values) in &grid {
            let values = values.as_array().filter(|values| (1..=GRID_POINTS / points.len()).contains(&values.len()));
            let values = values.ok_or_else(|| {
                SettingError::new(key, format!("must be a list of values, with up to {GRID_POINTS} combinations"))
                    .inside("grid")
            })?;
            let point = |(name, table): &(String, Settings), value: &Value| {
                let mut table = table.clone();
                table.insert(key.clone(), value.clone());
                let spelled: String =
                    value.to_string().chars().filter(|c| c.is_alphanumeric() || "-.,".contains(*c)).collect();
                (format!("{name}_{key}={spelled}"), table)
            };
            points = points.iter().flat_map(|base| values.iter().map(move |value| point(base, value))).collect();
        }
        let configure = |(name, table)| {
            let configured = (entry.configure)(table)
                .map_err(|error| if grid.contains_key(&error.key) { error.inside("grid") } else { error })?;
            Ok(Self { name, family: family.clone(), table: 0, kind: entry.kind, configured, bootstrap })
        };
        points.into_iter().map(configure).collect()
    }
}

/// A learner's own settings, and the keys that every learner has.
pub(super) fn with_common_keys(mut own: Schema) -> Schema {
    let common = settings::schema::<Common>();
    let all =
        properties(&common).chain(properties(&own)).map(|(key, setting)| (key.clone(), setting.clone())).collect();
    own.insert("properties".into(), Value::Object(all));
    own
}
