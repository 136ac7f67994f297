//! The recursion. Covariances do not depend on the data, so they are computed once for a whole batch of series.

use std::sync::Arc;

use faer::{Mat, MatMut, MatRef};

use crate::linalg::{Cholesky, NotPositiveDefinite, add_product, product, sandwich};

/// A Gaussian Markov chain: x\[t\] = A x\[t-1\] + drift\[t\] + w, with w ~ N(0, Q).
///
/// What is observed at a time multiplies the density by exp(h' x - x' J x / 2), with *precision* J and
/// *information* h. An observation y = C x + N(0, R) has J = C' R⁻¹ C and h = C' R⁻¹ y.
#[derive(Clone, Copy, Debug)]
pub struct Chain<'a> {
    /// A.
    pub transition: MatRef<'a, f64>,
    /// Q.
    pub noise: MatRef<'a, f64>,
}

/// The filter's covariances at one time.
#[derive(Clone, Debug)]
pub struct Update<'a> {
    precision: &'a Mat<f64>,
    /// The inverse of the covariance before the observation.
    pub predicted_precision: Mat<f64>,
    /// The covariance after it.
    pub covariance: Arc<Mat<f64>>,
    /// By how much the observation lowered the covariance's log-determinant.
    pub contraction: f64,
}

/// The filter's covariances at every time. Once they have settled, times share one [`Update`].
#[derive(Clone, Debug)]
pub struct Forward<'a> {
    chain: Chain<'a>,
    /// One for each time.
    pub updates: Vec<Arc<Update<'a>>>,
}

/// The filter's means for a batch of series. Column `time * series + index` belongs to series `index`.
#[derive(Clone, Debug)]
pub struct Means {
    /// Given the earlier observations.
    pub predicted: Mat<f64>,
    /// Given those and the present one.
    pub filtered: Mat<f64>,
}

/// The smoother's covariances, which are given all observations.
#[derive(Clone, Debug)]
pub struct Backward {
    gains: Vec<Arc<Mat<f64>>>,
    /// The covariance of x\[t\].
    pub covariances: Vec<Arc<Mat<f64>>>,
    /// The covariance of x\[t+1\] (rows) with x\[t\] (columns); one fewer than there are times.
    pub lag_one: Vec<Arc<Mat<f64>>>,
}

impl<'a> Chain<'a> {
    /// Runs the filter's covariances from that of x\[0\], with one precision J for each time.
    ///
    /// Pass the same reference at times that have the same precision: such a stretch costs nothing once it settles.
    pub fn forward(
        self,
        initial_covariance: MatRef<'_, f64>,
        precisions: impl IntoIterator<Item = &'a Mat<f64>>,
    ) -> Result<Forward<'a>, NotPositiveDefinite> {
        let mut updates: Vec<Arc<Update<'a>>> = Vec::new();
        for precision in precisions {
            let update = match updates.as_slice() {
                [] => Arc::new(Update::new(initial_covariance, precision)?),
                [.., before, last]
                    if std::ptr::eq(last.precision, precision) && settled(&before.covariance, &last.covariance) =>
                {
                    Arc::clone(last)
                }
                [.., last] => Arc::new(Update::new(self.predict(&last.covariance).as_ref(), precision)?),
            };
            updates.push(update);
        }
        Ok(Forward { chain: self, updates })
    }

    /// The covariance one step later: A P A' + Q.
    pub fn predict(self, covariance: &Mat<f64>) -> Mat<f64> {
        sandwich(self.transition, covariance.as_ref()) + self.noise
    }
}

impl<'a> Update<'a> {
    /// Conditions the covariance `predicted` on an observation of this precision.
    pub fn new(predicted: MatRef<'_, f64>, precision: &'a Mat<f64>) -> Result<Self, NotPositiveDefinite> {
        let before = Cholesky::new(predicted)?;
        let predicted_precision = before.inverse();
        let after = Cholesky::new((&predicted_precision + precision).as_ref())?;
        let contraction = before.log_det + after.log_det;
        Ok(Self { precision, predicted_precision, covariance: Arc::new(after.inverse()), contraction })
    }

    /// Turns predicted means into filtered ones. Each column is a series.
    pub fn apply(&self, means: MatMut<'_, f64>, information: MatRef<'_, f64>) {
        let mut surprise = information.to_owned();
        add_product(surprise.as_mut(), -1.0, self.precision.as_ref(), means.as_ref());
        add_product(means, 1.0, Mat::as_ref(&self.covariance), surprise.as_ref());
    }
}

impl Forward<'_> {
    /// Filters a batch of series. Both arguments are laid out as [`Means`]; the drift at time 0 is the mean of x\[0\].
    pub fn filter(&self, drift: MatRef<'_, f64>, information: MatRef<'_, f64>) -> Means {
        let series = drift.ncols() / self.updates.len().max(1);
        let (mut predicted, mut filtered) = (drift.to_owned(), Mat::zeros(drift.nrows(), drift.ncols()));
        for (time, update) in self.updates.iter().enumerate() {
            let now = time * series;
            if time > 0 {
                let before = filtered.subcols(now - series, series);
                add_product(predicted.subcols_mut(now, series), 1.0, self.chain.transition, before);
            }
            filtered.subcols_mut(now, series).copy_from(predicted.subcols(now, series));
            update.apply(filtered.subcols_mut(now, series), information.subcols(now, series));
        }
        Means { predicted, filtered }
    }

    /// The log-determinant of the prior covariance of the whole path, less that of the posterior.
    pub fn contraction(&self) -> f64 {
        self.updates.iter().map(|update| update.contraction).sum()
    }

    /// Runs the smoother's covariances (Rauch, Tung and Striebel), as sums of positive terms.
    pub fn backward(&self) -> Backward {
        let Chain { transition, noise } = self.chain;
        let mut covariances: Vec<_> = self.updates.iter().map(|update| Arc::clone(&update.covariance)).collect();
        let (mut gains, mut lag_one) = (covariances.clone(), covariances.clone());
        for time in (0..self.updates.len().saturating_sub(1)).rev() {
            let (now, next) = (&self.updates[time], &self.updates[time + 1]);
            let repeats =
                Arc::ptr_eq(now, next) && self.updates.get(time + 2).is_some_and(|then| Arc::ptr_eq(now, then));
            if repeats && settled(&covariances[time + 1], &covariances[time + 2]) {
                for list in [&mut gains, &mut covariances, &mut lag_one] {
                    list[time] = Arc::clone(&list[time + 1]);
                }
                continue;
            }
            let (filtered, later) = (Mat::as_ref(&now.covariance), Mat::as_ref(&covariances[time + 1]));
            let gain = product(product(filtered, transition.transpose()).as_ref(), next.predicted_precision.as_ref());
            let mut kept = Mat::identity(gain.nrows(), gain.nrows());
            add_product(kept.as_mut(), -1.0, gain.as_ref(), transition);
            lag_one[time] = Arc::new(product(later, gain.transpose()));
            let smoothed = sandwich(kept.as_ref(), filtered) + sandwich(gain.as_ref(), (later + noise).as_ref());
            (covariances[time], gains[time]) = (Arc::new(smoothed), Arc::new(gain));
        }
        gains.pop();
        lag_one.pop();
        Backward { gains, covariances, lag_one }
    }
}

impl Backward {
    /// The means given all observations, laid out as [`Means`].
    pub fn smooth(&self, means: &Means) -> Mat<f64> {
        let mut smoothed = means.filtered.clone();
        let series = smoothed.ncols() / self.covariances.len().max(1);
        for (time, gain) in self.gains.iter().enumerate().rev() {
            let next = (time + 1) * series;
            let revision = smoothed.subcols(next, series) - means.predicted.subcols(next, series);
            add_product(smoothed.subcols_mut(next - series, series), 1.0, Mat::as_ref(gain), revision.as_ref());
        }
        smoothed
    }
}

/// Whether two covariances differ by rounding alone, whatever the units of each state.
fn settled(old: &Arc<Mat<f64>>, new: &Arc<Mat<f64>>) -> bool {
    const ROUNDING: f64 = 4e-15;
    let close =
        |i: usize, j: usize| (old[(i, j)] - new[(i, j)]).powi(2) <= ROUNDING.powi(2) * new[(i, i)] * new[(j, j)];
    Arc::ptr_eq(old, new) || (0..new.nrows()).all(|i| (0..=i).all(|j| close(i, j)))
}
