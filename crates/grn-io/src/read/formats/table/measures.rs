//! Tables with several measures of each sample: `s1_count` and `s1_fpkm`, or tximport's `counts.s1` and `length.s1`.

use std::collections::HashSet;

use grn_core::text::{count, examples};

use crate::read::header::Header;
use crate::read::layout::Layout;

const SEPARATORS: [char; 5] = ['_', '.', ' ', '-', ':'];
/// The measures that can be fitted, best first. Those before [`RATES`] are counts.
const COUNTS: [&str; 11] = [
    "raw_count",
    "expected_count",
    "est_counts",
    "read_count",
    "raw_counts",
    "readcount",
    "numreads",
    "counts",
    "count",
    "reads",
    "raw",
];
const RATES: [&str; 9] =
    ["tpm", "abundance", "cpm", "fpkm", "rpkm", "normalized", "normalised", "avg_signal", "signal"];

/// The measure that was kept.
pub(super) struct Measure {
    pub is_count: bool,
    pub notice: String,
}

/// Keeps one column for each sample, under the sample's name, if each has several.
pub(super) fn keep_one(header: &mut Header, layout: &mut Layout) -> Option<Measure> {
    let names: Vec<&str> = layout.numbers.iter().map(|&column| header.names[column].as_str()).collect();
    let (measure, kept) =
        COUNTS.iter().chain(&RATES).find_map(|measure| Some((measure, of_measure(&names, measure)?)))?;
    let samples: HashSet<&str> = kept.iter().map(|&(_, sample)| sample).collect();
    let is_kept = |place: usize| kept.iter().any(|kept| kept.0 == place);
    let (others, unrelated): (Vec<usize>, Vec<usize>) = (0..names.len())
        .filter(|&place| !is_kept(place))
        .partition(|&place| sample_in(names[place], &samples).is_some());
    let skipped = examples(others.iter().map(|&place| names[place]));
    let notice =
        format!("took `{measure}` as each sample's measure, and skipped {}: {skipped}", count(others.len(), "column"));

    let renamed: Vec<(usize, String)> =
        kept.iter().map(|&(place, sample)| (layout.numbers[place], sample.into())).collect();
    layout.details.extend(unrelated.iter().map(|&place| layout.numbers[place]));
    layout.numbers = renamed.iter().map(|(column, _)| *column).collect();
    renamed.into_iter().for_each(|(column, sample)| header.names[column] = sample);
    Some(Measure { is_count: COUNTS.contains(measure), notice })
}

/// The place and sample of each column of this measure, if every such sample has another column too.
fn of_measure<'a>(names: &[&'a str], measure: &str) -> Option<Vec<(usize, &'a str)>> {
    let found: Vec<(usize, &str)> =
        names.iter().enumerate().filter_map(|(place, name)| Some((place, without(name, measure)?))).collect();
    // `s1_normalized_count` ends as `s1_count` does.
    let all: HashSet<&str> = found.iter().map(|&(_, sample)| sample).collect();
    let is_other_measure =
        |sample: &str| RATES.iter().any(|rate| without(sample, rate).is_some_and(|stem| all.contains(stem)));
    let found: Vec<(usize, &str)> = found.into_iter().filter(|(_, sample)| !is_other_measure(sample)).collect();
    let (places, samples): (HashSet<usize>, HashSet<&str>) = found.iter().copied().unzip();
    if samples.is_empty() {
        return None;
    }
    let others = names.iter().enumerate().filter(|(place, _)| !places.contains(place));
    let repeated: HashSet<&str> = others.filter_map(|(_, name)| sample_in(name, &samples)).collect();
    (repeated.len() == samples.len()).then_some(found)
}

/// A name without the measure at its start or end.
fn without<'a>(name: &'a str, measure: &str) -> Option<&'a str> {
    let is_measure =
        |part: &str| part.len() == measure.len() && part.replace(SEPARATORS, "_").eq_ignore_ascii_case(measure);
    cuts(name).find_map(|(left, right)| if is_measure(right) { Some(left) } else { is_measure(left).then_some(right) })
}

/// The longest of `samples` that a name is, starts with or ends with.
fn sample_in<'a>(name: &'a str, samples: &HashSet<&str>) -> Option<&'a str> {
    let parts = cuts(name).flat_map(<[&str; 2]>::from).chain([name]);
    parts.filter(|part| samples.contains(part)).max_by_key(|part| part.len())
}

/// The two sides of each separator.
fn cuts(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices(SEPARATORS).map(|(place, _)| (&name[..place], &name[place + 1..]))
}
