//! Times in the names of samples: `0h 2h 4h`, or `2h_rep1`.

use grn_core::Annotation;
use grn_core::names::groups;

use super::time::Time;
use crate::read::sheet::Sheet;
use crate::read::text::Decimal;
use crate::read::words::{is_subject, words};

/// More series than this are wells of a plate, unless they are called replicates or subjects.
const MOST_SERIES: usize = 30;
/// `D0` to `D15` without a gap are more often donors than days.
const MOST_DAILY: usize = 15;
const SHORTEST_BARCODE: usize = 8;

/// What the names of samples say.
pub(super) enum Reading {
    Nothing,
    /// They seem to hold times, which are not taken for this reason.
    Doubtful(&'static str),
    /// A time column, and perhaps a replicate column.
    Design(Vec<Annotation>),
}

/// Reads a design only where it is unmistakable, and where the user's `sheet` does not explain the names otherwise.
pub(super) fn read(names: &[String], sheet: Option<&Sheet>, decimal: Decimal) -> Reading {
    let Some((labels, rests)) =
        names.iter().map(|name| split(name, decimal)).collect::<Option<(Vec<String>, Vec<String>)>>()
    else {
        return Reading::Nothing;
    };
    let times: Vec<Time> = labels.iter().filter_map(|label| Time::parse(label, decimal)).collect();
    let (points, series) = (groups(&labels), groups(&rests));
    let has_units = times.iter().any(|time| time.unit.is_some());
    if points.len() < 2 || !(has_units || rise_from_zero(&times)) {
        return Reading::Nothing;
    }
    let columns = sheet.iter().flat_map(|sheet| &sheet.columns);
    let explains = |column: &Annotation| {
        column.labels != names && groups(&column.labels) == points && (is_subject(&column.name) || series.len() > 1)
    };
    let has_subjects = columns.clone().any(|column| is_subject(&column.name));
    if columns.clone().any(explains) {
        Reading::Doubtful("the sheet has them under another name")
    } else if has_units && may_be_codes(&labels, &times) {
        Reading::Doubtful("they may as well be donors or wells")
    } else if rests.iter().any(|rest| has_barcode(rest))
        || (series.len() > MOST_SERIES && !rests.iter().all(|rest| names_subject(rest)))
    {
        Reading::Doubtful("they seem to name cells")
    } else if has_subjects || rests.iter().all(String::is_empty) {
        Reading::Design(vec![Annotation { name: "time".into(), labels }])
    } else if series.iter().all(|series| series.len() > 1) {
        Reading::Design(vec![
            Annotation { name: "time".into(), labels },
            Annotation { name: "replicate".into(), labels: rests },
        ])
    } else {
        Reading::Doubtful("they do not show which samples belong together")
    }
}

/// The time in a name, and the rest. Within a longer name, a time needs a unit.
fn split(name: &str, decimal: Decimal) -> Option<(String, String)> {
    if Time::parse(name, decimal).is_some() {
        return Some((name.into(), String::new()));
    }
    let mut parts: Vec<&str> = name.split(['_', '-', ' ']).collect();
    let is_time = |part: &str| Time::parse(part, decimal).is_some_and(|time| time.unit.is_some());
    // In `D1_24h`, the donor comes first.
    let place = (0..parts.len()).filter(|&place| is_time(parts[place])).min_by_key(|&place| is_code(parts[place]))?;
    let time = parts.remove(place);
    Some((time.into(), parts.join("_")))
}

/// Bare numbers are more often IDs or positions, unless they rise from zero in steps other than 1.
fn rise_from_zero(times: &[Time]) -> bool {
    times[0].value == 0.0
        && times.is_sorted_by(|a, b| a.value <= b.value)
        && !are_counted(times.iter().map(|time| time.value))
}

fn are_counted(values: impl Iterator<Item = f64>) -> bool {
    values.zip(0..).all(|(value, position)| value == f64::from(position))
}

/// `D1`, `1D` and `2H` are donors, wells or patients, unless they count from zero.
fn may_be_codes(labels: &[String], times: &[Time]) -> bool {
    let mut values: Vec<f64> = times.iter().map(|time| time.value).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let is_roll_call = values.len() > MOST_DAILY && are_counted(values.iter().copied());
    labels.iter().all(|label| is_code(label)) && (values[0] != 0.0 || is_roll_call)
}

fn is_code(label: &str) -> bool {
    let letters = label.trim_matches(|character: char| character.is_ascii_digit());
    letters.len() == 1 && (label.starts_with(letters) || letters.to_uppercase() == letters)
}

fn has_barcode(name: &str) -> bool {
    name.split(|letter| !"ACGT".contains(letter)).any(|run| run.len() >= SHORTEST_BARCODE)
}

fn names_subject(name: &str) -> bool {
    let stems = words(name).into_iter().map(|word| word.trim_end_matches(char::is_numeric).to_owned());
    stems.into_iter().any(|stem| stem == "r" || is_subject(&stem))
}
