//! What each condition of a finished tree is worth: what it adds to its split, and how often it comes back.

use grn_core::{Condition, FitError, Member, Run, Split, Stream};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::alterations::Cohort;
use super::candidates::Candidates;
use super::ensemble::BAG;
use super::leaf::Moments;
use super::result::Fitted;
use super::scan::{Evidence, Node};
use super::split::{Search, keep_best};
use super::tree::Tree;
use super::{Config, ScoreKind};

/// A split on expression competes with this many regulators, those that split the node best.
const RIVALS: usize = 12;

struct Weighing<'a> {
    evidence: &'a Evidence,
    /// The regulators that are not in the module, ascending.
    allowed: Vec<usize>,
    candidates: &'a Candidates,
    config: &'a Config,
    stream: Stream,
}

/// Fills in the `members` of every split.
pub fn weigh_members(
    modules: &mut [Fitted],
    candidates: &Candidates,
    config: &Config,
    run: &Run,
) -> Result<(), FitError> {
    let steps = run.steps("resampling splits", modules.len());
    modules.par_iter_mut().enumerate().try_for_each(|(index, module)| {
        let (allowed, stream) = (module.outsiders(candidates), run.stream("stability", index));
        Weighing { evidence: &module.evidence, allowed, candidates, config, stream }.weigh(&mut module.tree);
        steps.tick()
    })
}

impl Weighing<'_> {
    fn weigh(&mut self, tree: &mut Tree) {
        let Some(branch) = &mut tree.branch else { return };
        let rivals = self.best_in_resamples(&branch.split, &tree.samples);
        let conditions = &branch.split.conditions;
        let gain = self.gain(conditions, &tree.samples);
        let member = |own: &Condition| {
            let others: Vec<Condition> = conditions.iter().copied().filter(|other| other != own).collect();
            let holds_alone = |&&sample: &&usize| {
                self.candidates.holds(own, sample) && self.candidates.side(&others, sample) != Some(true)
            };
            let comes_back = |rival: &&Option<Split>| {
                rival.iter().flat_map(|split| &split.conditions).any(|other| other.regulator == own.regulator)
            };
            Member {
                own_samples: tree.samples.iter().filter(holds_alone).count(),
                added_gain: gain - self.gain(&others, &tree.samples),
                stability: (!rivals.is_empty())
                    .then(|| rivals.iter().filter(comes_back).count() as f64 / rivals.len() as f64),
            }
        };
        branch.split.members = conditions.iter().map(member).collect();
        branch.children.iter_mut().for_each(|child| self.weigh(child));
    }

    fn gain(&self, conditions: &[Condition], samples: &[usize]) -> f64 {
        let [none, any] = [false, true].map(|side| {
            let own = samples.iter().filter(|&&sample| self.candidates.side(conditions, sample) == Some(side));
            own.fold(Moments::default(), |total, &sample| total + self.evidence.by_sample[sample])
        });
        self.evidence.prior.gain(none, any)
    }

    /// The best split of the same kind in each resample of a node, whatever it gains.
    fn best_in_resamples(&mut self, split: &Split, samples: &[usize]) -> Vec<Option<Split>> {
        let Self { candidates, evidence, config, .. } = *self;
        let resamples = if config.score == ScoreKind::Pooled { 0 } else { config.resamples };
        let size = (BAG * samples.len() as f64).ceil() as usize;
        let bags: Vec<Vec<usize>> =
            (0..resamples).map(|_| samples.sample(&mut self.stream, size).copied().collect()).collect();
        if split.significance.is_some() {
            let best = |bag: &Vec<usize>| {
                let cohort = Cohort::new(&candidates.alterations, evidence, bag);
                cohort.best().map(|rule| rule.split(&candidates.alterations))
            };
            return bags.iter().map(best).collect();
        }
        let (regulators, min_leaf) = (self.rivals(split, samples), (BAG * config.min_leaf as f64).ceil() as usize);
        let search = Search {
            regulators: &regulators,
            pathways: split.pathway.as_slice(),
            max_disjuncts: config.max_disjuncts,
            beam: 2,
        };
        bags.iter().map(|bag| Some(search.best(&mut Node::new(candidates, evidence, bag, min_leaf))?.0)).collect()
    }

    /// The split's own regulators and the best others, ascending.
    fn rivals(&self, split: &Split, samples: &[usize]) -> Vec<usize> {
        let mut node = Node::new(self.candidates, self.evidence, samples, self.config.min_leaf);
        let mut rays: Vec<_> = self.allowed.iter().filter_map(|&regulator| node.rays(regulator)[0]).collect();
        keep_best(&mut rays, RIVALS, |ray| ray.gain);
        let conditions = rays.iter().map(|ray| &ray.condition).chain(&split.conditions);
        let mut regulators: Vec<usize> = conditions.map(|condition| condition.regulator).collect();
        regulators.sort_unstable();
        regulators.dedup();
        regulators
    }
}
