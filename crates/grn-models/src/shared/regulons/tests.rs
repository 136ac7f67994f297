use faer::Mat;
use grn_core::linalg::{Cholesky, scaled_identity, select_columns};
use grn_core::{Dataset, Prior, Priors, Profiles, Run};
use rand::RngExt;

use super::embedding::embed;
use super::examples::Examples;
use super::logistic::{self, Case};
use super::ridge::{PENALTY, Ridge, kernel};
use super::support::average_precision;

const REGULATORS: usize = 8;

/// Noise, with a prior that covers the genes from 10 to 59.
fn example(seed: u64) -> Dataset {
    let mut stream = Run::new(seed).stream("values", 0);
    let values = Profiles::from_fn((0..70).map(|gene| format!("g{gene}")).collect(), 15, |_, _| stream.random());
    let priors = Priors::new((10..60).map(|target| Prior::listed(target % REGULATORS, target)).collect()).unwrap();
    Dataset::steady(values).with(|context| context.priors = priors).unwrap()
}

/// The textbook kernel ridge regression on `training`: regulators x `tested`.
fn refitted(vectors: &Mat<f64>, examples: &Examples, training: &[usize], tested: &[usize]) -> Mat<f64> {
    let known = select_columns(vectors, training);
    let gram = kernel(&known, &known) + scaled_identity(training.len(), PENALTY);
    let centred = Mat::from_fn(REGULATORS, training.len(), |place, column| {
        f64::from(examples.is_known(training[column], place)) - examples.share(place)
    });
    let scores =
        centred * Cholesky::new(gram.as_ref()).unwrap().inverse() * kernel(&known, &select_columns(vectors, tested));
    Mat::from_fn(REGULATORS, tested.len(), |place, column| scores[(place, column)] + examples.share(place))
}

#[test]
fn scores_are_those_of_a_ridge_that_is_fitted_again() {
    for seed in 1..=3 {
        let (data, regulators) = (example(seed), (0..REGULATORS).collect::<Vec<_>>());
        let vectors = embed(&data, &regulators).unwrap();
        assert!((vectors.regulators - select_columns(&vectors.genes, &regulators)).norm_max() < 1e-8);
        let examples = Examples::new(&data, &regulators, &vectors.genes, &Run::new(seed));
        let ridge = Ridge::fit(&vectors.genes, &examples).unwrap();
        let agrees = |found: &Mat<f64>, tested: &[usize]| {
            let training: Vec<usize> = examples.genes.iter().copied().filter(|gene| !tested.contains(gene)).collect();
            (found - refitted(&vectors.genes, &examples, &training, tested)).norm_max() < 1e-3
        };
        assert!(agrees(&ridge.scores(&examples.others()), &examples.others()));
        for cluster in &examples.clusters {
            let [alone, together] = ridge.scores_without(cluster).unwrap();
            assert!(agrees(&together, cluster) && agrees(&select_columns(&alone, &[0]), &cluster[..1]));
        }
    }
}

#[test]
fn logistic_regression_finds_the_log_odds_of_a_table() {
    let case = |clue: f64, is_true: bool, weight: f64| Case { clues: [1.0, clue], is_true, weight };
    let table = [case(0.0, true, 1e4), case(0.0, false, 9e4), case(1.0, true, 6e4), case(1.0, false, 2e4)];
    let [intercept, slope] = logistic::fit(&table, [5.0, -5.0]).unwrap();
    assert!((intercept + 9f64.ln()).abs() < 1e-3 && (slope - 27f64.ln()).abs() < 1e-3);
}

#[test]
fn a_pair_that_stands_for_several_counts_as_those() {
    let pairs = vec![(3.0, true, 1.0), (2.0, false, 2.0), (1.0, true, 1.0), (1.0, false, 1.0)];
    assert!((average_precision(pairs) - (1.0 + 2.0 / 5.0) / 2.0).abs() < 1e-12);
}
