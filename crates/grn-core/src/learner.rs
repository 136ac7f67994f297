use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::count;
use crate::{Dataset, Fit, Predictor, Run, SettingError};

/// The settings of a learner. The doc comments of the struct and its fields are what users read in `grn learners`;
/// the first paragraph of the struct's is its line in the list.
pub trait LearnerConfig: DeserializeOwned + Serialize + JsonSchema + Default + 'static {
    /// The name in `kind = "..."`.
    const KIND: &'static str;

    /// Checks the settings. This is the only way to a learner.
    fn build(self) -> Result<Box<dyn Learner>, SettingError>;

    /// Loads a saved model; see [`load_predictor`](crate::load_predictor).
    fn load(_json: &str) -> Result<Box<dyn Predictor>, String> {
        Err(format!("`{}` saves no model", Self::KIND))
    }
}

/// A method that infers a network.
pub trait Learner: Send + Sync {
    /// What the data must have. The engine checks this before it calls `fit`.
    fn needs(&self) -> Needs;

    /// Whether it wants unpaired samples averaged into series, rather than taken as steady states.
    fn follows_time(&self) -> bool {
        self.needs().transitions > 0
    }

    /// About the most bytes that a fit of these prepared data allocates.
    fn memory(&self, data: &Dataset) -> usize {
        3 * size_of_val(data.expression.values()) + crate::Edges::memory(data)
    }

    /// Fits prepared data. The result depends on the data and the seed of `run` alone, not on the number of threads.
    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError>;
}

/// The least data that a learner can fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The fewest samples.
    pub samples: usize,
    /// The fewest steps from one time point to the next, over all series. Zero if steady states will do.
    pub transitions: usize,
}

impl Needs {
    /// Says why `data` does not suit, if it does not.
    pub fn check(&self, data: &Dataset) -> Result<(), FitError> {
        let transitions = data.transitions().count() + data.averaged_transitions();
        let reason = if self.transitions > 0 && data.series.is_empty() && data.cohorts.is_empty() {
            "it needs time series, and these samples are steady states. Give a `time` column, in the table or in a \
             sample sheet (--samples)"
                .into()
        } else if transitions < self.transitions {
            format!(
                "too few time points. It needs at least {} from one time point to the next, and the data have {transitions}",
                count(self.transitions, "step")
            )
        } else if data.samples.len() < self.samples {
            format!("it needs at least {}, and the data have {}", count(self.samples, "sample"), data.samples.len())
        } else {
            return Ok(());
        };
        Err(FitError::Unsuitable(reason))
    }
}

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    /// The data do not suit the method. The text gives the cause and the remedy.
    #[error("{0}")]
    Unsuitable(String),
    /// The computation broke down.
    #[error("the computation broke down: {0}")]
    Numerical(String),
    /// Something else went wrong, as the text says.
    #[error("{0}")]
    Other(String),
    /// A saved model contradicts itself.
    #[error("the model is damaged: {0}")]
    DamagedModel(String),
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}
