//! Clustering cuts one programme into several modules. Where these turn out to have the same rule, they are one again.

use std::collections::BTreeSet;

use grn_core::simd::dot;

use crate::module_network::network::Network;
use crate::module_network::scan::Evidence;
use crate::module_network::tree::Tree;

/// Modules with one rule are merged if their activities share about half of their variance.
const LEAST_CORRELATION: f64 = 0.7;

/// Moves the genes of each module into the one with the same `tops` that its rule explains best, if the two are alike.
pub fn merge_alike(network: &mut Network, tops: &[Tree], evidence: &[Option<Evidence>]) {
    let describe = |(module, (top, evidence)): (usize, (&Tree, &Option<Evidence>))| {
        let (evidence, mut top) = (evidence.as_ref()?, top.clone());
        top.refit(evidence);
        Some((module, top.branch.as_ref()?.split.gain, rule(&top), evidence.unit_profile()))
    };
    let mut ruled: Vec<_> = tops.iter().zip(evidence).enumerate().filter_map(describe).collect();
    ruled.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut homes: Vec<usize> = (0..tops.len()).collect();
    for (place, (module, _, rule, profile)) in ruled.iter().enumerate() {
        let mut better = ruled[..place].iter().filter(|other| homes[other.0] == other.0);
        let home = better.find(|other| other.2 == *rule && dot(&other.3, profile) > LEAST_CORRELATION);
        homes[*module] = home.map_or(*module, |home| home.0);
    }
    network.module_of.iter_mut().flatten().for_each(|module| *module = homes[*module]);
}

/// Each node's number with each alteration that it tests.
fn rule(top: &Tree) -> BTreeSet<(usize, usize)> {
    let splits = top.nodes().into_iter().filter_map(|(number, node)| Some((number, &node.branch.as_ref()?.split)));
    splits
        .flat_map(|(number, split)| split.conditions.iter().map(move |condition| (number, condition.regulator)))
        .collect()
}
