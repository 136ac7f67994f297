//! Sets of weighted genes, each of which tells how active something is in a sample.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Dataset, Edge, Edges, Priors};

/// A regulator with fewer targets than this gets no activity, as in decoupler.
pub const FEWEST_TARGETS: usize = 5;

/// A cell shows a tenth of its genes, so it takes about this many to tell whether a regulator is active in it.
const TARGETS_IN_CELLS: usize = 10;
/// One selected target may be the neighbour on the chromosome, or chance.
const FEWEST_SELECTED_IN_CELLS: usize = 2;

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

    /// For single cells: a regulator with a few selected targets gets a regulon too, and small regulons are filled up
    /// with their next best targets.
    #[must_use]
    pub fn filled_for_cells(mut self, edges: &Edges, data: &Dataset) -> Self {
        let mut best: Vec<Vec<&Edge>> = vec![Vec::new(); data.names().len()];
        for edge in edges.ranked.iter().take_while(|edge| edge.score > 0.0) {
            if best[edge.regulator].len() < TARGETS_IN_CELLS {
                best[edge.regulator].push(edge);
            }
        }
        best.retain(|own| own.iter().filter(|edge| edge.selected).count() >= FEWEST_SELECTED_IN_CELLS);
        for own in best {
            let name = data.regulator_name(own[0].regulator);
            let place = self.sets.iter().position(|set| set.name == name).unwrap_or_else(|| {
                self.sets.push(Signature { name: name.into(), members: Vec::new() });
                self.sets.len() - 1
            });
            self.sets[place].fill_up(&own);
        }
        self.sets.retain(|set| set.members.len() >= FEWEST_TARGETS);
        self.sets.sort_by(|a, b| a.name.cmp(&b.name));
        self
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

impl Signature {
    fn fill_up(&mut self, edges: &[&Edge]) {
        let weight = self.members.first().map_or(1.0, |member| member.1.abs());
        for edge in edges {
            if self.members.len() < TARGETS_IN_CELLS && self.members.iter().all(|member| member.0 != edge.target) {
                self.members.push((edge.target, weight * edge.sign.factor()));
            }
        }
    }
}
