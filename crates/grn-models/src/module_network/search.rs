//! Hard EM: a tree step and a reassignment step, neither of which lowers the objective.

use grn_core::{FitError, Run, Stop};
use rayon::prelude::*;

use super::Config;
use super::candidates::Candidates;
use super::network::{Graph, Network};
use super::predictor::Response;
use super::scan::Evidence;
use super::split::Search;
use super::tree::{Growth, Tree};

/// What a tree is scored on, and how genes choose their module.
pub trait Score: Sync {
    /// A module, reduced to moments for each sample.
    fn evidence(&self, module: usize, members: &[usize]) -> Evidence;

    /// Moves genes, keeping the graph acyclic.
    fn reassign(&mut self, network: &mut Network, graph: &mut Graph);

    /// The objective without the trees' structure prior.
    fn objective(&self, network: &Network) -> f64;

    /// How a gene of a module follows the value of its leaf.
    fn response(&self, gene: usize) -> Response;
}

pub struct HardEm<'a> {
    pub config: &'a Config,
    pub candidates: &'a Candidates,
    /// For each module, the splits on alterations that its tree starts with.
    pub tops: Vec<Tree>,
    pub run: &'a Run,
}

impl HardEm<'_> {
    /// Returns the objective after each iteration, and why it stopped.
    pub fn run(&self, score: &mut dyn Score, network: &mut Network) -> Result<(Vec<f64>, Stop), FitError> {
        // A module's best regulators correlate with it, so clustering has put them inside it. The first trees may
        // therefore test any regulator, which then leaves its module, and is free to join any other that is legal.
        let mut grown_for = network.members();
        let steps = self.run.steps("growing trees", grown_for.len());
        let first = (0..grown_for.len()).into_par_iter().map(|module| {
            steps.tick()?;
            let members = &grown_for[module];
            Ok(if members.is_empty() {
                Tree::stump(self.candidates.samples)
            } else {
                self.grow(module, &score.evidence(module, members), &self.candidates.regulators)
            })
        });
        network.trees = first.collect::<Result<_, FitError>>()?;
        for regulator in network.trees.iter().flat_map(Tree::regulators) {
            network.module_of.get_mut(regulator).into_iter().for_each(|module| *module = None);
        }

        let mut graph = Graph::of(network);
        let values = (network.module_of.len() * self.candidates.samples) as f64;
        let mut trace: Vec<f64> = Vec::new();
        for iteration in 1..=self.config.max_iterations {
            self.run.progress("moving genes", iteration, self.config.max_iterations)?;
            score.reassign(network, &mut graph);
            let objective = |network: &Network| {
                score.objective(network) + network.trees.iter().map(|tree| tree.log_prior(self.candidates)).sum::<f64>()
            };
            let has_settled = |now: f64| trace.last().is_some_and(|last| now - last < self.config.tolerance * values);
            // Trees cost far more than moves, so they wait until the genes have settled.
            let mut now = objective(network);
            if has_settled(now) {
                self.tree_step(score, network, &mut graph, &mut grown_for)?;
                now = objective(network);
            }
            let converged = has_settled(now);
            trace.push(now);
            if converged {
                return Ok((trace, Stop::Converged { iterations: iteration }));
            }
        }
        Ok((trace, Stop::IterationLimit { iterations: self.config.max_iterations }))
    }

    /// Grows a new tree for each module whose members have changed, and takes it if it is better and still legal.
    fn tree_step(
        &self,
        score: &dyn Score,
        network: &mut Network,
        graph: &mut Graph,
        grown_for: &mut Vec<Vec<usize>>,
    ) -> Result<(), FitError> {
        let members = network.members();
        let is_legal = |network: &Network, barred: &[bool], regulator: usize| {
            network.home(regulator).is_none_or(|home| !barred[home])
        };
        let steps = self.run.steps("growing trees", members.len());
        let propose = |module: usize| {
            steps.tick()?;
            if members[module].is_empty() {
                return Ok(Some(Tree::stump(self.candidates.samples)));
            }
            let barred = graph.downstream(module);
            let allowed: Vec<usize> = self
                .candidates
                .regulators
                .iter()
                .copied()
                .filter(|&regulator| is_legal(network, &barred, regulator))
                .collect();
            let evidence = score.evidence(module, &members[module]);
            let merit =
                |tree: &Tree| tree.score(&evidence.prior, &evidence.by_sample) + tree.log_prior(self.candidates);
            Ok(Some(self.grow(module, &evidence, &allowed))
                .filter(|tree| merit(tree) > merit(&network.trees[module]) + 1e-9))
        };
        let changed: Vec<usize> = (0..members.len()).filter(|&module| members[module] != grown_for[module]).collect();
        let proposals = changed.par_iter().map(|&module| propose(module)).collect::<Result<Vec<_>, FitError>>()?;
        for (module, tree) in changed.into_iter().zip(proposals) {
            let barred = graph.downstream(module);
            if let Some(tree) =
                tree.filter(|tree| tree.regulators().all(|regulator| is_legal(network, &barred, regulator)))
            {
                graph.replace_tree(network, module, tree);
            }
        }
        *grown_for = members;
        Ok(())
    }

    fn grow(&self, module: usize, evidence: &Evidence, regulators: &[usize]) -> Tree {
        let Config { max_disjuncts, beam, min_leaf, max_depth, .. } = *self.config;
        let pathways: Vec<usize> = (0..self.candidates.pathways.len()).collect();
        let search = Search { regulators, pathways: &pathways, max_disjuncts, beam };
        let growth = Growth { candidates: self.candidates, evidence, min_leaf };
        growth.grow_below(&self.tops[module], max_depth, &mut |node| {
            search.best(node).filter(|found| found.1 > 0.0).map(|found| found.0)
        })
    }
}
