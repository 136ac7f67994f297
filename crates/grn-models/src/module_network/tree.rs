//! A regression tree with normal-gamma leaves.

use grn_core::{Condition, Split};
use serde::{Deserialize, Serialize};

use super::candidates::Candidates;
use super::leaf::Moments;
use super::scan::{Evidence, Node};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tree {
    /// The predictive mean and variance of a sample that stops here.
    pub mean: f64,
    pub variance: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<Box<Branch>>,
    /// The training samples that reach this node.
    #[serde(skip)]
    pub samples: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    pub split: Split,
    /// The share of training samples for which each condition holds: the guess where its regulator is not measured.
    pub shares: Vec<f64>,
    /// For the samples where no condition holds, and for the others.
    pub children: [Tree; 2],
}

/// The limits of growth.
#[derive(Clone, Copy)]
pub struct Growth<'a> {
    pub candidates: &'a Candidates,
    pub evidence: &'a Evidence,
    pub min_leaf: usize,
}

impl Growth<'_> {
    /// Splits nodes, down to `depth`, for as long as `choose` finds a split that is worth it.
    pub fn grow(&self, samples: Vec<usize>, depth: usize, choose: &mut impl FnMut(&mut Node) -> Option<Split>) -> Tree {
        let may_split = depth > 0 && samples.len() >= 2 * self.min_leaf;
        let split = may_split
            .then(|| choose(&mut Node::new(self.candidates, self.evidence, &samples, self.min_leaf)))
            .flatten();
        let branch = split.map(|split| {
            let holds = |condition: &Condition, sample: &usize| self.candidates.holds(condition, *sample);
            let share = |condition| {
                samples.iter().filter(|sample| holds(condition, sample)).count() as f64 / samples.len() as f64
            };
            let (any, none) =
                samples.iter().partition(|sample| split.conditions.iter().any(|condition| holds(condition, sample)));
            let children = [none, any].map(|side| self.grow(side, depth - 1, choose));
            Box::new(Branch { shares: split.conditions.iter().map(share).collect(), split, children })
        });
        let mut tree = Tree { branch, samples, ..Tree::default() };
        tree.fit_node(self.evidence);
        tree
    }
}

impl Tree {
    /// A tree with no split.
    pub fn stump(samples: usize) -> Self {
        Self { samples: (0..samples).collect(), ..Self::default() }
    }

    /// Every node with its number, parents first. The root is 1, and node n has children 2n and 2n + 1.
    pub fn nodes(&self) -> Vec<(usize, &Self)> {
        let mut nodes = vec![(1, self)];
        let mut next = 0;
        while let Some(&(number, node)) = nodes.get(next) {
            nodes.extend(node.branch.iter().flat_map(|branch| (2 * number..).zip(&branch.children)));
            next += 1;
        }
        nodes
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Self> {
        self.nodes().into_iter().map(|(_, node)| node).filter(|node| node.branch.is_none())
    }

    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.nodes().into_iter().filter_map(|(_, node)| node.branch.as_ref().map(|branch| &branch.split))
    }

    /// The regulators that it tests.
    pub fn regulators(&self) -> impl Iterator<Item = usize> {
        self.splits().flat_map(|split| &split.conditions).map(|condition| condition.regulator)
    }

    /// The log of the structure prior.
    pub fn log_prior(&self, candidates: &Candidates) -> f64 {
        -self.splits().map(|split| candidates.charge(split.pathway, &split.conditions)).sum::<f64>()
    }

    /// The sum of the leaves' scores.
    pub fn score(&self, prior: &super::leaf::NormalGamma, by_sample: &[Moments]) -> f64 {
        self.leaves().map(|leaf| prior.score(Moments::over(by_sample, &leaf.samples))).sum()
    }

    /// Brings the means, variances and gains up to date with new evidence.
    pub fn refit(&mut self, evidence: &Evidence) {
        self.branch.iter_mut().flat_map(|branch| &mut branch.children).for_each(|child| child.refit(evidence));
        self.fit_node(evidence);
    }

    fn fit_node(&mut self, Evidence { prior, by_sample, .. }: &Evidence) {
        let total = Moments::over(by_sample, &self.samples);
        let posterior = prior.posterior(total);
        (self.mean, self.variance) = (posterior.mean, posterior.predictive_variance());
        if let Some(branch) = &mut self.branch {
            let side = Moments::over(by_sample, &branch.children[0].samples);
            branch.split.gain = prior.score(side) + prior.score(total - side) - prior.score(total);
        }
    }

    /// The first two moments of a new sample. `chance` gives the probability that a condition holds, if it is known.
    pub fn predict(&self, chance: &impl Fn(&Condition) -> Option<f64>) -> (f64, f64) {
        let Some(branch) = &self.branch else { return (self.mean, self.variance + self.mean * self.mean) };
        let chances = branch
            .split
            .conditions
            .iter()
            .zip(&branch.shares)
            .map(|(condition, &share)| chance(condition).unwrap_or(share));
        let none: f64 = chances.map(|chance| 1.0 - chance).product();
        let reached = [none, 1.0 - none].into_iter().zip(&branch.children).filter(|(weight, _)| *weight > 0.0);
        reached.fold((0.0, 0.0), |total, (weight, child)| {
            let (first, second) = child.predict(chance);
            (total.0 + weight * first, total.1 + weight * second)
        })
    }
}
