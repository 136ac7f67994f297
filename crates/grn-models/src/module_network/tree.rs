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
    /// The training samples that go to neither, since their alterations are unknown.
    #[serde(skip)]
    pub unknown: Vec<usize>,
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
            let mut branch = Branch::new(split, &samples, self.candidates);
            branch.children = branch.children.map(|child| self.grow(child.samples, depth - 1, choose));
            Box::new(branch)
        });
        self.fitted(Tree { branch, samples, ..Tree::default() })
    }

    /// Keeps the splits of `top`, and grows its leaves.
    pub fn grow_below(&self, top: &Tree, depth: usize, choose: &mut impl FnMut(&mut Node) -> Option<Split>) -> Tree {
        let Some(branch) = &top.branch else { return self.grow(top.samples.clone(), depth, choose) };
        let children = branch.children.each_ref().map(|child| self.grow_below(child, depth - 1, choose));
        self.fitted(Tree { branch: Some(Box::new(Branch { children, ..(**branch).clone() })), ..top.clone() })
    }

    fn fitted(&self, mut tree: Tree) -> Tree {
        tree.fit_node(self.evidence);
        tree
    }
}

impl Branch {
    /// Sorts `samples` into two leaves.
    pub fn new(split: Split, samples: &[usize], candidates: &Candidates) -> Self {
        let share = |condition: &Condition| {
            let known = samples.iter().filter_map(|&sample| candidates.side(std::slice::from_ref(condition), sample));
            let (holding, all) =
                known.fold((0.0, 0.0), |(holding, all), holds| (holding + f64::from(holds), all + 1.0));
            holding / f64::max(all, 1.0)
        };
        let (mut children, mut unknown) = ([Tree::default(), Tree::default()], Vec::new());
        for &sample in samples {
            let side = candidates.side(&split.conditions, sample);
            side.map_or(&mut unknown, |holds| &mut children[usize::from(holds)].samples).push(sample);
        }
        Self { shares: split.conditions.iter().map(share).collect(), split, children, unknown }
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

    /// The samples of each leaf. Those that are unknown at a split count as a leaf of their own.
    pub fn leaves(&self) -> impl Iterator<Item = &Vec<usize>> {
        let ends = self
            .nodes()
            .into_iter()
            .map(|(_, node)| node.branch.as_ref().map_or(&node.samples, |branch| &branch.unknown));
        ends.filter(|samples| !samples.is_empty())
    }

    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.nodes().into_iter().filter_map(|(_, node)| node.branch.as_ref().map(|branch| &branch.split))
    }

    /// The number of levels that have a significant split on alterations.
    pub fn depth_of_alterations(&self) -> usize {
        let tested = self.branch.iter().filter(|branch| branch.split.significance.is_some());
        tested.flat_map(|branch| &branch.children).map(|child| 1 + child.depth_of_alterations()).max().unwrap_or(0)
    }

    /// The regulators that it tests.
    pub fn regulators(&self) -> impl Iterator<Item = usize> {
        self.splits().flat_map(|split| &split.conditions).map(|condition| condition.regulator)
    }

    /// The log of the structure prior. Splits on alterations are tested once, and then stay.
    pub fn log_prior(&self, candidates: &Candidates) -> f64 {
        -self
            .splits()
            .filter(|split| split.significance.is_none())
            .map(|split| candidates.charge(split.pathway, &split.conditions))
            .sum::<f64>()
    }

    /// The sum of the leaves' scores.
    pub fn score(&self, prior: &super::leaf::NormalGamma, by_sample: &[Moments]) -> f64 {
        self.leaves().map(|leaf| prior.score(Moments::over(by_sample, leaf))).sum()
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
            let [none, any] = branch.children.each_ref().map(|child| Moments::over(by_sample, &child.samples));
            branch.split.gain = prior.gain(none, any);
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
