use std::collections::BTreeMap;
use std::path::Path;

use grn_core::held_out::Accuracy;
use grn_core::prepare::Transformed;
use grn_core::score::Scores;
use grn_core::text::significant;
use grn_core::{About, Stop, Task};
use grn_report::Provenance;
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
    /// Its folder within that of a run, if it is part of one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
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

    /// How the result came about. Files go by their names, since a report is passed on.
    pub fn provenance(&self) -> Provenance {
        let name =
            |path: &str| Path::new(path).file_name().map_or(path.into(), |name| name.to_string_lossy().into_owned());
        let word = |value: &Value| match value.as_str() {
            Some(text) if self.inputs.keys().any(|path| path.starts_with(text)) && text.contains(['/', '\\']) => {
                name(text)
            }
            Some(text) => text.into(),
            None => value.to_string(),
        };
        let listed = |settings: &Value| {
            let spelt = |value: &Value| {
                value
                    .as_array()
                    .map_or_else(|| word(value), |items| items.iter().map(word).collect::<Vec<_>>().join(", "))
            };
            let given = settings.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
            given.map(|(key, value)| (key.clone(), spelt(value))).filter(|(_, value)| !value.is_empty()).collect()
        };
        let describe = |held_out: &HeldOut| {
            let what = if held_out.task == Task::Forecast {
                "time points from the earlier ones"
            } else {
                "samples from their regulators"
            };
            format!("It predicts held-out {what} with an R² of {}.", significant(held_out.total().r_squared(), 2))
        };
        Provenance {
            version: self.version.clone(),
            seed: self.seed,
            files: self.inputs.iter().map(|(path, checksum)| (name(path), checksum.clone())).collect(),
            learner_settings: listed(&self.settings),
            dataset_settings: listed(&self.dataset),
            held_out: self.held_out.as_ref().map(describe),
            comparison: self
                .job
                .as_ref()
                .map(|job| "../".repeat(Path::new(job).iter().count()) + grn_io::saved::REPORT_FILE),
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
