//! The steps of preparation as they were learnt, and their repetition on new data.

use serde::{Deserialize, Serialize};

use super::{Batches, Reason, Rescaling, Transformed};
use crate::names::NameIndex;
use crate::stats::Scale;
use crate::text::{count, examples};
use crate::{Context, Dataset, FitError, Measurements, Prediction, Profiles, Regulators, Run};

/// What preparation learnt from the training data. It is saved with the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preparation {
    /// What was done to the values.
    pub transform: Transformed,
    /// The offsets that were taken off each batch.
    pub batches: Option<Batches>,
    /// Whether unpaired samples were averaged into series.
    pub averaged: bool,
    /// The seconds in the unit of time, if the files said.
    pub time_unit: Option<f64>,
    /// The genes that were kept, in the model's order.
    pub genes: Vec<String>,
    /// Their means and standard deviations.
    pub scales: Vec<Scale>,
    /// Those of them that the user listed as regulators.
    pub regulators: Option<Vec<usize>>,
    /// The extra regulators that were kept.
    pub extra_regulators: Vec<String>,
    /// The known inputs.
    pub inputs: Vec<String>,
    /// The genes that were left out, and why.
    pub left_out: Vec<(String, Reason)>,
}

/// New samples as they were read, matched to a model.
pub struct NewData<'a> {
    /// The samples.
    pub data: &'a Measurements,
    /// The row in them of each of the model's genes.
    pub rows: Vec<Option<usize>>,
    /// For values of another platform.
    pub rescaling: Option<Rescaling>,
}

/// New data, prepared as the training data were.
pub struct Applied {
    /// The data, with the rows of the training data. An absent gene is a row of missing values.
    pub data: Dataset,
    /// For each sample, the factor that its counts were multiplied by.
    factors: Vec<f64>,
    /// What was taken off each value, if there are batches.
    offsets: Option<Profiles>,
}

impl Preparation {
    /// Finds the model's genes in new data, and names those that are absent.
    pub fn find_in<'a>(&self, data: &'a Measurements, run: &Run) -> Result<NewData<'a>, FitError> {
        if self.scales.len() != self.genes.len() {
            return Err(FitError::DamagedModel("its genes do not match their scales".into()));
        }
        Ok(NewData { data, rows: self.rows_in(data, run)?, rescaling: None })
    }

    /// The transform of the new data, and the scale of each gene in them.
    pub fn units_of<'a>(&'a self, new: &'a NewData) -> (Transformed, &'a [Scale]) {
        new.rescaling.as_ref().map_or((self.transform, &self.scales), |own| (own.transform, &own.scales))
    }

    /// Prepares new data. Samples keep their order, unless they are averaged.
    pub fn apply(&self, new: &NewData) -> Result<Applied, FitError> {
        let ((transform, scales), values) = (self.units_of(new), new.data.expression());
        transform.check_new(values)?;
        let by_gene = new.data.streamed().map(|_| values.clone().in_memory());
        let mut expression =
            aligned(&self.genes, &new.rows, values.samples(), |row| by_gene.as_ref().unwrap_or(values).row(row));
        let factors = transform.factors(new.data);
        transform.apply(&mut expression, &factors);
        for (gene, (own, trained)) in scales.iter().zip(&self.scales).enumerate().filter(|_| new.rescaling.is_some()) {
            expression.row_mut(gene).iter_mut().for_each(|value| *value = trained.restore(own.standardise(*value)));
        }
        let centre = |batches: &Batches| batches.apply(&mut expression, new.data.design(), &self.scales);
        let offsets = self.batches.as_ref().map(centre);
        let context = self.context_of(new.data.context())?;
        let data = Dataset::new(expression, context).map_err(|cause| FitError::DamagedModel(cause.0))?;
        if !self.averaged || data.design().cohorts().is_empty() {
            return Ok(Applied { data, factors, offsets });
        }
        let data = data.averaged();
        Ok(Applied { factors: vec![1.0; data.samples().len()], data, offsets: None })
    }

    /// Takes predicted values back to the units of the new data.
    pub fn restore(&self, new: &NewData, applied: &Applied, prediction: &mut Prediction) {
        let (transform, scales) = self.units_of(new);
        for (gene, (own, trained)) in scales.iter().zip(&self.scales).enumerate().take(prediction.mean.len()) {
            for (value, &sample) in prediction.mean.row_mut(gene).iter_mut().zip(&prediction.samples) {
                let level = *value + applied.offsets.as_ref().map_or(0.0, |offsets| offsets.row(gene)[sample]);
                let level = if new.rescaling.is_some() { own.restore(trained.standardise(level)) } else { level };
                *value = transform.restore(level) / applied.factors[sample];
            }
        }
    }

    fn rows_in(&self, new: &Measurements, run: &Run) -> Result<Vec<Option<usize>>, FitError> {
        let rows = NameIndex::new(new.genes()).find_each(&self.genes);
        let absent = absent(&self.genes, &rows);
        if absent.len() == self.genes.len() {
            let sides = format!("The model has {}. The data have {}", examples(&self.genes), examples(new.genes()));
            return Err(FitError::Unsuitable(format!("the data have none of the model's genes. {sides}")));
        }
        if !absent.is_empty() {
            let all = count(self.genes.len(), "gene");
            run.notice(format!("the data lack {} of the model's {all}: {}", absent.len(), examples(&absent)));
        }
        Ok(rows)
    }

    /// The design of the new data, with the model's inputs, regulators and unit of time.
    fn context_of(&self, new: &Context) -> Result<Context, FitError> {
        let (samples, inputs) = (new.design.samples().len(), new.design.inputs());
        let input_rows = NameIndex::new(inputs.names()).find_each(&self.inputs);
        let absent = absent(&self.inputs, &input_rows);
        if !absent.is_empty() {
            return Err(FitError::Unsuitable(format!("the data lack the model's inputs: {}", examples(absent))));
        }
        let inputs = aligned(&self.inputs, &input_rows, samples, |row| inputs.row(row));
        let mut design = new.design.clone().with_inputs(inputs)?.with_interventions(Vec::new())?;
        design.convert_times(self.time_unit);

        let own_names: Vec<String> =
            self.extra_regulators.iter().map(|label| Regulators::own_name(label).into()).collect();
        let extra_rows = NameIndex::new(new.regulators.own_names()).find_each(&own_names);
        let extra = aligned(&self.extra_regulators, &extra_rows, samples, |row| new.regulators.extra().row(row));
        let regulators = Regulators::restored(self.regulators.clone(), extra, Vec::new());
        Ok(Context { design, regulators, ..Context::default() })
    }
}

fn absent<'a>(names: &'a [String], rows: &[Option<usize>]) -> Vec<&'a String> {
    names.iter().zip(rows).filter(|(_, row)| row.is_none()).map(|(name, _)| name).collect()
}

/// For each name, the values of its row; they are missing where it has none.
fn aligned<R: AsRef<[f64]>>(
    names: &[String],
    rows: &[Option<usize>],
    samples: usize,
    values: impl Fn(usize) -> R + Sync,
) -> Profiles {
    Profiles::par_from_rows(names.to_vec(), samples, |name, to| match rows[name] {
        Some(row) => to.copy_from_slice(values(row).as_ref()),
        None => to.fill(f64::NAN),
    })
}
