//! Columns of the sample sheet as traits: groups, numbers, or a time of survival.

use std::path::Path;

use grn_core::activity::{Trait, TraitValues};
use grn_core::names::groups;
use grn_core::significance::Outcome;
use grn_core::stats::varies;
use grn_core::text::{count, examples, shorten, unknown};
use grn_core::{Annotation, Design};

use super::labels::{spelling, usual_spellings};
use super::text::{Decimal, is_missing, is_number};
use super::words::key;
use crate::config::DatasetConfig;
use crate::{Error, Result};

/// After a column's name, this makes groups of its numbers.
const AS_GROUPS: &str = ":groups";
/// The numbers in a column with one of these in its name are groups anyway.
const GROUP_NAMES: [&str; 5] = ["cluster", "leiden", "louvain", "batch", "type"];
/// Spellings of "unknown", without punctuation. `None` and `-` are levels.
const UNKNOWN: [&str; 9] =
    ["na", "nan", "null", "nd", "missing", "notavailable", "notapplicable", "notreported", "notevaluated"];
const EVENT: [&str; 11] =
    ["true", "yes", "dead", "deceased", "died", "death", "event", "relapse", "recurred", "progressed", "progression"];
const NO_EVENT: [&str; 7] = ["false", "no", "alive", "living", "censored", "censor", "diseasefree"];
const FEWEST_IN_GROUP: usize = 2;
const FEWEST_UNITS: usize = 4;

type Outcomes<T> = std::result::Result<T, String>;

/// The `traits` and `survival` of a data set, among the samples of `design`. The cells of one `donor` count once for each
/// value that they have.
pub fn traits(
    design: &Design,
    config: &DatasetConfig,
    donor: Option<&str>,
    notices: &mut Vec<String>,
) -> Result<Vec<Trait>> {
    let origin = config.describe();
    let path = config.samples.as_ref().map_or(Path::new(&origin), |sheet| sheet.path());
    let mut reader = Reader { design, donor: donor.and_then(|name| design.annotation(name)), notices };
    let mut traits: Vec<Outcomes<Trait>> = config.traits.iter().map(|name| reader.plain(name)).collect();
    if let [time, event] = &config.survival[..] {
        traits.push(reader.survival(time, event));
    }
    let of_donors = reader
        .donor
        .map_or(String::new(), |donor| format!(". Tests count each `{}` once; --donor none counts cells", donor.name));
    traits.into_iter().collect::<Outcomes<_>>().map_err(|problem| Error::new(path, problem + &of_donors))
}

/// The name of the column that an entry of `traits` means.
pub(super) fn column_name(given: &str) -> &str {
    given.strip_suffix(AS_GROUPS).unwrap_or(given)
}

struct Reader<'a> {
    design: &'a Design,
    donor: Option<&'a Annotation>,
    notices: &'a mut Vec<String>,
}

impl<'a> Reader<'a> {
    fn plain(&mut self, given: &str) -> Outcomes<Trait> {
        let column = self.column(column_name(given))?;
        let mut units = self.units(&[column]);
        let labels = |units: &[Vec<usize>]| -> Vec<&'a str> {
            units.iter().map(|unit| column.labels[unit[0]].as_str()).collect()
        };
        let distinct: Vec<&str> =
            groups(labels(&units)).iter().map(|same| column.labels[units[same[0]][0]].as_str()).collect();
        let numbers = distinct.iter().filter(|label| is_number(label.as_bytes())).count();
        let are_groups = given.ends_with(AS_GROUPS)
            || (GROUP_NAMES.iter().any(|word| key(&column.name).contains(word))
                && distinct.iter().all(|label| !label.contains(['.', ','])));
        let values = if numbers > 2 && 2 * numbers > distinct.len() && !are_groups {
            units.retain(|unit| !is_missing(column.labels[unit[0]].as_bytes()));
            TraitValues::Numbers(self.numbers(column, &units)?)
        } else {
            TraitValues::Levels(self.levels(column, &labels(&units))?)
        };
        self.finish(&column.name, units, values)
    }

    fn survival(&mut self, time: &str, event: &str) -> Outcomes<Trait> {
        let (time, event) = (&self.first_known(time)?, self.column(event)?);
        let event_label = event_label(event)?;
        let units = self.units(&[time, event]);
        let times = self.numbers(time, &units)?;
        if let Some(place) = times.iter().position(|&time| time < 0.0) {
            let sample = shorten(&self.design.samples()[units[place][0]]);
            return Err(format!("column `{}` is below 0 for {sample}. Correct it, or write NA", time.name));
        }
        let outcome = |(unit, time): (&Vec<usize>, f64)| Outcome {
            time,
            is_event: spelling(&event.labels[unit[0]]) == event_label,
        };
        let outcomes: Vec<Outcome> = units.iter().zip(times).map(outcome).collect();
        let events = outcomes.iter().filter(|outcome| outcome.is_event).count();
        if events == 0 || events == outcomes.len() {
            return Err(format!(
                "column `{}` has a time for only one of the two values of `{}`. Censored samples need their last follow-up. If that \
                 has a column of its own, join the two: --survival days_to_death+days_to_last_follow_up,vital_status",
                time.name, event.name
            ));
        }
        self.notices.push(format!(
            "took `{event_label}` in column `{}` as the event, which {events} of {} had",
            event.name,
            outcomes.len()
        ));
        self.finish(&time.name, units, TraitValues::Survival(outcomes))
    }

    fn finish(&mut self, name: &str, units: Vec<Vec<usize>>, values: TraitValues) -> Outcomes<Trait> {
        if units.len() < FEWEST_UNITS {
            return Err(format!(
                "column `{name}` has {}, and a test needs {FEWEST_UNITS}",
                count(units.len(), "independent value")
            ));
        }
        let unknown = self.design.samples().len() - units.iter().map(Vec::len).sum::<usize>();
        if unknown > 0 {
            self.notices
                .push(format!("`{name}` is unknown for {}, which its tests leave out", count(unknown, "sample")));
        }
        Ok(Trait { name: name.into(), units, values })
    }

    fn column(&self, name: &str) -> Outcomes<&'a Annotation> {
        let columns = self.design.annotations();
        let exact = columns.iter().find(|column| column.name == name);
        exact.or_else(|| columns.iter().find(|column| key(&column.name) == key(name))).ok_or_else(|| {
            let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
            format!("a trait must be a column of the sample sheet (--samples): {}", unknown("column", name, &names))
        })
    }

    /// A column, or the first known value of several that are joined by `+`.
    fn first_known(&self, names: &str) -> Outcomes<Annotation> {
        if let Ok(column) = self.column(names) {
            return Ok(column.clone());
        }
        let columns = names.split('+').map(|name| self.column(name)).collect::<Outcomes<Vec<_>>>()?;
        let label =
            |sample: usize| columns.iter().map(|column| &column.labels[sample]).find(|label| !is_unknown(label));
        let labels = (0..self.design.samples().len()).map(|sample| label(sample).cloned().unwrap_or_default());
        Ok(Annotation { name: names.into(), labels: labels.collect() })
    }

    /// The samples for which all `columns` are known. Those of a series are one unit, unless the trait changes in time.
    fn units(&mut self, columns: &[&Annotation]) -> Vec<Vec<usize>> {
        let design = self.design;
        let is_known = |sample: &usize| columns.iter().all(|column| !is_unknown(&column.labels[*sample]));
        if let Some(donor) = self.donor.filter(|donor| columns[0].name != donor.name) {
            let cells: Vec<usize> = (0..design.samples().len()).filter(is_known).collect();
            let spelt: Vec<Vec<&str>> = columns.iter().map(|column| usual_spellings(&column.labels)).collect();
            let mut units =
                groups(cells.iter().map(|&cell| (&donor.labels[cell], spelt[0][cell], spelt[spelt.len() - 1][cell])));
            units.iter_mut().flatten().for_each(|place| *place = cells[*place]);
            return units;
        }
        let known = |samples: &[usize]| -> Vec<usize> { samples.iter().copied().filter(is_known).collect() };
        let mut units: Vec<Vec<usize>> = design.units().iter().map(|unit| known(design.samples_of(unit))).collect();
        units.retain(|unit| !unit.is_empty());
        let is_constant = |unit: &Vec<usize>| {
            columns.iter().all(|column| groups(unit.iter().map(|&sample| &column.labels[sample])).len() == 1)
        };
        if !units.iter().all(is_constant) {
            return units.into_iter().flatten().map(|sample| vec![sample]).collect();
        }
        if units.iter().any(|unit| unit.len() > 1) {
            self.notices.push(format!("each series counts once in the tests of `{}`, by its mean", columns[0].name));
        }
        units
    }

    fn numbers(&self, column: &Annotation, units: &[Vec<usize>]) -> Outcomes<Vec<f64>> {
        let decimal = Decimal::Auto.detect(column.labels.iter().map(String::as_bytes));
        let number = |unit: &Vec<usize>| {
            let (label, sample) = (&column.labels[unit[0]], &self.design.samples()[unit[0]]);
            let value = decimal.parse(label.as_bytes()).ok().filter(|value| !value.is_nan());
            value.ok_or_else(|| {
                format!(
                    "column `{}` needs numbers, and has `{}` for {}. Correct it, or write NA",
                    column.name,
                    shorten(label),
                    shorten(sample)
                )
            })
        };
        let numbers = units.iter().map(number).collect::<Outcomes<Vec<f64>>>()?;
        if !numbers.is_empty() && !varies(&numbers) {
            return Err(format!("column `{}` has one value in all samples, so there is nothing to test", column.name));
        }
        Ok(numbers)
    }

    fn levels(&mut self, column: &Annotation, labels: &[&str]) -> Outcomes<Vec<(String, Vec<usize>)>> {
        let labels = usual_spellings(labels);
        let named = |members: Vec<usize>| (labels[members[0]].to_owned(), members);
        let mut levels: Vec<(String, Vec<usize>)> = groups(&labels).into_iter().map(named).collect();
        levels.sort();
        let all = examples(levels.iter().map(|level| &level.0));
        if levels.len() < 2 {
            return Err(format!(
                "column `{}` has only one level ({all}), or none. A trait needs two groups to compare",
                column.name
            ));
        }
        let is_testable =
            |level: &(String, Vec<usize>)| level.1.len().min(labels.len() - level.1.len()) >= FEWEST_IN_GROUP;
        let (tested, small): (Vec<_>, Vec<_>) = levels.into_iter().partition(is_testable);
        if tested.is_empty() {
            return Err(format!(
                "no level of column `{}` has {FEWEST_IN_GROUP} independent samples in it and {FEWEST_IN_GROUP} outside it: {all}. \
                 Name a column of groups that have replicates",
                column.name
            ));
        } else if !small.is_empty() {
            let names = examples(small.iter().map(|level| &level.0));
            self.notices.push(format!(
                "`{}` has {} of one sample, not tested: {names}",
                column.name,
                count(small.len(), "level")
            ));
        }
        Ok(tested)
    }
}

fn is_unknown(label: &str) -> bool {
    label.is_empty() || label == "?" || label == "." || UNKNOWN.contains(&key(label).as_str())
}

/// The [`spelling`] of the value that marks an event.
fn event_label(column: &Annotation) -> Outcomes<String> {
    let known = column.labels.iter().filter(|label| !is_unknown(label));
    let values: std::collections::BTreeSet<String> = known.map(|label| spelling(label)).collect();
    let remedy = "Give --survival TIME,EVENT, where EVENT is 1 if the event happened and 0 if the time is censored";
    let (name, listed) = (&column.name, examples(&values));
    let [low, high] = values.iter().map(String::as_str).collect::<Vec<_>>()[..] else {
        return Err(format!(
            "the event column `{name}` must have two values, and has {}: {listed}. {remedy}",
            values.len()
        ));
    };
    // cBioPortal writes `1:DECEASED`, and R's survival package takes 1 and 2 as well as 0 and 1.
    let codes = [low, high].map(|value| value.split(':').next().unwrap_or_default());
    let are_answers = codes.iter().all(|code| ["0", "1", "2", "true", "false", "yes", "no"].contains(code));
    if are_answers && ["censor", "cnsr", "alive"].iter().any(|word| key(name).contains(word)) {
        return Err(format!(
            "column `{name}` may mark those without the event. {remedy}, under a name such as `event`"
        ));
    }
    let says_event =
        |own: &str, other: &str| EVENT.contains(&key(own).as_str()) || NO_EVENT.contains(&key(other).as_str());
    match (codes, says_event(low, high), says_event(high, low)) {
        (["0", "1"] | ["1", "2"], ..) | (_, false, true) => Ok(high.into()),
        (_, true, false) => Ok(low.into()),
        _ => Err(format!("column `{name}` does not show which of {listed} is the event. {remedy}")),
    }
}
