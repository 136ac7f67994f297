//! The statistic of `statistic`, for cells that come in blocks.

use super::statistic::Weights;
use super::values::Tiles;
use crate::{Block, Invalid, Signatures, Statistic, StreamedProfiles};

/// What one gene of the data adds to a cell's sums.
#[derive(Clone, Default)]
struct Gene {
    /// Zero for a gene that does not count.
    stretch: f64,
    mean: f64,
    /// Its sets, with its weight in each.
    sets: Vec<(usize, f64)>,
}

/// Each of the signatures' genes has a row in the cells, a mean and a stretch. `transform` prepares a block.
pub fn raw_activities(
    signatures: &Signatures,
    cells: &StreamedProfiles,
    (rows, means, stretches): (&[Option<usize>], &[f64], &[f64]),
    transform: &(dyn Fn(&mut Block) + Sync),
) -> Result<Tiles, Invalid> {
    let mut genes = vec![Gene::default(); cells.names().len()];
    for (gene, row) in rows.iter().enumerate().filter_map(|(gene, row)| Some((gene, (*row)?))) {
        genes[row] = Gene { stretch: stretches[gene], mean: means[gene], sets: Vec::new() };
    }
    // What a cell without any value has: each gene is its mean below zero.
    let mut products = vec![0.0; signatures.sets.len()];
    for (set, signature) in signatures.sets.iter().enumerate() {
        for (row, weight) in signature.members.iter().filter_map(|&(gene, weight)| Some((rows[gene]?, weight))) {
            products[set] -= weight * genes[row].mean;
            genes[row].sets.push((set, weight));
        }
    }
    let (sum, squares) =
        genes.iter().fold((0.0, 0.0), |(sum, squares), gene| (sum - gene.mean, squares + gene.mean * gene.mean));
    let weights: Vec<Weights> = signatures.sets.iter().map(|set| Weights::of(&set.members, means.len())).collect();

    let of_block = |mut block: Block| {
        transform(&mut block);
        let (by_gene, cells) = (block.by_gene(genes.len()), block.samples.len());
        let (mut found, mut totals) = (vec![0.0; weights.len() * cells], vec![(sum, squares); cells]);
        let mut values = Vec::new();
        for (row, gene) in genes.iter().enumerate() {
            let level = |value: f32| if value.is_nan() { gene.mean } else { f64::from(value) * gene.stretch };
            values.clear();
            values.extend(by_gene.of(row).iter().map(|&(cell, value)| (cell as usize, level(value))));
            for &(cell, value) in &values {
                totals[cell] = (totals[cell].0 + value, totals[cell].1 + value * (value - 2.0 * gene.mean));
            }
            for &(set, weight) in &gene.sets {
                let found = &mut found[set * cells..][..cells];
                values.iter().for_each(|&(cell, value)| found[cell] += (weight * value) as f32);
            }
        }
        for ((found, base), weights) in found.chunks_mut(cells.max(1)).zip(&products).zip(&weights) {
            for (found, &(sum, squares)) in found.iter_mut().zip(&totals) {
                let product = base + f64::from(*found);
                let is_slope = signatures.statistic == Statistic::Slope;
                *found = if is_slope { weights.t_value(product, sum, squares) } else { product } as f32;
            }
        }
        (block.samples, found)
    };
    let names = signatures.sets.iter().map(|set| set.name.clone()).collect();
    let (mut tiles, mut outcome) = (Tiles::new(names, cells.spare_shelf()), Ok(()));
    cells.scan(of_block, |(samples, found)| outcome = outcome.clone().and_then(|()| tiles.add(samples, &found)));
    outcome.map(|()| tiles)
}
