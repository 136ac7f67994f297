//! Edges whose strengths are the entries of a matrix product, which is never held whole.

use faer::MatRef;
use grn_core::linalg::product;
use grn_core::{Edge, Edges};

/// The edge from `regulators[r]` to target t has the signed effect `effect(r, t, left[.., r] . right[.., t])`.
pub fn from_products(
    regulators: &[usize],
    left: MatRef<'_, f64>,
    right: MatRef<'_, f64>,
    effect: impl Fn(usize, usize, f64) -> f64 + Sync,
) -> Edges {
    const BLOCK: usize = 64;
    let effect = &effect;
    Edges::collect(right.ncols().div_ceil(BLOCK), |block| {
        let first = block * BLOCK;
        let products = product(left.transpose(), right.subcols(first, BLOCK.min(right.ncols() - first)));
        let cells = (0..products.ncols()).flat_map(|column| (0..regulators.len()).map(move |row| (row, column)));
        cells.map(move |(row, column)| {
            Edge::signed(regulators[row], first + column, effect(row, first + column, products[(row, column)]))
        })
    })
}
