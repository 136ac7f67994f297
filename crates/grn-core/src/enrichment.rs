//! Which gene sets each module shares more genes with than chance would give.

use statrs::function::factorial::ln_binomial;

use crate::stats::false_discovery_q;
use crate::{Module, Pathway, Table};

/// One row for each module and set that share a gene, smallest p first. The test is hypergeometric, with the `genes`
/// that were fitted as the universe, and q is Benjamini and Hochberg's over every module and every set with such a gene.
pub fn enrichment(modules: &[Module], sets: &[Pathway], genes: usize) -> Table {
    let mut module_of = vec![None; genes];
    modules
        .iter()
        .enumerate()
        .for_each(|(index, module)| module.genes.iter().for_each(|&gene| module_of[gene] = Some(index)));
    let (mut rows, mut tests) = (Vec::new(), 0);
    for set in sets {
        let members = &set.members[..set.members.partition_point(|&member| member < genes)];
        let mut homes: Vec<usize> = members.iter().filter_map(|&gene| module_of[gene]).collect();
        homes.sort_unstable();
        tests += if members.is_empty() { 0 } else { modules.len() };
        for shared in homes.chunk_by(|a, b| a == b) {
            let module = &modules[shared[0]];
            rows.push((
                upper_tail(shared.len(), members.len(), module.genes.len(), genes),
                module,
                set,
                [shared.len(), module.genes.len(), members.len()],
            ));
        }
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut table = Table::new("enrichment")
        .text("module", rows.iter().map(|row| &row.1.name))
        .text("set", rows.iter().map(|row| &row.2.name));
    for (index, name) in ["overlap", "module_size", "set_size"].into_iter().enumerate() {
        table = table.numbers(name, rows.iter().map(|row| row.3[index] as f64));
    }
    table
        .numbers("p", rows.iter().map(|row| row.0))
        .numbers("q", false_discovery_q(rows.iter().map(|row| row.0).collect(), tests))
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
