//! Mutations and copy number, as rows of 0 and 1 on the samples of the expression data.

mod calls;
mod lesions;
mod maf;
mod matching;
mod segments;
mod table;

use std::collections::{BTreeMap, HashSet};

use calls::{Call, Calls};
use grn_core::alteration::Change;
use grn_core::text::{count, thousands};
use grn_core::{Design, Profiles};
use lesions::Lesions;
use maf::Maf;
use segments::Segments;

use super::clues::Clues;
use super::formats::{matrix, rows};
use super::header::Header;
use super::sheet::Sheet;
use crate::config::{DatasetConfig, Repeated};
use crate::memory::Source;
use crate::{Error, Result};

/// An alteration of fewer samples than this can show nothing.
const FEWEST_ALTERED: usize = 2;
/// Beside the members of pathways, a file gives this many alterations, the commonest. The rest are passengers.
const MOST_OF_A_FILE: usize = 2000;

/// The alterations to keep.
pub(super) enum Wanted {
    /// The common ones, and those of these genes, in lower case.
    ForFitting(HashSet<String>),
    /// A model's, however rare.
    Named(Vec<String>),
}

/// The alterations of all files.
pub(super) struct Alterations {
    pub rows: Profiles,
    /// For each file, each sample's number of alterations.
    pub burdens: Profiles,
}

/// A file, with the place in it of each sample of the expression data.
struct Matched {
    calls: Calls,
    places: Vec<Option<usize>>,
}

pub(super) fn read(
    config: &DatasetConfig,
    design: &Design,
    wanted: &Wanted,
    notices: &mut Vec<String>,
) -> Result<Alterations> {
    let mut files = Vec::new();
    for source in config.alterations.iter() {
        let calls = read_file(source, config, design)?;
        files.push(Matched { places: matching::places(&calls, design, notices)?, calls });
    }
    let names = match wanted {
        Wanted::ForFitting(members) => files.iter().flat_map(|file| file.worth_fitting(members, notices)).collect(),
        Wanted::Named(names) => names.to_vec(),
    };
    let mut rows: BTreeMap<String, Vec<f64>> =
        names.into_iter().map(|name| (name, vec![f64::NAN; design.samples().len()])).collect();
    files.iter().for_each(|file| file.add_to(&mut rows));
    if rows.is_empty() && matches!(wanted, Wanted::ForFitting(_)) {
        let problem = format!("no alteration is in {FEWEST_ALTERED} of the samples that have expression data");
        return Err(Error::new(&files[0].calls.path, problem));
    }
    let (samples, paths) = (design.samples().len(), files.iter().map(|file| file.calls.path.display().to_string()));
    Ok(Alterations {
        rows: Profiles::new(rows.keys().cloned().collect(), samples, rows.into_values().flatten().collect()),
        burdens: Profiles::new(paths.collect(), samples, files.iter().flat_map(Matched::burdens).collect()),
    })
}

/// What a table with this header holds, if it is alterations in a form that is no matrix.
pub(super) fn format_of(header: &Header) -> Option<&'static str> {
    let formats = [
        Maf::of(header).map(|_| "a MAF"),
        Segments::of(header).map(|_| "a SEG file"),
        Lesions::of(header).map(|_| "GISTIC's peaks"),
    ];
    formats.into_iter().flatten().next()
}

fn read_file(source: &Source, config: &DatasetConfig, design: &Design) -> Result<Calls> {
    let mut rows = rows(source)?;
    let header = Header::take(&mut rows)?;
    if let Some(maf) = Maf::of(&header) {
        return maf.read(rows, &config.variants);
    } else if let Some(segments) = Segments::of(&header) {
        return segments.read(rows, config.gene_positions.as_ref());
    } else if let Some(lesions) = Lesions::of(&header) {
        return lesions.read(rows, &header);
    }
    let sheet = Sheet::of_names(design.samples());
    let mut matrix = matrix(source, &Clues { sheet: Some(&sheet), ..Clues::of(&DatasetConfig::default()) })?;
    matrix.tidy_genes(Repeated::MostVariable);
    table::read(matrix)
}

impl Matched {
    /// A row on the samples of the expression data.
    fn values(&self, call: &Call) -> Vec<f64> {
        let mut own = vec![0.0; self.calls.samples.len()];
        call.unknown.iter().for_each(|&sample| own[sample] = f64::NAN);
        call.altered.iter().for_each(|&sample| own[sample] = 1.0);
        self.aligned(&own)
    }

    fn aligned(&self, own: &[f64]) -> Vec<f64> {
        self.places.iter().map(|place| place.map_or(f64::NAN, |place| own[place])).collect()
    }

    fn burdens(&self) -> Vec<f64> {
        let mut own = vec![0.0; self.calls.samples.len()];
        self.calls.rows.iter().flat_map(|call| &call.altered).for_each(|&sample| own[sample] += 1.0);
        self.aligned(&own)
    }

    /// Where files overlap, a sample is altered if any of them says so.
    fn add_to(&self, rows: &mut BTreeMap<String, Vec<f64>>) {
        let add = |row: &mut Vec<f64>, call: &Call| {
            row.iter_mut().zip(self.values(call)).for_each(|(known, value)| *known = known.max(value))
        };
        for call in &self.calls.rows {
            rows.get_mut(&call.name).into_iter().for_each(|row| add(row, call));
        }
        if self.calls.lists_all_mutations {
            let mutations = rows.iter_mut().filter(|(name, _)| Change::of(name).1 == Change::Mutation);
            mutations.for_each(|(_, row)| add(row, &Call::default()));
        }
    }

    /// The `members` of pathways first, then the commonest others. Neighbours on a chromosome are often altered in just the
    /// same samples, and then the first stands for all.
    fn worth_fitting(&self, members: &HashSet<String>, notices: &mut Vec<String>) -> Vec<String> {
        let mut is_matched = vec![false; self.calls.samples.len()];
        self.places.iter().flatten().for_each(|&place| is_matched[place] = true);
        let describe = |call: &'_ Call| {
            let is_member =
                [&call.name, Change::gene(&call.name)].iter().any(|name| members.contains(&name.to_lowercase()));
            (
                is_member,
                call.altered.iter().copied().filter(|&sample| is_matched[sample]).collect::<Vec<_>>(),
                call.name.clone(),
            )
        };
        let mut rows: Vec<(bool, Vec<usize>, String)> = self.calls.rows.iter().map(describe).collect();
        rows.retain(|(_, altered, _)| altered.len() >= FEWEST_ALTERED);
        rows.sort_by(|a, b| (b.0, b.1.len(), &a.2).cmp(&(a.0, a.1.len(), &b.2)));
        let (recurrent, mut patterns) = (rows.len(), HashSet::new());
        rows.retain(|(is_member, altered, name)| {
            patterns.insert((Change::of(name).1 as u8, altered.clone())) || *is_member
        });
        rows.truncate(rows.iter().filter(|row| row.0).count() + MOST_OF_A_FILE);
        if rows.len() < recurrent {
            notices.push(format!(
                "kept {} of the {} that recur in {}: the members of pathways, and the commonest others that differ",
                thousands(rows.len()),
                count(recurrent, "alteration"),
                self.calls.name()
            ));
        }
        rows.into_iter().map(|row| row.2).collect()
    }
}
