//! One Markov chain over networks, with the weights and noise levels integrated out.
//!
//! Every update has the same target: the prior times the marginal likelihood to a power.

use std::borrow::Cow;

use grn_core::{Stream, simd};
use rand::RngExt;

use super::candidates::Candidates;
use super::drivers::Source;
use super::dynamics::Dynamics;
use super::kernel::{Extensions, MAX_PARENTS, Regression};
use super::lanes;
use super::prior::{Beliefs, MUTUAL, NEVER, Urn};
use super::problem::Problem;
use super::tally::Tally;
use super::window::Window;

/// The updates of a gene's parents in one sweep: about as many as a gene has parents.
const MOVES: usize = 4;
/// The Dirichlet prior of the cells gives each one count, and one more for this many targets. So no cell dies out.
const TARGETS_PER_PSEUDOCOUNT: f64 = 100.0;

pub struct Chain<'a> {
    problem: &'a Problem,
    beliefs: &'a Beliefs<'a>,
    stream: Stream,
    candidates: &'a [Candidates],
    urn: Urn<'a>,
    /// For each target: the slots of its window that drive it, its cell, and its product with each slot in that cell.
    parents: Vec<Vec<usize>>,
    cells: Vec<usize>,
    products: Vec<Cow<'a, [f32]>>,
    /// The number of targets in each cell. Cells have a Dirichlet prior, so genes learn from each other what is usual.
    crowds: Vec<f64>,
    /// For each driver, those of its targets that are drivers too.
    children: Vec<Vec<usize>>,
    room: Extensions,
    gathered: Vec<f32>,
    /// For each slot, over the moves of one visit: the probability that it is a parent, and that times its weight.
    chances: Vec<f32>,
    weighted_chances: Vec<f32>,
    pub tally: Tally,
    /// The tempered log marginal likelihood after each sweep.
    pub trace: Vec<f64>,
}

/// The odds of a Gibbs step's outcomes. Those of each slot are in `room.gains`.
#[derive(Clone, Copy)]
struct Odds {
    of_no_slot: f32,
    total: f32,
}

impl<'a> Chain<'a> {
    pub fn new(problem: &'a Problem, beliefs: &'a Beliefs<'a>, candidates: &'a [Candidates], stream: Stream) -> Self {
        let (targets, drivers) = (problem.targets, beliefs.drivers);
        let mut crowds = vec![0.0; problem.cells.len()];
        crowds[problem.first_cell] = targets as f64;
        Self {
            problem,
            beliefs,
            stream,
            candidates,
            urn: Urn::new(beliefs, problem.width),
            parents: vec![Vec::new(); targets],
            cells: vec![problem.first_cell; targets],
            products: candidates.iter().map(|own| own.products.as_slice().into()).collect(),
            crowds,
            children: vec![Vec::new(); drivers.all.len()],
            room: Extensions::new(problem.width),
            gathered: vec![0.0; problem.width],
            chances: vec![0.0; problem.width],
            weighted_chances: vec![0.0; problem.width],
            tally: Tally::new(candidates.iter().map(|own| own.window.drivers.len()), drivers.columns()),
            trace: Vec::new(),
        }
    }

    /// A sweep that is not tallied, and may adapt the prior.
    pub fn warm_up(&mut self, adapts: bool) {
        self.sweep(false);
        if adapts {
            self.urn.share_forms();
        }
    }

    pub fn sample(&mut self) {
        self.sweep(true);
        self.tally.sweeps += 1.0;
        self.tally.columns.iter_mut().zip(&self.urn.by_column).for_each(|(total, now)| *total += now);
    }

    fn sweep(&mut self, tallies: bool) {
        let evidence = simd::dispatch(
            #[inline(always)]
            || {
                let mut evidence = 0.0;
                for target in 0..self.problem.targets {
                    evidence += self.visit(target, tallies);
                }
                evidence
            },
        );
        self.trace.push(evidence);
    }

    /// Updates one target, and returns its evidence.
    #[inline(always)]
    fn visit(&mut self, target: usize, tallies: bool) -> f64 {
        let evidence = self.update_cell(target);
        for _ in 0..MOVES {
            self.update_parents(target, tallies);
        }
        if tallies {
            self.tally_visit(target);
        }
        self.reverse_an_edge();
        evidence
    }

    /// Takes out one parent or none, and draws which slot, if any, takes its place. That is a Gibbs step that
    /// adds, removes or swaps; its probabilities are tallied rather than its outcome.
    #[inline(always)]
    fn update_parents(&mut self, target: usize, tallies: bool) {
        let place = self.stream.random_range(0..=self.parents[target].len() as u32) as usize;
        if place < self.parents[target].len() {
            self.remove(target, place);
        }
        let window = self.window(target);
        self.regression(target).extend(&self.parents[target], window, &self.products[target], &mut self.room);
        self.add_log_prior(target);
        let odds = self.exponentiate(target);
        if tallies {
            self.tally_move(target, odds);
        }
        let point = self.stream.random::<f32>() * odds.total - odds.of_no_slot;
        if let Some(slot) = lanes::pick(&self.room.gains[..window.width()], point) {
            self.add(target, slot);
        }
    }

    /// Turns each slot's log Bayes factor into its log posterior odds.
    #[inline(always)]
    fn add_log_prior(&mut self, target: usize) {
        let (Beliefs { drivers, given, own_driver, .. }, window) = (self.beliefs, self.window(target));
        let log_odds = &mut self.room.gains[..window.width()];
        let slots = |driver: usize| window.slots(&drivers.all[driver].forms);
        let priors = window.view(&self.urn.log_odds, NEVER, &mut self.gathered);
        log_odds.iter_mut().zip(priors).for_each(|(odds, prior)| *odds += prior);
        for slot in given[target].iter().flat_map(|given| slots(given.0)) {
            log_odds[slot] += self.urn.log_odds_for(target, window.columns[slot] as usize) - priors[slot];
        }
        let itself = own_driver[target];
        for &child in itself.iter().flat_map(|&itself| &self.children[itself]) {
            log_odds[slots(child)].iter_mut().for_each(|odds| *odds += MUTUAL);
        }
        let parents = self.parents[target].iter().map(|&slot| drivers.owner[window.columns[slot] as usize]);
        for taken in parents.chain(itself) {
            log_odds[slots(taken)].fill(NEVER);
        }
        if self.parents[target].len() == MAX_PARENTS {
            log_odds.fill(NEVER);
        }
    }

    /// Turns log odds into odds, of which the largest is 1.
    #[inline(always)]
    fn exponentiate(&mut self, target: usize) -> Odds {
        let (kept, width) = (self.parents[target].len(), self.window(target).width());
        let odds = &mut self.room.gains[..width];
        let top = lanes::max(odds).max(0.0);
        odds.iter_mut().for_each(|odds| *odds = lanes::exp(*odds - top));
        // A set of k parents picks each way to shrink with chance 1 / (k + 1), which the odds must undo.
        let of_no_slot = lanes::exp(-top) * (kept + 2) as f32 / (kept + 1) as f32;
        Odds { of_no_slot, total: lanes::sum(odds) + of_no_slot }
    }

    /// Counts each slot by its chance in this move, and the parents that stay as certain.
    #[inline(always)]
    fn tally_move(&mut self, target: usize, odds: Odds) {
        let (products, window) = (&self.products[target], self.window(target));
        let (_, weights) = self.regression(target).solve(&self.parents[target], window, |slot| products[slot]);
        let (width, scale) = (window.width(), odds.total.recip());
        let (chances, weighted) = (&mut self.chances[..width], &mut self.weighted_chances[..width]);
        let Extensions { gains, residuals, pivots, .. } = &self.room;
        let (gains, residuals, pivots) = (&gains[..width], &residuals[..width], &pivots[..width]);
        for slot in 0..width {
            let chance = gains[slot] * scale;
            chances[slot] += chance;
            weighted[slot] += chance * residuals[slot] / pivots[slot];
        }
        for (&parent, weight) in self.parents[target].iter().zip(weights) {
            chances[parent] += 1.0;
            weighted[parent] += weight;
        }
    }

    /// Adds the mean of a visit's moves to the tally, where the forms of a driver count as one edge.
    #[inline(always)]
    fn tally_visit(&mut self, target: usize) {
        let window = self.window(target);
        let (sizes, edges) = (&self.beliefs.drivers.sizes, &mut self.tally.edges[target]);
        for (slot, (&column, &owner)) in window.columns.iter().zip(&window.owners).enumerate() {
            let edge = &mut edges[owner as usize];
            edge.probability += self.chances[slot] / MOVES as f32;
            edge.weighted_effect += self.weighted_chances[slot] * sizes[column as usize] / MOVES as f32;
        }
        self.chances[..window.width()].fill(0.0);
        self.weighted_chances[..window.width()].fill(0.0);
        self.tally.log_decay[target] += self.problem.cells[self.cells[target]].dynamics.decay.ln();
    }

    /// The tally, with the log odds of each edge that the chain ends on. They rank edges that it never lets go of.
    pub fn finish(mut self) -> Tally {
        for target in 0..self.problem.targets {
            let (parents, window) = (&self.parents[target], self.window(target));
            let with_all = self.evidence(target, parents);
            for (place, &slot) in parents.iter().enumerate() {
                let without = self.evidence(target, &[&parents[..place], &parents[place + 1..]].concat());
                let prior = self.urn.log_odds_for(target, window.columns[slot] as usize);
                self.tally.edges[target][window.owners[slot] as usize].last_log_odds =
                    (with_all - without) as f32 + prior;
            }
        }
        self.tally
    }

    /// A Metropolis step to a neighbouring cell. Returns the evidence where it ends.
    #[inline(always)]
    fn update_cell(&mut self, target: usize) -> f64 {
        let (problem, window, old) = (self.problem, self.window(target), self.cells[target]);
        let before = self.evidence(target, &self.parents[target]);
        let direction = self.stream.random_range(0..Dynamics::DIRECTIONS) as usize;
        let Some(new) = Dynamics::neighbour(old, direction, problem.cells.len()) else { return before };
        let (after, _) = Regression { problem, cell: new, target }.solve(
            &self.parents[target],
            window,
            #[inline(always)]
            |slot| problem.product(new, window.columns[slot] as usize, target),
        );
        let pseudocount = 1.0 + problem.targets as f64 / TARGETS_PER_PSEUDOCOUNT;
        let prior_ratio = (self.crowds[new] + pseudocount) / (self.crowds[old] - 1.0 + pseudocount);
        if !self.accepts((after - before).exp() * prior_ratio) {
            return before;
        }
        self.cells[target] = new;
        self.crowds[old] -= 1.0;
        self.crowds[new] += 1.0;
        for (product, &column) in self.products[target].to_mut().iter_mut().zip(&window.columns) {
            *product = problem.product(new, column as usize, target);
        }
        after
    }

    /// A Metropolis step that turns a random edge round. Single moves would have to pass through no edge, or both.
    fn reverse_an_edge(&mut self) {
        let target = self.stream.random_range(0..self.problem.targets as u32) as usize;
        if self.beliefs.own_driver[target].is_none() || self.parents[target].is_empty() {
            return;
        }
        let count = self.parents[target].len();
        let place = self.stream.random_range(0..count as u32) as usize;
        let slot = self.parents[target][place];
        let Some((source, reversed)) = self.reversal(target, slot) else { return };

        let before = self.evidence(target, &self.parents[target]) + self.evidence(source, &self.parents[source]);
        self.remove(target, place);
        let with_reversed = [&self.parents[source][..], &[reversed]].concat();
        let after = self.evidence(target, &self.parents[target]) + self.evidence(source, &with_reversed);
        let prior = |target: usize, slot: usize| f64::from(self.urn.log_odds_for(target, self.column(target, slot)));
        let log_prior_ratio = prior(source, reversed) - prior(target, slot);
        let proposal_ratio = count as f64 / with_reversed.len() as f64;
        if self.accepts((after - before + log_prior_ratio).exp() * proposal_ratio) {
            self.add(source, reversed);
        } else {
            self.add(target, slot);
        }
    }

    /// The gene behind a slot of `target`, and that gene's slot in which `target` would drive it in the same form.
    fn reversal(&self, target: usize, slot: usize) -> Option<(usize, usize)> {
        let (drivers, itself, column) =
            (self.beliefs.drivers, self.beliefs.own_driver[target]?, self.column(target, slot));
        let driver = drivers.owner[column];
        let Source::Regulator(source) = drivers.all[driver].source else { return None };
        let has_room = self.parents.get(source)?.len() < MAX_PARENTS;
        let reversed =
            self.window(source).slot(drivers.all[itself].forms.start + column - drivers.all[driver].forms.start)?;
        (has_room && !self.children[itself].contains(&driver)).then_some((source, reversed))
    }

    #[inline(always)]
    fn accepts(&mut self, ratio: f64) -> bool {
        self.stream.random::<f64>() < ratio
    }

    #[inline(always)]
    fn window(&self, target: usize) -> &'a Window {
        &self.candidates[target].window
    }

    fn column(&self, target: usize, slot: usize) -> usize {
        self.window(target).columns[slot] as usize
    }

    #[inline(always)]
    fn regression(&self, target: usize) -> Regression<'a> {
        Regression { problem: self.problem, cell: self.cells[target], target }
    }

    fn evidence(&self, target: usize, parents: &[usize]) -> f64 {
        let products = &self.products[target];
        self.regression(target).solve(parents, self.window(target), |slot| products[slot]).0
    }

    fn add(&mut self, target: usize, slot: usize) {
        let column = self.column(target, slot);
        self.parents[target].push(slot);
        self.children[self.beliefs.drivers.owner[column]].extend(self.beliefs.own_driver[target]);
        self.urn.count(target, column, 1.0);
    }

    fn remove(&mut self, target: usize, place: usize) {
        let slot = self.parents[target].swap_remove(place);
        let column = self.column(target, slot);
        if let Some(itself) = self.beliefs.own_driver[target] {
            self.children[self.beliefs.drivers.owner[column]].retain(|&child| child != itself);
        }
        self.urn.count(target, column, -1.0);
    }
}
