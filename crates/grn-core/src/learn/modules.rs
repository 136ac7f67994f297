use serde::{Deserialize, Serialize};

use crate::Dataset;
use crate::alteration::any_of;
use crate::stats::Scale;
use crate::text::{count, significant};

/// Genes that share a regression tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// Its name, such as `M1`.
    pub name: String,
    /// Its genes.
    pub genes: Vec<usize>,
    /// The nodes of its tree, in order of their numbers.
    pub nodes: Vec<TreeNode>,
    /// The share of its activity's variance that its regulators predict, in samples that the trees did not see.
    #[serde(default)]
    pub held_out_r2: Option<f64>,
}

/// An inner node or a leaf.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeNode {
    /// The root is 1. Node n has the children 2n, where no condition holds, and 2n + 1.
    pub number: usize,
    /// The samples that reach it. One whose alterations are unknown reaches neither child.
    pub samples: Vec<usize>,
    /// The module's mean level in them, in standard units.
    pub mean: f64,
    /// The standard deviation about that mean.
    pub sd: f64,
    /// What it tests; nothing for a leaf.
    pub split: Option<Split>,
}

/// One condition, or a disjunction of conditions on members of a pathway.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// The pathway of a disjunction, as its position in the data set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pathway: Option<usize>,
    /// The split holds if any of these does.
    pub conditions: Vec<Condition>,
    /// The gain in log marginal likelihood, before the prior's charge.
    pub gain: f64,
    /// For a split on alterations: how it compares with shuffled samples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub significance: Option<Significance>,
    /// What each condition is worth, in a finished tree.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
}

/// The test of a split.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Significance {
    /// The share of shuffles in which the whole search finds as good a split.
    pub p: f64,
    /// Benjamini and Hochberg's q, over the nodes of all modules at its depth.
    pub q: f64,
}

/// What one condition of a split is worth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// The samples of the node in which it alone holds.
    pub own_samples: usize,
    /// The gain that the split would lose without it.
    pub added_gain: f64,
    /// The share of resamples whose best split of the node tests its regulator, if any were drawn.
    pub stability: Option<f64>,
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

    /// A node's split in words. One on alterations has its effect too: `KEAP1 or NFE2L2 mutated: high [NRF2]`.
    pub fn rule(&self, number: usize, data: &Dataset) -> Option<String> {
        let split = self.node(number)?.split.as_ref()?;
        let is_higher = self.node(2 * number + 1)?.mean > self.node(2 * number)?.mean;
        let effect = match split.is_on_alterations(data) {
            true if is_higher => ": high",
            true => ": low",
            false => "",
        };
        let pathway = split.pathway.map_or(String::new(), |pathway| format!(" [{}]", data.pathways()[pathway].name));
        Some(format!("{}{effect}{pathway}", split.describe(data)))
    }

    /// The whole tree in words, as indented lines.
    pub fn rules(&self, data: &Dataset) -> Vec<String> {
        self.rules_from(1, data)
    }

    fn rules_from(&self, number: usize, data: &Dataset) -> Vec<String> {
        let Some(node) = self.node(number) else { return Vec::new() };
        let (indent, samples) = ("  ".repeat(number.ilog2() as usize), node.samples.len());
        let Some(split) = &node.split else {
            return vec![format!(
                "{indent}level {:+.2} (sd {:.2}) in {}",
                node.mean,
                node.sd,
                count(samples, "sample")
            )];
        };
        let describe =
            |test: Significance| format!(" (p = {}, q = {})", significant(test.p, 2), significant(test.q, 2));
        let (rule, test) = (self.rule(number, data), split.significance.map(describe));
        let mut lines = vec![format!("{indent}if {}{}", rule.unwrap_or_default(), test.unwrap_or_default())];
        lines.extend(self.rules_from(2 * number + 1, data));
        lines.push(format!("{indent}else"));
        lines.extend(self.rules_from(2 * number, data));
        let children = [2 * number, 2 * number + 1].into_iter().filter_map(|child| self.node(child));
        let unknown = samples.saturating_sub(children.map(|child| child.samples.len()).sum());
        lines.extend((unknown > 0).then(|| format!("{indent}unknown in {}", count(unknown, "sample"))));
        lines
    }

    /// Its genes, from the one that differs most across its first split, in standard deviations.
    pub fn markers(&self, data: &Dataset) -> Option<Vec<usize>> {
        let (none, any) = (self.node(2)?, self.node(3)?);
        let difference = |&gene: &usize| {
            let row = data.expression.row(gene);
            let mean =
                |node: &TreeNode| Scale::of(&node.samples.iter().map(|&sample| row[sample]).collect::<Vec<_>>()).mean;
            (gene, (mean(any) - mean(none)).abs() / Scale::of(row).sd)
        };
        let mut genes: Vec<(usize, f64)> = self.genes.iter().map(difference).collect();
        genes.sort_by(|a, b| b.1.total_cmp(&a.1));
        Some(genes.into_iter().map(|(gene, _)| gene).collect())
    }

    /// A copy with `convert` applied to each threshold on a gene of `data`.
    #[must_use]
    pub fn with_thresholds(&self, data: &Dataset, convert: impl Fn(f64) -> f64) -> Self {
        let mut module = self.clone();
        let conditions =
            module.nodes.iter_mut().filter_map(|node| node.split.as_mut()).flat_map(|split| &mut split.conditions);
        let on_genes = conditions.filter(|condition| condition.regulator < data.genes().len());
        on_genes.for_each(|condition| condition.threshold = convert(condition.threshold));
        module
    }
}

impl Condition {
    /// That a sample has this alteration.
    pub fn altered(regulator: usize) -> Self {
        Self { regulator, above: true, threshold: 0.5 }
    }

    /// Whether it holds for this value of its regulator.
    #[inline]
    pub fn holds(&self, value: f64) -> bool {
        if self.above { value > self.threshold } else { value < self.threshold }
    }

    /// `>` or `<`.
    pub fn op(&self) -> &'static str {
        if self.above { ">" } else { "<" }
    }

    /// `EGFR > 1.25`, or `KEAP1 mutated`.
    pub fn describe(&self, data: &Dataset) -> String {
        if data.is_alteration(self.regulator) {
            return any_of([data.name_in_rules(self.regulator)]);
        }
        let threshold = significant(self.threshold, 4);
        let shortest = threshold
            .parse::<f64>()
            .ok()
            .filter(|_| !threshold.contains('e'))
            .map_or(threshold, |rounded| rounded.to_string());
        format!("{} {} {shortest}", data.regulator_name(self.regulator), self.op())
    }
}

impl Split {
    /// Whether it tests alterations. No split mixes them with other regulators.
    pub fn is_on_alterations(&self, data: &Dataset) -> bool {
        self.conditions.iter().any(|condition| data.is_alteration(condition.regulator))
    }

    /// `EGFR > 1.25 or PTEN < -0.5`, or `KEAP1 or NFE2L2 mutated`.
    pub fn describe(&self, data: &Dataset) -> String {
        if self.is_on_alterations(data) {
            return any_of(self.conditions.iter().map(|condition| data.name_in_rules(condition.regulator)));
        }
        self.conditions.iter().map(|condition| condition.describe(data)).collect::<Vec<_>>().join(" or ")
    }
}
