//! The mean rank of several learners.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use grn_core::settings::Settings;
use grn_core::stats::ranks;
use grn_core::{
    Dataset, Edge, Edges, Fit, FitError, Input, Learner, LearnerConfig, Needs, Registry, Run, SettingError, Sign,
};
use grn_io::saved::read_edges;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The mean rank of each edge under other learners.
///
/// An edge's score is its mean rank from the bottom, as a share of all pairs. As many edges are selected as there are genes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    /// The learners to average: names in this config, or else kinds, which run on their defaults. By default all other
    /// learners of the config; if there are none, `correlation`, `ridge` and `forest`.
    pub of: Vec<String>,
}

impl LearnerConfig for Config {
    const KIND: &'static str = "consensus";

    /// A plan puts the learners that `of` names in place of these.
    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        let members = ["correlation", "ridge", "forest"].iter().map(|kind| on_defaults(kind, &grn_models::builtin()));
        Ok(Box::new(Consensus(members.collect::<Result<_, _>>()?)))
    }
}

pub(crate) fn on_defaults(kind: &str, registry: &Registry) -> Result<Arc<dyn Learner>, SettingError> {
    Ok((registry.get(kind)?.configure)(Settings::new())?.learner)
}

/// Averages those of its members that suit the data.
pub(crate) struct Consensus(pub Vec<Arc<dyn Learner>>);

/// Stands in for a member whose job has finished: the path of its edges.
pub(crate) struct Finished(pub PathBuf);

impl Learner for Consensus {
    fn needs(&self) -> Needs {
        self.0
            .iter()
            .map(|member| member.needs())
            .min_by_key(|needs| (needs.transitions, needs.samples))
            .unwrap_or_default()
    }

    fn follows_time(&self) -> bool {
        self.0.iter().any(|member| member.follows_time())
    }

    fn uses(&self) -> Vec<Input> {
        Input::ALL.iter().copied().filter(|input| self.0.iter().any(|member| member.uses().contains(input))).collect()
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        let members: Vec<_> = self.0.iter().filter(|member| member.check(data.context()).is_ok()).collect();
        if members.is_empty() {
            return Err(FitError::Unsuitable("none of the learners that it averages suits the data".into()));
        }
        let pairs = (data.all_regulators().len() + data.priors().unmeasured().len()) * data.genes().len()
            - data.regulator_genes().len();
        // For each edge: how many places it stands above the members' unlisted edges, and their votes on its sign.
        let mut totals: HashMap<(usize, usize), (f64, f64)> = HashMap::new();
        let mut unlisted = 0.0;
        for (index, member) in members.iter().enumerate() {
            let edges = member.fit(data, &run.part("member", index))?.edges.ranked;
            // Unlisted edges tie for the places below the listed ones.
            let tail = pairs.saturating_sub(edges.len()) as f64;
            unlisted += (tail + 1.0) / 2.0;
            for (edge, rank) in edges.iter().zip(ranks(&edges.iter().map(|edge| edge.score).collect::<Vec<_>>())) {
                let total = totals.entry((edge.regulator, edge.target)).or_default();
                total.0 += tail + rank - (tail + 1.0) / 2.0;
                total.1 += rank * (f64::from(edge.sign == Sign::Plus) - f64::from(edge.sign == Sign::Minus));
            }
        }
        let edge = |(&(regulator, target), &(above, votes)): (&(usize, usize), &(f64, f64))| Edge {
            regulator,
            target,
            score: (unlisted + above) / (members.len() * pairs) as f64,
            sign: Sign::of(votes),
            selected: false,
        };
        let findings = vec![format!("Averaged the ranks of {}.", grn_core::text::count(members.len(), "learner"))];
        Ok(Fit {
            findings,
            ..Fit::new(Edges::collect(1, |_| totals.iter().map(edge)).with_top_selected(data.genes().len()))
        })
    }
}

impl Learner for Finished {
    fn needs(&self) -> Needs {
        Needs::default()
    }

    fn fit(&self, data: &Dataset, _run: &Run) -> Result<Fit, FitError> {
        let mut names = data.names();
        let edges = read_edges(&self.0, &mut names, usize::MAX).map_err(|error| FitError::Other(error.to_string()))?;
        match names.get(data.names().len()) {
            None => Ok(Fit::new(edges)),
            Some(name) => {
                Err(FitError::Other(format!("{} has the gene {name}, which the data lack", self.0.display())))
            }
        }
    }
}
