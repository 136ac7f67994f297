//! A column of times, in one unit.

use std::time::UNIX_EPOCH;

use grn_core::Annotation;
use grn_core::names::groups;
use grn_core::stats::range;
use grn_core::text::shorten;

use super::time::Time;
use crate::Result;
use crate::read::sheet::Sheet;
use crate::read::text::is_missing;
use crate::read::words::time_unit;

const HOUR: f64 = 3600.0;
const DAY: f64 = 86_400.0;

/// A row of the sheet, and its time.
pub(super) type Timed = (usize, f64);

/// The rows that have a time.
pub(super) struct Timeline {
    pub rows: Vec<Timed>,
    /// In seconds, if it is known.
    pub unit: Option<f64>,
    /// Whether they were dates, which count from the earliest.
    pub is_dated: bool,
}

impl Timeline {
    pub fn of(sheet: &Sheet, column: &Annotation) -> Result<Self> {
        let filled = column.labels.iter().map(String::as_str).enumerate();
        let labels: Vec<(usize, &str)> = filled.filter(|(_, label)| !is_missing(label.as_bytes())).collect();
        Self::of_dates(&labels).map_or_else(|| Self::of_times(&labels, sheet, column), Ok)
    }

    /// The number of different times.
    pub fn points(&self) -> usize {
        groups(self.rows.iter().map(|row| row.1.to_bits())).len()
    }

    fn of_dates(labels: &[(usize, &str)]) -> Option<Self> {
        let dates = labels.iter().map(|&(row, label)| Some((row, date(label)?))).collect::<Option<Vec<Timed>>>()?;
        let (earliest, _) = range(dates.iter().map(|date| date.1))?;
        let unit = if dates.iter().all(|date| (date.1 - earliest) % DAY == 0.0) { DAY } else { HOUR };
        let rows = dates.iter().map(|&(row, seconds)| (row, (seconds - earliest) / unit)).collect();
        Some(Self { rows, unit: Some(unit), is_dated: true })
    }

    fn of_times(labels: &[(usize, &str)], sheet: &Sheet, column: &Annotation) -> Result<Self> {
        let refuse = |row: usize, problem: &str| {
            sheet.error(row, format!("`{}` in column `{}` {problem}", shorten(&column.labels[row]), column.name))
        };
        let not_a_time =
            "is not a time. Write a number, with or without a unit (0, 15min, 2h), or only dates (2024-03-21 14:30)";
        let stage = shared_word(labels);
        let parse = |&(row, label): &(usize, &str)| {
            let time =
                Time::parse(label, sheet.decimal).or_else(|| Time::parse(label.strip_prefix(stage?)?, sheet.decimal));
            Ok((row, time.ok_or_else(|| refuse(row, not_a_time))?))
        };
        let parsed = labels.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let has_days = parsed.iter().any(|(_, time)| time.unit >= Some(DAY));
        if let Some((row, _)) = parsed.iter().find(|(row, _)| has_days && column.labels[*row].ends_with(['m', 'M'])) {
            return Err(refuse(*row, "may be minutes or months. Write `min` or `months`"));
        }
        let of_column = time_unit(&column.name);
        let unit = Time::common_unit(parsed.iter().map(|(_, time)| *time), of_column);
        let convert = |&(row, time): &(usize, Time)| match (time.unit, unit) {
            (Some(own), Some(common)) => Ok((row, time.value * (own / common))),
            (None, Some(_)) if of_column.is_none() && time.value != 0.0 => {
                Err(refuse(row, "has no unit, and other times have one. Add its unit"))
            }
            _ => Ok((row, time.value)),
        };
        Ok(Self { rows: parsed.iter().map(convert).collect::<Result<_>>()?, unit, is_dated: false })
    }
}

/// The word before every number, as in the stages `E10.5` and `E12` or in `visit 1` and `visit 2`.
fn shared_word<'a>(labels: &[(usize, &'a str)]) -> Option<&'a str> {
    let word = |label: &'a str| label.split(|character: char| character.is_ascii_digit()).next();
    word(labels.first()?.1).filter(|&first| labels.iter().all(|label| word(label.1) == Some(first)))
}

/// The seconds since 1970 of an ISO date, with or without a time of day.
fn date(label: &str) -> Option<f64> {
    let completed = ["", ":00", " 00:00:00"].map(|rest| humantime::parse_rfc3339_weak(&format!("{label}{rest}")));
    Some(completed.into_iter().find_map(|date| date.ok())?.duration_since(UNIX_EPOCH).ok()?.as_secs_f64())
}
