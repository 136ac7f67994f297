//! Scores any ranking of edges against a gold standard.

use std::path::Path;

use grn_core::names::NameIndex;
use grn_core::score::{Scores, Universe};
use grn_io::memory::Source;
use grn_io::read::{Pairs, Ranking};
use grn_io::saved::EDGES_FILE;
use serde_json::{Value, json};

use crate::truth::score_apart;
use crate::{Engine, FitResult, Result};

impl FitResult {
    /// Scores the edges against a gold standard, as `grn score` would score the saved ones.
    pub fn score(&self, gold: impl Into<Source>, universe: Universe) -> Result<Scores> {
        self.engine.score_result(self, gold, universe)
    }
}

impl Engine {
    /// Scores a list or matrix of edges, or the edges in a job's folder, against a gold standard.
    pub fn score(&self, edges: impl Into<Source>, gold: impl Into<Source>, universe: Universe) -> Result<Scores> {
        self.score_ranked(edges, Ranking::Auto, gold, universe)
    }

    /// The same, where the values of `edges` are to be ranked in a given way.
    pub fn score_ranked(
        &self,
        edges: impl Into<Source>,
        by: Ranking,
        gold: impl Into<Source>,
        universe: Universe,
    ) -> Result<Scores> {
        let edges = edges.into().called("edges");
        self.score_pairs(&|| ranking(&edges, by), gold.into(), universe)
    }

    /// Scores a result in memory.
    pub fn score_result(&self, result: &FitResult, gold: impl Into<Source>, universe: Universe) -> Result<Scores> {
        let (names, edges) = (result.fitted.data.names(), &result.fitted.fit.edges);
        self.score_pairs(&|| Ok(Pairs::of_edges(Path::new(EDGES_FILE), &names, edges)), gold.into(), universe)
    }

    fn score_pairs(
        &self,
        ranking: &(dyn Fn() -> grn_io::Result<Pairs> + Sync),
        gold: Source,
        universe: Universe,
    ) -> Result<Scores> {
        let gold = gold.called("gold");
        self.work(|| {
            let (ranking, truth) = rayon::join(ranking, || Pairs::read(&gold));
            let mut ranking = ranking?;
            let truth = truth?.gold(&NameIndex::new(&ranking.genes), &mut ranking.notices)?;
            ranking.notices.drain(..).for_each(|notice| self.observer.notice(notice));
            let rows = ranking.rows.iter().map(|row| ((row.regulator, row.target), row.value));
            let priors =
                ranking.rows.iter().filter(|row| row.in_prior).map(|row| (row.regulator, row.target)).collect();
            match score_apart(&truth, rows, &priors, universe) {
                [outside_priors, Some(all)] => Ok(Scores { outside_priors: outside_priors.map(Box::new), ..all }),
                [Some(all), None] => Ok(all),
                [None, None] => {
                    let problem =
                        "every scored pair is a true edge, so there is nothing to tell apart. Try --universe all";
                    Err(grn_io::Error::new(gold.path(), problem).into())
                }
            }
        })
    }
}

fn ranking(source: &Source, by: Ranking) -> grn_io::Result<Pairs> {
    if source.is_file() && source.path().is_dir() {
        return Pairs::read_saved(&source.path().join(EDGES_FILE));
    }
    let mut pairs = Pairs::read(source)?;
    pairs.rank(by);
    Ok(pairs)
}

/// The scores without their curve, and with the rule behind `aupr`.
pub fn scores_as_json(scores: &Scores) -> Value {
    let mut fields = json!(scores);
    fields["early_precision_ratio"] = scores.early_precision_ratio().into();
    fields["rule"] = "DREAM4".into();
    if let Some(others) = &scores.outside_priors {
        fields["outside_priors"] = scores_as_json(others);
    }
    if let Some(fields) = fields.as_object_mut() {
        fields.shift_remove("curve");
    }
    fields
}
