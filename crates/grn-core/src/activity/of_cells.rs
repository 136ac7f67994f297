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
    sets: Vec<(u32, f32)>,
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
            genes[row].sets.push((set as u32, weight as f32));
        }
    }
    let (sum, squares) =
        genes.iter().fold((0.0, 0.0), |(sum, squares), gene| (sum - gene.mean, squares + gene.mean * gene.mean));
    let weights: Vec<Weights> = signatures.sets.iter().map(|set| Weights::of(&set.members, means.len())).collect();

    let of_block = |mut block: Block| {
        transform(&mut block);
        let mut found = vec![0.0; weights.len() * block.samples.len()];
        for (place, (_, seen, values)) in block.cells().enumerate() {
            let (mut products, mut sum, mut squares) = (products.clone(), sum, squares);
            for (gene, &value) in seen.iter().map(|&gene| &genes[gene as usize]).zip(values) {
                let value = if value.is_nan() { gene.mean } else { value * gene.stretch };
                (sum, squares) = (sum + value, squares + value * (value - 2.0 * gene.mean));
                gene.sets.iter().for_each(|&(set, weight)| products[set as usize] += f64::from(weight) * value);
            }
            for (set, (product, weights)) in products.into_iter().zip(&weights).enumerate() {
                let value = if signatures.statistic == Statistic::Slope {
                    weights.t_value(product, sum, squares)
                } else {
                    product
                };
                found[set * block.samples.len() + place] = value as f32;
            }
        }
        (block.samples, found)
    };
    let names = signatures.sets.iter().map(|set| set.name.clone()).collect();
    let (mut tiles, mut outcome) = (Tiles::new(names, cells.spare_shelf()), Ok(()));
    cells.scan(of_block, |(samples, found)| outcome = outcome.clone().and_then(|()| tiles.add(samples, &found)));
    outcome.map(|()| tiles)
}
