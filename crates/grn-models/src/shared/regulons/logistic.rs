//! Weighted logistic regression, by Newton's method.

use faer::Mat;
use grn_core::FitError;
use grn_core::linalg::{Cholesky, product, scaled_identity};
use grn_core::simd::dot;
use rayon::prelude::*;

use crate::shared::probable::soft_plus;

/// The precision of each coefficient's normal prior. It keeps them finite where a few edges are told apart perfectly.
const PENALTY: f64 = 0.1;
const MOST_STEPS: usize = 60;
/// It stops when a step would gain less than this in log likelihood.
const TOLERANCE: f64 = 1e-4;
const BLOCK: usize = 4096;

#[derive(Clone, Copy)]
pub struct Case<const WIDTH: usize> {
    pub clues: [f64; WIDTH],
    pub is_true: bool,
    pub weight: f64,
}

/// The log posterior at some coefficients, its gradient, and minus its Hessian.
struct Expansion {
    value: f64,
    gradient: Mat<f64>,
    information: Mat<f64>,
}

/// The most probable coefficients, under a prior that is centred on `expected`.
pub fn fit<const WIDTH: usize>(cases: &[Case<WIDTH>], expected: [f64; WIDTH]) -> Result<[f64; WIDTH], FitError> {
    let (mut coefficients, mut damping) = (expected, 1.0);
    let mut here = expand(cases, &coefficients, &expected);
    for _ in 0..MOST_STEPS {
        let step = product(Cholesky::new(here.information.as_ref())?.inverse().as_ref(), here.gradient.as_ref());
        if dot(step.col_as_slice(0), here.gradient.col_as_slice(0)) < TOLERANCE {
            break;
        }
        let next = std::array::from_fn(|clue| coefficients[clue] + damping * step[(clue, 0)]);
        match expand(cases, &next, &expected) {
            there if there.value >= here.value => (coefficients, here, damping) = (next, there, 1.0),
            _ => damping /= 2.0,
        }
    }
    Ok(coefficients)
}

fn expand<const WIDTH: usize>(cases: &[Case<WIDTH>], at: &[f64; WIDTH], expected: &[f64; WIDTH]) -> Expansion {
    let distance = Mat::from_fn(WIDTH, 1, |clue, _| at[clue] - expected[clue]);
    let prior = Expansion {
        value: -PENALTY / 2.0 * distance.squared_norm_l2(),
        gradient: distance * -PENALTY,
        information: scaled_identity(WIDTH, PENALTY),
    };
    let blocks: Vec<Expansion> = cases.par_chunks(BLOCK).map(|block| expand_likelihood(block, at)).collect();
    blocks.into_iter().fold(prior, |total, block| Expansion {
        value: total.value + block.value,
        gradient: total.gradient + block.gradient,
        information: total.information + block.information,
    })
}

fn expand_likelihood<const WIDTH: usize>(cases: &[Case<WIDTH>], at: &[f64; WIDTH]) -> Expansion {
    let (mut value, mut gradient, mut information) = (0.0, [0.0; WIDTH], [[0.0; WIDTH]; WIDTH]);
    for Case { clues, is_true, weight } in cases {
        let log_odds = dot(clues, at);
        let (normaliser, outcome) = (soft_plus(log_odds), f64::from(*is_true));
        let probability = (log_odds - normaliser).exp();
        value += weight * (outcome * log_odds - normaliser);
        for (row, clue) in clues.iter().enumerate() {
            gradient[row] += weight * (outcome - probability) * clue;
            let curvature = weight * probability * (1.0 - probability) * clue;
            information[row].iter_mut().zip(clues).for_each(|(sum, other)| *sum += curvature * other);
        }
    }
    Expansion {
        value,
        gradient: Mat::from_fn(WIDTH, 1, |row, _| gradient[row]),
        information: Mat::from_fn(WIDTH, WIDTH, |row, column| information[row][column]),
    }
}
