use std::collections::BTreeMap;

use grn_core::held_out::Accuracy;
use grn_core::prepare::Transformed;
use grn_core::score::Scores;
use grn_core::{About, Stop, Task};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Cost;

/// The content of `run.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JobRecord {
    /// The version of grn.
    pub version: String,
    /// Sums up all that the result depends on, so that a rerun can tell whether it is up to date.
    pub key: String,
    /// The kind of learner.
    pub kind: String,
    /// Its settings, defaults included.
    pub settings: Value,
    /// The number of resamples.
    pub bootstrap: usize,
    /// The data set's settings, defaults included.
    pub dataset: Value,
    /// The seed.
    pub seed: u64,
    /// The SHA-256 of each input file.
    pub inputs: BTreeMap<String, String>,
    /// What was done to the values.
    pub transform: Transformed,
    /// The shape and design of the data as read.
    pub read: String,
    /// What the user should know.
    pub notices: Vec<String>,
    /// Why the fit stopped.
    pub stop: Stop,
    /// The main results in words.
    pub findings: Vec<String>,
    /// The number of genes that were fitted.
    pub genes: usize,
    /// The number of edges that were scored.
    pub edges: usize,
    /// The number of those that are selected.
    pub selected: usize,
    /// The scores against the gold standard. If it overlaps the priors, they are those of the other pairs.
    pub scores: Option<Scores>,
    /// In that case, the scores of all pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores_with_priors: Option<Scores>,
    /// The result of cross-validation.
    pub held_out: Option<HeldOut>,
    /// What preparation and fit took.
    #[serde(flatten)]
    pub cost: Cost,
}

impl JobRecord {
    /// The parts that a report shows. Times and paths are not among them, so that a report is reproducible.
    pub fn about(&self) -> About {
        let Self { read, kind, transform, notices, edges, selected, scores, scores_with_priors, .. } = self.clone();
        About {
            dataset: self.dataset["name"].as_str().unwrap_or_default().into(),
            read,
            kind,
            transform,
            notices,
            edges,
            selected,
            scores,
            scores_with_priors,
        }
    }
}

/// How well a learner predicted what it had not seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeldOut {
    /// What it predicted from.
    pub task: Task,
    /// Each fold's result. Learners with the same seed have the same folds.
    pub folds: Vec<Accuracy>,
}

impl HeldOut {
    /// The sums over all folds.
    pub fn total(&self) -> Accuracy {
        self.folds.iter().copied().sum()
    }
}
