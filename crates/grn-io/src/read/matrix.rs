use std::path::Path;

use grn_core::text::{count, examples, shorten};
use grn_core::{Dataset, Profiles, Series};

use super::design::Design;
use super::names::repeats;
use super::sheet::Sheet;
use super::text::Decimal;
use super::words::{Role, role};
use super::{Clues, FileFacts, design, interventions, limits};
use crate::{Error, Result};

/// One expression file as it was read, whatever its format.
pub(crate) struct Matrix {
    /// The format, in words.
    pub format: String,
    /// Which way round the file is, and how that was decided.
    pub orientation: String,
    pub expression: Profiles,
    /// The line of each gene, where the file has lines.
    pub gene_lines: Vec<usize>,
    /// The names of the samples, if the file gives any.
    pub samples: Option<Vec<String>>,
    /// What the file itself says about its samples.
    pub sheet: Sheet,
    /// Whether samples are rows of a table, in which series may follow each other.
    pub stacked: bool,
    pub notices: Vec<String>,
    /// If genes were left out on reading: the facts of the whole file, and each sample's total.
    pub as_read: Option<FileFacts>,
    pub totals: Option<Vec<f64>>,
}

impl Matrix {
    pub fn new(path: &Path, format: impl Into<String>) -> Self {
        Self {
            format: format.into(),
            orientation: "genes in rows, by the format".into(),
            expression: Profiles::default(),
            gene_lines: Vec::new(),
            samples: None,
            sheet: Sheet::empty(path, Decimal::Auto),
            stacked: false,
            notices: Vec::new(),
            as_read: None,
            totals: None,
        }
    }

    /// Joins the values with the design, from the user's sheet or else from the file itself.
    pub fn into_dataset(self, clues: &Clues, notices: &mut Vec<String>) -> Result<Dataset> {
        let (path, size) = (&self.sheet.path, self.expression.samples());
        limits::check_shape(self.expression.len(), size).map_err(|problem| Error::new(path, problem))?;
        notices.extend(self.notices);
        let given = match (clues.sheet, &self.samples) {
            (Some(sheet), Some(samples)) => Some(sheet.join(samples, notices)?),
            (Some(sheet), None) => {
                let problem = format!(
                    "it does not name its samples, so {} cannot be joined to it. Add a `sample` column",
                    sheet.path.display()
                );
                return Err(Error::new(path, problem));
            }
            (None, _) => None,
        };
        let design =
            |sheet: &Sheet, stacked: bool| Design::of(sheet, self.samples.as_deref(), stacked, clues.config.bins);
        let Design { series, cohorts, time_unit } =
            match given.as_ref().map(|sheet| design(sheet, false)).transpose()?.filter(|given| !given.is_empty()) {
                Some(given) => given,
                None if !self.sheet.is_incidental => design(&self.sheet, self.stacked)?,
                None => design(&self.sheet, self.stacked).unwrap_or_else(|error| {
                    notices.push(format!(
                        "took the samples as steady states, since the file's own times are unclear: {}",
                        error.problem
                    ));
                    Design::default()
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
            design::inputs(given.as_ref().filter(has_inputs).unwrap_or(&self.sheet), &clues.config.inputs, size)?;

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
        Ok(Dataset {
            expression: self.expression,
            samples,
            series,
            cohorts,
            time_unit,
            totals: self.totals,
            annotations,
            inputs,
            interventions,
            ..Dataset::default()
        })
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
