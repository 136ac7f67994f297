use std::path::Path;

use grn_core::text::{count, examples, shorten};
use grn_core::{Design, Expression, Measurements, Series};
use serde::Serialize;

use super::clues::Clues;
use super::courses::{self, Courses};
use super::sheet::Sheet;
use super::text::Decimal;
use super::words::{Role, role};
use super::{interventions, limits};
use crate::{Error, Result};
use grn_core::names::repeats;

/// One expression file as it was read, whatever its format.
pub(crate) struct Matrix {
    /// The format, in words.
    pub format: String,
    /// Which way round the file is, and how that was decided.
    pub orientation: String,
    pub expression: Expression,
    /// The line of each gene, where the file has lines.
    pub gene_lines: Vec<usize>,
    /// The names of the samples, if the file gives any.
    pub samples: Option<Vec<String>>,
    /// What the file itself says about its samples.
    pub sheet: Sheet,
    /// Whether samples are rows of a table, in which series may follow each other.
    pub stacked: bool,
    pub notices: Vec<String>,
}

/// An expression file as it was read, before any filter or transform.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FileFacts {
    /// The format, in words.
    pub format: String,
    /// Which way round it is, and how that was decided.
    pub orientation: String,
    /// The number of genes, repeated ones included.
    pub genes: usize,
    /// The number of missing values.
    pub missing: usize,
    /// The first gene.
    pub first_gene: String,
    /// Its value in the first sample.
    pub first_value: Option<f64>,
}

impl Matrix {
    pub fn new(path: &Path, format: impl Into<String>) -> Self {
        Self {
            format: format.into(),
            orientation: "genes in rows, by the format".into(),
            expression: Expression::default(),
            gene_lines: Vec::new(),
            samples: None,
            sheet: Sheet::empty(path, Decimal::Auto),
            stacked: false,
            notices: Vec::new(),
        }
    }

    /// Joins the values with the design, from the user's sheet or else from the file itself.
    pub fn into_measurements(self, clues: &Clues, notices: &mut Vec<String>) -> Result<Measurements> {
        let (path, size) = (&self.sheet.path, self.expression.samples());
        limits::check_shape(self.expression.names().len(), size).map_err(|problem| Error::new(path, problem))?;
        notices.extend(self.notices);
        let given = match (clues.sheet, &self.samples) {
            (Some(sheet), Some(samples)) => Some(sheet.join(samples, clues.is_clinical(sheet), notices)?),
            (Some(sheet), None) => {
                let problem = format!(
                    "it does not name its samples, so {} cannot be joined to it. Add a `sample` column",
                    sheet.path.display()
                );
                return Err(Error::new(path, problem));
            }
            (None, _) => None,
        };
        // A time of survival is no time of sampling.
        let design = |sheet: &Sheet, stacked: bool| {
            Courses::of(&sheet.without(&clues.config.survival), self.samples.as_deref(), stacked, clues.config.bins)
        };
        let Courses { series, cohorts, time_unit } =
            match given.as_ref().map(|sheet| design(sheet, false)).transpose()?.filter(|given| !given.is_empty()) {
                Some(given) => given,
                None if !self.sheet.is_incidental => design(&self.sheet, self.stacked)?,
                None => design(&self.sheet, self.stacked).unwrap_or_else(|error| {
                    notices.push(format!(
                        "took the samples as steady states, since the file's own times are unclear: {}",
                        error.problem
                    ));
                    Courses::default()
                }),
            };
        let interventions = given
            .iter()
            .chain([&self.sheet])
            .flat_map(|sheet| interventions::from_sheet(sheet, self.expression.names(), notices))
            .collect();
        let has_inputs = |sheet: &&Sheet| {
            clues.config.inputs.iter().any(|name| self.sheet.named(name).is_none() || sheet.named(name).is_some())
        };
        let inputs =
            courses::inputs(given.as_ref().filter(has_inputs).unwrap_or(&self.sheet), &clues.config.inputs, size)?;

        let samples = self.samples.unwrap_or_else(|| made_up_names(&series, size));
        let twice: Vec<&String> = repeats(&samples).iter().map(|positions| &samples[positions[0]]).collect();
        if !twice.is_empty() {
            notices.push(format!(
                "found {} more than once; each is kept as a sample of its own: {}",
                count(twice.len(), "sample name"),
                examples(twice)
            ));
        }
        let columns = given.into_iter().flat_map(|sheet| sheet.columns).chain(self.sheet.columns);
        let annotations =
            columns.filter(|column| role(&column.name) != Some(Role::Sample) && column.labels != samples).collect();
        let measurements = || {
            let design = Design::steady(samples)
                .with_series(series)?
                .with_cohorts(cohorts)?
                .with_time_unit(time_unit)?
                .with_inputs(inputs)?
                .with_interventions(interventions)?
                .with_annotations(annotations)?;
            Measurements::new(self.expression, design)
        };
        measurements().map_err(|cause| Error::new(path, cause))
    }

    /// The file before repeated genes are merged.
    pub fn facts(&self) -> FileFacts {
        let (expression, first_gene) = (&self.expression, self.expression.names().first());
        FileFacts {
            format: self.format.clone(),
            orientation: self.orientation.clone(),
            genes: expression.names().len(),
            missing: expression.missing(),
            first_gene: first_gene.cloned().unwrap_or_default(),
            first_value: first_gene.and_then(|_| expression.row(0).first().copied()).filter(|value| !value.is_nan()),
        }
    }
}

/// `<series>_<time>` for a time point, and `sample<number>` for a steady state.
fn made_up_names(series: &[Series], samples: usize) -> Vec<String> {
    let mut names: Vec<String> = (1..=samples).map(|number| format!("sample{number}")).collect();
    for series in series {
        for (&sample, time) in series.samples.iter().zip(&series.times) {
            names[sample] = format!("{}_{time}", shorten(&series.name));
        }
    }
    names
}
