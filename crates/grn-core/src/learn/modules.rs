use serde::{Deserialize, Serialize};

use crate::Dataset;

/// Genes that share a regression tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// Its name, such as `M1`.
    pub name: String,
    /// Its genes.
    pub genes: Vec<usize>,
    /// The nodes of its tree, in order of their numbers.
    pub nodes: Vec<TreeNode>,
}

/// An inner node or a leaf.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeNode {
    /// The root is 1. Node n has the children 2n, where no condition holds, and 2n + 1.
    pub number: usize,
    /// The samples that reach it.
    pub samples: Vec<usize>,
    /// The module's mean level in them, in standard units.
    pub mean: f64,
    /// The standard deviation about that mean.
    pub sd: f64,
    /// What it tests; nothing for a leaf.
    pub split: Option<Split>,
}

/// One condition, or a disjunction of conditions on members of a pathway.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// The pathway of a disjunction, as its position in the data set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pathway: Option<usize>,
    /// The split holds if any of these does.
    pub conditions: Vec<Condition>,
    /// The gain in log marginal likelihood, before the prior's charge.
    pub gain: f64,
}

/// A regulator above or below a threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// The regulator; see [`Dataset::regulator_name`].
    pub regulator: usize,
    /// Whether it holds above the threshold, or below.
    pub above: bool,
    /// In the regulator's own units.
    pub threshold: f64,
}

impl Module {
    /// The node with this number.
    pub fn node(&self, number: usize) -> Option<&TreeNode> {
        self.nodes.iter().find(|node| node.number == number)
    }
}

impl Condition {
    /// Whether it holds for this value of its regulator.
    #[inline]
    pub fn holds(&self, value: f64) -> bool {
        if self.above { value > self.threshold } else { value < self.threshold }
    }

    /// `>` or `<`.
    pub fn op(&self) -> &'static str {
        if self.above { ">" } else { "<" }
    }

    /// `EGFR > 1.25`.
    pub fn describe(&self, data: &Dataset) -> String {
        let threshold = crate::text::significant(self.threshold, 4);
        let shortest = threshold
            .parse::<f64>()
            .ok()
            .filter(|_| !threshold.contains('e'))
            .map_or(threshold, |rounded| rounded.to_string());
        format!("{} {} {shortest}", data.regulator_name(self.regulator), self.op())
    }
}

impl Split {
    /// A copy with `convert` applied to each threshold on a gene of `data`.
    #[must_use]
    pub fn with_thresholds(&self, data: &Dataset, convert: impl Fn(f64) -> f64) -> Self {
        let mut split = self.clone();
        let on_genes = split.conditions.iter_mut().filter(|condition| condition.regulator < data.genes().len());
        on_genes.for_each(|condition| condition.threshold = convert(condition.threshold));
        split
    }

    /// `EGFR > 1.25 or PTEN < -0.5 [RTK]`.
    pub fn describe(&self, data: &Dataset) -> String {
        let conditions: Vec<String> = self.conditions.iter().map(|condition| condition.describe(data)).collect();
        conditions.join(" or ")
            + &self.pathway.map_or(String::new(), |pathway| format!(" [{}]", data.pathways()[pathway].name))
    }
}
