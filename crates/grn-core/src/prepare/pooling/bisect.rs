//! Splits cells into pools of equal weight, by halving them again and again along the line that separates them best.

use super::components::Place;
use crate::simd::{WIDTH, add_multiple};

/// The steps towards the direction in which cells spread most, and those that then move it between the two halves.
const POWER_STEPS: usize = 4;
const MEANS_STEPS: usize = 3;

/// At least one pool, and at most one for each cell.
pub fn split(mut cells: Vec<usize>, pools: usize, places: &[Place], weights: &[f64]) -> Vec<Vec<usize>> {
    let pools = pools.min(cells.len());
    if pools <= 1 {
        return vec![cells];
    }
    let (left_pools, centre) = (pools / 2, mean(&cells, places));
    let left_weight = cells.iter().map(|&cell| weights[cell]).sum::<f64>() * left_pools as f64 / pools as f64;
    let (mut direction, mut cut) = (widest_direction(&cells, places, &centre), 0);
    for _ in 0..MEANS_STEPS {
        let mut placed: Vec<(f32, usize)> = cells.iter().map(|&cell| (dot(&places[cell], &direction), cell)).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        cells = placed.into_iter().map(|(_, cell)| cell).collect();
        let mut before = 0.0;
        let is_left = |cell: &&usize| {
            before += weights[**cell];
            before - weights[**cell] / 2.0 < left_weight
        };
        cut = cells.iter().take_while(is_left).count().clamp(left_pools, cells.len() - (pools - left_pools));
        direction = difference(&mean(&cells[cut..], places), &centre);
    }
    let right = cells.split_off(cut);
    let (mut left, right) =
        rayon::join(|| split(cells, left_pools, places, weights), || split(right, pools - left_pools, places, weights));
    left.extend(right);
    left
}

fn widest_direction(cells: &[usize], places: &[Place], centre: &Place) -> Place {
    let mut direction = difference(&places[cells[0]], centre);
    for _ in 0..POWER_STEPS {
        let (length, mut next) = (dot(&direction, &direction).sqrt().max(f32::MIN_POSITIVE), [0.0; WIDTH]);
        for &cell in cells {
            let offset = difference(&places[cell], centre);
            add_multiple(&mut next, dot(&offset, &direction) / length, &offset);
        }
        direction = next;
    }
    direction
}

fn mean(cells: &[usize], places: &[Place]) -> Place {
    let mut mean = [0.0; WIDTH];
    cells.iter().for_each(|&cell| add_multiple(&mut mean, (cells.len() as f32).recip(), &places[cell]));
    mean
}

fn difference(a: &Place, b: &Place) -> Place {
    std::array::from_fn(|component| a[component] - b[component])
}

fn dot(a: &Place, b: &Place) -> f32 {
    const LANES: usize = 8;
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}
