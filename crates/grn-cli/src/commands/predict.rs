use std::path::PathBuf;

use grn::{Engine, Predicted, Result};
use grn_core::Task;
use grn_core::text::{count, thousands};

use crate::args::DataArgs;
use crate::console::print;
use crate::summary::indented;

/// Predict new data, and their activities, with a fitted model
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
    pub fn run(self, engine: &Engine) -> Result<()> {
        let predictions = engine.predict(&self.model, self.data.0, Some(&self.out))?;
        let mut text = format!("Read {}\n  {}\n", predictions.origin, predictions.read);
        text.extend(predictions.expression.iter().map(describe));
        if let Some(tested) = &predictions.activities {
            let found = &tested.activities;
            let (sets, samples) = (thousands(found.names().len()), count(found.samples.len(), "sample"));
            text += &format!(
                "Measured the activities of {sets} regulons or modules in {samples}\n{}",
                indented(&tested.findings())
            );
        }
        print(format!("{text}Files are in {}", self.out.display()))
    }
}

fn describe(Predicted { prediction, accuracy, task, .. }: &Predicted) -> String {
    let how = match task {
        Task::Forecast => "each from the earlier time points of its series; the first of a series has no forecast",
        Task::FromRegulators => "each from its own regulators",
    };
    let (genes, samples) = (count(prediction.mean.len(), "gene"), count(prediction.samples.len(), "sample"));
    let mut text = format!("Predicted {genes} in {samples}, {how}\n");
    if accuracy.values > 0 {
        let (r2, density, values) =
            (accuracy.r_squared(), accuracy.mean_log_density(), count(accuracy.values, "measured value"));
        text += &format!("  R^2 {r2:.3} and log density {density:.3} per value, over {values}\n");
    }
    text
}
