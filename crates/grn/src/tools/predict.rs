//! Applies a fitted model to new data.

use std::collections::BTreeMap;
use std::path::Path;

use grn_core::activity::{ActivityModel, Readout};
use grn_core::prepare::{FEWEST_RESCALED, Mismatch, NewData, Preparation, Rescaling};
use grn_core::text::{significant, thousands};
use grn_core::{FitError, Predictor, Run, Task};
use grn_io::saved::{ACTIVITIES_FILE, Model};
use grn_io::write::{self, Folder};
use serde_json::json;

use crate::load::Purpose;
use crate::{Data, Engine, Error, FitResult, Fitted, Predicted, Result, TestedActivities, VERSION};

const RECORD: &str = "predict.json";
/// More cells than make this many values get only their activities.
const MOST_PREDICTED: usize = 100_000_000;
const PREDICTED: &str = "predicted.tsv";
const LOG_DENSITY: &str = "log_density.tsv";

/// What a model makes of new data. It has expression, activities or both.
pub struct Predictions {
    /// Each gene's predicted values.
    pub expression: Option<Predicted>,
    /// The activities of its regulons or modules, on the scale of the fitted samples.
    pub activities: Option<TestedActivities>,
    /// The files of the new data, or what stands in for them.
    pub origin: String,
    /// Their shape and design as read.
    pub read: String,
    checksums: BTreeMap<String, String>,
}

/// The parts of a model, saved or in memory.
struct Parts<'a> {
    kind: &'a str,
    preparation: &'a Preparation,
    predictor: Option<&'a dyn Predictor>,
    activities: Option<&'a ActivityModel>,
}

impl FitResult {
    /// Predicts new data, which are prepared as the fitted ones were.
    pub fn predict(&self, data: impl Into<Data>) -> Result<Predictions> {
        self.engine.predict_with(self, data)
    }
}

impl Engine {
    /// Predicts new data with a result in memory.
    pub fn predict_with(&self, result: &FitResult, data: impl Into<Data>) -> Result<Predictions> {
        let (Fitted { preparation, fit, activity_model, .. }, data) = (&result.fitted, data.into());
        let parts = Parts {
            kind: &result.record.kind,
            preparation,
            predictor: fit.predictor.as_deref(),
            activities: activity_model.as_ref(),
        };
        self.work(|| self.apply(&format!("`{}`", parts.kind), &parts, data))
    }

    /// Predicts new data with a `model.json`, or the one in a job's folder. The result is also saved if `out` is given.
    pub fn predict(&self, model: &Path, data: impl Into<Data>, out: Option<&Path>) -> Result<Predictions> {
        let data = data.into();
        self.work(|| {
            let Model { kind, preparation, predictor, activities } = &Model::load(model, &self.registry)?;
            let parts = Parts { kind, preparation, predictor: predictor.as_deref(), activities: activities.as_ref() };
            let mut expected = if predictor.is_some() { vec![PREDICTED, LOG_DENSITY] } else { Vec::new() };
            expected.extend(activities.as_ref().map(|_| ACTIVITIES_FILE));
            let inputs = data.paths()?;
            let folder = out.map(|out| Folder::open(out, RECORD, &expected)?.sparing(inputs)).transpose()?;
            let predictions = self.apply(&model.display().to_string(), &parts, data)?;
            folder.map(|folder| save(&predictions, kind, folder)).transpose()?;
            Ok(predictions)
        })
    }

    /// `name` is what messages call the model.
    fn apply(&self, name: &str, parts: &Parts, data: Data) -> Result<Predictions> {
        let Parts { kind, preparation, predictor, activities } = *parts;
        if predictor.is_none() && activities.is_none() {
            return Err(Error::Failed(format!("{name}: `{kind}` gives a network, but no model that predicts")));
        }
        let loaded = self.load(data.set("inputs", preparation.inputs.clone()), Purpose::Predicting(preparation))?;
        let failed = Error::during(format!("cannot predict {} with {name}", loaded.origin));
        let run = self.observed();
        let mut new = preparation.find_in(&loaded.data, &run).map_err(&failed)?;
        // In a forecast, levels far from those of the training data may be the response itself.
        let is_forecast = predictor.is_some_and(|predictor| predictor.task() == Task::Forecast);
        let rescale = loaded.rescale.or(is_forecast.then_some(false));
        new.rescaling = rescaling(preparation, &new, rescale, &run).map_err(&failed)?;
        let values = preparation.genes.len() * loaded.data.expression().samples();
        let is_too_large = loaded.data.streamed().is_some() && values > MOST_PREDICTED;
        if is_too_large && predictor.is_some() {
            let problem = format!("the genes were not predicted, since that would give {} values", thousands(values));
            if activities.is_none() {
                return Err(Error::Failed(format!("{}: {problem}. Give fewer cells", loaded.origin)));
            }
            run.notice(problem);
        }
        let expression =
            predictor.filter(|_| !is_too_large).map(|predictor| Predicted::new(preparation, predictor, &new, &run));
        let measure = |model: &ActivityModel| {
            let activities = model.apply(&Readout::prepared(&new, preparation));
            activities.map(|activities| TestedActivities::new(activities, &loaded.traits))
        };
        if activities.is_none() && !loaded.traits.is_empty() {
            run.notice("no trait was tested, since the model has no regulons or modules");
        }
        Ok(Predictions {
            expression: expression.transpose().map_err(&failed)?,
            activities: activities.map(measure).transpose().map_err(&failed)?,
            origin: loaded.origin,
            read: loaded.read,
            checksums: loaded.checksums,
        })
    }
}

/// Rescales if that is `wanted` or, by default, if the scales differ.
fn rescaling(
    preparation: &Preparation,
    new: &NewData,
    wanted: Option<bool>,
    run: &Run,
) -> std::result::Result<Option<Rescaling>, FitError> {
    let mismatch = Mismatch::find(preparation, new.data, &new.rows).map(|Mismatch { shift, stretch }| {
        let spread = if stretch.is_nan() { String::new() } else { format!(", and varies {} times as much", significant(stretch, 2)) };
        format!("these data are on another scale than the model's: the median gene is {shift:.1} standard deviations off{spread}")
    });
    if !wanted.unwrap_or(mismatch.is_some()) {
        mismatch
            .into_iter()
            .for_each(|mismatch| run.notice(format!("{mismatch}. `rescale` would put each gene on the model's scale")));
        return Ok(None);
    }
    let cause = mismatch.map_or(String::new(), |mismatch| mismatch + ". ");
    if new.data.expression().samples() < FEWEST_RESCALED {
        let remedy = format!(
            "Rescaling needs {FEWEST_RESCALED} samples. Give more, or --rescale false to take them as they are"
        );
        return Err(FitError::Unsuitable(cause + &remedy));
    }
    run.notice(cause + "Each gene was rescaled to its mean and spread in the training data; `rescale` changes that");
    Rescaling::learn(preparation, new.data, &new.rows).map(Some)
}

fn save(predictions: &Predictions, kind: &str, mut folder: Folder) -> grn_io::Result<()> {
    let mut record = json!({ "version": VERSION, "kind": kind, "inputs": predictions.checksums });
    if let Some(predicted @ Predicted { prediction, accuracy, task, .. }) = &predictions.expression {
        folder.write(PREDICTED, |out| write::matrix(out, &prediction.mean, predicted.samples()))?;
        folder.write(LOG_DENSITY, |out| write::matrix(out, &prediction.log_density, predicted.samples()))?;
        let (values, r2, log_density) = (accuracy.values, accuracy.r_squared(), accuracy.mean_log_density());
        record["task"] = json!(task);
        record["accuracy"] =
            json!((values > 0).then(|| json!({ "values": values, "r2": r2, "log_density": log_density })));
    }
    predictions.activities.iter().try_for_each(|activities| activities.write(&mut folder))?;
    folder.commit(&record)
}
