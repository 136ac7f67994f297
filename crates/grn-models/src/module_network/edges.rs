//! From modules and their trees to edges.

use faer::Mat;
use grn_core::simd::{dot, position_of_max};
use grn_core::stats::Scale;
use grn_core::{Edge, Edges, Sign};
use rayon::prelude::*;

use super::predictor::{Model, ModuleModel};
use super::result::{Fitted, Outcome};
use super::tree::Tree;

/// The part of an edge's score that comes from the module's own tree. The resampled trees give the rest.
const OWN_TREE_SHARE: f64 = 0.5;

/// The weight of plain correlation, which orders the regulators that no tree tests.
const TIE_BREAK: f64 = 0.01;
/// The edges of an alteration, or of a member of a disjunction, are selected from this stability.
const STABLE: f64 = 0.5;
/// A gene has a regulator of its own if that correlates with it better than any other, by this many standard errors or
/// beyond this correlation. Chosen on B. subtilis and yeast, so that over 80% of the selected edges come back under another seed.
const CLEAR_LEAD: f64 = 2.0;
const CLOSE: f64 = 0.8;

/// What a module's trees say of one regulator.
#[derive(Clone, Copy)]
struct Influence {
    regulator: usize,
    score: f64,
    sign: Sign,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Untested,
    /// The module's own tree tests it. Another start may cut the modules otherwise, and pick a regulator much like it.
    Tested,
    /// It is a stable part of a rule that no gene's correlations would show.
    Stable,
}

impl Outcome<'_> {
    /// An edge's score is the share of the target's variance that the regulator explains through the target's module.
    pub fn edges(&self, model: &Model) -> Edges {
        let describe = |(module, model): (&Fitted, &ModuleModel)| {
            let profile = module.evidence.unit_profile();
            (self.influences(module, model, &profile), profile)
        };
        let modules: Vec<(Vec<Influence>, Vec<f64>)> =
            self.modules.par_iter().zip(&model.modules).map(describe).collect();
        let unexplained: Vec<Influence> = self.candidates.regulators.iter().copied().map(Influence::none).collect();
        let own_regulators = self.own_regulators();
        Edges::collect(self.genes.len(), |target| {
            let (influences, share) = model.genes[target].module.map_or((&unexplained, 0.0), |module| {
                let (influences, profile) = &modules[module];
                (influences, dot(self.genes.standard.row(target), profile).powi(2) / self.genes.count(target))
            });
            let own = own_regulators[target];
            influences.iter().map(move |&Influence { regulator, score, sign, standing }| {
                let selected = standing == Standing::Stable || (standing == Standing::Tested && own == Some(regulator));
                Edge { regulator, target, score: score * share, sign, selected }
            })
        })
    }

    /// For each gene, the regulator that its own values point to, if there clearly is one.
    fn own_regulators(&self) -> Vec<Option<usize>> {
        let (regulators, samples) = (&self.candidates.regulators, self.genes.samples());
        let scales: Vec<Scale> = regulators.iter().map(|&row| Scale::of(&self.candidates.rows[row].values)).collect();
        let standard = Mat::from_fn(samples, regulators.len(), |sample, place| {
            scales[place].standardise(self.candidates.rows[regulators[place]].values[sample])
        });
        self.genes.map_products(&standard, |gene, products| {
            let size = (samples as f64 * self.genes.count(gene)).sqrt();
            let mut correlations: Vec<f64> = products.iter().map(|product| (product.abs() / size).min(1.0)).collect();
            regulators.binary_search(&gene).into_iter().for_each(|own| correlations[own] = 0.0);
            let place = position_of_max(&correlations)?;
            let best = std::mem::take(&mut correlations[place]);
            let second = correlations[position_of_max(&correlations)?];
            let lead = (best.atanh() - second.atanh()) * self.genes.count(gene).sqrt();
            (lead > CLEAR_LEAD || best > CLOSE).then_some(regulators[place])
        })
    }

    /// One edge from each regulator to a module: half from the module's own tree, and half from those that are averaged.
    fn influences(&self, module: &Fitted, model: &ModuleModel, profile: &[f64]) -> Vec<Influence> {
        let mut explained = vec![(0.0, 0.0); self.candidates.rows.len()];
        add_explained(&module.tree, OWN_TREE_SHARE, &mut explained);
        let standings = self.standings(&module.tree);
        model
            .trees
            .iter()
            .for_each(|tree| add_explained(tree, (1.0 - OWN_TREE_SHARE) / model.trees.len() as f64, &mut explained));
        let influence = |&regulator: &usize| {
            let (row, (share, direction)) = (&self.candidates.rows[regulator], explained[regulator]);
            let is_alteration = self.data.is_alteration(regulator);
            let correlation =
                if is_alteration { 0.0 } else { dot(&row.values, profile) / (row.sd * (profile.len() as f64).sqrt()) };
            if module.members.binary_search(&regulator).is_ok() {
                return Influence::none(regulator);
            }
            let sign = Sign::of(if share > 0.0 { direction } else { correlation });
            Influence {
                regulator,
                score: share + TIE_BREAK * correlation.powi(2),
                sign,
                standing: standings[regulator],
            }
        };
        let alterations =
            self.candidates.alterations.all.iter().map(|own| &own.row).filter(|&&row| explained[row].0 > 0.0);
        self.candidates.regulators.iter().chain(alterations).map(influence).collect()
    }

    /// For each row of the data set.
    fn standings(&self, tree: &Tree) -> Vec<Standing> {
        let mut standings = vec![Standing::Untested; self.candidates.rows.len()];
        for split in tree.splits() {
            let is_rule = split.pathway.is_some() || split.significance.is_some();
            for (condition, member) in split.conditions.iter().zip(&split.members) {
                let is_stable = is_rule && member.stability.is_none_or(|stability| stability >= STABLE);
                let own = if is_stable { Standing::Stable } else { Standing::Tested };
                standings[condition.regulator] = standings[condition.regulator].max(own);
            }
        }
        standings
    }
}

impl Influence {
    fn none(regulator: usize) -> Self {
        Self { regulator, score: 0.0, sign: Sign::Unknown, standing: Standing::Untested }
    }
}

/// Adds to each regulator the share of the root's variance that its conditions explain, and that share with its sign.
fn add_explained(tree: &Tree, weight: f64, explained: &mut [(f64, f64)]) {
    for (_, node) in tree.nodes() {
        let Some(branch) = &node.branch else { continue };
        let [none, any] = &branch.children;
        let (step, size) = (any.mean - none.mean, |node: &Tree| node.samples.len() as f64);
        let share =
            (step * step * size(none) * size(any) / size(node) / (size(tree) * tree.variance)).max(f64::EPSILON);
        for (condition, fires) in branch.split.conditions.iter().zip(&branch.shares) {
            let part = weight * share * fires / branch.shares.iter().sum::<f64>();
            explained[condition.regulator].0 += part;
            explained[condition.regulator].1 += if (step > 0.0) == condition.above { part } else { -part };
        }
    }
}
