//! Which gene sets each module shares more genes with than chance would give.

use statrs::function::factorial::ln_binomial;

use crate::stats::false_discovery_q;
use crate::{Module, Pathway, Table};

/// A module and a gene set that share a gene.
#[derive(Clone, Debug, PartialEq)]
pub struct Enriched {
    /// The module's name.
    pub module: String,
    /// The set's name.
    pub set: String,
    /// The number of genes in both.
    pub overlap: usize,
    /// The number of genes in the module.
    pub module_size: usize,
    /// The number of fitted genes in the set.
    pub set_size: usize,
    /// The hypergeometric p-value, with the fitted genes as the universe.
    pub p: f64,
    /// Benjamini and Hochberg's q, over every module and every set with a fitted gene.
    pub q: f64,
}

/// Each module and set that share one of the `genes` that were fitted, smallest p first.
pub fn enrichment(modules: &[Module], sets: &[Pathway], genes: usize) -> Vec<Enriched> {
    let mut module_of = vec![None; genes];
    for (index, module) in modules.iter().enumerate() {
        module.genes.iter().for_each(|&gene| module_of[gene] = Some(index));
    }
    let (mut rows, mut tests) = (Vec::new(), 0);
    for set in sets {
        let members = &set.members[..set.members.partition_point(|&member| member < genes)];
        let mut homes: Vec<usize> = members.iter().filter_map(|&gene| module_of[gene]).collect();
        homes.sort_unstable();
        tests += if members.is_empty() { 0 } else { modules.len() };
        for shared in homes.chunk_by(|a, b| a == b) {
            let module = &modules[shared[0]];
            let (overlap, module_size, set_size) = (shared.len(), module.genes.len(), members.len());
            let p = upper_tail(overlap, set_size, module_size, genes);
            rows.push(Enriched {
                module: module.name.clone(),
                set: set.name.clone(),
                overlap,
                module_size,
                set_size,
                p,
                q: 1.0,
            });
        }
    }
    rows.sort_by(|a, b| a.p.total_cmp(&b.p));
    let qs = false_discovery_q(rows.iter().map(|row| row.p).collect(), tests);
    rows.iter_mut().zip(qs).for_each(|(row, q)| row.q = q);
    rows
}

impl Enriched {
    /// The table `enrichment`.
    pub fn table(rows: &[Self]) -> Table {
        Table::new("enrichment")
            .text("module", rows.iter().map(|row| &row.module))
            .text("set", rows.iter().map(|row| &row.set))
            .numbers("overlap", rows.iter().map(|row| row.overlap as f64))
            .numbers("module_size", rows.iter().map(|row| row.module_size as f64))
            .numbers("set_size", rows.iter().map(|row| row.set_size as f64))
            .numbers("p", rows.iter().map(|row| row.p))
            .numbers("q", rows.iter().map(|row| row.q))
    }
}

/// The chance of at least `hits` marked items among `drawn` of `all`.
fn upper_tail(hits: usize, marked: usize, drawn: usize, all: usize) -> f64 {
    let choose = |n: usize, k: usize| ln_binomial(n as u64, k as u64);
    let (total, mut sum) = (choose(all, drawn), 0.0);
    for count in hits..=marked.min(drawn) {
        let term = (choose(marked, count) + choose(all - marked, drawn - count) - total).exp();
        sum += term;
        if term < 1e-17 * sum {
            break;
        }
    }
    sum.min(1.0)
}
