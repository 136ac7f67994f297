//! Fits a job, with its resamples and folds, and takes its record.

use grn_core::text::thousands;
use grn_core::{FitError, Input, Learner, Run};
use grn_io::config::LearnerEntry;

use super::bootstrap::add_stability;
use super::held_out::cross_validate;
use crate::cost::meter::measure;
use crate::load::LoadedData;
use crate::recorder::Recorder;
use crate::{Engine, Error, Fitted, JobRecord, Result, VERSION};

/// One learner on one data set.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub loaded: &'a LoadedData,
    pub learner: &'a LearnerEntry,
    pub seed: u64,
    /// The folds of cross-validation; 0 for none.
    pub folds: usize,
    /// Gives the same result as `learner` with less work, for the whole data set only.
    pub stand_in: Option<&'a dyn Learner>,
}

impl Job<'_> {
    /// Does the job on the current thread pool, which nothing else may be using.
    pub fn run(self, engine: &Engine) -> Result<(Fitted, JobRecord)> {
        let Self { loaded, learner, .. } = self;
        let recorder = Recorder::new(None, &engine.observer);
        let failed = Error::during(format!("{}: cannot fit `{}`", loaded.origin, learner.name));
        let (fitted, record) = self.fit(&Run::observed(self.seed, recorder.clone())).map_err(failed)?;
        Ok((fitted, JobRecord { notices: [loaded.notices.clone(), recorder.notices()].concat(), ..record }))
    }

    fn fit(self, run: &Run) -> std::result::Result<(Fitted, JobRecord), FitError> {
        let Self { loaded, learner: entry, seed, folds, stand_in } = self;
        let learner = &*entry.configured.learner;
        let context = loaded.data.context();
        for input in Input::unused(context, &learner.uses()) {
            run.notice(format!("`{}` does not use {}", entry.name, input.describe_unused(context)));
        }
        let (fitted, cost) = measure(|| {
            let mut fitted = Fitted::new(&loaded.data, &loaded.prepare, stand_in.unwrap_or(learner), run)?;
            fitted.mark_prior_edges();
            fitted.add_activities(loaded, run).map(|()| fitted)
        });
        let mut fitted = fitted?;
        fitted.fit.tables.extend(loaded.sample_checks.clone());
        if entry.bootstrap > 0 {
            add_stability(&mut fitted, learner, entry.bootstrap, run)?;
        }
        let held_out = match &fitted.fit.predictor {
            Some(predictor) if folds > 0 => cross_validate(loaded, learner, predictor.task(), folds, run)?,
            _ => None,
        };
        tracing::debug!("fitted {} in {:.3} s", entry.name, cost.seconds);
        let edges = &fitted.fit.edges;
        if edges.ranked.len() < edges.scored {
            let (kept, all) = (thousands(edges.ranked.len()), thousands(edges.scored));
            run.notice(format!("edges.tsv holds the best {kept} of {all} edges"));
        }
        let [scores, scores_with_priors] =
            loaded.gold.as_ref().map(|gold| gold.score(edges, &fitted.data)).unwrap_or_default();
        let record = JobRecord {
            version: VERSION.into(),
            kind: entry.kind.into(),
            settings: entry.configured.settings.clone(),
            bootstrap: entry.bootstrap,
            dataset: loaded.settings.clone(),
            seed,
            inputs: loaded.checksums.clone(),
            transform: fitted.preparation.transform,
            read: loaded.read.clone(),
            stop: fitted.fit.stop,
            findings: fitted.fit.sentences(),
            genes: fitted.data.genes().len(),
            edges: edges.scored,
            selected: edges.selected(),
            scores,
            scores_with_priors,
            held_out,
            cost,
            ..JobRecord::default()
        };
        Ok((fitted, record))
    }
}
