use serde::{Deserialize, Serialize};

use crate::prepare::Transformed;
use crate::score::Scores;

/// What a report says first, beside the fit itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// The name of the data set.
    pub dataset: String,
    /// Its shape and design as read.
    pub read: String,
    /// The kind of learner.
    pub kind: String,
    /// What was done to the values.
    pub transform: Transformed,
    /// What the user should know.
    pub notices: Vec<String>,
    /// The number of edges that were scored.
    pub edges: usize,
    /// The number of those that are selected.
    pub selected: usize,
    /// The scores against a gold standard.
    pub scores: Option<Scores>,
}
