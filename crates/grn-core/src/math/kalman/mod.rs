//! The Kalman filter and smoother, for the linear Gaussian state-space model
//!
//! ```text
//! x[0] ~ N(initial_mean, initial_covariance)
//! x[t] = A x[t-1] + B u[t] + w,   w ~ N(0, Q)
//! y[t] = C x[t]   + D u[t] + v,   v ~ N(0, R),   R diagonal
//! ```
//!
//! [`StateSpace`] filters and smooths many series at once, with any outputs missing. It is a thin layer over
//! [`Chain`], the recursion itself, which takes observations in information form and so never inverts a matrix larger
//! than states x states. Variational learners call [`Chain`] directly, with expected products in place of C' R⁻¹ C.
//!
//! ```
//! use grn_core::faer::mat;
//! use grn_core::kalman::{Sequence, StateSpace};
//!
//! // A random walk seen through noise, with its second value missing.
//! let model = StateSpace::new(mat![[1.0]], mat![[1.0]], vec![1.0]);
//! let outputs = mat![[1.0, f64::NAN, 4.0]];
//! let smoothed = &model.smooth(&[Sequence::new(outputs.as_ref())])?[0];
//! assert!((smoothed.means[(0, 1)] - 2.0).abs() < 1e-12);
//! # Ok::<(), grn_core::kalman::KalmanError>(())
//! ```

mod chain;
mod model;
#[cfg(test)]
mod tests;

pub use chain::{Backward, Chain, Forward, Means, Update};
pub use model::{Filtered, KalmanError, Sequence, Smoothed, StateSpace};
