//! The algebra, against dense computations and draws from the posterior. Behaviour is tested in `tests/beal.rs`.

use faer::{Mat, Side, concat};
use grn_core::stats::normal_log_density;
use grn_core::{Dataset, Profiles, Run, Stream};
use proptest::prelude::*;
use rand::RngExt;
use rand_distr::{Gamma, StandardNormal};
use statrs::function::gamma::ln_gamma;

use super::ascent::{Limits, climb, safe_step};
use super::network::Effects;
use super::posterior::{NOISE_RATE, NOISE_SHAPE, Posterior, noise_shape};
use super::start::start;
use super::steps::{Products, Steps};
use super::weights::Weights;
use crate::simulate::{Simulator, StateSpace};

/// Series of the given lengths, with a known input, and every other gene after the second as a regulator.
fn awkward(genes: usize, lengths: &[usize], missing: f64, seed: u64) -> Dataset {
    let (run, times) = (Run::new(seed), lengths.iter().sum());
    let settings = StateSpace { genes, series: 1, times, regulators: 1, feedback: 0.5, missing, ..Default::default() };
    let mut stream = run.stream("dose", 0);
    let dose = Profiles::from_fn(vec!["dose".into()], times, |_, _| stream.random_range(0.0..9.0));
    let listed = (0..genes).filter(|gene| gene % 2 == 0 || *gene == 1).collect();
    let context = grn_core::Context {
        regulators: grn_core::Regulators::default().with_listed(Some(listed)),
        ..grn_core::Design::even_series(lengths).with_inputs(dose).unwrap().into()
    };
    Dataset::new(settings.simulate(&run).unwrap().data.expression, context).unwrap()
}

fn after(steps: &Steps, hidden: usize, rounds: usize) -> Posterior<'_> {
    let first = start(steps, hidden, 0, Run::new(1).stream("restart", 0)).unwrap();
    (0..rounds).fold(first, |now, _| Posterior::new(steps, safe_step(&now).unwrap()).unwrap())
}

fn covariance(weights: &Weights) -> Mat<f64> {
    weights.covariance_with_states(weights.shape().1)
}

fn normals(rows: usize, columns: usize, stream: &mut Stream) -> Mat<f64> {
    Mat::from_fn(rows, columns, |_, _| stream.sample(StandardNormal))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_bound_never_falls(
        genes in 3..24usize,
        mut lengths in prop::collection::vec(1..9usize, 0..4),
        missing in prop::sample::select(vec![0.0, 0.1, 0.4]),
        hidden in 0..4usize,
        seed in 0..1000u64,
    ) {
        lengths.push(5);
        let steps = Steps::new(&awkward(genes, &lengths, missing, seed));
        // The plain steps have no guard, so they test the updates against the bound.
        let mut plain = vec![after(&steps, hidden, 0)];
        for round in 0..25 {
            plain.push(Posterior::new(&steps, safe_step(&plain[round]).unwrap()).unwrap());
        }
        let fast = climb(after(&steps, hidden, 0), Limits { max_iterations: 60, tolerance: 0.0 }, || Ok(())).unwrap();
        for trace in [plain.iter().map(|posterior| posterior.bound).collect(), fast.trace] {
            prop_assert!(trace.windows(2).all(|pair| pair[1] >= pair[0] - 1e-8), "{trace:?}");
        }
    }
}

#[test]
fn primal_and_dual_agree() {
    for genes in [6, 40] {
        let data = awkward(genes, &[6, 4, 6], 0.0, 1);
        let (mut primal, mut dual) = (Steps::new(&data), Steps::new(&data));
        primal.table.products = Some(Products::new(&primal.table.inputs, &primal.table.outputs));
        dual.table.products = None;
        let (primal, dual) = (after(&primal, 2, 8), after(&dual, 2, 8));
        assert!(matches!((&primal.emission, &dual.emission), (Weights::Primal { .. }, Weights::Dual { .. })));
        assert!((primal.bound - dual.bound).abs() < 1e-8);
        for (one, other) in [(&primal.emission, &dual.emission), (&primal.dynamics, &dual.dynamics)] {
            let all = 0..one.shape().1;
            assert!((one.columns(all.clone()) - other.columns(all)).norm_max() < 1e-9);
            assert!((covariance(one) - covariance(other)).norm_max() < 1e-9);
        }
    }
}

#[test]
fn without_states_the_bound_is_the_evidence() {
    let steps = Steps::new(&awkward(5, &[7, 5], 0.0, 2));
    let posterior = after(&steps, 0, 3);
    let (inputs, prior, n) = (&steps.table.inputs, &posterior.point.emission, steps.count());
    // Each gene's outputs are a multivariate Student t.
    let shared = |s: usize, t: usize| {
        (0..inputs.nrows()).map(|j| inputs[(j, s)] * inputs[(j, t)] / prior.precisions[j]).sum::<f64>()
    };
    let scale = Mat::from_fn(n, n, |s, t| (shared(s, t) + f64::from(s == t)) * NOISE_RATE / NOISE_SHAPE);
    let inverse = faer::linalg::solvers::DenseSolveCore::inverse(&scale.partial_piv_lu());
    let (freedom, n) = (2.0 * NOISE_SHAPE, n as f64);
    let constant =
        ln_gamma((freedom + n) / 2.0) - ln_gamma(freedom / 2.0) - n / 2.0 * (freedom * std::f64::consts::PI).ln();
    let kernels = steps.table.outputs.row_iter().map(|y| (1.0 + y * &inverse * y.transpose() / freedom).ln());
    let evidence: f64 =
        kernels.map(|kernel| constant - scale.determinant().ln() / 2.0 - (freedom + n) / 2.0 * kernel).sum();
    assert!((posterior.bound - prior.log_prior() - evidence).abs() < 1e-8);
}

#[test]
fn a_missing_last_value_is_nearly_integrated_out() {
    // It is an output only, so the bound should cost about what dropping its factor would.
    let mut data = awkward(4, &[200], 0.0, 3);
    let limits = Limits { max_iterations: 200, tolerance: 1e-10 };
    let steps = Steps::new(&data);
    let full = climb(after(&steps, 0, 0), limits, || Ok(())).unwrap().posterior;
    let forecast = full.emission.times(steps.table.inputs.as_ref())[(3, 198)];
    let density = normal_log_density(steps.table.outputs[(3, 198)] - forecast, full.noise_variances()[3]);

    data.expression.row_mut(3)[199] = f64::NAN;
    let gapped = Steps::new(&data);
    let rest = climb(after(&gapped, 0, 0), limits, || Ok(())).unwrap().posterior;
    let (old, new) = (steps.variables.genes[3], gapped.variables.genes[3]);
    assert!((rest.bound + 198.0 * (old.sd / new.sd).ln() + density - full.bound).abs() < 0.2);
    assert!((old.standardise(new.restore(rest.point.missing.means[0])) - forecast).abs() < 0.1);
}

#[test]
fn the_variance_of_an_effect_matches_draws() {
    const DRAWS: usize = 40_000;
    for genes in [4, 24] {
        let steps = Steps::new(&awkward(genes, &[6, 7], 0.1, 4));
        let (posterior, regulators) = (after(&steps, 2, 5), steps.variables.regulators.len());
        let effects = Effects::new(&posterior);
        let (mean, stream) = (effects.means(0..genes), &mut Run::new(1).stream("draws", genes));
        let [dynamics, emission] = [&posterior.dynamics, &posterior.emission].map(|weights| {
            (weights.columns(0..weights.shape().1), covariance(weights).llt(Side::Lower).unwrap().L().to_owned())
        });
        let (shape, columns) = (noise_shape(&steps), emission.0.ncols());
        let noise = Gamma::new(shape, posterior.noise_precisions[1] / shape).unwrap();
        let mut squares = vec![0.0; regulators];
        for _ in 0..DRAWS {
            let ab = &dynamics.0 + normals(2, columns, stream) * dynamics.1.transpose();
            let cd = emission.0.subrows(1, 1)
                + normals(1, columns, stream) * emission.1.transpose() / stream.sample(noise).sqrt();
            let effect = cd * concat![[ab], [Mat::<f64>::identity(columns, columns).subrows(2, columns - 2)]];
            (0..regulators).for_each(|place| squares[place] += (effect[(0, 2 + place)] - mean[(1, place)]).powi(2));
        }
        for (place, squares) in squares.iter().enumerate() {
            assert!((squares / DRAWS as f64 / effects.sd(1, place).powi(2) - 1.0).abs() < 0.04);
        }
    }
}
