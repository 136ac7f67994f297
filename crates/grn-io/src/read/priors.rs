//! Gives the pairs of a known network their probabilities, weights and signs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use grn_core::names::NameIndex;
use grn_core::stats::median;
use grn_core::text::{count, examples, thousands};
use grn_core::{Prior, Priors, Sign};

use super::list::no_match;
use super::{Meaning, PairRow, Pairs};
use crate::{Error, Result};

/// A network is the wrong way round if it has so many regulators, and this many times as many as targets.
const MANY_REGULATORS: usize = 20;
const REGULATORS_PER_TARGET: usize = 2;

/// What a network is matched to.
pub(super) struct Rows<'a> {
    /// The genes, then the extra regulators.
    pub index: NameIndex<'a>,
    pub genes: usize,
    /// Every name in the user's list of regulators.
    pub listed: Option<&'a [String]>,
}

/// What the values of a network are.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    /// 1, -1 for a repression, and 0 for nothing known, as Inferelator takes them.
    Marks,
    Probabilities,
    /// Any other numbers, with the typical size of those that are not 0.
    Weights(f64),
}

impl Pairs {
    /// The pairs as priors. A regulator that the data lack is kept, as unmeasured.
    pub(super) fn priors(mut self, rows: &Rows, notices: &mut Vec<String>) -> Result<Priors> {
        if self.meaning == Meaning::LessIsBetter {
            self.rows.iter_mut().for_each(|row| row.value = 1.0);
        }
        let is_stray = |row: &&PairRow| self.meaning == Meaning::Probabilities && !(0.0..=1.0).contains(&row.value);
        if let Some(PairRow { value, line, .. }) = self.rows.iter().find(is_stray) {
            let problem =
                format!("{value} is not a probability. Give a value from 0 to 1, or call the column `weight`");
            return Err(Error::at(&self.path, *line, problem));
        }
        let values = Values::of(&self.rows, self.meaning);
        self.rows.retain(|row| values == Values::Probabilities || row.value != 0.0);
        let found: Vec<Option<usize>> = self.genes.iter().map(|name| rows.index.find(name)).collect();
        let is_listed = self.listed(rows, &found);
        self.check_direction(rows.listed.map(|_| is_listed.as_slice()))?;

        let target_of = |row: &PairRow| found[row.target].filter(|&target| target < rows.genes);
        let is_extra = |gene: usize| found[gene].is_some_and(|row| row >= rows.genes);
        let matched: Vec<&PairRow> = self.rows.iter().filter(|row| target_of(row).is_some()).collect();
        let kept: Vec<&PairRow> =
            matched.iter().copied().filter(|row| is_listed[row.regulator] || is_extra(row.regulator)).collect();
        if matched.is_empty() {
            return Err(no_match(
                &self.path,
                "target of this network",
                self.side(|row| row.target),
                rows.index.names(),
            ));
        } else if kept.is_empty() {
            let regulators = examples(self.side(|row| row.regulator));
            let problem =
                format!("none of its regulators is in the regulator list. It has {regulators}. Leave the list out");
            return Err(Error::new(&self.path, problem));
        }

        let absent = kept.iter().filter(|row| found[row.regulator].is_none());
        let unmeasured: Vec<&String> =
            absent.map(|row| &self.genes[row.regulator]).collect::<BTreeSet<_>>().into_iter().collect();
        // Only beside a value below 0 does one above it mean an activation.
        let are_signed = self.rows.iter().any(|row| row.value < 0.0);
        let mut edges: BTreeMap<(usize, usize), Vec<Prior>> = BTreeMap::new();
        for (row, target) in kept.iter().filter_map(|row| Some((row, target_of(row)?))) {
            let as_unmeasured =
                || rows.index.names().len() + unmeasured.partition_point(|name| **name < self.genes[row.regulator]);
            let regulator = found[row.regulator].unwrap_or_else(as_unmeasured);
            let sign = if are_signed && row.sign == Sign::Unknown { Sign::of(row.value) } else { row.sign };
            let (probability, weight) = (values.probability(row.value), row.value.abs());
            edges.entry((regulator, target)).or_default().push(Prior { regulator, target, probability, weight, sign });
        }

        notices.append(&mut self.notices);
        notices.extend(describe_losses(self.rows.len(), matched.len(), kept.len(), &unmeasured));
        let priors = Priors::new(edges.values().map(|repeats| merged(repeats)).collect());
        priors
            .and_then(|priors| priors.with_unmeasured(unmeasured.into_iter().cloned().collect()))
            .map_err(|cause| Error::new(&self.path, cause))
    }

    /// For each name of this file, whether it may regulate.
    fn listed(&self, rows: &Rows, found: &[Option<usize>]) -> Vec<bool> {
        let Some(list) = rows.listed else { return vec![true; self.genes.len()] };
        let distinct: Vec<String> = list.iter().collect::<BTreeSet<_>>().into_iter().cloned().collect();
        let index = NameIndex::new(&distinct);
        // One file may have a gene's ID, and the other its symbol.
        let listed_rows: HashSet<usize> = distinct.iter().filter_map(|name| rows.index.find(name)).collect();
        let is_listed = |(name, row): (&String, &Option<usize>)| {
            index.find(name).is_some() || row.is_some_and(|row| listed_rows.contains(&row))
        };
        self.genes.iter().zip(found).map(is_listed).collect()
    }

    /// Real networks have few regulators and many targets. A list of regulators has the last word.
    fn check_direction(&self, is_listed: Option<&[bool]>) -> Result<()> {
        let present = || self.rows.iter().filter(|row| row.value != 0.0);
        let regulators: HashSet<usize> = present().map(|row| row.regulator).collect();
        let targets: HashSet<usize> = present().map(|row| row.target).collect();
        let is_reversed = match is_listed {
            Some(is_listed) => {
                let mostly_listed =
                    |side: &HashSet<usize>| 2 * side.iter().filter(|&&name| is_listed[name]).count() > side.len();
                mostly_listed(&targets) && !mostly_listed(&regulators)
            }
            None => regulators.len() >= MANY_REGULATORS.max(REGULATORS_PER_TARGET * targets.len()),
        };
        if self.is_oriented || !is_reversed {
            return Ok(());
        }
        let problem = format!(
            "this network seems to be the wrong way round: it has {} and {}, which are {}. Swap the two columns, so that \
             regulators come first. If it is right as it is, list its regulators with --regulators",
            count(regulators.len(), "regulator"),
            count(targets.len(), "target"),
            examples(self.side(|row| row.target))
        );
        Err(Error::new(&self.path, problem))
    }

    /// The names at one end of the edges.
    fn side(&self, end: fn(&PairRow) -> usize) -> Vec<&String> {
        self.rows.iter().map(end).collect::<BTreeSet<_>>().into_iter().map(|name| &self.genes[name]).collect()
    }
}

impl Values {
    fn of(rows: &[PairRow], meaning: Meaning) -> Self {
        if rows.iter().all(|row| row.value == 0.0 || row.value.abs() == 1.0) {
            return Self::Marks;
        }
        if meaning != Meaning::Levels && rows.iter().all(|row| (0.0..=1.0).contains(&row.value)) {
            return Self::Probabilities;
        }
        Self::Weights(median(rows.iter().map(|row| row.value.abs()).filter(|&size| size > 0.0)))
    }

    /// A weight gives odds in proportion to its size, which are even for the typical one.
    fn probability(self, value: f64) -> f64 {
        match self {
            Self::Marks => Prior::LIKELY,
            Self::Probabilities => value,
            Self::Weights(typical) => value.abs() / (value.abs() + typical),
        }
    }
}

/// The strongest of the rows that give one edge, with the sign of their majority.
fn merged(repeats: &[Prior]) -> Prior {
    let votes = repeats.iter().filter(|prior| prior.sign != Sign::Unknown).map(|prior| prior.sign.factor());
    let strongest = repeats.iter().max_by(|a, b| a.weight.total_cmp(&b.weight)).expect("an edge has a row");
    Prior { sign: Sign::of(votes.sum()), ..*strongest }
}

fn describe_losses(all: usize, matched: usize, kept: usize, unmeasured: &[&String]) -> Vec<String> {
    let of_all = |lost: usize| format!("left out {} of the network's {}", thousands(lost), count(all, "edge"));
    let notices = [
        (matched < all).then(|| format!("{}, whose targets are not in the data", of_all(all - matched))),
        (kept < matched).then(|| format!("{}, whose regulators are not in the regulator list", of_all(matched - kept))),
        (!unmeasured.is_empty()).then(|| {
            format!(
                "kept {} of the network that the data do not measure: {}",
                count(unmeasured.len(), "regulator"),
                examples(unmeasured)
            )
        }),
    ];
    notices.into_iter().flatten().collect()
}
