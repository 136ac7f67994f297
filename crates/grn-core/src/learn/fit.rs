use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Edges, FitError, Module, PathwayClass, Predictor, Profiles, Scree, Signatures, Table};

/// Everything that a learner found. Writers and scoring see only this and the prepared data set.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fit {
    /// The network.
    #[serde(skip)]
    pub edges: Edges,
    /// The objective after each iteration; larger is better.
    pub trace: Vec<f64>,
    /// Why the fit stopped.
    pub stop: Stop,
    /// How many edges were selected, and by what rule, as a sentence. Without it the summary gives the count alone.
    pub selection: Option<String>,
    /// The other main results as short sentences, for the summary.
    pub findings: Vec<String>,
    /// The model, if it can predict new data.
    #[serde(skip)]
    pub predictor: Option<Box<dyn Predictor>>,
    /// Hidden quantities through time.
    pub trajectories: Option<Trajectories>,
    /// The singular values behind a choice of dimension.
    pub scree: Option<Scree>,
    /// Modules of genes with their trees, if the learner looks for them.
    pub modules: Option<Vec<Module>>,
    /// How each class of pathways was used in the modules' trees.
    pub pathway_classes: Vec<PathwayClass>,
    /// The regulons or modules that the engine is to measure in each sample.
    #[serde(skip)]
    pub signatures: Option<Signatures>,
    /// Further results, one file each.
    #[serde(skip)]
    pub tables: Vec<Table>,
    /// Further files of text, each with its name.
    #[serde(skip)]
    pub texts: Vec<(String, String)>,
}

/// Why a fit stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum Stop {
    /// The method does a fixed amount of work.
    #[default]
    Finished,
    /// More iterations would change little.
    Converged {
        /// The iterations that it took.
        iterations: usize,
    },
    /// The limit came before convergence.
    IterationLimit {
        /// The limit.
        iterations: usize,
    },
}

/// Hidden quantities with their uncertainty, one value for each sample. Both are missing where a quantity is undefined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trajectories {
    /// Posterior means.
    pub mean: Profiles,
    /// Posterior standard deviations.
    pub sd: Profiles,
}

impl Fit {
    /// A result that is a network and nothing else.
    pub fn new(edges: Edges) -> Self {
        Self { edges, ..Self::default() }
    }

    /// The same result, with a model that predicts.
    #[must_use]
    pub fn with_predictor(self, predictor: impl Predictor + 'static) -> Self {
        Self { predictor: Some(Box::new(predictor)), ..self }
    }

    /// The selection, then the other findings.
    pub fn sentences(&self) -> Vec<String> {
        self.selection.iter().chain(&self.findings).cloned().collect()
    }

    /// Refuses a result with a NaN, a negative score or a ragged table, whichever learner made it.
    pub fn check(&self) -> Result<(), FitError> {
        let unsound =
            |part: &str| Err(FitError::Numerical(format!("{part} has values that are missing or not finite")));
        if !self.edges.ranked.iter().all(|edge| edge.score.is_finite() && edge.score >= 0.0) {
            return unsound("the score");
        }
        if !self.trace.iter().all(|value| value.is_finite()) {
            return unsound("the objective");
        }
        for column in &self.edges.columns {
            if column.values.len() != self.edges.ranked.len() || !column.values.iter().all(|value| value.is_finite()) {
                return unsound(&format!("column `{}`", column.name));
            }
        }
        match self.tables.iter().find(|table| !table.is_sound()) {
            Some(table) => unsound(&format!("table `{}`", table.name)),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished => write!(f, "finished"),
            Self::Converged { iterations } => {
                write!(f, "converged after {}", crate::text::count(*iterations, "iteration"))
            }
            Self::IterationLimit { iterations } => {
                write!(f, "did not converge within {}", crate::text::count(*iterations, "iteration"))
            }
        }
    }
}
