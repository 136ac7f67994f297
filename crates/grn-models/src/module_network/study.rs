//! Do pathways explain modules better than random sets of regulators would?
//!
//! A set's merit is the net gain of the best root split within it, a single condition or a disjunction, summed over
//! modules. Its controls have as many regulators, each of about the same variance as one of the set's. Where there
//! are alterations, sets are judged by those, and matched on how many samples have them.

use std::collections::BTreeMap;

use grn_core::{Controls, FitError, PathwayClass, PathwayUse, Run, Stream, Table};
use rand::RngExt;
use rayon::prelude::*;

use super::alterations::Cohort;
use super::result::Outcome;
use super::scan::{Node, Ray};
use super::split::{disjunctions, keep_best};

/// A control gene is drawn from this many places around its model, in order of variance.
const NEIGHBOURS: usize = 40;

/// What one set, or one class of sets, achieved.
#[derive(Clone, Default)]
struct Tally {
    regulators: usize,
    splits: usize,
    gain: f64,
    /// The merit of the real set, then of each control; empty without controls.
    merits: Vec<f64>,
}

impl Tally {
    fn summary(&self) -> PathwayUse {
        let controls = self.merits.split_first().map(|(&merit, random)| Controls {
            merit,
            random_merit: random.iter().sum::<f64>() / random.len() as f64,
            p: self.merits.iter().filter(|&&other| other >= merit).count() as f64 / self.merits.len() as f64,
        });
        PathwayUse { regulators: self.regulators, splits: self.splits, gain: self.gain, controls }
    }
}

impl Outcome<'_> {
    /// The table `pathways`, and the use of each class. A class is the description column of the GMT.
    pub fn study(&self, run: &Run) -> Result<(Table, Vec<PathwayClass>), FitError> {
        let pathways = self.data.pathways();
        let tally = |(genes, altered): (&Vec<usize>, &Vec<usize>)| Tally {
            regulators: genes.len() + altered.len(),
            ..Tally::default()
        };
        let mut sets: Vec<Tally> =
            self.candidates.pathways.iter().zip(&self.candidates.alterations.pathways).map(tally).collect();
        for split in self.modules.iter().flat_map(|module| module.tree.splits()) {
            if let Some(pathway) = split.pathway {
                sets[pathway].splits += 1;
                sets[pathway].gain += split.gain;
            }
        }
        if self.config.controls > 0 {
            sets.iter_mut().zip(self.merits(run)?).for_each(|(set, merits)| set.merits = merits);
        }
        let mut classes: BTreeMap<&str, (usize, Tally)> = BTreeMap::new();
        for (pathway, set) in pathways.iter().zip(&sets) {
            let (count, class) = classes.entry(&pathway.description).or_default();
            *count += 1;
            (class.regulators, class.splits, class.gain) =
                (class.regulators + set.regulators, class.splits + set.splits, class.gain + set.gain);
            class.merits.resize(set.merits.len(), 0.0);
            class.merits.iter_mut().zip(&set.merits).for_each(|(total, merit)| *total += merit);
        }
        let by_set = Table::new("pathways")
            .text("pathway", pathways.iter().map(|pathway| &pathway.name))
            .text("class", pathways.iter().map(|pathway| &pathway.description));
        let by_set = PathwayUse::add_columns(by_set, &sets.iter().map(Tally::summary).collect::<Vec<_>>());
        let class = |(name, (sets, tally)): (&str, (usize, Tally))| PathwayClass {
            name: name.into(),
            sets,
            total: tally.summary(),
        };
        Ok((by_set, classes.into_iter().map(class).collect()))
    }

    /// For each pathway, its own merit and those of its controls.
    fn merits(&self, run: &Run) -> Result<Vec<Vec<f64>>, FitError> {
        if self.candidates.alterations.all.is_empty() {
            self.merits_of_regulators(run)
        } else {
            self.merits_of_alterations(run)
        }
    }

    fn merits_of_alterations(&self, run: &Run) -> Result<Vec<Vec<f64>>, FitError> {
        let (alterations, samples) = (&self.candidates.alterations, (0..self.candidates.samples).collect::<Vec<_>>());
        let mut by_frequency: Vec<usize> = (0..alterations.all.len()).collect();
        by_frequency.sort_by_key(|&place| alterations.all[place].altered.len());
        let cohorts: Vec<Cohort> =
            self.modules.par_iter().map(|module| Cohort::new(alterations, &module.evidence, &samples)).collect();
        let merit = |set: &Vec<usize>| cohorts.iter().map(|cohort| cohort.merit(set)).sum();
        self.against_controls(&alterations.pathways, &by_frequency, &merit, run)
    }

    fn merits_of_regulators(&self, run: &Run) -> Result<Vec<Vec<f64>>, FitError> {
        let candidates = self.candidates;
        let mut by_variance = candidates.regulators.clone();
        by_variance.sort_by(|&a, &b| candidates.rows[a].sd.total_cmp(&candidates.rows[b].sd));
        let samples: Vec<usize> = (0..candidates.samples).collect();
        let root =
            |module: usize| Node::new(candidates, &self.modules[module].evidence, &samples, self.config.min_leaf);
        let singles = |module: usize| {
            let mut node = root(module);
            (0..candidates.rows.len())
                .map(|row| if candidates.rows[row].order.is_empty() { None } else { node.rays(row)[0] })
                .collect()
        };
        let singles: Vec<Vec<Option<Ray>>> = (0..self.modules.len()).into_par_iter().map(singles).collect();
        let merit = |members: &Vec<usize>| {
            (0..self.modules.len()).map(|module| self.best_net_gain(&mut root(module), members, &singles[module])).sum()
        };
        self.against_controls(&candidates.pathways, &by_variance, &merit, run)
    }

    /// Controls are drawn from around each member in `order`.
    fn against_controls(
        &self,
        pathways: &[Vec<usize>],
        order: &[usize],
        merit: &(dyn Fn(&Vec<usize>) -> f64 + Sync),
        run: &Run,
    ) -> Result<Vec<Vec<f64>>, FitError> {
        let mut merits = Vec::new();
        for (index, members) in pathways.iter().enumerate() {
            run.progress("random control sets", index, pathways.len())?;
            let mut stream = run.stream("controls", index);
            let places: Vec<usize> = (0..order.len()).filter(|&place| members.contains(&order[place])).collect();
            let controls = (0..self.config.controls).map(|_| matched_set(&places, order, &mut stream));
            let sets: Vec<Vec<usize>> = std::iter::once(members.clone()).chain(controls).collect();
            merits.push(sets.par_iter().map(merit).collect());
        }
        Ok(merits)
    }

    /// The user's weights play no part: they would favour the real set.
    fn best_net_gain(&self, node: &mut Node, members: &[usize], singles: &[Option<Ray>]) -> f64 {
        let mut seeds: Vec<Ray> = members.iter().filter_map(|&member| singles[member]).collect();
        keep_best(&mut seeds, usize::MAX, |ray| ray.gain);
        let single = seeds.first().map(|ray| ray.gain - self.candidates.single_charge());
        let rules = disjunctions(node, &seeds, self.config.max_disjuncts, 2);
        let nets = rules
            .iter()
            .map(|rule| rule.gain - self.candidates.disjunction_charge(members.len(), rule.conditions.len()));
        nets.chain(single).fold(0.0, f64::max)
    }
}

/// Draws distinct regulators, one near each of `places`.
fn matched_set(places: &[usize], order: &[usize], stream: &mut Stream) -> Vec<usize> {
    let mut set = Vec::new();
    for &place in places {
        // The window widens with each miss, so that even a set of most regulators can be filled.
        let mut draws = (NEIGHBOURS / 2..)
            .map(|reach| order[stream.random_range(place.saturating_sub(reach)..order.len().min(place + reach + 1))]);
        let fresh = draws.find(|regulator| !set.contains(regulator));
        set.extend(fresh);
    }
    set
}
