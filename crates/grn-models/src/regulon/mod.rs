//! The learner that extends a known network, and does nothing else. The work is in `shared::regulons`.

use grn_core::settings::within;
use grn_core::text::{count, thousands};
use grn_core::{Context, Dataset, Edge, Edges, Fit, FitError, Input, Learner, LearnerConfig, Needs, Run, SettingError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::shared::probable::{score, select};
use crate::shared::regulons::{Regulons, signatures, with_those_of_priors};

/// New targets for the regulators of a known network, and doubts about its edges. It needs `priors`.
///
/// It learns what each regulator's targets have in common, so the regulator itself need not be measured.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    /// Selects new edges, and those of the prior, each at this false discovery rate.
    pub fdr: f64,
}

impl Default for Config {
    fn default() -> Self {
        Self { fdr: 0.1 }
    }
}

impl LearnerConfig for Config {
    const KIND: &'static str = "regulon";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        within("fdr", self.fdr, 0.0..=1.0)?;
        Ok(Box::new(self))
    }
}

impl Learner for Config {
    fn needs(&self) -> Needs {
        Needs { samples: 3, ..Needs::default() }
    }

    fn uses(&self) -> Vec<Input> {
        vec![Input::ExtraRegulators, Input::Priors]
    }

    fn check(&self, context: &Context) -> Result<(), FitError> {
        if context.priors.iter().all(|prior| prior.probability == 0.0) {
            let problem =
                "it needs a known network, with targets among the genes that are fitted. Give one with --priors";
            return Err(FitError::Unsuitable(problem.into()));
        }
        self.needs().check(&context.design)
    }

    fn memory(&self, data: &Dataset) -> usize {
        Regulons::memory(data, with_those_of_priors(&listed(data), data).len()) + Edges::memory(data)
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        let regulons = Regulons::learn(data, &listed(data), run)?;
        let mut edges = Edges::collect(data.genes().len(), |target| {
            let regulons = &regulons;
            regulons.regulators.iter().enumerate().map(move |(place, &regulator)| Edge {
                regulator,
                target,
                score: score(regulons.log_odds(target, place)),
                sign: regulons.sign(target, place),
                selected: false,
            })
        });
        select(&mut edges, data.priors(), self.fdr);
        let is_new = |edge: &Edge| !data.priors().has(edge.regulator, edge.target);
        if !regulons.support.is_supported {
            edges.ranked.iter_mut().filter(|edge| is_new(edge)).for_each(|edge| edge.selected = false);
            run.notice(
                "the prior is unsupported by these data, so no new edge is selected. Is it of this species and tissue?",
            );
        }
        let new = edges.ranked.iter().filter(|edge| edge.selected && is_new(edge)).count();
        let selection = format!(
            "Selected {}, and {} of the prior's {}, each at a false discovery rate of {}.",
            count(new, "new edge"),
            thousands(edges.selected() - new),
            thousands(data.priors().len()),
            self.fdr
        );
        Ok(Fit {
            selection: Some(selection),
            findings: vec![regulons.support.describe()],
            tables: vec![regulons.table(&edges)],
            signatures: Some(signatures(&edges, data)),
            ..Fit::new(edges)
        })
    }
}

/// The regulators that the user has named beside the prior's.
fn listed(data: &Dataset) -> Vec<usize> {
    let genes = data.listed_regulators().unwrap_or_default().iter().copied();
    genes.chain(data.genes().len()..data.rows()).collect()
}
