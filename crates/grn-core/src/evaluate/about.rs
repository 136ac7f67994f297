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
    /// The same with the prior edges counted, if the gold standard has some of them.
    pub scores_with_priors: Option<Scores>,
}

impl About {
    /// The scores against a gold standard, as sentences. What the learner was not told comes first.
    pub fn describe_scores(&self) -> Vec<String> {
        let with_priors = self.scores_with_priors.as_ref().map(|scores| match self.scores {
            Some(_) => format!("With the prior edges, which the learner was given: {}", scores.describe()),
            None => format!("Every true edge is a prior edge, so this is no test: {}", scores.describe()),
        });
        self.scores.iter().map(Scores::describe).chain(with_priors).collect()
    }
}
