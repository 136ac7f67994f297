//! Finds the time series and the known inputs in a sheet.

use grn_core::stats::range;
use grn_core::text::{examples, shorten, unknown};
use grn_core::{Annotation, Cohort, Profiles, Series};

use super::sheet::Sheet;
use super::text::is_missing;
use super::time::Time;
use super::words::{Role, time_unit};
use super::{linked, pseudotime};
use crate::{Error, Result};
use grn_core::names::groups;

/// A row of the sheet, and its time.
type Timed = (usize, f64);

/// How samples lie in time. A sample without a time is a steady state.
#[derive(Default)]
pub(crate) struct Courses {
    pub series: Vec<Series>,
    pub cohorts: Vec<Cohort>,
    /// In seconds.
    pub time_unit: Option<f64>,
}

impl Courses {
    /// The design that a sheet describes, in whichever way.
    ///
    /// `stacked` says that its rows are those of the expression table, where a time that restarts begins a new series.
    pub fn of(sheet: &Sheet, samples: Option<&[String]>, stacked: bool, bins: Option<usize>) -> Result<Self> {
        let (linked, cohorts) =
            (linked::series(sheet, samples.unwrap_or_default())?, pseudotime::cohorts(sheet, bins)?);
        let found = Self { series: linked, cohorts, time_unit: None };
        if found.is_empty() { by_times(sheet, stacked) } else { Ok(found) }
    }

    pub fn is_empty(&self) -> bool {
        self.series.is_empty() && self.cohorts.is_empty()
    }
}

fn by_times(sheet: &Sheet, stacked: bool) -> Result<Courses> {
    let Some(column) = sheet.with_role(Role::Time) else { return Ok(Courses::default()) };
    let (timed, time_unit) = times(sheet, column)?;
    let labels: Vec<String> = match sheet.with_role(Role::Series) {
        Some(series) => {
            if let Some(&(row, _)) = timed.iter().find(|(row, _)| series.labels[*row].is_empty()) {
                return Err(sheet.error(
                    row,
                    format!("column `{}` is empty. Say which series this sample belongs to", series.name),
                ));
            }
            timed.iter().map(|&(row, _)| series.labels[row].clone()).collect()
        }
        None if stacked => restarts(&timed),
        None => vec!["1".into(); timed.len()],
    };
    let labels = by_condition(sheet, &timed, labels);
    // Where no column pairs them, samples of one time are replicates. In a table, a few repeats are more likely a slip.
    let points = groups(timed.iter().zip(&labels).map(|(point, label)| (point.1.to_bits(), label)));
    let repeated = points.iter().filter(|samples| samples.len() > 1).count();
    let may_be_unpaired =
        sheet.is_incidental || (sheet.with_role(Role::Series).is_none() && (!stacked || 2 * repeated >= points.len()));
    if repeated > 0 && may_be_unpaired {
        let cohort = |members: &Vec<usize>| Cohort {
            name: labels[members[0]].clone(),
            members: members.iter().map(|&member| timed[member]).collect(),
        };
        return Ok(Courses { series: Vec::new(), cohorts: groups(&labels).iter().map(cohort).collect(), time_unit });
    }
    let build = |members: &Vec<usize>| {
        let mut points: Vec<(usize, f64)> = members.iter().map(|&member| timed[member]).collect();
        points.sort_by(|a, b| a.1.total_cmp(&b.1));
        let name = labels[members[0]].clone();
        if let Some(pair) = points.windows(2).find(|pair| pair[0].1 == pair[1].1) {
            let other = sheet.lines.get(pair[0].0).map_or(String::new(), |line| format!(", here and on line {line}"));
            let time = shorten(&column.labels[pair[1].0]);
            let remedy = "Correct the time, or tell the samples apart in a `replicate` column";
            return Err(sheet
                .error(pair[1].0, format!("time {time} is repeated in series {}{other}. {remedy}", shorten(&name))));
        }
        let (samples, times) = points.into_iter().unzip();
        Ok(Series { name, samples, times })
    };
    Ok(Courses { series: groups(&labels).iter().map(build).collect::<Result<_>>()?, cohorts: Vec::new(), time_unit })
}

/// Where a time repeats in a series, a column of conditions that each have a time course of their own splits it.
fn by_condition(sheet: &Sheet, timed: &[Timed], mut labels: Vec<String>) -> Vec<String> {
    for column in ["condition", "genotype", "strain", "treatment", "group"].iter().filter_map(|name| sheet.named(name))
    {
        let points =
            |labels: &[String]| groups(timed.iter().zip(labels).map(|(point, label)| (point.1.to_bits(), label))).len();
        let finer: Vec<String> =
            timed.iter().zip(&labels).map(|(point, label)| format!("{}_{label}", column.labels[point.0])).collect();
        let are_courses =
            groups(&finer).iter().all(|members| members.iter().any(|&member| timed[member].1 != timed[members[0]].1));
        if points(&finer) > points(&labels) && are_courses {
            labels = finer;
        }
    }
    labels
}

/// Each row that has a time, with that time in the column's one unit; and that unit, if it is known.
fn times(sheet: &Sheet, column: &Annotation) -> Result<(Vec<Timed>, Option<f64>)> {
    let refuse = |row: usize, problem: &str| {
        sheet.error(row, format!("`{}` in column `{}` {problem}", shorten(&column.labels[row]), column.name))
    };
    let mut parsed = Vec::new();
    for (row, label) in column.labels.iter().enumerate().filter(|(_, label)| !is_missing(label.as_bytes())) {
        let time = Time::parse(label, sheet.decimal);
        parsed.push((
            row,
            time.ok_or_else(|| refuse(row, "is not a time. Write a number, with or without a unit: 0, 15min, 2h"))?,
        ));
    }
    let has_days = parsed.iter().any(|(_, time)| time.unit >= Some(86_400.0));
    if let Some((row, _)) = parsed.iter().find(|(row, _)| has_days && column.labels[*row].ends_with(['m', 'M'])) {
        return Err(refuse(*row, "may be minutes or months. Write `min` or `months`"));
    }
    let of_column = time_unit(&column.name);
    let common = Time::common_unit(parsed.iter().map(|(_, time)| *time), of_column);
    let convert = |&(row, time): &(usize, Time)| match (time.unit, common) {
        (Some(own), Some(common)) => Ok((row, time.value * (own / common))),
        (None, Some(_)) if of_column.is_none() && time.value != 0.0 => {
            Err(refuse(row, "has no unit, and other times have one. Add its unit"))
        }
        _ => Ok((row, time.value)),
    };
    Ok((parsed.iter().map(convert).collect::<Result<_>>()?, common))
}

/// Numbers the series of a table in which they follow each other. If most pieces do not start at the earliest
/// time, the rows are merely out of order.
fn restarts(timed: &[Timed]) -> Vec<String> {
    let pieces: Vec<&[Timed]> = timed.chunk_by(|a, b| a.1 <= b.1).collect();
    let (earliest, _) = range(timed.iter().map(|point| point.1)).unwrap_or_default();
    let start_alike = 2 * pieces.iter().filter(|piece| piece[0].1 == earliest).count() > pieces.len();
    let numbered = pieces
        .iter()
        .zip(1..)
        .flat_map(|(piece, number)| piece.iter().map(move |_| if start_alike { number } else { 1 }));
    numbered.map(|number| number.to_string()).collect()
}

/// The columns called `names`, as numbers.
pub(crate) fn inputs(sheet: &Sheet, names: &[String], samples: usize) -> Result<Profiles> {
    let mut values = Vec::new();
    for name in names {
        let column = sheet.named(name).ok_or_else(|| {
            let columns: Vec<&str> = sheet.columns.iter().map(|column| column.name.as_str()).collect();
            let hint = format!("the inputs ({}) must be columns of the table or of a sample sheet", examples(names));
            Error::new(&sheet.path, format!("{hint}: {}", unknown("column", name, &columns)))
        })?;
        for (row, label) in column.labels.iter().enumerate() {
            let value = sheet.decimal.parse(label.as_bytes()).ok().filter(|value| !value.is_nan());
            let problem =
                || format!("input `{name}` is `{}` here. An input needs a number in every sample", shorten(label));
            values.push(value.ok_or_else(|| sheet.error(row, problem()))?);
        }
    }
    Ok(Profiles::new(names.to_vec(), samples, values))
}
