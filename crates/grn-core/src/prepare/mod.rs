//! Turns data as read into data that a learner can rely on, and repeats that on new data.
//!
//! The steps, in order: the transform, the filters, centring by batch, and averaging of unpaired samples.

mod batches;
mod filter;
mod transform;

use std::collections::HashMap;

pub use batches::Batches;
pub use filter::{Reason, Screened};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use transform::{Transform, Transformed};

use crate::settings::within;
use crate::stats::Scale;
use crate::text::{count, examples};
use crate::{Dataset, FitError, Prediction, Profiles, Run, SettingError};

/// Values beyond this would overflow when they are squared and summed.
pub const LARGEST_VALUE: f64 = 1e100;

/// How a data set is prepared for fitting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PrepareConfig {
    /// What is done to the values.
    pub transform: Transform,
    /// Genes with a larger share of missing values are left out.
    pub max_missing: f64,
    /// Genes with less variance, after the transform, are left out. Listed regulators stay.
    pub min_variance: f64,
    /// Only this many genes are kept, the most variable, beside the listed regulators. By default all are, but 2,000 of
    /// a single-cell file with more than 50 million values.
    pub top_genes: Option<usize>,
    /// A column of the sample sheet. Each gene is centred within each of its groups.
    pub batch: Option<String>,
}

impl Default for PrepareConfig {
    fn default() -> Self {
        Self { transform: Transform::Auto, max_missing: 0.5, min_variance: 0.0, top_genes: None, batch: None }
    }
}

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

/// New data, prepared as the training data were.
pub struct Applied {
    /// The data, with the rows of the training data. An absent gene is a row of missing values.
    pub data: Dataset,
    /// For each sample, the factor that its counts were multiplied by.
    factors: Vec<f64>,
    /// What was taken off each value, if there are batches.
    offsets: Option<Profiles>,
}

impl PrepareConfig {
    /// For data that have been prepared once: only genes that no longer vary are left out.
    pub fn as_it_is() -> Self {
        Self { transform: Transform::None, max_missing: 1.0, ..Self::default() }
    }

    /// Checks the ranges of the settings.
    pub fn check(&self) -> Result<(), SettingError> {
        within("max_missing", self.max_missing, 0.0..=1.0)?;
        within("min_variance", self.min_variance, 0.0..)?;
        within("top_genes", self.top_genes.unwrap_or(2), 2..)
    }

    /// Prepares `data`, and puts genes and samples in an order that no file can change. Unpaired samples are averaged
    /// into series if the learner `follows_time`.
    pub fn learn(&self, data: &Dataset, follows_time: bool, run: &Run) -> Result<(Preparation, Dataset), FitError> {
        let Screened { transform, kept, extra, left_out } = self.screen(data, run)?;
        if kept.len() < 2 {
            return Err(FitError::Unsuitable(format!(
                "a network needs 2 genes that vary and pass the filters, and the data have {}",
                kept.len()
            )));
        }
        let units = data.canonical_units(&kept);
        let totals =
            transform.totals(data).map(|totals| data.samples_in(&units).map(|sample| totals[sample]).collect());
        let mut prepared = Dataset { totals, ..data.subset(&kept, &extra, &units) };
        transform.apply(&mut prepared);
        if prepared.all_regulators().is_empty() {
            return Err(FitError::Unsuitable("every listed regulator is constant or mostly missing".into()));
        }
        let batches = self.batch.as_ref().map(|column| Batches::learn(column, &mut prepared)).transpose()?;
        let averaged = follows_time && data.averaged_transitions() >= 3;
        if averaged {
            prepared = prepared.averaged();
            run.notice(format!(
                "averaged the samples of each time point, since nothing pairs them through time: {}",
                prepared.describe_design()
            ));
        }
        let preparation = Preparation {
            transform,
            batches,
            averaged,
            time_unit: data.time_unit,
            genes: prepared.genes().to_vec(),
            scales: prepared.expression.rows().map(Scale::of).collect(),
            regulators: prepared.regulators.clone(),
            extra_regulators: prepared.extra_regulators.names().to_vec(),
            inputs: prepared.inputs.names().to_vec(),
            left_out,
        };
        Ok((preparation, prepared))
    }
}

impl Preparation {
    /// Prepares new data. Samples keep their order, unless they are averaged.
    pub fn apply(&self, new: &Dataset, run: &Run) -> Result<Applied, FitError> {
        let (expression, absent) = align(&new.expression, &self.genes, new.samples.len());
        if absent.len() == self.genes.len() {
            let sides = format!("The model has {}. The data have {}", examples(&self.genes), examples(new.genes()));
            return Err(FitError::Unsuitable(format!("the data have none of the model's genes. {sides}")));
        }
        if !absent.is_empty() {
            run.notice(format!(
                "the data lack {} of the model's {}: {}",
                absent.len(),
                count(self.genes.len(), "gene"),
                examples(&absent)
            ));
        }
        let (inputs, absent) = align(&new.inputs, &self.inputs, new.samples.len());
        if !absent.is_empty() {
            return Err(FitError::Unsuitable(format!("the data lack the model's inputs: {}", examples(absent))));
        }
        self.transform.check_new(new)?;
        let mut data = Dataset {
            expression,
            inputs,
            extra_regulators: align(&new.extra_regulators, &self.extra_regulators, new.samples.len()).0,
            regulators: self.regulators.clone(),
            samples: new.samples.clone(),
            series: new.series.clone(),
            cohorts: new.cohorts.clone(),
            time_unit: new.time_unit,
            annotations: new.annotations.clone(),
            totals: self.transform.totals(new),
            ..Dataset::default()
        };
        data.convert_times(self.time_unit);
        let factors = self.transform.apply(&mut data);
        let offsets = self.batches.as_ref().map(|batches| batches.apply(&mut data, &self.scales)).transpose()?;
        if !self.averaged || data.cohorts.is_empty() {
            return Ok(Applied { data, factors, offsets });
        }
        let data = data.averaged();
        Ok(Applied { factors: vec![1.0; data.samples.len()], data, offsets: None })
    }

    /// Takes predicted values back to the units of the new data.
    pub fn restore(&self, applied: &Applied, prediction: &mut Prediction) {
        for gene in 0..prediction.mean.len() {
            for (value, &sample) in prediction.mean.row_mut(gene).iter_mut().zip(&prediction.samples) {
                let offset = applied.offsets.as_ref().map_or(0.0, |offsets| offsets.row(gene)[sample]);
                *value = self.transform.restore(*value + offset) / applied.factors[sample];
            }
        }
    }
}

/// The rows called `names`, and the names that have no row.
fn align<'a>(rows: &Profiles, names: &'a [String], samples: usize) -> (Profiles, Vec<&'a String>) {
    let index: HashMap<&str, usize> = rows.names().iter().map(|name| Dataset::plain_name(name)).zip(0..).collect();
    // Letter case may differ, where only one name fits on each side.
    let (ours, theirs) = (by_lower_case(names), by_lower_case(rows.names()));
    let loosely = |name: &String| ours[&name.to_lowercase()].and(*theirs.get(&name.to_lowercase())?);
    let find = |name: &String| index.get(Dataset::plain_name(name)).copied().or_else(|| loosely(name));
    let found: Vec<Option<&[f64]>> = names.iter().map(|name| find(name).map(|row| rows.row(row))).collect();
    let aligned =
        Profiles::from_fn(names.to_vec(), samples, |row, sample| found[row].map_or(f64::NAN, |row| row[sample]));
    (aligned, names.iter().zip(found).filter(|(_, row)| row.is_none()).map(|(name, _)| name).collect())
}

/// The position of each name in lower case; none where several share it.
fn by_lower_case(names: &[String]) -> HashMap<String, Option<usize>> {
    let mut index = HashMap::new();
    for (position, name) in names.iter().enumerate() {
        index.entry(name.to_lowercase()).and_modify(|found| *found = None).or_insert(Some(position));
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Annotation;

    fn data(names: &[&str], values: &[f64]) -> Dataset {
        let names: Vec<String> = names.iter().map(ToString::to_string).collect();
        Dataset::steady(Profiles::new(names.clone(), values.len() / names.len(), values.to_vec()))
    }

    #[test]
    fn names_and_values_stay_aligned() {
        let nan = f64::NAN;
        let mut raw = data(&["z", "flat", "a", "gaps"], &[1.5, 2., 3., 5., 5., 5., 9., 8., 7., nan, nan, 1.]);
        raw.regulators = Some(vec![0, 1]);
        let (preparation, prepared) = PrepareConfig::default().learn(&raw, false, &Run::new(1)).unwrap();
        assert_eq!(preparation.left_out, [("flat".into(), Reason::Constant), ("gaps".into(), Reason::MostlyMissing)]);
        assert_eq!(prepared.expression, data(&["a", "z"], &[7., 8., 9., 3., 2., 1.5]).expression);
        assert_eq!(prepared.samples, ["sample3", "sample2", "sample1"]);
        assert_eq!(prepared.regulators, Some(vec![1]));

        let new = preparation.apply(&data(&["other", "z"], &[1., 2.]), &Run::new(1)).unwrap().data;
        assert!(new.expression.row(0)[0].is_nan());
        assert_eq!(new.expression.row(1), [2.0]);
    }

    #[test]
    fn a_listed_regulator_survives_the_variance_filters() {
        let raw = Dataset {
            regulators: Some(vec![0]),
            ..data(&["quiet", "b", "c", "d"], &[0., 0.1, 0., 1., 0., 2., 0., 3.])
        };
        for config in [
            PrepareConfig { top_genes: Some(2), ..Default::default() },
            PrepareConfig { min_variance: 0.5, ..Default::default() },
        ] {
            assert_eq!(config.learn(&raw, false, &Run::new(1)).unwrap().0.genes, ["c", "d", "quiet"]);
        }
    }

    #[test]
    fn counts_and_batches_go_there_and_back() {
        let mut raw = data(&["a", "b"], &[3., 14., 30., 1., 13., 18., 2., 7.]);
        raw.annotations =
            vec![Annotation { name: "Lab".into(), labels: ["x", "x", "y", "y"].map(String::from).into() }];
        let (run, config) = (Run::new(1), PrepareConfig { batch: Some("lab".into()), ..Default::default() });
        // The totals are 16, 32, 32 and 8, with the median 24.
        let plain = PrepareConfig::default().learn(&raw, false, &run).unwrap();
        assert_eq!((plain.0.transform, plain.1.expression.row(0)[0]), (Transformed::Counts { total: 24.0 }, 2.0));

        let preparation = config.learn(&raw, false, &run).unwrap().0;
        let applied = preparation.apply(&raw, &run).unwrap();
        let row = applied.data.expression.row(0);
        assert!((row[0] + row[1] - row[2] - row[3]).abs() < 1e-12);
        let mut perfect = Prediction::from_fn(&applied.data, (0..4).collect(), |_, _, measured| (measured, 0.0));
        preparation.restore(&applied, &mut perfect);
        assert!(perfect.mean.values().iter().zip(raw.expression.values()).all(|(a, b)| (a - b).abs() < 1e-9));
    }
}
