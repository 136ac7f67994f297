//! A change of the states' basis. It leaves CB and the likelihood as they are, so plain steps find it very slowly.

use faer::{Mat, concat};
use grn_core::FitError;
use grn_core::linalg::{Cholesky, product, sandwich, scale_rows, select_columns};
use grn_core::spectrum::symmetric_eigen;

use super::posterior::{Point, Posterior};

/// The point in the basis where the states' noise is white and the columns of C are orthogonal.
///
/// That basis is the best one but for the prior of A, so the caller must check the bound.
pub fn rotated(now: &Posterior<'_>) -> Result<Point, FitError> {
    let (k, steps, states) = (now.hidden(), now.steps, &now.point.states);
    let (earlier, later) = (select_columns(&states.means, &steps.earlier), select_columns(&states.means, &steps.later));
    let cross = concat![
        [product(earlier.as_ref(), later.transpose()) + states.lag_one.transpose()],
        [product(now.table().inputs.as_ref(), later.transpose())]
    ];
    let residual = product(later.as_ref(), later.transpose()) + &states.later - now.dynamics.times(cross.as_ref());
    let noise = (residual + states.initial_moment(steps) / now.initial_variance) / steps.samples.len() as f64;
    let noise = Cholesky::new(noise.as_ref())?;

    let loadings = now.emission.columns(0..k);
    let doubt = now.emission.covariance_with_states(k).get(..k, ..) * steps.genes() as f64;
    let energy = product(loadings.transpose(), scale_rows(loadings.as_ref(), &now.noise_precisions).as_ref()) + doubt;
    let energy = sandwich(noise.root.transpose(), energy.as_ref());
    let (_, axes) = symmetric_eigen(energy.as_ref())?;
    // An eigenvector's sign is arbitrary; this one keeps each new state on the side of the old one nearest to it.
    let side = |axis: usize| {
        axes.col(axis).iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).map_or(1.0, f64::signum)
    };
    let turn = scale_rows(axes.transpose(), &(0..k).map(side).collect::<Vec<_>>());
    let basis = product(turn.as_ref(), noise.inverse_root.as_ref());

    let energy = sandwich(turn.as_ref(), energy.as_ref());
    let old = &now.point.dynamics.precisions;
    let of_transition = |new: usize| (0..k).map(|state| basis[(new, state)].powi(2) * old[state]).sum();
    Ok(Point {
        states: states.transform(&basis),
        missing: now.point.missing.clone(),
        dynamics: now.point.dynamics.with_states(of_transition),
        emission: now.point.emission.with_states(|state| steps.genes() as f64 / energy[(state, state)]),
    })
}

/// The point after each state is multiplied by its factor, with priors that leave the model as it is.
pub fn rescaled(point: Point, factors: &[f64]) -> Point {
    let k = factors.len();
    let [dynamics, emission] = [&point.dynamics, &point.emission]
        .map(|prior| prior.with_states(|state| prior.precisions[state] * factors[state].powi(2)));
    Point {
        states: point.states.transform(&scale_rows(Mat::identity(k, k).as_ref(), factors)),
        dynamics,
        emission,
        ..point
    }
}
