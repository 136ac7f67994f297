//! Which gene was knocked out or down in which sample.

use std::path::Path;

use grn_core::text::{count, examples, shorten};
use grn_core::{Intervention, Measurements};

use super::sheet::Sheet;
use super::text::is_missing;
use super::words::{Role, key, role, words};
use crate::{Error, Result};
use grn_core::names::{Aliases, NameIndex, groups};

const UNTREATED: [&str; 12] =
    ["wt", "wildtype", "control", "ctrl", "no", "nt", "ntc", "non", "nontargeting", "neg", "negctrl", "scramble"];

/// From a sheet's column of knockouts or guides, each of whose labels names one gene or several.
pub(super) fn from_sheet<'a>(
    sheet: &Sheet,
    genes: impl Fn() -> NameIndex<'a>,
    notices: &mut Vec<String>,
) -> Vec<Intervention> {
    let (mut found, mut unknown) = (Vec::new(), Vec::new());
    for column in sheet.columns.iter().filter(|column| role(&column.name) == Some(Role::Knockout)) {
        let index = genes();
        for samples in groups(&column.labels) {
            let names = column.labels[samples[0]].split([',', ';', '+', '|']).map(str::trim);
            for name in names.filter(|name| !is_missing(name.as_bytes())) {
                let hit = genes_of(name, &index);
                let is_untreated =
                    || words(name).iter().any(|word| UNTREATED.contains(&word.trim_end_matches(char::is_numeric)));
                unknown.extend(
                    (hit.is_empty() && !is_untreated() && !UNTREATED.contains(&key(name).as_str())).then_some(name),
                );
                found.extend(
                    hit.iter().flat_map(|&gene| samples.iter().map(move |&sample| Intervention { sample, gene })),
                );
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    unknown.sort_unstable();
    unknown.dedup();
    if !unknown.is_empty() {
        notices.push(format!(
            "{} in the sheet's knockouts or guides cannot be found in the data: {}",
            count(unknown.len(), "name"),
            examples(unknown)
        ));
    }
    found
}

/// The genes in a label: `STAT1`, a guide such as `STAT1-2`, `sgSTAT1_a` or `STAT1g3`, or a pair such as `STAT1_IRF1`.
fn genes_of(label: &str, index: &NameIndex) -> Vec<usize> {
    let of_guide = |guide: &str| {
        let stems = [Some(guide), guide.strip_prefix("sg")].into_iter().flatten();
        let numbered =
            |stem: &str, end: usize| stem[end..].starts_with(['-', '.']) || stem[end + 1..].parse::<u8>().is_ok();
        let ends = |stem: &str| {
            stem.rmatch_indices(['-', '.', 'g']).map(|cut| cut.0).filter(|&end| numbered(stem, end)).collect::<Vec<_>>()
        };
        stems
            .flat_map(|stem| [stem.len()].into_iter().chain(ends(stem)).map(move |end| &stem[..end]))
            .find_map(|name| index.find(name))
    };
    // After a gene, a number or a single letter tells its guides apart, even if some gene has that name.
    let parts = label
        .split('_')
        .enumerate()
        .filter(|(place, part)| *place == 0 || (part.len() > 2 && part.parse::<u32>().is_err()));
    of_guide(label).map_or_else(|| parts.filter_map(|(_, part)| of_guide(part)).collect(), |gene| vec![gene])
}

/// For a file of knockouts: each sample is named after its gene or, as in DREAM, sample i is the knockout of gene i.
pub(super) fn of_screen(data: &Measurements, named: bool, aliases: &Aliases, path: &Path) -> Result<Vec<Intervention>> {
    let (samples, known) = (data.design().samples(), data.design().interventions());
    if !known.is_empty() {
        return Ok(known.to_vec());
    }
    let remedy = "Name each sample after its gene, or add a `knockout` column that names it";
    let index = NameIndex::new(data.genes()).with_aliases(aliases);
    let gene = |(sample, name): (usize, &String)| {
        let by_name =
            || index.find(name).or_else(|| name.split(['_', '-', ' ', '.']).find_map(|part| index.find(part)));
        let gene = if named { by_name() } else { (samples.len() == data.genes().len()).then_some(sample) };
        gene.map(|gene| Intervention { sample, gene }).ok_or_else(|| {
            Error::new(path, format!("it does not say which gene was knocked out in {}. {remedy}", shorten(name)))
        })
    };
    samples.iter().enumerate().map(gene).collect()
}
