use std::collections::{BTreeSet, HashSet};
use std::ops::Deref;

use crate::error::ensure;
use crate::names::repeats;
use crate::{Invalid, Sign};

/// What the user believes of one edge before the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prior {
    /// A gene, an extra regulator, or one that was not measured; see [`Dataset::names`](crate::Dataset::names).
    pub regulator: usize,
    /// A gene.
    pub target: usize,
    /// The probability that the edge is there, from 0 to 1.
    pub probability: f64,
    /// How much the target counts in its regulator's activity: 0 or more, in any unit.
    pub weight: f64,
    /// Its direction, if it is there.
    pub sign: Sign,
}

impl Prior {
    /// The probability of an edge that is listed without one.
    pub const LIKELY: f64 = 0.5;

    /// An edge of which nothing is known but that it is listed.
    pub fn listed(regulator: usize, target: usize) -> Self {
        Self { regulator, target, probability: Self::LIKELY, weight: 1.0, sign: Sign::Unknown }
    }
}

/// Prior edges in order of regulator and target, and the names of those regulators that have no values.
///
/// ```
/// use grn_core::{Prior, Priors};
/// let edge = Prior::listed(0, 1);
/// assert_eq!(Priors::new(vec![edge])?.len(), 1);
/// assert!(Priors::new(vec![edge, edge]).is_err());
/// assert!(Priors::new(vec![Prior { probability: f64::NAN, ..edge }]).is_err());
/// # Ok::<(), grn_core::Invalid>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Priors {
    edges: Vec<Prior>,
    unmeasured: Vec<String>,
}

impl Priors {
    /// Checks the edges.
    pub fn new(mut edges: Vec<Prior>) -> Result<Self, Invalid> {
        let mut seen = HashSet::new();
        for &Prior { regulator, target, probability, weight, .. } in &edges {
            ensure((0.0..=1.0).contains(&probability), || format!("{probability} is not a probability from 0 to 1"))?;
            ensure((0.0..f64::INFINITY).contains(&weight), || format!("{weight} is not a weight of 0 or more"))?;
            ensure(seen.insert((regulator, target)), || {
                format!("the edge from {regulator} to {target} has two priors")
            })?;
        }
        edges.sort_unstable_by_key(ends);
        Ok(Self { edges, unmeasured: Vec::new() })
    }

    /// The same edges, some of which start at these regulators. They are numbered after the extra regulators.
    pub fn with_unmeasured(self, unmeasured: Vec<String>) -> Result<Self, Invalid> {
        ensure(repeats(&unmeasured).is_empty(), || "two regulators of the priors have one name".into())?;
        Ok(Self { unmeasured, ..self })
    }

    /// The regulators that have no values: complexes, gene sets, and genes that the data lack.
    pub fn unmeasured(&self) -> &[String] {
        &self.unmeasured
    }

    /// What is believed of one edge.
    pub fn find(&self, regulator: usize, target: usize) -> Option<&Prior> {
        self.edges.binary_search_by_key(&(regulator, target), ends).ok().map(|place| &self.edges[place])
    }

    /// Whether an edge is listed, and not ruled out.
    pub fn has(&self, regulator: usize, target: usize) -> bool {
        self.find(regulator, target).is_some_and(|prior| prior.probability > 0.0)
    }

    /// The edges of each regulator in turn.
    pub fn by_regulator(&self) -> impl Iterator<Item = &[Prior]> {
        self.edges.chunk_by(|a, b| a.regulator == b.regulator)
    }

    /// The edges whose target has a new number. A regulator that has none goes on under its name, as unmeasured.
    pub(super) fn renumbered(&self, numbers: &[Option<usize>], names: &[String]) -> Self {
        let new_number = |row: usize| numbers.get(row).copied().flatten();
        let kept = || self.edges.iter().filter_map(|prior| Some((prior, numbers[prior.target]?)));
        let lost = kept().map(|(prior, _)| prior.regulator).filter(|&row| new_number(row).is_none());
        let unmeasured: Vec<&String> = lost.map(|row| &names[row]).collect::<BTreeSet<_>>().into_iter().collect();
        let rows = numbers.iter().flatten().count();
        let renumber = |(prior, target): (&Prior, usize)| {
            let as_unmeasured = || rows + unmeasured.partition_point(|name| **name < names[prior.regulator]);
            Prior { regulator: new_number(prior.regulator).unwrap_or_else(as_unmeasured), target, ..*prior }
        };
        let mut edges: Vec<Prior> = kept().map(renumber).collect();
        edges.sort_unstable_by_key(ends);
        Self { edges, unmeasured: unmeasured.into_iter().cloned().collect() }
    }
}

fn ends(prior: &Prior) -> (usize, usize) {
    (prior.regulator, prior.target)
}

impl Deref for Priors {
    type Target = [Prior];

    fn deref(&self) -> &[Prior] {
        &self.edges
    }
}
