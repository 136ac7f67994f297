//! The columns of a sheet that neither the user nor the design has taken. None that matters is passed over in silence.

use grn_core::names::groups;
use grn_core::text::{count, examples, shorten};
use grn_core::{Annotation, Design};

use super::pseudotime::is_pseudotime;
use super::time::Time;
use crate::read::clues::Clues;
use crate::read::labels::usual_spellings;
use crate::read::text::{Decimal, is_missing};
use crate::read::words::{Role, has_word, is_batch, is_condition, is_library, is_subject, key, role};

const TIME_WORDS: [&str; 11] =
    ["time", "timepoint", "tp", "hour", "hours", "hrs", "day", "days", "week", "weeks", "visit"];
const SURVIVAL_WORDS: [&str; 8] = ["survival", "os", "dfs", "pfs", "death", "follow", "followup", "birth"];

pub(crate) struct SpareColumns<'a> {
    design: &'a Design,
    /// Those that have more than one value.
    columns: Vec<&'a Annotation>,
    /// The columns that the study is about.
    studied: Vec<&'a Annotation>,
    is_any_used: bool,
}

impl<'a> SpareColumns<'a> {
    /// `used` names the columns that gave the design.
    pub fn new(design: &'a Design, used: &[String], clues: &Clues) -> Self {
        let (named, used): (_, Vec<String>) = (clues.named_columns(), used.iter().map(|name| key(name)).collect());
        let is_named = |column: &Annotation| named.contains(&key(&column.name));
        let is_taken = |column: &&Annotation| {
            is_named(column) || used.contains(&key(&column.name)) || role(&column.name) == Some(Role::Knockout)
        };
        let (taken, mut columns): (Vec<_>, Vec<_>) = design.annotations().iter().partition(is_taken);
        columns.retain(|column| levels(column) > 1);
        let is_studied = |column: &&Annotation| {
            is_named(column) || role(&column.name) == Some(Role::Time) || is_condition(&column.name)
        };
        let studied = design.annotations().iter().filter(is_studied).collect();
        Self { design, columns, studied, is_any_used: !taken.is_empty() }
    }

    /// Takes the column that is called a batch, unless centring within it would remove what is studied.
    pub fn take_batch(&mut self, notices: &mut Vec<String>) -> Option<String> {
        let place = self.columns.iter().position(|column| has_word(&column.name, &["batch"]) && has_groups(column))?;
        let batch = self.columns.remove(place);
        let (name, times) = (shorten(&batch.name), self.design.places_in_time());
        let time_of = |sample: usize| times[sample].map(|place| place.1.to_bits());
        let lost = self.studied.iter().find(|column| decides(batch, |sample| &column.labels[sample]));
        if let Some(lost) = lost.map(|column| shorten(&column.name)).or(decides(batch, time_of).then(|| "time".into()))
        {
            notices.push(format!(
                "column `{name}` is not used, since each batch has one value of `{lost}`, whose effect would be lost. --batch {name} uses it"
            ));
            return None;
        }
        let batches = groups(usual_spellings(&batch.labels)).len();
        notices.push(format!(
            "centred each gene within the {batches} batches of column `{name}`; --batch none changes that"
        ));
        self.is_any_used = true;
        Some(batch.name.clone())
    }

    /// Takes the column that says whom or which sample each cell came from.
    pub fn take_donor(&mut self, notices: &mut Vec<String>) -> Option<String> {
        let find = |is_kind: fn(&str) -> bool| {
            let is_donor = |column: &&Annotation| is_kind(&column.name) && levels(column) > 1 && has_groups(column);
            self.design.annotations().iter().find(is_donor)
        };
        let donor = find(is_subject).or_else(|| find(is_library))?;
        self.columns.retain(|column| column.name != donor.name);
        self.is_any_used = true;
        let (name, donors) = (shorten(&donor.name), count(levels(donor), "donor"));
        notices.push(format!(
            "took column `{name}` as the cells' {donors}: their differences make no edges, and tests count them; --donor none changes that"
        ));
        Some(donor.name.clone())
    }

    /// Names each column that looks like a part of the design, and the others among those of the user's `sheet`.
    pub fn report(self, sheet: Option<&[String]>, notices: &mut Vec<String>) {
        let mut others = Vec::new();
        for column in &self.columns {
            let name = shorten(&column.name);
            match self.likeness(column) {
                Some((what, option)) => notices
                    .push(format!("column `{name}` looks like {what}, and is not used. --{option} {name} uses it")),
                None if sheet.is_some_and(|sheet| sheet.contains(&column.name)) => others.push(name),
                None => {}
            }
        }
        let options = "--time, --replicate, --condition, --batch, --inputs and --traits each name a column to use";
        let listed = format!("{} of the sheet: {}", count(others.len(), "column"), examples(&others));
        match (sheet.is_some() && !self.is_any_used, others.is_empty()) {
            (true, true) => notices.push(format!("nothing in the sample sheet is used. {options}")),
            (true, false) => {
                notices.push(format!("nothing in the sample sheet is used: {}. {options}", examples(others)))
            }
            (false, false) => notices.push(format!("did not use {listed}. {options}")),
            (false, true) => {}
        }
    }

    /// What a column looks like, and the option that would use it so.
    fn likeness(&self, column: &Annotation) -> Option<(&'static str, &'static str)> {
        let is_unpaired = !self.design.cohorts().is_empty();
        if looks_like_time(column) {
            Some(("a time", "time"))
        } else if !has_groups(column) {
            None
        } else if is_subject(&column.name) {
            Some(("a subject", if is_unpaired { "replicate" } else { "batch" }))
        } else if is_batch(&column.name) {
            Some(("a batch", "batch"))
        } else {
            (is_unpaired && is_condition(&column.name)).then_some(("a condition", "condition"))
        }
    }
}

fn looks_like_time(column: &Annotation) -> bool {
    let times = || {
        column
            .labels
            .iter()
            .filter(|label| !is_missing(label.as_bytes()))
            .map(|label| Time::parse(label, Decimal::Auto))
    };
    let is_called_so =
        is_pseudotime(column) || role(&column.name) == Some(Role::Time) || has_word(&column.name, &TIME_WORDS);
    let has_units = || times().all(|time| time.is_some()) && times().flatten().any(|time| time.unit.is_some());
    !has_word(&column.name, &SURVIVAL_WORDS) && !is_subject(&column.name) && (is_called_so || has_units())
}

fn levels(column: &Annotation) -> usize {
    groups(&column.labels).len()
}

/// Whether most samples share their label with another.
fn has_groups(column: &Annotation) -> bool {
    2 * groups(&column.labels).iter().filter(|members| members.len() == 1).count() < column.labels.len()
}

/// Whether a value differs between the batches, and within none.
fn decides<V: Eq + std::hash::Hash>(batch: &Annotation, value: impl Fn(usize) -> V) -> bool {
    let samples = || 0..batch.labels.len();
    let within = groups(samples().map(|sample| (&batch.labels[sample], value(sample)))).len();
    within == levels(batch) && groups(samples().map(value)).len() > 1
}
