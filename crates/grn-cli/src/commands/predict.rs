use std::path::PathBuf;

use grn_core::text::count;
use grn_core::{Run, Task};
use grn_io::model::Model;
use grn_io::write::{self, Folder};
use serde_json::json;

use super::Session;
use crate::args::DataArgs;
use crate::engine::{Predicted, VERSION};
use crate::{Error, Result};

const PREDICTED: &str = "predicted.tsv";
const LOG_DENSITY: &str = "log_density.tsv";

/// Predict new data with a fitted model
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn predict out/beal/model.json new_series.tsv --out out/forecast")]
pub struct Args {
    /// A model.json, or the folder that holds it
    model: PathBuf,
    #[command(flatten)]
    data: DataArgs,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(mut self, session: &Session) -> Result<()> {
        let Model { kind, preparation, predictor } = Model::load(&self.model, &session.registry)?;
        self.data.0.insert("inputs".into(), preparation.inputs.clone().into());
        let entry = self.data.entry()?;
        let mut folder = Folder::open(&self.out, "predict.json", &[PREDICTED, LOG_DENSITY])?;
        let input = session.load(&entry, 0, Some(&preparation.genes))?;
        let run = Run::observed(0, session.observer.clone());
        let failed = Error::during(format!("cannot predict {} with {}", input.origin, self.model.display()));
        let Predicted { data, prediction, accuracy } =
            Predicted::new(&preparation, &*predictor, input.data(), &run).map_err(failed)?;

        let samples = || prediction.samples.iter().map(|&sample| &data.samples[sample]);
        folder.write(PREDICTED, |out| write::matrix(out, &prediction.mean, samples()))?;
        folder.write(LOG_DENSITY, |out| write::matrix(out, &prediction.log_density, samples()))?;
        let scores = (accuracy.values > 0).then(|| json!({ "values": accuracy.values, "r2": accuracy.r_squared(), "log_density": accuracy.mean_log_density() }));
        folder.commit(&json!({ "version": VERSION, "kind": kind, "task": predictor.task(), "inputs": input.checksums, "accuracy": scores }))?;
        let scores = scores.map_or(String::new(), |_| {
            format!(
                "\n  R^2 {:.3} and log density {:.3} per value, over {}",
                accuracy.r_squared(),
                accuracy.mean_log_density(),
                count(accuracy.values, "measured value")
            )
        });
        let how = match predictor.task() {
            Task::Forecast => "each from the earlier time points of its series; the first of a series has no forecast",
            Task::FromRegulators => "each from its own regulators",
        };
        session.print(format!(
            "Read {}\n  {}\nPredicted {} in {}, {how}{scores}\nFiles are in {}",
            input.origin,
            input.data().describe(),
            count(prediction.mean.len(), "gene"),
            count(prediction.samples.len(), "sample"),
            self.out.display()
        ))
    }
}
