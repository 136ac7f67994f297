//! Finds the best split of a node on alterations.
//!
//! With y the normal scores of a module's activity, centred within each stratum and of variance 1, a split that takes k of n
//! samples gains z^2 / 2, where z = (the sum of y over those k) / sqrt(k (1 - k / n)).

use grn_core::names::groups;
use grn_core::simd::{dispatch, position_of_max};
use grn_core::stats::{Scale, ranks, two_sided_z};
use grn_core::{Condition, Split, Stream};
use rand::seq::SliceRandom;

use super::{Alteration, Alterations, member_charge};
use crate::module_network::scan::Evidence;
use crate::module_network::split::{best_by, keep_best};

/// Of a large collection, the pathways that are searched, by their two best members.
const PROMISING: usize = 16;
/// A pathway is passed over unless its second member alone gains this share of what it would be charged for joining.
const PROMISE: f64 = 0.5;
/// A member of a disjunction must bring this many samples of its own.
const FEWEST_OWN: usize = 2;

/// The shuffles that are summed at once.
const LANES: usize = 8;

/// The samples of one node of one module, ready to be searched many times.
pub struct Cohort<'a> {
    alterations: &'a Alterations,
    /// y. The samples of a stratum are next to each other, and `strata` has their numbers.
    scores: Vec<f64>,
    strata: Vec<usize>,
    /// For each alteration: its samples as places in `scores`, and the number of which it is known.
    altered: Vec<Vec<u32>>,
    known: Vec<usize>,
    /// For each alteration: its gain for a sum of 1, and what it pays as a split of its own, which may be infinite.
    unit_gains: Vec<f64>,
    prices: Vec<f64>,
}

/// Alterations of which any will do, as places among all.
#[derive(Clone, Debug)]
pub struct Rule {
    pub members: Vec<usize>,
    pub pathway: Option<usize>,
    /// Its gain, less its charge.
    pub net: f64,
}

impl<'a> Cohort<'a> {
    pub fn new(alterations: &'a Alterations, evidence: &Evidence, samples: &[usize]) -> Self {
        let covered: Vec<usize> =
            samples.iter().copied().filter(|&sample| alterations.strata[sample].is_some()).collect();
        let strata = groups(covered.iter().map(|&sample| alterations.strata[sample]));
        let order: Vec<usize> = strata.iter().flatten().map(|&place| covered[place]).collect();
        let strata: Vec<usize> = strata.iter().map(Vec::len).collect();
        let mut places = vec![None; alterations.strata.len()];
        order.iter().zip(0..).for_each(|(&sample, place)| places[sample] = Some(place));
        let inside = |samples: &[usize]| samples.iter().filter_map(|&sample| places[sample]).collect::<Vec<u32>>();
        let levels: Vec<f64> = order.iter().map(|&sample| evidence.level(sample)).collect();
        let altered: Vec<Vec<u32>> = alterations.all.iter().map(|alteration| inside(&alteration.altered)).collect();
        let known: Vec<usize> =
            alterations.all.iter().map(|alteration| order.len() - inside(&alteration.unknown).len()).collect();
        let sizes = || altered.iter().map(Vec::len).zip(known.iter().copied());
        let price = |(own, (altered, known)): (&Alteration, (usize, usize))| {
            if alterations.allows(altered, known) { own.price() } else { f64::INFINITY }
        };
        Self {
            alterations,
            scores: normal_scores(&levels, &strata),
            strata,
            unit_gains: sizes().map(|(altered, known)| gain_of(1.0, altered, known)).collect(),
            prices: alterations.all.iter().zip(sizes()).map(price).collect(),
            altered,
            known,
        }
    }

    /// The single alteration or the disjunction that gains most beyond its charge.
    pub fn best(&self) -> Option<Rule> {
        self.best_from(&self.scores, &(0..self.altered.len()).map(|place| self.sum(place)).collect::<Vec<_>>())
    }

    /// The net gain of that search in so many shuffles.
    pub fn best_in_shuffles(&self, stream: &mut Stream) -> [f64; LANES] {
        let shuffles: [Vec<f64>; LANES] = std::array::from_fn(|_| self.shuffled(stream));
        let by_sample: Vec<[f64; LANES]> =
            (0..self.scores.len()).map(|sample| shuffles.each_ref().map(|scores| scores[sample])).collect();
        let mut sums: [Vec<f64>; LANES] = std::array::from_fn(|_| vec![0.0; self.altered.len()]);
        dispatch(
            #[inline(always)]
            || {
                for (place, samples) in self.altered.iter().enumerate() {
                    let mut total = [0.0; LANES];
                    for &sample in samples {
                        total.iter_mut().zip(&by_sample[sample as usize]).for_each(|(total, score)| *total += score);
                    }
                    sums.iter_mut().zip(total).for_each(|(sums, total)| sums[place] = total);
                }
            },
        );
        std::array::from_fn(|lane| {
            self.best_from(&shuffles[lane], &sums[lane]).map_or(f64::NEG_INFINITY, |rule| rule.net)
        })
    }

    /// The scores, shuffled within each stratum.
    fn shuffled(&self, stream: &mut Stream) -> Vec<f64> {
        let (mut scores, mut first) = (self.scores.clone(), 0);
        for &size in &self.strata {
            scores[first..][..size].shuffle(stream);
            first += size;
        }
        scores
    }

    fn sum(&self, place: usize) -> f64 {
        self.altered[place].iter().map(|&sample| self.scores[sample as usize]).sum()
    }

    /// `sums` has those of `scores` over each alteration's samples.
    fn best_from(&self, scores: &[f64], sums: &[f64]) -> Option<Rule> {
        let Alterations { all, pathways, member_charges, pathway_bonus, .. } = self.alterations;
        let gains: Vec<f64> = sums.iter().zip(&self.unit_gains).map(|(sum, unit)| sum * sum * unit).collect();
        let nets: Vec<f64> = gains.iter().zip(&self.prices).map(|(gain, price)| gain - price).collect();
        let single = position_of_max(&nets).map(|place| Rule { members: vec![place], pathway: None, net: nets[place] });

        let mut promising: Vec<(usize, usize, f64)> = Vec::new();
        for (pathway, members) in pathways.iter().enumerate() {
            for [(first, gain), (_, second)] in leaders(members, sums, &gains) {
                if second > PROMISE * member_charges[pathway] {
                    promising.push((pathway, first, gain + second - member_charges[pathway]));
                }
            }
        }
        keep_best(&mut promising, PROMISING, |leaders| leaders.2);
        let disjunction = |(pathway, first, _): (usize, usize, f64)| {
            let (members, gain) = self.extend(first, &pathways[pathway], member_charges[pathway], scores)?;
            let bonus = pathway_bonus[pathway] + members[1..].iter().map(|&place| all[place].bonus).sum::<f64>();
            Some(Rule { net: gain - all[first].price() + bonus, members, pathway: Some(pathway) })
        };
        best_by(single.into_iter().chain(promising.into_iter().filter_map(disjunction)), |rule| rule.net)
    }

    /// The net gain of the best split within any set of alterations, or 0. Every set pays alike, pathway or not.
    pub fn merit(&self, set: &[usize]) -> f64 {
        let Alterations { all, complexity, .. } = self.alterations;
        let gain = |&place: &usize| self.sum(place).powi(2) * self.unit_gains[place];
        let Some(first) = best_by(set.iter().copied(), gain) else { return 0.0 };
        let alone = if self.prices[first].is_finite() { gain(&first) } else { 0.0 };
        let together = self.extend(first, set, member_charge(set.len(), *complexity), &self.scores);
        (together.map_or(alone, |found| found.1.max(alone)) - complexity * (all.len() as f64).ln()).max(0.0)
    }

    /// Adds members to the `first`, each time the one that gains most, while that is more than its `charge`. Gives them
    /// with their gain less those charges, unless the first stays alone.
    fn extend(&self, first: usize, others: &[usize], charge: f64, scores: &[f64]) -> Option<(Vec<usize>, f64)> {
        let (mut members, mut is_covered) = (Vec::new(), vec![false; scores.len()]);
        let (mut sum, mut count, mut known, mut gain) = (0.0, 0, usize::MAX, 0.0);
        while members.len() < self.alterations.max_disjuncts {
            let with = |&place: &usize| {
                let own = self.altered[place].iter().filter(|&&sample| !is_covered[sample as usize]);
                let (more, added) =
                    own.fold((0, 0.0), |(more, added), &sample| (more + 1, added + scores[sample as usize]));
                let known = known.min(self.known[place]);
                let is_useful = more >= FEWEST_OWN && added * sum >= 0.0;
                is_useful.then(|| (place, sum + added, count + more, known, gain_of(sum + added, count + more, known)))
            };
            let options = if members.is_empty() { std::slice::from_ref(&first) } else { others };
            let best = best_by(options.iter().filter_map(with), |option| option.4);
            let Some(next) = best.filter(|next| members.is_empty() || next.4 - gain > charge) else { break };
            (_, sum, count, known, gain) = next;
            self.altered[next.0].iter().for_each(|&sample| is_covered[sample as usize] = true);
            members.push(next.0);
        }
        let net = gain - members.len().saturating_sub(1) as f64 * charge;
        (members.len() > 1 && self.alterations.allows(count, known)).then_some((members, net))
    }
}

/// The two members that gain most, with their gains: among those that lower the module, and among those that raise it.
fn leaders(members: &[usize], sums: &[f64], gains: &[f64]) -> [[(usize, f64); 2]; 2] {
    let mut leaders = [[(0, 0.0); 2]; 2];
    for &place in members {
        let (best, member) = (&mut leaders[usize::from(sums[place] > 0.0)], (place, gains[place]));
        if member.1 > best[1].1 {
            *best = if member.1 > best[0].1 { [member, best[0]] } else { [best[0], member] };
        }
    }
    leaders
}

#[inline]
fn gain_of(sum: f64, altered: usize, known: usize) -> f64 {
    if altered == 0 || altered >= known {
        0.0
    } else {
        sum * sum * known as f64 / (2 * altered * (known - altered)) as f64
    }
}

impl Rule {
    pub fn split(&self, alterations: &Alterations) -> Split {
        let conditions = self.members.iter().map(|&place| Condition::altered(alterations.all[place].row)).collect();
        Split { pathway: self.pathway, conditions, ..Split::default() }
    }
}

fn normal_scores(levels: &[f64], strata: &[usize]) -> Vec<f64> {
    let count = levels.len() as f64;
    let score = |rank: f64| {
        let below = (rank - 0.5) / count;
        two_sided_z(2.0 * below.min(1.0 - below)).copysign(below - 0.5)
    };
    let mut scores: Vec<f64> = ranks(levels).into_iter().map(score).collect();
    let mut first = 0;
    for &size in strata {
        let mean = Scale::of(&scores[first..][..size]).mean;
        scores[first..][..size].iter_mut().for_each(|score| *score -= mean);
        first += size;
    }
    let sd = Scale::of(&scores).sd;
    scores.into_iter().map(|score| score / sd).collect()
}
