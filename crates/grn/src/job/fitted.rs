use grn_core::prepare::{Preparation, PrepareConfig};
use grn_core::{Dataset, Fit, FitError, Learner, Measurements, Run};

use crate::cost::memory;

/// A result with the data that it was fitted to.
pub struct Fitted {
    /// How the data were prepared.
    pub preparation: Preparation,
    /// The prepared data.
    pub data: Dataset,
    /// The result.
    pub fit: Fit,
}

impl Fitted {
    /// Prepares `data`, and fits `learner` to them.
    pub fn new(
        data: &Measurements,
        prepare: &PrepareConfig,
        learner: &dyn Learner,
        run: &Run,
    ) -> Result<Self, FitError> {
        learner.needs().check(data.design())?;
        let (preparation, data) = prepare.learn(data, learner.follows_time(), run)?;
        learner.needs().check(data.design())?;
        memory::check(learner, &data)?;
        let fit = learner.fit(&data, run)?;
        fit.check()?;
        Ok(Self { preparation, data, fit })
    }
}
