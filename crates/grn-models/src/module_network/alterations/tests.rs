use grn_core::{Dataset, Pathway, Profiles, RegulatorKind, Regulators, Run, Stream};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Cohort, significant_trees};
use crate::module_network::Config;
use crate::module_network::candidates::Candidates;
use crate::module_network::leaf::{Moments, NormalGamma};
use crate::module_network::scan::Evidence;
use crate::module_network::tree::Tree;

const SAMPLES: usize = 120;
const HYPERMUTATED: usize = 20;
const GENES: usize = 2;

/// 200 alterations, of which the first 20 are a pathway. The first samples have ten times as many, but for the drivers 0 and 1.
fn tumours(stream: &mut Stream) -> Candidates {
    let rate = |row: usize, sample: usize| match (row < 2, sample < HYPERMUTATED) {
        (true, _) => 0.15,
        (_, true) => 0.4,
        _ => 0.04,
    };
    let names = |count: usize, letter: char| (0..count).map(|row| format!("{letter}{row}")).collect();
    let rows = Profiles::from_fn(names(200, 'A'), SAMPLES, |row, sample| stream.random_bool(rate(row, sample)).into());
    let data =
        Dataset::steady(Profiles::from_fn(names(GENES, 'G'), SAMPLES, |_, sample| sample as f64)).with(|context| {
            context.regulators = Regulators::default().with_extra(rows, RegulatorKind::Alteration, &[]).unwrap();
            context.pathways =
                vec![Pathway { name: "P".into(), description: String::new(), members: (GENES..GENES + 20).collect() }];
        });
    Candidates::new(&data.unwrap(), &Config::default(), &Run::new(1))
}

fn module(stream: &mut Stream, level: impl Fn(usize) -> f64) -> Evidence {
    let by_sample = (0..SAMPLES).map(|sample| Moments::of(level(sample) + stream.sample::<f64, _>(StandardNormal)));
    Evidence::new(NormalGamma { mean: 0.0, weight: 0.5, shape: 2.0, rate: 0.8 }, by_sample.collect())
}

fn trees(modules: Vec<Evidence>, candidates: &Candidates) -> Vec<Tree> {
    let config = Config { max_depth: 1, ..Config::default() };
    significant_trees(&modules.into_iter().map(Some).collect::<Vec<_>>(), candidates, &config, &Run::new(1)).unwrap()
}

#[test]
fn drivers_are_found_without_passengers() {
    let (mut exact, stream) = (0, &mut Run::new(1).stream("drivers", 0));
    for drivers in [1, 2].repeat(15) {
        let candidates = tumours(stream);
        let is_driven = |sample: usize| (0..drivers).any(|driver| candidates.rows[GENES + driver].values[sample] > 0.0);
        let tree = &trees(vec![module(stream, |sample| 3.0 * f64::from(is_driven(sample)))], &candidates)[0];
        let mut found: Vec<usize> = tree.regulators().map(|row| row - GENES).collect();
        found.sort_unstable();
        exact += usize::from(found.into_iter().eq(0..drivers));
    }
    assert!(exact >= 27, "{exact} of 30");
}

#[test]
fn burden_and_outliers_are_explained_by_no_gene() {
    let stream = &mut Run::new(1).stream("nulls", 0);
    let has_split = |_: &usize| {
        let mut modules: Vec<Evidence> =
            (0..5).map(|_| module(stream, |sample| 3.0 * f64::from(sample < HYPERMUTATED))).collect();
        modules.extend((0..5).map(|first| module(stream, |sample| 12.0 * f64::from(sample % 40 == first))));
        trees(modules, &tumours(stream)).iter().any(|tree| tree.branch.is_some())
    };
    assert!((0..40).filter(has_split).count() <= 5);
}

#[test]
fn a_single_gain_is_half_the_squared_z_of_a_correlation() {
    let stream = &mut Run::new(2).stream("gain", 0);
    let mut candidates = tumours(stream);
    let altered = candidates.rows[GENES].values.clone();
    let evidence = module(stream, |sample| 3.0 * altered[sample]);
    candidates.alterations.strata.fill(Some(0));
    candidates.alterations.max_disjuncts = 1;
    let rule = Cohort::new(&candidates.alterations, &evidence, &(0..SAMPLES).collect::<Vec<_>>()).best().unwrap();

    let normal = statrs::distribution::Normal::standard();
    let below =
        |sample: usize| (0..SAMPLES).filter(|&other| evidence.level(other) < evidence.level(sample)).count() as f64;
    let score = |sample: usize| {
        statrs::distribution::ContinuousCDF::inverse_cdf(&normal, (below(sample) + 0.5) / SAMPLES as f64)
    };
    let both = Profiles::new(vec![String::new(); 2], SAMPLES, (0..SAMPLES).map(score).chain(altered).collect())
        .standardised()
        .0;
    let correlation = grn_core::simd::dot(both.row(0), both.row(1)) / SAMPLES as f64;
    assert_eq!(rule.members, [0]);
    assert!((rule.net + 40f64.ln() - SAMPLES as f64 * correlation.powi(2) / 2.0).abs() < 1e-6);
}
