use grn_core::held_out::Accuracy;
use grn_core::prepare::{NewData, Preparation};
use grn_core::text::{count, examples};
use grn_core::{Dataset, FitError, Prediction, Predictor, Run, Task};

/// A prediction beside the values that were measured.
pub struct Predicted {
    /// The new data, with the model's genes.
    pub data: Dataset,
    /// The prediction.
    pub prediction: Prediction,
    /// How close it came. Regulators do not count where they are what it predicts from, unless all genes are.
    pub accuracy: Accuracy,
    /// What it predicted from.
    pub task: Task,
}

impl Predicted {
    /// Prepares `new` data as the model's training data were, and predicts them.
    pub(crate) fn new(
        preparation: &Preparation,
        predictor: &dyn Predictor,
        new: &NewData,
        run: &Run,
    ) -> Result<Self, FitError> {
        let applied = preparation.apply(new)?;
        let data = &applied.data;
        let mut prediction = predictor.predict(data)?;
        check_regulators(&predictor.regulators().unwrap_or_default(), data, run)?;
        let given = data
            .listed_regulators()
            .filter(|listed| predictor.task() == Task::FromRegulators && listed.len() < data.genes().len());
        let scored =
            (0..data.genes().len()).filter(|gene| given.is_none_or(|given| given.binary_search(gene).is_err()));
        let accuracy = Accuracy::of(&prediction, data, &preparation.scales, scored);
        preparation.restore(new, &applied, &mut prediction);
        if !prediction.mean.values().iter().all(|value| value.is_finite()) {
            return Err(FitError::Numerical("the model gives predictions that are not finite".into()));
        }
        Ok(Self { data: applied.data, prediction, accuracy, task: predictor.task() })
    }

    /// The name of each predicted sample.
    pub fn samples(&self) -> impl Iterator<Item = &String> {
        self.prediction.samples.iter().map(|&sample| &self.data.samples()[sample])
    }
}

fn check_regulators(used: &[usize], data: &Dataset, run: &Run) -> Result<(), FitError> {
    let is_absent = |regulator: &usize| data.regulator_values(*regulator).iter().all(|value| value.is_nan());
    let absent: Vec<&str> =
        used.iter().copied().filter(is_absent).map(|regulator| data.regulator_name(regulator)).collect();
    if absent.is_empty() {
        return Ok(());
    }
    let lack = format!(
        "the data lack {} of the {} that the model uses: {}",
        absent.len(),
        count(used.len(), "regulator"),
        examples(&absent)
    );
    if absent.len() == used.len() {
        let remedy = if used.iter().all(|&row| row >= data.genes().len()) {
            ". Give them with --alterations or --extra-regulators, as in the fit"
        } else {
            ""
        };
        return Err(FitError::Unsuitable(lack + remedy));
    }
    run.notice(lack);
    Ok(())
}
