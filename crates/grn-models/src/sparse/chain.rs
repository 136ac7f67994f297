//! One Markov chain over networks, with the weights and noise levels integrated out.
//!
//! Every update has the same target: the prior times the marginal likelihood to a power.

use grn_core::{Stream, simd};
use rand::RngExt;

use super::drivers::Source;
use super::dynamics::Dynamics;
use super::kernel::{self, Extensions, MAX_PARENTS, Regression};
use super::prior::{Beliefs, MUTUAL, NEVER, Urn};
use super::problem::{LANES, Problem};

/// The updates of a gene's parents in one sweep.
const MOVES: usize = 4;

/// Sums over the sweeps after the burn-in.
#[derive(Clone, Default)]
pub struct Tally {
    pub sweeps: f32,
    /// Targets x drivers: the probability of the edge, and that times its effect.
    pub edges: Vec<(f32, f32)>,
    /// For each column, the number of its edges.
    pub columns: Vec<f32>,
    /// For each target, the log of its rate of decay.
    pub log_decay: Vec<f64>,
}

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
    /// For each column, over the moves of one visit: the probability that it is added, and that times its weight.
    added: Vec<f32>,
    added_weights: Vec<f32>,
    pub tally: Tally,
    /// The tempered log marginal likelihood after each sweep.
    pub trace: Vec<f64>,
}

impl<'a> Chain<'a> {
    pub fn new(problem: &'a Problem, beliefs: &'a Beliefs<'a>, stream: Stream) -> Self {
        let (targets, drivers) = (problem.targets, beliefs.drivers);
        let mut crowds = vec![0.0; problem.cells.len()];
        crowds[problem.start.0] = targets as f64;
        Self {
            problem,
            beliefs,
            stream,
            urn: Urn::new(beliefs, problem.width),
            parents: vec![Vec::new(); targets],
            cells: vec![problem.start.0; targets],
            products: problem.start.1.clone(),
            crowds,
            children: vec![Vec::new(); drivers.all.len()],
            room: Extensions::new(problem.width),
            added: vec![0.0; problem.width],
            added_weights: vec![0.0; problem.width],
            tally: Tally {
                sweeps: 0.0,
                edges: vec![(0.0, 0.0); targets * drivers.all.len()],
                columns: vec![0.0; drivers.columns()],
                log_decay: vec![0.0; targets],
            },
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
                    evidence += self.update_cell(target);
                    for _ in 0..MOVES {
                        self.update_parents(target, tallies);
                    }
                    if tallies {
                        self.tally_visit(target);
                    }
                    self.reverse_an_edge();
                }
                evidence
            },
        );
        self.trace.push(evidence);
    }

    /// Takes out one parent or none, and draws which column, if any, takes its place. That is a Gibbs step that
    /// adds, removes or swaps; its probabilities are tallied rather than its outcome.
    #[inline(always)]
    fn update_parents(&mut self, target: usize, tallies: bool) {
        let place = self.stream.random_range(0..=self.parents[target].len() as u32) as usize;
        if place < self.parents[target].len() {
            self.remove(target, place);
        }
        let (drivers, kept) = (self.beliefs.drivers, self.parents[target].len());
        let products = &self.products[target * self.problem.width..][..self.problem.width];
        self.regression(target).extend(&self.parents[target], products, &mut self.room);

        let weights = &mut self.room.gains[..];
        weights.iter_mut().zip(&self.urn.log_odds).for_each(|(weight, odds)| *weight += odds);
        for column in self.beliefs.given[target].iter().flat_map(|given| drivers.all[given.0].forms.clone()) {
            weights[column] += self.urn.log_odds_for(target, column) - self.urn.log_odds[column];
        }
        let own = self.beliefs.own_driver[target];
        for driver in
            own.iter().flat_map(|&own| &self.children[own]).filter_map(|&child| self.beliefs.own_driver[child])
        {
            weights[drivers.all[driver].forms.clone()].iter_mut().for_each(|weight| *weight += MUTUAL);
        }
        for driver in self.parents[target].iter().map(|&parent| drivers.owner[parent]).chain(own) {
            weights[drivers.all[driver].forms.clone()].fill(NEVER);
        }
        if kept == MAX_PARENTS {
            weights.fill(NEVER);
        }
        let top = kernel::max(weights).max(0.0);
        weights.iter_mut().for_each(|weight| *weight = kernel::exp(*weight - top));
        // A set of k parents picks each way to shrink with chance 1 / (k + 1), which the weights must undo.
        let (some, none) = (kernel::sum(weights), kernel::exp(-top) * (kept + 2) as f32 / (kept + 1) as f32);
        if tallies {
            let (scale, width) = ((some + none).recip(), weights.len());
            let (added, added_weights) = (&mut self.added[..width], &mut self.added_weights[..width]);
            let (residuals, pivots) = (&self.room.residuals[..width], &self.room.pivots[..width]);
            for column in 0..width {
                added[column] += weights[column] * scale;
                added_weights[column] += weights[column] * scale * residuals[column] / pivots[column];
            }
            self.parents[target].iter().for_each(|&parent| added[parent] += 1.0);
            let solved = Regression { problem: self.problem, cell: self.cells[target], target }
                .solve(&self.parents[target], |column| products[column])
                .1;
            self.parents[target].iter().zip(solved).for_each(|(&parent, weight)| added_weights[parent] += weight);
        }
        if let Some(column) = pick(weights, self.stream.random::<f32>() * (some + none) - none) {
            self.add(target, column);
        }
    }

    /// A Metropolis step to a neighbouring cell. Returns the evidence where it ends.
    #[inline(always)]
    fn update_cell(&mut self, target: usize) -> f64 {
        let (problem, old) = (self.problem, self.cells[target]);
        let before = self.evidence(target, &self.parents[target]);
        let Some(cell) = Dynamics::neighbour(old, self.stream.random_range(0..8u32) as usize, problem.cells.len())
        else {
            return before;
        };
        let after = Regression { problem, cell, target }
            .solve(
                &self.parents[target],
                #[inline(always)]
                |column| problem.product(cell, column, target),
            )
            .0;
        let pseudo = 1.0 + problem.targets as f64 / 100.0;
        if self.stream.random::<f64>()
            >= (after - before).exp() * (self.crowds[cell] + pseudo) / (self.crowds[old] - 1.0 + pseudo)
        {
            return before;
        }
        (self.cells[target], self.crowds[old], self.crowds[cell]) =
            (cell, self.crowds[old] - 1.0, self.crowds[cell] + 1.0);
        for (column, product) in self.products[target * problem.width..][..problem.width].iter_mut().enumerate() {
            *product = problem.product(cell, column, target);
        }
        after
    }

    /// A Metropolis step that turns a random edge round. Single moves would have to pass through no edge, or both.
    fn reverse_an_edge(&mut self) {
        let (drivers, target) =
            (self.beliefs.drivers, self.stream.random_range(0..self.problem.targets as u32) as usize);
        let (Some(own), count @ 1..) = (self.beliefs.own_driver[target], self.parents[target].len()) else { return };
        let place = self.stream.random_range(0..count as u32) as usize;
        let column = self.parents[target][place];
        let driver = &drivers.all[drivers.owner[column]];
        let Source::Regulator(source) = driver.source else { return };
        if source >= self.problem.targets
            || self.children[own].contains(&source)
            || self.parents[source].len() == MAX_PARENTS
        {
            return;
        }
        let reversed = drivers.all[own].forms.start + column - driver.forms.start;
        let before = self.evidence(target, &self.parents[target]) + self.evidence(source, &self.parents[source]);
        self.remove(target, place);
        let after = self.evidence(target, &self.parents[target])
            + self.evidence(source, &[&self.parents[source][..], &[reversed]].concat());
        let prior = f64::from(self.urn.log_odds_for(source, reversed) - self.urn.log_odds_for(target, column));
        let accepts = self.stream.random::<f64>()
            < (after - before + prior).exp() * count as f64 / (self.parents[source].len() + 1) as f64;
        if accepts { self.add(source, reversed) } else { self.add(target, column) }
    }

    #[inline(always)]
    fn tally_visit(&mut self, target: usize) {
        let drivers = self.beliefs.drivers;
        let edges = &mut self.tally.edges[target * drivers.all.len()..][..drivers.all.len()];
        for (column, &driver) in drivers.owner.iter().enumerate() {
            edges[driver].0 += self.added[column] / MOVES as f32;
            edges[driver].1 += self.added_weights[column] * drivers.sizes[column] / MOVES as f32;
        }
        self.added.fill(0.0);
        self.added_weights.fill(0.0);
        self.tally.log_decay[target] += self.problem.cells[self.cells[target]].dynamics.decay.ln();
    }

    #[inline(always)]
    fn regression(&self, target: usize) -> Regression<'a> {
        Regression { problem: self.problem, cell: self.cells[target], target }
    }

    fn evidence(&self, target: usize, parents: &[usize]) -> f64 {
        self.regression(target).solve(parents, |column| self.products[target * self.problem.width + column]).0
    }

    fn add(&mut self, target: usize, column: usize) {
        self.parents[target].push(column);
        self.children[self.beliefs.drivers.owner[column]].push(target);
        self.urn.count(target, column, 1.0);
    }

    fn remove(&mut self, target: usize, place: usize) {
        let column = self.parents[target].swap_remove(place);
        let children = &mut self.children[self.beliefs.drivers.owner[column]];
        children.iter().position(|&child| child == target).map(|position| children.swap_remove(position));
        self.urn.count(target, column, -1.0);
    }
}

/// The column in which the running sum of `weights` passes `point`; none if that is below zero.
#[inline(always)]
fn pick(weights: &[f32], mut point: f32) -> Option<usize> {
    if point < 0.0 {
        return None;
    }
    for (block, values) in weights.as_chunks::<LANES>().0.iter().enumerate() {
        let total = values.iter().sum::<f32>();
        if point < total {
            let passes = |value: &f32| {
                point -= value;
                point < 0.0
            };
            return values.iter().position(passes).map(|lane| block * LANES + lane);
        }
        point -= total;
    }
    None
}
