//! The checks that single cells need, and that many of them can afford.

use crate::{Design, Measurements, StreamedProfiles, Unit};

/// By default a cell must show this share of the usual number of genes, or else as many as is customary.
const SHARE_OF_USUAL: f64 = 0.2;
const CUSTOMARY: usize = 200;
/// With fewer genes, two cells may be the same by chance.
const FEWEST_IN_COPY: u32 = 20;

/// The samples that show fewer than `min_genes`, or than the default for cells.
pub fn faint(data: &Measurements, min_genes: Option<usize>) -> Vec<usize> {
    if min_genes.map_or_else(|| !data.expression().is_of_cells(), |fewest| fewest == 0) {
        return Vec::new();
    }
    let seen = genes_seen(data);
    let fewest = min_genes.unwrap_or_else(|| CUSTOMARY.min((SHARE_OF_USUAL * usual(&seen) as f64).ceil() as usize));
    (0..seen.len()).filter(|&cell| seen[cell] < fewest).collect()
}

fn genes_seen(data: &Measurements) -> Vec<usize> {
    if let Some(cells) = data.streamed() {
        return cells.census().cells.iter().map(|cell| cell.genes as usize).collect();
    }
    let mut seen = vec![0; data.expression().samples()];
    for gene in 0..data.genes().len() {
        data.expression().visit(gene, |cell, value| seen[cell] += usize::from(value.abs() > 0.0));
    }
    seen
}

/// The median, where each cell counts by the square of its genes: an unfiltered file is mostly empty droplets.
fn usual(seen: &[usize]) -> usize {
    let mut sorted = seen.to_vec();
    sorted.sort_unstable();
    let (half, mut below) = (sorted.iter().map(|genes| genes * genes).sum::<usize>() / 2, 0);
    let reaches_half = |genes: &usize| {
        below += genes * genes;
        below > half
    };
    sorted.into_iter().find(reaches_half).unwrap_or(0)
}

/// Every unit once, with its exact copies, as from a file that was given twice. `units` are in their canonical order.
pub fn copies(units: &[Unit], cells: &StreamedProfiles, design: &Design) -> Vec<Vec<Unit>> {
    let tally = |unit: &Unit| cells.census().cells[design.samples_of(unit)[0]];
    let are_same =
        |a: &Unit, b: &Unit| tally(a).fingerprint == tally(b).fingerprint && tally(a).genes >= FEWEST_IN_COPY;
    units.chunk_by(are_same).map(<[Unit]>::to_vec).collect()
}
