//! Sets of weighted genes, each of which tells how active something is in a sample.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Dataset, Edges, Priors};

/// A regulator with fewer targets than this gets no activity, as in decoupler.
pub const FEWEST_TARGETS: usize = 5;

/// Regulons, gene sets or modules, and how they are measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signatures {
    /// What is made of the values of each set's genes.
    pub statistic: Statistic,
    /// The sets.
    pub sets: Vec<Signature>,
}

/// One regulon, gene set or module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// That of its regulator or module.
    pub name: String,
    /// Its genes with their weights, which are negative for repressed ones.
    pub members: Vec<(usize, f64)>,
}

/// An activity before it is standardised. Each gene's mean is taken off first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Statistic {
    /// The t value of the slope, where a sample's values of all genes are regressed on the weights: decoupler's ULM.
    Slope,
    /// The weighted sum of the set's own genes.
    Sum,
}

impl Signatures {
    /// From (regulator, target, weight): the regulators with at least `fewest` targets, in order of their `names`.
    pub fn regulons(edges: impl Iterator<Item = (usize, usize, f64)>, names: &[String], fewest: usize) -> Self {
        let mut targets: BTreeMap<&String, Vec<(usize, f64)>> = BTreeMap::new();
        for (regulator, target, weight) in edges.filter(|edge| edge.2 != 0.0) {
            targets.entry(&names[regulator]).or_default().push((target, weight));
        }
        let large = targets.into_iter().filter(|(_, members)| members.len() >= fewest);
        Self {
            statistic: Statistic::Slope,
            sets: large.map(|(name, members)| Signature { name: name.clone(), members }).collect(),
        }
    }

    /// The regulons of a known network.
    pub fn of_priors(priors: &Priors, names: &[String], fewest: usize) -> Self {
        let edges = priors.iter().map(|prior| (prior.regulator, prior.target, prior.weight * prior.sign.factor()));
        Self::regulons(edges, names, fewest)
    }

    /// The regulons that the selected edges make.
    pub fn of_edges(edges: &Edges, data: &Dataset) -> Self {
        let selected = edges.ranked.iter().filter(|edge| edge.selected);
        let edges = selected.map(|edge| (edge.regulator, edge.target, edge.sign.factor()));
        Self::regulons(edges, &data.names(), FEWEST_TARGETS)
    }

    /// The same sets among other genes, without those that keep fewer than `fewest` members.
    #[must_use]
    pub fn renumbered(mut self, numbers: &[Option<usize>], fewest: usize) -> Self {
        let renumber = |&(gene, weight): &(usize, f64)| Some(((*numbers.get(gene)?)?, weight));
        self.sets.iter_mut().for_each(|set| set.members = set.members.iter().filter_map(renumber).collect());
        self.sets.retain(|set| set.members.len() >= fewest);
        self
    }
}
