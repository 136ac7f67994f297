//! Turns data as read into data that a learner can rely on, and repeats that on new data.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::settings::within;
use crate::stats::{Scale, varies};
use crate::text::{count, examples};
use crate::{Dataset, FitError, Profiles, Run, SettingError};

/// Values beyond this would overflow when they are squared and summed.
pub const LARGEST_VALUE: f64 = 1e100;

/// How a data set is prepared for fitting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PrepareConfig {
    /// Genes with a larger share of missing values are left out.
    pub max_missing: f64,
}

impl Default for PrepareConfig {
    fn default() -> Self {
        Self { max_missing: 0.5 }
    }
}

/// What preparation learnt from the training data. It is saved with the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preparation {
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

/// The genes of a data set, sorted by name and split by the filters.
pub struct Screened {
    /// The genes that pass.
    pub kept: Vec<usize>,
    /// The names of the others, and why they fail.
    pub left_out: Vec<(String, Reason)>,
}

/// Why a gene was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It has the same value in every sample.
    Constant,
    /// Too many of its values are missing.
    MostlyMissing,
}

impl PrepareConfig {
    /// For data that have been prepared once: only genes that no longer vary are left out.
    pub fn as_it_is() -> Self {
        Self { max_missing: 1.0 }
    }

    /// Checks the ranges of the settings.
    pub fn check(&self) -> Result<(), SettingError> {
        within("max_missing", self.max_missing, 0.0..=1.0)
    }

    /// Decides which genes to keep, and names the others.
    pub fn screen(&self, data: &Dataset, run: &Run) -> Screened {
        let (mut kept, mut left_out) = (Vec::new(), Vec::new());
        for gene in data.genes_by_name() {
            match self.objection(data.expression.row(gene)) {
                Some(reason) => left_out.push((data.genes()[gene].clone(), reason)),
                None => kept.push(gene),
            }
        }
        for (reason, words) in [(Reason::Constant, "constant"), (Reason::MostlyMissing, "mostly missing")] {
            let names: Vec<&String> = left_out.iter().filter(|gene| gene.1 == reason).map(|gene| &gene.0).collect();
            if !names.is_empty() {
                run.notice(format!("left out {}: {}", count(names.len(), &format!("{words} gene")), examples(names)));
            }
        }
        Screened { kept, left_out }
    }

    /// Leaves out the genes that say nothing, and puts genes and samples in an order that no file can change.
    pub fn learn(&self, data: &Dataset, run: &Run) -> Result<(Preparation, Dataset), FitError> {
        let Screened { kept, left_out } = self.screen(data, run);
        if kept.len() < 2 {
            return Err(FitError::Unsuitable(format!(
                "a network needs 2 genes that vary, and the data have {}",
                kept.len()
            )));
        }
        let (extra, unfit): (Vec<usize>, Vec<usize>) = data
            .extra_regulators
            .rows_by_name()
            .into_iter()
            .partition(|&row| self.objection(data.extra_regulators.row(row)).is_none());
        if !unfit.is_empty() {
            let names = unfit.iter().map(|&row| &data.extra_regulators.names()[row]);
            run.notice(format!(
                "left out {}, constant or mostly missing: {}",
                count(unfit.len(), "extra regulator"),
                examples(names)
            ));
        }
        let prepared = data.subset(&kept, &extra, &data.canonical_units(&kept));
        if prepared.all_regulators().is_empty() {
            return Err(FitError::Unsuitable("every listed regulator is constant or mostly missing".into()));
        }
        let preparation = Preparation {
            genes: prepared.genes().to_vec(),
            scales: prepared.expression.rows().map(Scale::of).collect(),
            regulators: prepared.regulators.clone(),
            extra_regulators: prepared.extra_regulators.names().to_vec(),
            inputs: prepared.inputs.names().to_vec(),
            left_out,
        };
        Ok((preparation, prepared))
    }

    fn objection(&self, values: &[f64]) -> Option<Reason> {
        let missing = values.iter().filter(|value| value.is_nan()).count();
        if missing == values.len() || missing as f64 > self.max_missing * values.len() as f64 {
            Some(Reason::MostlyMissing)
        } else {
            (!varies(values)).then_some(Reason::Constant)
        }
    }
}

impl Preparation {
    /// Gives new data the rows of the training data. Samples keep their order; an absent gene is a row of missing values.
    pub fn apply(&self, data: &Dataset, run: &Run) -> Result<Dataset, FitError> {
        let (expression, absent) = align(&data.expression, &self.genes, data.samples.len());
        if absent.len() == self.genes.len() {
            return Err(FitError::Unsuitable(format!(
                "the data have none of the model's genes. The model has {}. The data have {}",
                examples(&self.genes),
                examples(data.genes())
            )));
        }
        if !absent.is_empty() {
            run.notice(format!(
                "the data lack {} of the model's {}: {}",
                absent.len(),
                count(self.genes.len(), "gene"),
                examples(&absent)
            ));
        }
        let (inputs, absent) = align(&data.inputs, &self.inputs, data.samples.len());
        if !absent.is_empty() {
            return Err(FitError::Unsuitable(format!("the data lack the model's inputs: {}", examples(absent))));
        }
        let extra_regulators = align(&data.extra_regulators, &self.extra_regulators, data.samples.len()).0;
        Ok(Dataset {
            expression,
            inputs,
            extra_regulators,
            regulators: self.regulators.clone(),
            samples: data.samples.clone(),
            series: data.series.clone(),
            ..Dataset::default()
        })
    }
}

/// The rows called `names`, and the names that have no row.
fn align<'a>(rows: &Profiles, names: &'a [String], samples: usize) -> (Profiles, Vec<&'a String>) {
    let index: HashMap<&str, usize> = rows.names().iter().map(|name| Dataset::plain_name(name)).zip(0..).collect();
    let found: Vec<Option<&[f64]>> =
        names.iter().map(|name| index.get(Dataset::plain_name(name)).map(|&row| rows.row(row))).collect();
    let aligned =
        Profiles::from_fn(names.to_vec(), samples, |row, sample| found[row].map_or(f64::NAN, |row| row[sample]));
    (aligned, names.iter().filter(|name| !index.contains_key(Dataset::plain_name(name))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn data(names: &[&str], values: &[f64]) -> Dataset {
        let names: Vec<String> = names.iter().map(ToString::to_string).collect();
        Dataset::steady(Profiles::new(names.clone(), values.len() / names.len(), values.to_vec()))
    }

    #[test]
    fn names_and_values_stay_aligned() {
        let nan = f64::NAN;
        let mut raw = data(&["z", "flat", "a", "gaps"], &[1., 2., 3., 5., 5., 5., 9., 8., 7., nan, nan, 1.]);
        raw.regulators = Some(vec![0, 1]);
        let (preparation, prepared) = PrepareConfig::default().learn(&raw, &Run::new(1)).unwrap();
        assert_eq!(preparation.left_out, [("flat".into(), Reason::Constant), ("gaps".into(), Reason::MostlyMissing)]);
        assert_eq!(prepared.expression, data(&["a", "z"], &[7., 8., 9., 3., 2., 1.]).expression);
        assert_eq!(prepared.samples, ["sample3", "sample2", "sample1"]);
        assert_eq!(prepared.regulators, Some(vec![1]));

        let new = preparation.apply(&data(&["other", "z"], &[1., 2.]), &Run::new(1)).unwrap();
        assert!(new.expression.row(0)[0].is_nan());
        assert_eq!(new.expression.row(1), [2.0]);
    }
}
