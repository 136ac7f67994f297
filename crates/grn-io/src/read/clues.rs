use std::sync::Arc;

use grn_core::Shelf;

use super::sheet::Sheet;
use super::traits::column_name;
use super::words::{Role, key, role};
use crate::config::DatasetConfig;

/// As the value of `time`, `batch` or `donor`, this uses no column.
pub(crate) const NONE: &str = "none";

/// What the config and the other files tell a reader.
#[derive(Clone, Copy)]
pub(crate) struct Clues<'a> {
    pub config: &'a DatasetConfig,
    pub sheet: Option<&'a Sheet>,
    /// Names that are known to be genes.
    pub genes: Option<&'a [String]>,
    pub batch: Option<&'a String>,
    /// Whether a column may be skipped for its values alone.
    pub judges_columns: bool,
    /// The column that names the donors of cells, if the user gave one.
    pub donor: Option<&'a String>,
    /// Where the cells of all files go.
    pub shelf: Option<&'a Arc<dyn Shelf>>,
}

impl<'a> Clues<'a> {
    /// No clue but these settings.
    pub fn of(config: &'a DatasetConfig) -> Self {
        Self { config, sheet: None, genes: None, batch: None, judges_columns: false, donor: None, shelf: None }
    }

    /// The role that the user gave to a column, or else that of its name.
    pub fn role(&self, name: &str) -> Option<Role> {
        let given = [(&self.config.time, Role::Time), (&self.config.replicate, Role::Series)];
        let is_named = |named: &Option<String>| named.as_ref().is_some_and(|named| key(named) == key(name));
        given.into_iter().find(|(named, _)| is_named(named)).map(|(_, role)| role).or_else(|| role(name))
    }

    /// The [`key`] of each column that the user named, for whatever use.
    pub fn named_columns(&self) -> Vec<String> {
        let DatasetConfig { time, replicate, condition, inputs, traits, survival, .. } = self.config;
        let lists = [condition, inputs, traits, survival].into_iter().flat_map(|names| names.iter());
        let names =
            lists.chain(time).chain(replicate).chain(self.batch).chain(self.donor).map(|name| column_name(name));
        names.flat_map(|name| name.split('+').chain([name])).map(key).collect()
    }

    /// Whether a sheet only describes samples, so that a row which it lacks changes no design.
    pub fn is_clinical(&self, sheet: &Sheet) -> bool {
        let DatasetConfig { traits, survival, alterations, .. } = self.config;
        let gives_design = |name: &str| matches!(self.role(name), Some(Role::Time | Role::Knockout));
        let has_design =
            self.batch.is_some() || sheet.without(survival).columns.iter().any(|column| gives_design(&column.name));
        let describes_tumours_or_traits = traits.len() + survival.len() + alterations.len() > 0;
        describes_tumours_or_traits && !has_design
    }
}
