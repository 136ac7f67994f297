//! Cross-validation. Everything, preparation too, is learnt on the training folds.

use grn_core::held_out::{Accuracy, folds};
use grn_core::{FitError, Run, Task, Unit};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Fitted, Job, Predicted};

/// How well a learner predicted what it had not seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeldOut {
    /// What it predicted from.
    pub task: Task,
    /// Each fold's result. Learners with the same seed have the same folds.
    pub folds: Vec<Accuracy>,
}

impl HeldOut {
    /// Fits and tests each fold. Where the data cannot be split, a notice says why, and there is no result.
    pub(super) fn new(job: Job, task: Task, run: &Run) -> Result<Option<Self>, FitError> {
        let data = job.input.data();
        let folds = folds(data, job.folds, run);
        let test = |fold: usize| {
            let training: Vec<Unit> =
                (0..folds.len()).filter(|&other| other != fold).flat_map(|other| folds[other].clone()).collect();
            let (held_out, run) = (data.with_units(&folds[fold]), run.part("fold", fold));
            if task == Task::Forecast && held_out.transitions().count() + held_out.averaged_transitions() == 0 {
                return Ok(Accuracy::default());
            }
            let fitted = Fitted::new(
                &data.with_units(&training),
                &job.input.entry.prepare,
                &*job.learner.configured.learner,
                &run,
            )?;
            let predictor = fitted.fit.predictor.ok_or_else(|| FitError::Unsuitable("a fold gave no model".into()))?;
            Ok(Predicted::new(&fitted.preparation, &*predictor, &held_out, &run)?.accuracy)
        };
        let results = match folds.len() {
            1 => Err(FitError::Unsuitable("one series cannot be split into folds".into())),
            count => (0..count).into_par_iter().map(test).collect::<Result<Vec<Accuracy>, FitError>>(),
        };
        match results {
            Err(FitError::Unsuitable(reason)) => {
                run.notice(format!("no held-out score: {reason}"));
                Ok(None)
            }
            results => Ok(Some(Self { task, folds: results?.into_iter().filter(|fold| fold.values > 0).collect() })
                .filter(|held_out| !held_out.folds.is_empty())),
        }
    }

    /// The sums over all folds.
    pub fn total(&self) -> Accuracy {
        self.folds.iter().copied().sum()
    }
}
