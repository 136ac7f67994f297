use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::count;
use crate::{Context, Dataset, Design, Edges, Fit, FitError, Input, Predictor, Run, SettingError};

/// The settings of a learner. The doc comments of the struct and its fields are what users read in `grn learners`;
/// the first paragraph of the struct's is its line in the list.
pub trait LearnerConfig: DeserializeOwned + Serialize + JsonSchema + Default + 'static {
    /// The name in `kind = "..."`.
    const KIND: &'static str;

    /// Checks the settings. This is the only way to a learner.
    fn build(self) -> Result<Box<dyn Learner>, SettingError>;

    /// Settings that build, from which `grn learners` finds out what the learner uses.
    fn example() -> Self {
        Self::default()
    }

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

    /// The inputs that it makes use of. The engine tells the user of any other that the data have.
    fn uses(&self) -> Vec<Input> {
        if self.follows_time() { vec![Input::Time] } else { Vec::new() }
    }

    /// Says why data do not suit, if they do not. The default checks their design against `needs`.
    fn check(&self, context: &Context) -> Result<(), FitError> {
        self.needs().check(&context.design)
    }

    /// About the most bytes that a fit of these prepared data allocates.
    fn memory(&self, data: &Dataset) -> usize {
        3 * size_of_val(data.expression.values()) + Edges::memory(data)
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
    /// Says why data of this design do not suit, if they do not.
    pub fn check(&self, design: &Design) -> Result<(), FitError> {
        let transitions = design.transitions().count() + design.averaged_transitions();
        let samples = design.samples().len();
        let reason = if self.transitions > 0 && !design.has_times() {
            "it needs time series, and these samples are steady states. Give a `time` column, in the table or in a \
             sample sheet (--samples)"
                .into()
        } else if transitions < self.transitions {
            format!(
                "too few time points. It needs at least {} from one time point to the next, and the data have {transitions}",
                count(self.transitions, "step")
            )
        } else if samples < self.samples {
            format!("it needs at least {}, and the data have {samples}", count(self.samples, "sample"))
        } else {
            return Ok(());
        };
        Err(FitError::Unsuitable(reason))
    }
}
