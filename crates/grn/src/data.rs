use std::path::{Path, PathBuf};

use grn_core::settings::Settings;
use grn_core::{Measurements, SettingError};
use grn_io::config::DatasetEntry;
use grn_io::memory::Source;
use serde_json::Value;

const EXPRESSION: &str = "expression";
/// What messages and reports call expression values in memory.
const IN_MEMORY: &str = "data";

/// A data set, described by the keys of a `[[dataset]]`. Nothing is read or checked until it is used.
///
/// ```
/// use grn::{Data, Source};
/// let data = Data::new("counts.tsv.gz")
///     .with("samples", "sheet.csv")
///     .with("regulators", Source::names(["TP53", "MYC"]))
///     .set("top_genes", 5000);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Data {
    settings: Settings,
    sources: Vec<(String, Source)>,
    measurements: Option<Measurements>,
}

impl Data {
    /// A data set with these expression values.
    pub fn new(expression: impl Into<Source>) -> Self {
        Self::default().with(EXPRESSION, expression)
    }

    /// Gives a key that takes a file, such as `samples`, `regulators`, `priors` or `gold`. Giving `expression`,
    /// `knockouts` or `alterations` again adds a file.
    #[must_use]
    pub fn with(mut self, key: &str, source: impl Into<Source>) -> Self {
        let name = if key == EXPRESSION { IN_MEMORY } else { key };
        let earlier = self.sources.iter().filter(|(other, _)| other == key).count();
        let name = if earlier == 0 { name.into() } else { format!("{name}{}", earlier + 1) };
        self.sources.push((key.into(), source.into().called(&name)));
        self
    }

    /// Sets any other key, such as `transform`, `genes_in` or `batch`.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.settings.contains_key(key) || self.sources.iter().any(|(other, _)| other == key)
    }

    /// Every file that it names.
    pub(crate) fn paths(&self) -> Result<Vec<PathBuf>, SettingError> {
        let described = Self { settings: self.settings.clone(), sources: self.sources.clone(), measurements: None };
        Ok(described.into_entry()?.0.source.paths())
    }

    /// Checks the keys. Measurements that need no reading come back beside them.
    pub(crate) fn into_entry(self) -> Result<(DatasetEntry, Option<Measurements>), SettingError> {
        let Self { mut settings, sources, measurements } = self;
        let label = |source: &Source| source.path().to_string_lossy().into_owned();
        for (key, source) in &sources {
            match settings.get_mut(key) {
                None => drop(settings.insert(key.clone(), label(source).into())),
                Some(Value::Array(earlier)) => earlier.push(label(source).into()),
                Some(earlier) => *earlier = vec![earlier.take(), label(source).into()].into(),
            }
        }
        if measurements.is_some() {
            let stranger = sources.iter().skip(1).find(|(key, _)| key != "gold" && key != "priors");
            if let Some((key, _)) = stranger {
                return Err(SettingError::new(key, "cannot be added to measurements. Put it in their context"));
            }
        }
        if sources.first().is_some_and(|(key, source)| key == EXPRESSION && !source.is_file()) {
            settings.entry("name").or_insert(IN_MEMORY.into());
        }
        let mut entry = DatasetEntry::new(settings, Path::new(""))?;
        for file in entry.source.files() {
            if let Some((_, source)) = sources.iter().find(|(_, source)| Path::new(&label(source)) == file.path()) {
                *file = source.clone();
            }
        }
        Ok((entry, measurements))
    }
}

/// The keys of a `[[dataset]]` with their values.
impl From<Settings> for Data {
    fn from(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

/// Typed data, which are taken as they are.
impl From<Measurements> for Data {
    fn from(measurements: Measurements) -> Self {
        let placeholder = Source::names(Vec::<String>::new());
        Self { measurements: Some(measurements), ..Self::new(placeholder) }
    }
}

impl From<Source> for Data {
    fn from(expression: Source) -> Self {
        Self::new(expression)
    }
}

impl From<&str> for Data {
    fn from(path: &str) -> Self {
        Self::new(path)
    }
}

impl From<&Path> for Data {
    fn from(path: &Path) -> Self {
        Self::new(path)
    }
}
