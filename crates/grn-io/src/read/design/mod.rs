//! How samples lie in time, from a sheet, from the expression file, or from their names.

mod courses;
mod grouping;
mod inputs;
mod linked;
mod names;
mod pseudotime;
mod spare;
mod time;
mod timeline;

use grn_core::text::examples;
use grn_core::{Annotation, Cohort, Series};

pub(super) use inputs::inputs;
use names::Reading;
use pseudotime::is_pseudotime;
pub(super) use spare::SpareColumns;
use timeline::Timeline;

use super::clues::{Clues, NONE};
use super::matrix::Matrix;
use super::sheet::Sheet;
use super::words::{Role, key};
use crate::Result;

/// Cells that were collected at fewer times than this are ordered better by their pseudotime.
const FEWEST_REAL_TIMES: usize = 4;
/// A column with more values than this, in a file of cells, is a pseudotime whatever its name.
const MOST_REAL_TIMES: usize = 200;

/// How samples lie in time. A sample without a time is a steady state.
#[derive(Default)]
pub(super) struct Courses {
    pub series: Vec<Series>,
    pub cohorts: Vec<Cohort>,
    /// In seconds.
    pub time_unit: Option<f64>,
    /// The names of the columns that said so.
    pub columns: Vec<String>,
    pub notices: Vec<String>,
}

impl Courses {
    /// By the user's sheet, which has been joined to the samples of `matrix`; else by the file; else by the names.
    pub fn find(matrix: &Matrix, given: Option<&Sheet>, clues: &Clues) -> Result<Self> {
        let (config, samples) = (clues.config, matrix.samples.as_deref().unwrap_or_default());
        if config.time.as_deref() == Some(NONE) {
            return Ok(Self::default());
        }
        // A time of survival is no time of sampling.
        let (given, own) = (given.map(|sheet| sheet.without(&config.survival)), matrix.sheet.without(&config.survival));
        let named = clues.named_columns();
        if let Some(given) = &given {
            let also = own.columns.iter().filter(|column| named.contains(&key(&column.name))).cloned();
            let sheet = given.clone().with(also);
            if let Some(found) = Self::of_sheet(&sheet, samples, clues)? {
                return Ok(found);
            }
        }
        let mut sheet = Sheet { columns: Vec::new(), ..own.clone() }
            .with(given.iter().flat_map(|sheet| sheet.columns.clone()))
            .with(own.columns);
        let mut notices = Vec::new();
        if matrix.names_may_hold_times && config.time.is_none() && sheet.with_role(Role::Time).is_none() {
            match names::read(samples, given.as_ref(), sheet.decimal) {
                Reading::Design(columns) => sheet = sheet.with(columns),
                Reading::Doubtful(reason) => notices.push(format!(
                    "took no times from the names of the samples ({}), since {reason}. A sheet's `time` column or --time gives times",
                    examples(samples.iter().take(3))
                )),
                Reading::Nothing => {}
            }
        }
        match Self::of_sheet(&sheet, samples, clues) {
            Ok(Some(found)) => Ok(found),
            Err(error)
                if sheet.is_incidental
                    && config.time.is_none()
                    && config.replicate.is_none()
                    && config.condition.is_empty() =>
            {
                notices.push(format!(
                    "took the samples as steady states, since the file's own times are unclear: {}",
                    error.problem
                ));
                Ok(Self { notices, ..Self::default() })
            }
            Err(error) => Err(error),
            Ok(None) if config.replicate.is_some() || !config.condition.is_empty() => {
                let path = &given.as_ref().unwrap_or(&sheet).path;
                Err(crate::Error::new(path, "`replicate` and `condition` need a column of times. Name it with --time"))
            }
            Ok(None) => Ok(Self { notices, ..Self::default() }),
        }
    }

    /// The design that a sheet describes, in whichever way, if it has any times.
    fn of_sheet(sheet: &Sheet, samples: &[String], clues: &Clues) -> Result<Option<Self>> {
        let config = clues.config;
        if let Some(name) = &config.time {
            let column = sheet.required(name, "time")?;
            let is_continuous = || {
                sheet.is_incidental && Timeline::of(sheet, column).is_ok_and(|times| times.points() > MOST_REAL_TIMES)
            };
            return match is_pseudotime(column) || key(name) == "latenttime" || is_continuous() {
                true => pseudotime::courses(sheet, &[column], config.bins).map(Some),
                false => courses::by_times(sheet, column, config).map(Some),
            };
        }
        let series = linked::series(sheet, samples)?;
        if !series.is_empty() {
            return Ok(Some(Self { series, columns: linked::COLUMNS.map(String::from).into(), ..Self::default() }));
        }
        let orderings: Vec<&Annotation> = sheet.columns.iter().filter(|column| is_pseudotime(column)).collect();
        let is_detailed =
            |column: &&Annotation| Timeline::of(sheet, column).is_ok_and(|times| times.points() >= FEWEST_REAL_TIMES);
        let found = match sheet.with_role(Role::Time).filter(|column| orderings.is_empty() || is_detailed(column)) {
            Some(column) => courses::by_times(sheet, column, config)?,
            None => pseudotime::courses(sheet, &orderings, config.bins)?,
        };
        Ok(Some(found).filter(|found| !found.series.is_empty() || !found.cohorts.is_empty()))
    }
}
