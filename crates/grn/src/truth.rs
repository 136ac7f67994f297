//! A data set's gold standard. It is kept apart from the data, so that no learner sees it.

use std::collections::{HashMap, HashSet};

use grn_core::score::{Gold, Pair, Scores, Universe};
use grn_core::text::count;
use grn_core::{Context, Dataset, Edges, Measurements, Prior, Priors, Run};

use crate::{Error, Result};

/// Its genes start with the names of the data.
pub(crate) struct Truth {
    gold: Gold,
    universe: Universe,
    priors: HashSet<Pair>,
}

impl Truth {
    pub fn new(gold: Gold, universe: Universe, data: &Measurements) -> Self {
        let listed = data.context().priors.iter().filter(|prior| prior.probability > 0.0);
        Self { gold, universe, priors: listed.map(|prior| (prior.regulator, prior.target)).collect() }
    }

    /// Hands the edges of a `share` of the targets to the data, as priors. Those targets are no longer scored.
    pub fn share_with(&mut self, data: Measurements, share: f64, run: &Run) -> Result<Measurements> {
        let rows = data.names().len();
        let mut pairs = self.gold.split(share, data.genes().len(), run);
        let listed = data.context().regulators.listed();
        let is_unlisted =
            |row: usize| row < data.genes().len() && listed.is_some_and(|listed| listed.binary_search(&row).is_err());
        pairs.retain(|pair| !is_unlisted(pair.0));
        let held_out = self.gold.positives.iter().filter(|pair| !self.gold.told.targets.contains(&pair.1)).count();
        if pairs.is_empty() || held_out == 0 {
            return Err(Error::Failed(format!(
                "`prior_share` = {share} leaves no edge for the prior, or none to score"
            )));
        }
        run.notice(format!(
            "gave {} of the gold standard to the learners as priors, and held out {held_out}",
            count(pairs.len(), "edge")
        ));
        let priors =
            Priors::new(pairs.into_iter().map(|(regulator, target)| Prior::listed(regulator, target)).collect())?;
        let context =
            Context { priors: priors.with_unmeasured(self.gold.genes[rows..].to_vec())?, ..data.context().clone() };
        Ok(data.with_context(context)?)
    }

    /// Scores the edges of `prepared` data; see [`score_apart`].
    pub fn score(&self, edges: &Edges, prepared: &Dataset) -> [Option<Scores>; 2] {
        let index: HashMap<&String, usize> = self.gold.genes.iter().zip(0..).collect();
        let numbers: Vec<usize> = prepared.names().iter().map(|name| index[name]).collect();
        let ranking = edges.ranked.iter().map(|edge| ((numbers[edge.regulator], numbers[edge.target]), edge.score));
        score_apart(&self.gold, ranking, &self.priors, self.universe)
    }
}

/// The scores of the pairs that are no prior edges, then those of all pairs. The second is none where the gold standard has
/// no prior edge, and the first where it has no other.
pub(crate) fn score_apart(
    gold: &Gold,
    ranking: impl Iterator<Item = (Pair, f64)> + Clone,
    priors: &HashSet<Pair>,
    universe: Universe,
) -> [Option<Scores>; 2] {
    let of_all = gold.score(ranking.clone(), gold.genes.len(), universe);
    if !gold.overlaps(priors) {
        return [of_all, None];
    }
    let mut others = gold.clone();
    others.told.pairs.clone_from(priors);
    [others.score(ranking, gold.genes.len(), universe), of_all]
}
