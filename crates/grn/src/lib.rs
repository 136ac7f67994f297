//! Infers gene regulatory networks from expression data.
//!
//! Fit a matrix in memory, score the result against known edges, and save it:
//!
//! ```
//! use grn::{Data, Source, Universe};
//!
//! // 40 samples, in which `target` follows `tf`, and `other` does not.
//! let wave = |speed: f64| (0..40).map(move |sample| (speed * f64::from(sample)).sin());
//! let target = wave(1.0).zip(wave(7.3)).map(|(tf, noise)| tf + 0.2 * noise);
//! let values = wave(1.0).chain(target).chain(wave(2.9)).collect();
//! let matrix = Source::matrix(["tf", "target", "other"], (1..=40).map(|number| format!("s{number}")), values)?;
//!
//! let result = grn::fit(Data::new(matrix).with("regulators", Source::names(["tf"])), "sparse")?;
//! let scores = result.score(Source::edges([("tf", "target")]), Universe::All)?;
//! assert_eq!(scores.average_precision, 1.0);
//! # let folder = tempfile::tempdir()?;
//! result.save(folder.path())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`Data`] describes a data set with the keys of a `[[dataset]]`. Each [`Source`] is a file, or values in memory that
//!   are read by the same rules.
//! - [`Method`] is a learner with its settings.
//! - An [`Engine`] sets the seed, the threads, further learners, and who hears of progress. It also predicts with saved
//!   models, measures activities, scores files, and draws reports.
//! - A [`Study`] runs a whole config.
//!
//! This crate never prints, exits or installs an allocator.

mod cost;
mod data;
mod engine;
mod error;
mod job;
mod learners;
mod load;
mod method;
mod recorder;
mod study;
mod tools;
mod truth;

pub use cost::meter::{Cost, CountingAllocator};
pub use data::Data;
pub use engine::{Engine, VERSION};
pub use error::{Error, Result};
pub use grn_core::score::{Scores, Universe};
pub use grn_core::{Input, Measurements, Observer, Registry, Sign, Table};
pub use grn_io::config::Override;
pub use grn_io::memory::{Array, Frame, Numbers, Order, Source};
pub use grn_io::read::Ranking;
pub use grn_io::saved::RECORD;
pub use job::activities::TestedActivities;
pub use job::fitted::Fitted;
pub use job::predict::Predicted;
pub use job::record::{HeldOut, JobRecord};
pub use job::result::{FitResult, NamedEdge};
pub use method::Method;
pub use study::comparison::Difference;
#[cfg(feature = "download")]
pub use study::download::Downloaded;
pub use study::outcome::Outcome;
pub use study::plan::{Plan, PlannedJob, PlannedLearner};
pub use study::run::{Results, Study};
pub use study::schedule::set_program;
pub use tools::activity::{ActivityRecord, ActivityResult, Network};
pub use tools::hankel::Dimension;
pub use tools::inspect::{Inspection, Suitability};
pub use tools::predict::Predictions;
pub use tools::score::scores_as_json;
pub use tools::simulate::Simulated;
// The crates below this one, for the types that it does not repeat.
pub use {grn_core, grn_io, grn_models};

/// Fits one learner to one data set, with the built-in learners, the default seed and every core.
pub fn fit(data: impl Into<Data>, method: impl Into<Method>) -> Result<FitResult> {
    Engine::default().fit(data, method)
}
