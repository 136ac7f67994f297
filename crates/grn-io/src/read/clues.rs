use super::sheet::Sheet;
use super::words::Role;
use crate::config::DatasetConfig;

/// What the config and the other files tell a reader.
#[derive(Clone, Copy)]
pub(crate) struct Clues<'a> {
    pub config: &'a DatasetConfig,
    pub sheet: Option<&'a Sheet>,
    /// Names that are known to be genes.
    pub genes: Option<&'a [String]>,
    pub batch: Option<&'a String>,
}

impl<'a> Clues<'a> {
    /// Whether a sheet only describes samples, so that a row which it lacks changes no design.
    pub fn is_clinical(&self, sheet: &Sheet) -> bool {
        let DatasetConfig { traits, survival, alterations, .. } = self.config;
        let rest = sheet.without(survival);
        let has_design =
            self.batch.is_some() || [Role::Time, Role::Knockout].into_iter().any(|role| rest.with_role(role).is_some());
        let describes_tumours_or_traits = traits.len() + survival.len() + alterations.len() > 0;
        describes_tumours_or_traits && !has_design
    }

    /// No clue but these settings.
    pub fn of(config: &'a DatasetConfig) -> Self {
        Self { config, sheet: None, genes: None, batch: None }
    }
}
