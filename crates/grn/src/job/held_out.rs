//! Cross-validation. Everything, preparation too, is learnt on the training folds.

use grn_core::held_out::{Accuracy, folds};
use grn_core::{FitError, Learner, Run, Task, Unit};
use rayon::prelude::*;

use crate::load::LoadedData;
use crate::{Fitted, HeldOut, Predicted};

/// Fits and tests each of `count` folds. Where the data cannot be split, a notice says why, and there is no result.
pub(super) fn cross_validate(
    loaded: &LoadedData,
    learner: &dyn Learner,
    task: Task,
    count: usize,
    run: &Run,
) -> Result<Option<HeldOut>, FitError> {
    // A model of pools is tested on pools.
    let pooled = loaded.prepare.pooled(&loaded.data, &run.part("pools", 0))?;
    let (data, prepare) = pooled.as_ref().map_or((&loaded.data, &loaded.prepare), |(data, prepare)| (data, prepare));
    let folds = folds(data, count, run);
    let test = |fold: usize| {
        let (held_out, run) = (data.with_units(&folds[fold]), run.part("fold", fold));
        let steps = held_out.design().transitions().count() + held_out.design().averaged_transitions();
        if task == Task::Forecast && steps == 0 {
            return Ok(Accuracy::default());
        }
        let training: Vec<Unit> = [&folds[..fold], &folds[fold + 1..]].concat().concat();
        let fitted = Fitted::new(&data.with_units(&training), prepare, learner, &run)?;
        let predictor = fitted.fit.predictor.ok_or_else(|| FitError::Unsuitable("a fold gave no model".into()))?;
        Ok(Predicted::new(&fitted.preparation, &*predictor, &fitted.preparation.find_in(&held_out, &run)?, &run)?
            .accuracy)
    };
    let results = match folds.len() {
        1 => Err(FitError::Unsuitable("one series cannot be split into folds".into())),
        count => (0..count).into_par_iter().map(test).collect::<Result<Vec<Accuracy>, FitError>>(),
    };
    if let Err(FitError::Unsuitable(reason)) = &results {
        run.notice(format!("no held-out score: {reason}"));
        return Ok(None);
    }
    let folds: Vec<Accuracy> = results?.into_iter().filter(|fold| fold.values > 0).collect();
    Ok((!folds.is_empty()).then_some(HeldOut { task, folds }))
}
