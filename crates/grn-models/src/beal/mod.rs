//! The state-space model with feedback of Beal, Falciani, Ghahramani, Rangel and Wild (2005).
//!
//! ```text
//! x[t] = A x[t-1] + B u[t-1] + w,   w ~ N(0, I)
//! y[t] = C x[t]   + D u[t-1] + v,   v ~ N(0, R),   R diagonal
//! ```
//!
//! y is the standardised genes and x is hidden. u is the regulators among y, the known inputs and a constant. A is the
//! *transition*, B the *feedback*, C the *emission* and D the *direct* effect. An edge's score is the |Z| of its entry
//! in CB + D, under the variational posterior q(x) q(A, B) q(C, D, R) q(missing values).
//!
//! ```
//! use grn_core::{LearnerConfig, Run};
//! use grn_models::simulate::{Simulator, StateSpace};
//!
//! let truth = StateSpace::default().simulate(&Run::new(1))?;
//! let fit = grn_models::beal::Config::default().build()?.fit(&truth.data, &Run::new(1))?;
//! let best = fit.edges.ranked[0];
//! assert!(truth.edges.contains(&(best.regulator, best.target, best.sign)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ascent;
mod config;
mod ebdbn;
mod forecast;
mod grid;
mod hidden;
mod impute;
mod infer;
mod learner;
mod missing;
mod network;
mod output;
mod posterior;
mod regression;
mod relevance;
mod rotation;
mod start;
mod states;
mod steps;
#[cfg(test)]
mod tests;
mod weights;

pub use config::Config;
pub use ebdbn::EbdbnConfig;
pub use hidden::Hidden;
