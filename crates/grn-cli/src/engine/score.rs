use std::path::Path;

use grn_core::score::{Scores, Universe};
use grn_io::read::Pairs;

use super::Engine;
use crate::Result;

impl Engine {
    /// Scores a file of edges, or the one in a job's folder, against a gold standard.
    pub fn score(&self, edges: &Path, gold: &Path, universe: Universe) -> Result<Scores> {
        let edges = if edges.is_dir() { edges.join("edges.tsv") } else { edges.into() };
        let (ranking, truth) = rayon::join(|| Pairs::read(&edges), || Pairs::read(gold));
        let mut ranking = ranking?;
        ranking.rank();
        let truth = truth?.gold(&ranking.genes, &mut ranking.notices)?;
        ranking.notices.drain(..).for_each(|notice| self.observer.notice(notice));
        let scores = truth.score(
            ranking.rows.iter().map(|row| ((row.regulator, row.target), row.value)),
            truth.genes.len(),
            universe,
        );
        Ok(scores.ok_or_else(|| {
            grn_io::Error::new(
                gold,
                "every scored pair is a true edge, so there is nothing to tell apart. Try --universe all",
            )
        })?)
    }
}
