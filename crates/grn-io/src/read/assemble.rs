//! Joins the values of a matrix with the design of its samples.

use grn_core::names::{Aliases, NameIndex, groups, repeats};
use grn_core::text::{count, examples, shorten};
use grn_core::{Annotation, Design, Measurements, Series};

use super::clues::Clues;
use super::design::{self, Courses};
use super::labels::usual_spellings;
use super::matrix::Matrix;
use super::sheet::Sheet;
use super::words::{Role, is_batch, is_subject, key, role};
use super::{interventions, limits};
use crate::{Error, Result};

/// What became of the columns that describe samples.
#[derive(Default)]
pub(super) struct ColumnUse {
    /// Those that gave the design.
    pub used: Vec<String>,
    /// Those of the user's sheet.
    pub written: Vec<String>,
}

impl Matrix {
    /// Takes the design from the user's sheet, or else from the file itself.
    pub(super) fn into_measurements(
        mut self,
        clues: &Clues,
        aliases: &Aliases,
        columns: &mut ColumnUse,
        notices: &mut Vec<String>,
    ) -> Result<Measurements> {
        let (path, size) = (self.sheet.path.clone(), self.expression.samples());
        limits::check_shape(self.expression.names().len(), size).map_err(|problem| Error::new(&path, problem))?;
        notices.append(&mut self.notices);
        let given = clues.sheet.map(|sheet| self.joined(sheet, clues, notices)).transpose()?;
        let mut courses = Courses::find(&self, given.as_ref(), clues)?;
        notices.append(&mut courses.notices);
        columns.used.append(&mut courses.columns);
        columns.written.extend(given.iter().flat_map(|sheet| &sheet.columns).map(|column| column.name.clone()));

        let sheet = match given {
            Some(given) => given.with(self.sheet.columns),
            None => self.sheet,
        };
        let genes = || NameIndex::new(self.expression.names()).with_aliases(aliases);
        let interventions = interventions::from_sheet(&sheet, genes, notices);
        let inputs = design::inputs(&sheet, &clues.config.inputs, size)?;
        let samples = self.samples.unwrap_or_else(|| made_up_names(&courses.series, size));
        notices.extend(repeated_names(&samples));
        let annotations = annotations(sheet, &samples, clues);
        let measurements = || {
            let design = Design::steady(samples)
                .with_series(courses.series)?
                .with_cohorts(courses.cohorts)?
                .with_time_unit(courses.time_unit)?
                .with_inputs(inputs)?
                .with_interventions(interventions)?
                .with_annotations(annotations)?;
            Measurements::new(self.expression, design)
        };
        measurements().map_err(|cause| Error::new(&path, cause))
    }

    /// The user's sheet, with one row for each of these samples.
    fn joined(&self, sheet: &Sheet, clues: &Clues, notices: &mut Vec<String>) -> Result<Sheet> {
        let Some(samples) = &self.samples else {
            let sheet = sheet.path.display();
            let problem = format!("it does not name its samples, so {sheet} cannot be joined to it. Add their names");
            return Err(Error::new(&self.sheet.path, problem));
        };
        let sheet = sheet.upright(samples);
        sheet.join(samples, clues.is_clinical(&sheet), notices)
    }
}

/// The columns that say more than the names do. A batch or a donor has one spelling.
fn annotations(sheet: Sheet, samples: &[String], clues: &Clues) -> Vec<Annotation> {
    let mut columns = sheet.columns;
    // A column called `sample` may also say which one each cell came from.
    let names_samples = |column: &Annotation| {
        role(&column.name) == Some(Role::Sample) && 2 * groups(&column.labels).len() > samples.len()
    };
    columns.retain(|column| column.labels != samples && !names_samples(column));
    let is_named =
        |column: &Annotation| clues.batch.iter().chain(&clues.donor).any(|name| key(name) == key(&column.name));
    for column in
        columns.iter_mut().filter(|column| is_batch(&column.name) || is_subject(&column.name) || is_named(column))
    {
        column.labels = usual_spellings(&column.labels).into_iter().map(String::from).collect();
    }
    columns
}

fn repeated_names(samples: &[String]) -> Option<String> {
    let twice: Vec<&String> = repeats(samples).iter().map(|positions| &samples[positions[0]]).collect();
    let names = count(twice.len(), "sample name");
    (!twice.is_empty())
        .then(|| format!("found {names} more than once; each is kept as a sample of its own: {}", examples(twice)))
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
