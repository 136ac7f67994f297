//! Which sample of a file of alterations belongs to each sample of the expression data.

use grn_core::names::groups;
use grn_core::text::{count, examples, thousands};
use grn_core::{Annotation, Design};

use super::calls::Calls;
use crate::read::sample_names::{SampleIndex, is_normal_barcode};
use crate::read::words::key;
use crate::{Error, Result};

const TUMOUR_ENDINGS: [&str; 4] = ["t", "tumor", "tumour", "tp"];
const NORMAL_WORDS: [&str; 5] = ["n", "normal", "nat", "adjacent", "healthy"];
/// Labels that mark normal tissue in any column. `Normal` alone may be a karyotype or a subtype of breast cancer.
const NORMAL_LABELS: [&str; 7] = [
    "solidtissuenormal",
    "bloodderivednormal",
    "adjacentnormal",
    "normaladjacent",
    "normaltissue",
    "matchednormal",
    "nat",
];
/// Columns in which `Normal` alone marks it, by a part of their name.
const TISSUE_COLUMNS: [&str; 6] = ["tissue", "sampletype", "condition", "tumornormal", "tumournormal", "group"];

/// For each sample of `design`, its place among the samples of `calls`. They are matched by their own names, or by the
/// column of the sheet that matches most.
pub fn places(calls: &Calls, design: &Design, notices: &mut Vec<String>) -> Result<Vec<Option<usize>>> {
    let tumours: Vec<String> = calls.samples.iter().map(|name| without_ending(name).into()).collect();
    let (whole, short) = (SampleIndex::new(&calls.samples), SampleIndex::new(&tumours));
    let by = |names: &[String]| -> Vec<Option<usize>> {
        names.iter().map(|name| whole.find(name).or_else(|| short.find(name)).filter(|_| !name.is_empty())).collect()
    };
    let distinct = |places: &[Option<usize>]| groups(places.iter().flatten()).len();
    let (mut places, mut column) = (by(design.samples()), None);
    for other in design.annotations() {
        let theirs = by(&other.labels);
        if distinct(&theirs) > distinct(&places) {
            (places, column) = (theirs, Some(other));
        }
    }
    if distinct(&places) == 0 {
        let problem = format!(
            "it has none of the samples. It has {}. The expression data have {}. Use the same names, or give a sheet (--samples) \
             with these in a column",
            examples(&calls.samples),
            examples(design.samples())
        );
        return Err(Error::new(&calls.path, problem));
    }
    if column.is_some() {
        forget_normals(&mut places, design, &calls.samples);
    }
    notices.push(describe(calls, design, &places, column));
    Ok(places)
}

/// `C3L-00006` of `C3L-00006_T`.
fn without_ending(name: &str) -> &str {
    let split = name.rsplit_once(['_', '-', '.']);
    split.filter(|(_, ending)| TUMOUR_ENDINGS.contains(&ending.to_lowercase().as_str())).map_or(name, |(stem, _)| stem)
}

/// A column that names patients gives a normal sample the name of its tumour.
fn forget_normals(places: &mut [Option<usize>], design: &Design, theirs: &[String]) {
    let has_word = |text: &str, words: &[&str]| {
        text.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word.to_lowercase().as_str()))
    };
    let is_called_normal = |name: &str| {
        is_normal_barcode(name)
            || name.rsplit_once(['_', '-', '.']).is_some_and(|(_, last)| has_word(last, &NORMAL_WORDS))
    };
    let is_labelled = |sample: usize, column: &Annotation| has_word(&column.labels[sample], &NORMAL_WORDS[1..]);
    for patient in groups(places.to_vec()) {
        let marks = |column: &Annotation, sample: usize| {
            let is_of_tissue = TISSUE_COLUMNS.iter().any(|part| key(&column.name).contains(part));
            let has_other_kind = patient.iter().any(|&other| !is_labelled(other, column));
            NORMAL_LABELS.contains(&key(&column.labels[sample]).as_str())
                || (is_labelled(sample, column) && (is_of_tissue || has_other_kind))
        };
        for &sample in &patient {
            let is_normal = is_called_normal(&design.samples()[sample])
                || design.annotations().iter().any(|column| marks(column, sample));
            places[sample] = places[sample].filter(|&place| !is_normal || is_called_normal(&theirs[place]));
        }
    }
}

fn describe(calls: &Calls, design: &Design, places: &[Option<usize>], column: Option<&Annotation>) -> String {
    let unknown: Vec<&String> =
        design.samples().iter().zip(places).filter(|(_, place)| place.is_none()).map(|(name, _)| name).collect();
    let (covered, through) =
        (places.len() - unknown.len(), column.map_or(String::new(), |column| format!(", by column `{}`", column.name)));
    let mut text = format!(
        "took {} as {}. It covers {} of {}{through}",
        calls.name(),
        calls.format,
        thousands(covered),
        count(places.len(), "sample")
    );
    let shared = covered - groups(places.iter().flatten()).len();
    if shared > 0 {
        text += &format!(", with {} of a tumour that another has too", count(shared, "sample"));
    }
    if !unknown.is_empty() {
        text += &format!(". Unknown are {}", examples(unknown));
    }
    text
}
