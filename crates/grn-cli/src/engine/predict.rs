use grn_core::prepare::Preparation;
use grn_core::{Dataset, FitError, Prediction, Predictor, Run};

/// A prediction beside the values that were measured.
pub struct Predicted {
    /// The new data, with the model's genes.
    pub data: Dataset,
    /// The prediction.
    pub prediction: Prediction,
}

impl Predicted {
    /// Prepares `data` as the model's training data were, and predicts them.
    pub fn new(
        preparation: &Preparation,
        predictor: &dyn Predictor,
        data: &Dataset,
        run: &Run,
    ) -> Result<Self, FitError> {
        let data = preparation.apply(data, run)?;
        let prediction = predictor.predict(&data)?;
        if prediction.mean.len() != data.genes().len()
            || !prediction.mean.values().iter().all(|value| value.is_finite())
        {
            return Err(FitError::Numerical("the model gives predictions that are not finite".into()));
        }
        Ok(Self { data, prediction })
    }
}
