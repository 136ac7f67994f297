//! Which gene was knocked out or down in which sample.

use std::path::Path;

use grn_core::text::{count, examples, shorten};
use grn_core::{Intervention, Measurements};

use super::sheet::Sheet;
use super::text::is_missing;
use super::words::{Role, key, role};
use crate::{Error, Result};
use grn_core::names::{Aliases, NameIndex};

const UNTREATED: [&str; 5] = ["wt", "wildtype", "control", "ctrl", "no"];

/// From a sheet's `knockout` or `knockdown` column, which names one gene or several.
pub(super) fn from_sheet<'a>(
    sheet: &Sheet,
    genes: impl Fn() -> NameIndex<'a>,
    notices: &mut Vec<String>,
) -> Vec<Intervention> {
    let (mut found, mut unknown) = (Vec::new(), Vec::new());
    for column in sheet.columns.iter().filter(|column| role(&column.name) == Some(Role::Knockout)) {
        let index = genes();
        for (sample, label) in column.labels.iter().enumerate() {
            for name in label.split([',', ';', '+', '|']).map(str::trim).filter(|name| !is_missing(name.as_bytes())) {
                match index.find(name) {
                    Some(gene) => found.push(Intervention { sample, gene }),
                    None if UNTREATED.contains(&key(name).as_str()) || unknown.contains(&name) => {}
                    None => unknown.push(name),
                }
            }
        }
    }
    if !unknown.is_empty() {
        notices.push(format!(
            "{} in the sheet's knockouts or knockdowns cannot be found in the data: {}",
            count(unknown.len(), "name"),
            examples(unknown)
        ));
    }
    found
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
