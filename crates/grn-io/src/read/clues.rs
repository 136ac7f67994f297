use super::sheet::Sheet;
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
    /// No clue but these settings.
    pub fn of(config: &'a DatasetConfig) -> Self {
        Self { config, sheet: None, genes: None, batch: None }
    }
}
