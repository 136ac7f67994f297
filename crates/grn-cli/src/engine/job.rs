use std::collections::BTreeMap;
use std::path::Path;

use super::plan::plan_learners;
use grn_core::SettingError;
use grn_core::prepare::{Preparation, PrepareConfig};
use grn_core::settings::Settings;
use grn_core::text::thousands;
use grn_core::{Dataset, Fit, FitError, Learner, Run, Stop};
use grn_io::config::{DatasetEntry, LearnerEntry};
use grn_io::saved::About;
use grn_io::write::{Folder, JobResult};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::bootstrap::add_stability;
use super::meter::{Cost, measure};
use super::recorder::Recorder;
use super::{Engine, HeldOut, Input, VERSION};
use crate::{Error, Result};
use grn_core::score::Scores;

/// The name of the record in a job's folder.
pub const RECORD: &str = "run.json";

/// One learner on one data set.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The data set.
    pub input: &'a Input,
    /// The learner.
    pub learner: &'a LearnerEntry,
    /// The seed.
    pub seed: u64,
    /// The folds of cross-validation; 0 for none.
    pub folds: usize,
    /// Gives the same result as `learner` with less work, for the whole data set only.
    pub stand_in: Option<&'a dyn Learner>,
}

/// A result with the data that it was fitted to.
pub struct Fitted {
    /// How the data were prepared.
    pub preparation: Preparation,
    /// The prepared data.
    pub data: Dataset,
    /// The result.
    pub fit: Fit,
}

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
    pub transform: grn_core::prepare::Transformed,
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
    /// The scores against the gold standard.
    pub scores: Option<Scores>,
    /// The result of cross-validation.
    pub held_out: Option<HeldOut>,
    /// What preparation and fit took.
    #[serde(flatten)]
    pub cost: Cost,
}

impl JobRecord {
    /// The parts that a report shows. Times and paths are not among them, so that a report is reproducible.
    pub fn about(&self) -> About {
        let Self { read, kind, transform, notices, edges, selected, scores, .. } = self.clone();
        About {
            dataset: self.dataset["name"].as_str().unwrap_or_default().into(),
            read,
            kind,
            transform,
            notices,
            edges,
            selected,
            scores,
        }
    }
}

impl Fitted {
    /// Prepares `data`, and fits `learner` to them.
    pub fn new(
        data: &Dataset,
        prepare: &PrepareConfig,
        learner: &dyn Learner,
        run: &Run,
    ) -> std::result::Result<Self, FitError> {
        learner.needs().check(data)?;
        let (preparation, data) = prepare.learn(data, learner.follows_time(), run)?;
        learner.needs().check(&data)?;
        super::memory::check(learner, &data)?;
        let fit = learner.fit(&data, run)?;
        fit.check()?;
        Ok(Self { preparation, data, fit })
    }
}

impl Engine {
    /// Claims a job's folder. Do this before long work.
    pub fn job_folder(path: &Path) -> Result<Folder> {
        Ok(Folder::open(path, RECORD, JobResult::FILES)?)
    }

    /// Fits one learner, given by its settings with its `kind`, to one data set. The result is saved if `out` is given.
    pub fn fit_one(
        &self,
        dataset: &DatasetEntry,
        learner: Settings,
        seed: u64,
        out: Option<&Path>,
    ) -> Result<(Input, Fitted, JobRecord)> {
        if learner.contains_key("grid") {
            return Err(SettingError::new("grid", "makes several jobs, so it needs a config and `grn run`").into());
        }
        let learner = plan_learners(LearnerEntry::expand(learner, &self.registry)?, Path::new(""), &self.registry)?
            .remove(0)
            .entry;
        let folder = out.map(Self::job_folder).transpose()?;
        let input = self.load(dataset, seed, None)?;
        let (fitted, record) = self.fit(Job { input: &input, learner: &learner, stand_in: None, seed, folds: 0 })?;
        folder.map(|folder| self.save(&fitted, &record, folder)).transpose()?;
        Ok((input, fitted, record))
    }

    /// Fits a job.
    pub fn fit(&self, job: Job) -> Result<(Fitted, JobRecord)> {
        let Job { input, learner, seed, folds, stand_in } = job;
        let recorder = Recorder::new(None, &self.observer);
        let run = Run::observed(seed, recorder.clone());
        let (fitted, cost) = measure(|| {
            Fitted::new(input.data(), &input.entry.prepare, stand_in.unwrap_or(&*learner.configured.learner), &run)
        });
        let failed = Error::during(format!("{}: cannot fit `{}`", input.origin, learner.name));
        let mut fitted = fitted.map_err(&failed)?;
        if learner.bootstrap > 0 {
            add_stability(&mut fitted, &*learner.configured.learner, learner.bootstrap, &run).map_err(&failed)?;
        }
        let task = fitted.fit.predictor.as_ref().map(|predictor| predictor.task()).filter(|_| folds > 0);
        let held_out = task.map(|task| HeldOut::new(job, task, &run)).transpose().map_err(failed)?.flatten();
        tracing::debug!("fitted {} in {:.3} s", learner.name, cost.seconds);
        let Fit { edges, stop, findings, .. } = &fitted.fit;
        if edges.ranked.len() < edges.scored {
            run.notice(format!(
                "edges.tsv holds the best {} of {} edges",
                thousands(edges.ranked.len()),
                thousands(edges.scored)
            ));
        }
        let record = JobRecord {
            version: VERSION.into(),
            key: String::new(),
            kind: learner.kind.into(),
            bootstrap: learner.bootstrap,
            genes: fitted.data.genes().len(),
            scores: input.score(edges, &fitted.data),
            settings: learner.configured.settings.clone(),
            dataset: serde_json::to_value(&input.entry).unwrap_or_default(),
            seed,
            inputs: input.checksums.clone(),
            transform: fitted.preparation.transform,
            read: input.data().describe(),
            notices: [input.loaded.notices.clone(), recorder.notices()].concat(),
            stop: *stop,
            findings: findings.clone(),
            edges: edges.scored,
            selected: edges.selected(),
            held_out,
            cost,
        };
        Ok((fitted, record))
    }

    /// Writes a job's files.
    pub fn save(&self, fitted: &Fitted, record: &JobRecord, mut folder: Folder) -> Result<()> {
        let Fitted { preparation, data, fit } = fitted;
        JobResult { about: &record.about(), preparation, data, fit }.write(&mut folder)?;
        if self.observer.interrupted() {
            return Err(Error::Interrupted);
        }
        Ok(folder.commit(record)?)
    }
}
