//! Edges that have a probability. Their score is minus the base-10 logarithm of the chance that they are not there, which
//! has no ceiling.

use std::f64::consts::LN_10;

use grn_core::{Edge, EdgeColumn, Edges, Priors};

/// A probability of the user's is kept within these, so that its odds are finite.
const GIVEN_BOUNDS: (f64, f64) = (1e-9, 0.999);

pub fn score(log_odds: f64) -> f64 {
    soft_plus(log_odds) / LN_10
}

pub fn probability(score: f64) -> f64 {
    -(-score * LN_10).exp_m1()
}

pub fn bounded_log_odds(probability: f64) -> f64 {
    let probability = probability.clamp(GIVEN_BOUNDS.0, GIVEN_BOUNDS.1);
    (probability / (1.0 - probability)).ln()
}

/// ln(1 + e^x).
#[inline]
pub fn soft_plus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

/// Adds `probability` and `q`, the false discovery rate of selecting an edge and all before it, and selects down to `fdr`.
/// Prior edges and new ones each have a rate of their own, or sure prior edges would let doubtful new ones in.
pub fn select(edges: &mut Edges, priors: &Priors, fdr: f64) {
    let mut tallies = [(0.0, 0.0); 2];
    let rate = |edge: &mut Edge| {
        let (wrong, all) = &mut tallies[usize::from(priors.has(edge.regulator, edge.target))];
        *wrong += (-edge.score * LN_10).exp();
        *all += 1.0;
        edge.selected = *wrong / *all <= fdr;
        *wrong / *all
    };
    let q = edges.ranked.iter_mut().map(rate).collect();
    edges.add_column("probability", |edge| probability(edge.score));
    edges.columns.push(EdgeColumn { name: "q".into(), values: q });
}
