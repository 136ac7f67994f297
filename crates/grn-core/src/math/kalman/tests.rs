//! The oracle writes down the joint Gaussian of all states and outputs, and conditions it.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, MatRef, Side, mat};
use rand::RngExt;

use super::*;
use crate::{Run, Stream};

fn random(rows: usize, columns: usize, stream: &mut Stream) -> Mat<f64> {
    Mat::from_fn(rows, columns, |_, _| stream.random_range(-1.0..1.0))
}

fn random_model(states: usize, outputs: usize, inputs: usize, stream: &mut Stream) -> StateSpace {
    let mut covariance = || {
        let root = random(states, states + 2, stream);
        &root * root.transpose()
    };
    StateSpace {
        state_noise: covariance(),
        initial_covariance: covariance(),
        transition: random(states, states, stream) * 0.5,
        control: random(states, inputs, stream),
        emission: random(outputs, states, stream),
        direct: random(outputs, inputs, stream),
        output_noise: (0..outputs).map(|_| stream.random_range(0.1..2.0)).collect(),
        initial_mean: (0..states).map(|_| stream.random_range(-1.0..1.0)).collect(),
    }
}

/// The mean and covariance of the stacked states given the first `seen` times, and the log density of those.
fn dense(model: &StateSpace, sequence: Sequence<'_>, seen: usize) -> (Mat<f64>, Mat<f64>, f64) {
    let (k, times) = (model.transition.nrows(), sequence.outputs.ncols());
    let (drift, offset) = (&model.control * sequence.inputs, &model.direct * sequence.inputs);
    let mut steps = Mat::<f64>::identity(k * times, k * times);
    let mut shocks = Mat::<f64>::zeros(k * times, k * times);
    shocks.submatrix_mut(0, 0, k, k).copy_from(&model.initial_covariance);
    for time in 1..times {
        steps.submatrix_mut(time * k, (time - 1) * k, k, k).copy_from(-&model.transition);
        shocks.submatrix_mut(time * k, time * k, k, k).copy_from(&model.state_noise);
    }
    let spread = steps.partial_piv_lu().inverse();
    let mean =
        &spread * Mat::from_fn(k * times, 1, |i, _| if i < k { model.initial_mean[i] } else { drift[(i % k, i / k)] });
    let prior = &spread * shocks * spread.transpose();

    let cells = (0..seen).flat_map(|time| (0..sequence.outputs.nrows()).map(move |row| (row, time)));
    let cells: Vec<_> = cells.filter(|&cell| !sequence.outputs[cell].is_nan()).collect();
    let n = cells.len();
    let view =
        Mat::from_fn(n, k * times, |i, j| if j / k == cells[i].1 { model.emission[(cells[i].0, j % k)] } else { 0.0 });
    let noise = Mat::from_fn(n, n, |i, j| if i == j { model.output_noise[cells[i].0] } else { 0.0 });
    let error = Mat::from_fn(n, 1, |i, _| sequence.outputs[cells[i]] - offset[cells[i]]) - &view * &mean;
    let marginal = (&view * &prior * view.transpose() + noise).llt(Side::Lower).unwrap();
    let log_scale: f64 = (0..n).map(|i| (std::f64::consts::TAU * marginal.L()[(i, i)].powi(2)).ln()).sum();
    let log_density = -0.5 * (log_scale + (error.transpose() * marginal.inverse() * &error)[(0, 0)]);
    let gain = &prior * view.transpose() * marginal.inverse();
    (mean + &gain * error, &prior - gain * view * &prior, log_density)
}

fn assert_close(found: MatRef<'_, f64>, expected: MatRef<'_, f64>) {
    assert!((found - expected).norm_l2() < 1e-9, "{found:?} is not {expected:?}");
}

fn assert_matches_dense(model: &StateSpace, series: &[Sequence<'_>]) {
    let k = model.transition.nrows();
    let (filtered, smoothed) = (model.filter(series).unwrap(), model.smooth(series).unwrap());
    for ((&sequence, filtered), smoothed) in series.iter().zip(filtered).zip(smoothed) {
        let times = sequence.outputs.ncols();
        let (mean, covariance, log_density) = dense(model, sequence, times);
        assert!((smoothed.log_likelihood - log_density).abs() < 1e-9);
        assert_eq!((filtered.log_likelihood, smoothed.lag_one.len()), (smoothed.log_likelihood, times - 1));
        for (time, at) in (0..times).map(|time| (time, time * k)) {
            assert_close(smoothed.means.subcols(time, 1), mean.subrows(at, k));
            assert_close(Mat::as_ref(&smoothed.covariances[time]), covariance.submatrix(at, at, k, k));
            if time > 0 {
                assert_close(Mat::as_ref(&smoothed.lag_one[time - 1]), covariance.submatrix(at, at - k, k, k));
            }
            let (mean, covariance, _) = dense(model, sequence, time + 1);
            assert_close(filtered.means.subcols(time, 1), mean.subrows(at, k));
            assert_close(Mat::as_ref(&filtered.covariances[time]), covariance.submatrix(at, at, k, k));
        }
    }
}

#[test]
fn equals_the_dense_gaussian() {
    for case in 0..36 {
        let stream = &mut Run::new(1).stream("case", case);
        let (states, outputs, inputs) = (1 + case % 4, 1 + case % 5, case % 3);
        let model = random_model(states, outputs, inputs, stream);
        let data = [(6, 0.0), (1, 0.0), (6, 0.3), (6, 0.0), (4, 0.7), (3, 1.0)].map(|(times, missing)| {
            let value = |_, _| if stream.random_bool(missing) { f64::NAN } else { stream.random_range(-2.0..2.0) };
            (Mat::from_fn(outputs, times, value), random(inputs, times, stream))
        });
        assert_matches_dense(
            &model,
            &data.each_ref().map(|(y, u)| Sequence { outputs: y.as_ref(), inputs: u.as_ref() }),
        );
    }
}

#[test]
fn settled_covariances_are_shared_until_a_gap() {
    let stream = &mut Run::new(2).stream("long", 0);
    let model = random_model(2, 3, 0, stream);
    let mut outputs = random(3, 90, stream);
    outputs[(1, 65)] = f64::NAN;
    let series = [Sequence::new(outputs.as_ref())];
    assert_matches_dense(&model, &series);
    let covariances = &model.smooth(&series).unwrap()[0].covariances;
    assert!(covariances.windows(2).any(|pair| std::sync::Arc::ptr_eq(&pair[0], &pair[1])));
}

#[test]
fn state_noise_may_be_singular() {
    let mut model = StateSpace::new(mat![[0.5, 0.3], [1.0, 0.0]], mat![[1.0, 0.0]], vec![0.5]);
    model.state_noise[(1, 1)] = 0.0;
    assert_matches_dense(&model, &[Sequence::new(mat![[1.0, -0.5, 0.2, 2.0]].as_ref())]);
}

#[test]
fn bad_arguments_are_named() {
    let mut model = StateSpace::new(mat![[0.5]], mat![[1.0]], vec![1.0]);
    let error = model.filter(&[Sequence::new(mat![[1.0], [2.0]].as_ref())]).unwrap_err();
    assert_eq!(error.to_string(), "`outputs` is 2 x 1, and must be 1 x 1");
    assert!(model.smooth(&[Sequence::new(Mat::zeros(1, 0).as_ref())]).unwrap()[0].covariances.is_empty());
    model.output_noise[0] = 0.0;
    assert_eq!(model.filter(&[]).unwrap_err(), KalmanError::Value("output_noise"));
}
