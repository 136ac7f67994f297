//! Predicts new data with a fitted model.

use std::collections::BTreeMap;
use std::path::Path;

use grn_core::Predictor;
use grn_core::prepare::Preparation;
use grn_io::saved::Model;
use grn_io::write::{self, Folder};
use serde_json::json;

use crate::load::Purpose;
use crate::{Data, Engine, Error, FitResult, Predicted, Result, VERSION};

const RECORD: &str = "predict.json";
const PREDICTED: &str = "predicted.tsv";
const LOG_DENSITY: &str = "log_density.tsv";

impl FitResult {
    /// Predicts new data, which are prepared as the fitted ones were.
    pub fn predict(&self, data: impl Into<Data>) -> Result<Predicted> {
        self.engine.predict_with(self, data)
    }
}

impl Engine {
    /// Predicts new data with a result in memory.
    pub fn predict_with(&self, result: &FitResult, data: impl Into<Data>) -> Result<Predicted> {
        let (name, data) = (format!("`{}`", result.record.kind), data.into());
        let predictor = result.fitted.fit.predictor.as_deref();
        let predictor =
            predictor.ok_or_else(|| Error::Failed(format!("{name} gives a network, but no model that predicts")))?;
        self.work(|| Ok(self.apply(&name, &result.fitted.preparation, predictor, data)?.0))
    }

    /// Predicts new data with a `model.json`, or the one in a job's folder. The result is also saved if `out` is given.
    pub fn predict(&self, model: &Path, data: impl Into<Data>, out: Option<&Path>) -> Result<Predicted> {
        let data = data.into();
        self.work(|| {
            let Model { kind, preparation, predictor } = Model::load(model, &self.registry)?;
            let folder = out.map(|out| Folder::open(out, RECORD, &[PREDICTED, LOG_DENSITY])).transpose()?;
            let (predicted, checksums) = self.apply(&model.display().to_string(), &preparation, &*predictor, data)?;
            folder.map(|folder| save(&predicted, &kind, &checksums, folder)).transpose()?;
            Ok(predicted)
        })
    }

    /// The prediction of the model called `name`, and the checksums of the data's files.
    fn apply(
        &self,
        name: &str,
        preparation: &Preparation,
        predictor: &dyn Predictor,
        data: Data,
    ) -> Result<(Predicted, BTreeMap<String, String>)> {
        let loaded =
            self.load(data.set("inputs", preparation.inputs.clone()), Purpose::Predicting(&preparation.genes))?;
        let failed = Error::during(format!("cannot predict {} with {name}", loaded.origin));
        let predicted = Predicted::new(preparation, predictor, &loaded.data, &self.observed()).map_err(failed)?;
        Ok((Predicted { origin: loaded.origin, ..predicted }, loaded.checksums))
    }
}

fn save(
    predicted: &Predicted,
    kind: &str,
    inputs: &BTreeMap<String, String>,
    mut folder: Folder,
) -> grn_io::Result<()> {
    let Predicted { prediction, accuracy, task, .. } = predicted;
    folder.write(PREDICTED, |out| write::matrix(out, &prediction.mean, predicted.samples()))?;
    folder.write(LOG_DENSITY, |out| write::matrix(out, &prediction.log_density, predicted.samples()))?;
    let (values, r2, log_density) = (accuracy.values, accuracy.r_squared(), accuracy.mean_log_density());
    let accuracy = (values > 0).then(|| json!({ "values": values, "r2": r2, "log_density": log_density }));
    folder.commit(&json!({ "version": VERSION, "kind": kind, "task": task, "inputs": inputs, "accuracy": accuracy }))
}
