//! How a result came about.

use maud::{Html, html};
use serde::{Deserialize, Serialize};

/// The files, settings, seed and version behind a result.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// The version of grn that fitted it.
    pub version: String,
    /// The seed.
    pub seed: u64,
    /// The name of each input file, with its SHA-256.
    pub files: Vec<(String, String)>,
    /// Each setting of the learner with its value.
    pub learner_settings: Vec<(String, String)>,
    /// Those of the data set.
    pub dataset_settings: Vec<(String, String)>,
    /// How well it predicts what it has not seen, as a sentence.
    pub held_out: Option<String>,
    /// The way to the report of the run that it is part of.
    pub comparison: Option<String>,
}

impl Provenance {
    /// Terms and descriptions for a list.
    pub(crate) fn entries(&self) -> Html {
        const SHOWN_DIGITS: usize = 12;
        html! {
            dt { "Version" } dd { "grn " (self.version) ", with the seed " (self.seed) }
            dt { "Files" } dd {
                @if self.files.is_empty() { "None: the data were simulated, or given in memory." }
                @for (name, checksum) in &self.files { div { (name) " " span.note { "SHA-256 " (checksum.get(..SHOWN_DIGITS).unwrap_or(checksum)) "…" } } }
            }
            @for (title, settings) in [("Data set", &self.dataset_settings), ("Learner", &self.learner_settings)] {
                dt { (title) } dd { @for (key, value) in settings { code { (key) " = " (value) } " " } }
            }
        }
    }
}
