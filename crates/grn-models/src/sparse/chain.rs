//! One Markov chain over networks, with the weights and noise levels integrated out.
//!
//! Every update has the same target: the prior times the marginal likelihood to a power.

use grn_core::{Stream, simd};
use rand::RngExt;

use super::drivers::Source;
use super::dynamics::Dynamics;
use super::kernel::{Extensions, MAX_PARENTS, Regression};
use super::lanes;
use super::prior::{Beliefs, MUTUAL, NEVER, Urn};
use super::problem::Problem;
use super::tally::Tally;

/// The updates of a gene's parents in one sweep: about as many as a gene has parents.
const MOVES: usize = 4;
/// The Dirichlet prior of the cells gives each one count, and one more for this many targets. So no cell dies out.
const TARGETS_PER_PSEUDOCOUNT: f64 = 100.0;

pub struct Chain<'a> {
    problem: &'a Problem,
    beliefs: &'a Beliefs<'a>,
    stream: Stream,
    urn: Urn<'a>,
    /// For each target: the columns that drive it, its cell, and its products with all columns in that cell.
    parents: Vec<Vec<usize>>,
    cells: Vec<usize>,
    products: Vec<f32>,
    /// The number of targets in each cell. Cells have a Dirichlet prior, so genes learn from each other what is usual.
    crowds: Vec<f64>,
    /// For each driver, its targets.
    children: Vec<Vec<usize>>,
    room: Extensions,
    /// For each column, over the moves of one visit: the probability that it is a parent, and that times its weight.
    chances: Vec<f32>,
    weighted_chances: Vec<f32>,
    pub tally: Tally,
    /// The tempered log marginal likelihood after each sweep.
    pub trace: Vec<f64>,
}

/// The odds of a Gibbs step's outcomes. Those of each column are in `room.gains`.
#[derive(Clone, Copy)]
struct Odds {
    of_no_column: f32,
    total: f32,
}

impl<'a> Chain<'a> {
    pub fn new(problem: &'a Problem, beliefs: &'a Beliefs<'a>, stream: Stream) -> Self {
        let (targets, drivers) = (problem.targets, beliefs.drivers);
        let mut crowds = vec![0.0; problem.cells.len()];
        crowds[problem.first_cell] = targets as f64;
        Self {
            problem,
            beliefs,
            stream,
            urn: Urn::new(beliefs, problem.width),
            parents: vec![Vec::new(); targets],
            cells: vec![problem.first_cell; targets],
            products: problem.first_products.clone(),
            crowds,
            children: vec![Vec::new(); drivers.all.len()],
            room: Extensions::new(problem.width),
            chances: vec![0.0; problem.width],
            weighted_chances: vec![0.0; problem.width],
            tally: Tally::new(targets, drivers.all.len(), drivers.columns()),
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

    /// Takes out one parent or none, and draws which column, if any, takes its place. That is a Gibbs step that
    /// adds, removes or swaps; its probabilities are tallied rather than its outcome.
    #[inline(always)]
    fn update_parents(&mut self, target: usize, tallies: bool) {
        let place = self.stream.random_range(0..=self.parents[target].len() as u32) as usize;
        if place < self.parents[target].len() {
            self.remove(target, place);
        }
        let products = &self.products[self.row(target)];
        self.regression(target).extend(&self.parents[target], products, &mut self.room);
        self.add_log_prior(target);
        let odds = self.exponentiate(self.parents[target].len());
        if tallies {
            self.tally_move(target, odds);
        }
        let point = self.stream.random::<f32>() * odds.total - odds.of_no_column;
        if let Some(column) = lanes::pick(&self.room.gains, point) {
            self.add(target, column);
        }
    }

    /// Turns each column's log Bayes factor into its log posterior odds.
    #[inline(always)]
    fn add_log_prior(&mut self, target: usize) {
        let (Beliefs { drivers, given, own_driver, .. }, log_odds) = (self.beliefs, &mut self.room.gains[..]);
        let forms = |driver: usize| drivers.all[driver].forms.clone();
        log_odds.iter_mut().zip(&self.urn.log_odds).for_each(|(odds, prior)| *odds += prior);
        for column in given[target].iter().flat_map(|given| forms(given.0)) {
            log_odds[column] += self.urn.log_odds_for(target, column) - self.urn.log_odds[column];
        }
        let itself = own_driver[target];
        for child in itself.iter().flat_map(|&itself| &self.children[itself]).filter_map(|&child| own_driver[child]) {
            log_odds[forms(child)].iter_mut().for_each(|odds| *odds += MUTUAL);
        }
        for taken in self.parents[target].iter().map(|&parent| drivers.owner[parent]).chain(itself) {
            log_odds[forms(taken)].fill(NEVER);
        }
        if self.parents[target].len() == MAX_PARENTS {
            log_odds.fill(NEVER);
        }
    }

    /// Turns log odds into odds, of which the largest is 1.
    #[inline(always)]
    fn exponentiate(&mut self, kept: usize) -> Odds {
        let odds = &mut self.room.gains[..];
        let top = lanes::max(odds).max(0.0);
        odds.iter_mut().for_each(|odds| *odds = lanes::exp(*odds - top));
        // A set of k parents picks each way to shrink with chance 1 / (k + 1), which the odds must undo.
        let of_no_column = lanes::exp(-top) * (kept + 2) as f32 / (kept + 1) as f32;
        Odds { of_no_column, total: lanes::sum(odds) + of_no_column }
    }

    /// Counts each column by its chance in this move, and the parents that stay as certain.
    #[inline(always)]
    fn tally_move(&mut self, target: usize, odds: Odds) {
        let (products, width) = (&self.products[self.row(target)], self.problem.width);
        let (_, weights) = self.regression(target).solve(&self.parents[target], |column| products[column]);
        let (chances, weighted) = (&mut self.chances[..width], &mut self.weighted_chances[..width]);
        let Extensions { gains, residuals, pivots, .. } = &self.room;
        let (gains, residuals, pivots, scale) =
            (&gains[..width], &residuals[..width], &pivots[..width], odds.total.recip());
        for column in 0..width {
            let chance = gains[column] * scale;
            chances[column] += chance;
            weighted[column] += chance * residuals[column] / pivots[column];
        }
        for (&parent, weight) in self.parents[target].iter().zip(weights) {
            chances[parent] += 1.0;
            weighted[parent] += weight;
        }
    }

    /// Adds the mean of a visit's moves to the tally, where the forms of a driver count as one edge.
    #[inline(always)]
    fn tally_visit(&mut self, target: usize) {
        let drivers = self.beliefs.drivers;
        let edges = &mut self.tally.edges[target * drivers.all.len()..][..drivers.all.len()];
        for (column, &driver) in drivers.owner.iter().enumerate() {
            edges[driver].probability += self.chances[column] / MOVES as f32;
            edges[driver].weighted_effect += self.weighted_chances[column] * drivers.sizes[column] / MOVES as f32;
        }
        self.chances.fill(0.0);
        self.weighted_chances.fill(0.0);
        self.tally.log_decay[target] += self.problem.cells[self.cells[target]].dynamics.decay.ln();
    }

    /// A Metropolis step to a neighbouring cell. Returns the evidence where it ends.
    #[inline(always)]
    fn update_cell(&mut self, target: usize) -> f64 {
        let (problem, old) = (self.problem, self.cells[target]);
        let before = self.evidence(target, &self.parents[target]);
        let direction = self.stream.random_range(0..Dynamics::DIRECTIONS) as usize;
        let Some(new) = Dynamics::neighbour(old, direction, problem.cells.len()) else { return before };
        let (after, _) = Regression { problem, cell: new, target }.solve(
            &self.parents[target],
            #[inline(always)]
            |column| problem.product(new, column, target),
        );
        let pseudocount = 1.0 + problem.targets as f64 / TARGETS_PER_PSEUDOCOUNT;
        let prior_ratio = (self.crowds[new] + pseudocount) / (self.crowds[old] - 1.0 + pseudocount);
        if !self.accepts((after - before).exp() * prior_ratio) {
            return before;
        }
        self.cells[target] = new;
        self.crowds[old] -= 1.0;
        self.crowds[new] += 1.0;
        let row = self.row(target);
        for (column, product) in self.products[row].iter_mut().enumerate() {
            *product = problem.product(new, column, target);
        }
        after
    }

    /// A Metropolis step that turns a random edge round. Single moves would have to pass through no edge, or both.
    fn reverse_an_edge(&mut self) {
        let target = self.stream.random_range(0..self.problem.targets as u32) as usize;
        let count = self.parents[target].len();
        if count == 0 || self.beliefs.own_driver[target].is_none() {
            return;
        }
        let place = self.stream.random_range(0..count as u32) as usize;
        let column = self.parents[target][place];
        let Some((source, reversed)) = self.reversal(target, column) else { return };

        let before = self.evidence(target, &self.parents[target]) + self.evidence(source, &self.parents[source]);
        self.remove(target, place);
        let with_reversed = [&self.parents[source][..], &[reversed]].concat();
        let after = self.evidence(target, &self.parents[target]) + self.evidence(source, &with_reversed);
        let log_prior_ratio =
            f64::from(self.urn.log_odds_for(source, reversed) - self.urn.log_odds_for(target, column));
        let proposal_ratio = count as f64 / with_reversed.len() as f64;
        if self.accepts((after - before + log_prior_ratio).exp() * proposal_ratio) {
            self.add(source, reversed);
        } else {
            self.add(target, column);
        }
    }

    /// The gene behind `column`, and the column by which `target` would drive it in the same form, if it may.
    fn reversal(&self, target: usize, column: usize) -> Option<(usize, usize)> {
        let (drivers, itself) = (self.beliefs.drivers, self.beliefs.own_driver[target]?);
        let driver = &drivers.all[drivers.owner[column]];
        let Source::Regulator(source) = driver.source else { return None };
        let has_room = self.parents.get(source).is_some_and(|parents| parents.len() < MAX_PARENTS);
        let reversed = drivers.all[itself].forms.start + column - driver.forms.start;
        (has_room && !self.children[itself].contains(&source)).then_some((source, reversed))
    }

    #[inline(always)]
    fn accepts(&mut self, ratio: f64) -> bool {
        self.stream.random::<f64>() < ratio
    }

    /// Where a target has its products.
    #[inline(always)]
    fn row(&self, target: usize) -> std::ops::Range<usize> {
        target * self.problem.width..(target + 1) * self.problem.width
    }

    #[inline(always)]
    fn regression(&self, target: usize) -> Regression<'a> {
        Regression { problem: self.problem, cell: self.cells[target], target }
    }

    fn evidence(&self, target: usize, parents: &[usize]) -> f64 {
        let products = &self.products[self.row(target)];
        self.regression(target).solve(parents, |column| products[column]).0
    }

    fn add(&mut self, target: usize, column: usize) {
        self.parents[target].push(column);
        self.children[self.beliefs.drivers.owner[column]].push(target);
        self.urn.count(target, column, 1.0);
    }

    fn remove(&mut self, target: usize, place: usize) {
        let column = self.parents[target].swap_remove(place);
        let children = &mut self.children[self.beliefs.drivers.owner[column]];
        if let Some(position) = children.iter().position(|&child| child == target) {
            children.swap_remove(position);
        }
        self.urn.count(target, column, -1.0);
    }
}
