use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Dataset, FitError, Profiles};

/// A fitted model that predicts new data. Its serialised form is stored in `model.json`, and must stay readable.
pub trait Predictor: Save + Send + Sync {
    /// What it predicts from.
    fn task(&self) -> Task;

    /// Whether predicting costs little beside the fit, so that a report may do it.
    fn is_quick(&self) -> bool {
        true
    }

    /// The regulators that it reads, so that users can be told of those that new data lack.
    fn regulators(&self) -> Option<Vec<usize>> {
        None
    }

    /// Predicts `data`, which has the rows of the training data in their order. A gene that the new data lack is a
    /// row of missing values. A model loaded from a damaged file must give an error here, not a panic.
    fn predict(&self, data: &Dataset) -> Result<Prediction, FitError>;
}

/// Kinds of prediction. Their errors cannot be compared with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Each time point from the earlier ones of its series.
    Forecast,
    /// Each gene from the regulators in the same sample.
    FromRegulators,
}

impl Task {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forecast => "forecast",
            Self::FromRegulators => "from_regulators",
        }
    }
}

/// Predicted values of every gene.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The samples that were predicted, one for each column below. A forecast leaves out the start of each series.
    pub samples: Vec<usize>,
    /// The predicted values, in the units of the data.
    pub mean: Profiles,
    /// The log density of each measured value, in the same units; missing where the value is.
    pub log_density: Profiles,
}

impl Prediction {
    /// Fills each cell with the mean and log density from `cell(gene, column, measured)`, where `samples[column]` is
    /// the sample.
    pub fn from_fn(data: &Dataset, samples: Vec<usize>, cell: impl Fn(usize, usize, f64) -> (f64, f64)) -> Self {
        let mut densities = Vec::with_capacity(data.genes().len() * samples.len());
        let mean = Profiles::from_fn(data.genes().to_vec(), samples.len(), |gene, column| {
            let (mean, log_density) = cell(gene, column, data.expression.row(gene)[samples[column]]);
            densities.push(log_density);
            mean
        });
        Self { log_density: Profiles::new(data.genes().to_vec(), samples.len(), densities), mean, samples }
    }
}

/// Serialisation behind a trait object. Every `Serialize` type has it.
pub trait Save {
    /// The value as JSON.
    fn save(&self) -> serde_json::Result<Box<RawValue>>;
}

impl<T: Serialize> Save for T {
    fn save(&self) -> serde_json::Result<Box<RawValue>> {
        serde_json::value::to_raw_value(self)
    }
}

/// Reads what [`Save::save`] wrote: the usual body of [`LearnerConfig::load`](crate::LearnerConfig::load).
pub fn load_predictor<P: Predictor + DeserializeOwned + 'static>(json: &str) -> Result<Box<dyn Predictor>, String> {
    Ok(Box::new(serde_json::from_str::<P>(json).map_err(|error| error.to_string())?))
}
