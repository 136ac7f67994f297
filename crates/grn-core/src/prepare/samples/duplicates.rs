//! Finds samples, or whole series, that are one measurement made twice.
//!
//! Copies lie far closer to each other than to anything else, and what sets them apart is noise in single genes.
//! Biological replicates may be as close, but they differ along the programmes that also set other samples apart.

use std::cmp::Reverse;

use faer::Mat;
use rayon::prelude::*;

use super::probe::Probe;
use crate::linalg::product;
use crate::names::groups;
use crate::simd::dot;
use crate::stats::{Scale, median};
use crate::{Design, Unit};

/// Squared distances are shares of that between unrelated units. Below this one, units are copies whatever else holds.
const SAME: f64 = 1e-5;
/// The most for two technical replicates, and for the median pair of them.
const NEAR: f64 = 0.3;
const USUALLY_NEAR: f64 = 0.14;
/// The next unit is at least this many times as far as the farthest copy.
const GAP: f64 = 2.0;
/// A larger group is a kind of sample, such as a cell type.
const MOST_COPIES: usize = 12;
/// Differences that line up with other samples this many times as well as noise would are biological. It was chosen
/// on the PRECISE compendium, whose biological replicates give 2.
const STRUCTURED: f64 = 1.3;
/// Near pairs among a smaller share of the units do little harm, and may be neighbours in time.
const FEWEST_REPLICATED: f64 = 0.05;
/// Enough groups to judge the rest by.
const JUDGED_GROUPS: usize = 50;
/// With fewer values above zero, two units may be the same by chance; and with fewer values, near by chance.
const FEWEST_SEEN: usize = 8;
const FEWEST_VALUES: usize = 20;
/// Units are compared within blocks of this size, so that the work grows only as their number does.
const BLOCK: usize = 1000;

/// Every unit once, with its copies. Units that differ in time, knockouts, inputs or `batch` are no copies.
pub fn group(units: &[Unit], probe: &Probe, design: &Design, batch: Option<&str>) -> Vec<Vec<Unit>> {
    let values_seen = |unit: &Unit| {
        let seen_in = |&sample: &usize| probe.values.rows().filter(|gene| gene[sample].abs() > 0.0).count();
        design.samples_of(unit).iter().map(seen_in).sum::<usize>()
    };
    let (units, faint): (Vec<Unit>, Vec<Unit>) = units.par_iter().partition(|unit| values_seen(unit) >= FEWEST_SEEN);
    let times = |unit: &Unit| match *unit {
        Unit::Series(series) => design.series()[series].times.iter().map(|time| time.to_bits()).collect(),
        Unit::Sample(_) => Vec::new(),
    };
    let (shapes, treatments) = (groups(units.iter().map(times)), treatments(design, batch));
    let treatment = |unit: &Unit| design.samples_of(unit).iter().map(|&sample| treatments[sample]).collect::<Vec<_>>();
    let scales: Vec<Scale> = probe.values.rows().map(Scale::of).collect();
    let in_block = |block: &[usize]| {
        let block: Vec<Unit> = block.iter().map(|&unit| units[unit]).collect();
        let mut found = Vec::new();
        for copies in Points::new(&block, probe, &scales, design).copies() {
            let alike = groups(copies.iter().map(|&unit| treatment(&block[unit])));
            found.extend(alike.iter().map(|alike| alike.iter().map(|&copy| block[copies[copy]]).collect::<Vec<_>>()));
        }
        found
    };
    let blocks: Vec<&[usize]> = shapes.iter().flat_map(|shape| shape.chunks(BLOCK)).collect();
    let found: Vec<Vec<Unit>> = blocks.into_par_iter().flat_map_iter(in_block).collect();
    found.into_iter().chain(faint.into_iter().map(|unit| vec![unit])).collect()
}

/// A number for each sample, which is the same where the design makes no difference between two.
fn treatments(design: &Design, batch: Option<&str>) -> Vec<usize> {
    let samples = design.samples().len();
    let (knockouts, mut cohorts) = (design.knockouts(), vec![None; samples]);
    for (number, cohort) in design.cohorts().iter().enumerate() {
        cohort.members.iter().for_each(|&(sample, time)| cohorts[sample] = Some((number, time.to_bits())));
    }
    let batches = batch.and_then(|name| design.annotation(name));
    let key = |sample: usize| {
        let inputs: Vec<u64> = design.inputs().rows().map(|input| input[sample].to_bits()).collect();
        (&knockouts[sample], cohorts[sample], inputs, batches.map(|column| &column.labels[sample]))
    };
    let mut numbers = vec![0; samples];
    for (number, alike) in groups((0..samples).map(key)).iter().enumerate() {
        alike.iter().for_each(|&sample| numbers[sample] = number);
    }
    numbers
}

/// Units with the same times, each a column of standardised values, less the median unit.
struct Points {
    values: Mat<f64>,
    products: Mat<f64>,
    /// The squared distance between unrelated units.
    unrelated: f64,
}

impl Points {
    fn new(units: &[Unit], probe: &Probe, scales: &[Scale], design: &Design) -> Self {
        let genes = scales.len();
        let mut values = Mat::from_fn(genes * design.samples_of(&units[0]).len(), units.len(), |row, unit| {
            let (gene, sample) = (row % genes, design.samples_of(&units[unit])[row / genes]);
            scales[gene].standardise(probe.values.row(gene)[sample])
        });
        for row in values.row_iter_mut() {
            let centre = median(row.as_ref().iter().copied());
            row.iter_mut().for_each(|value| *value = if value.is_nan() { 0.0 } else { *value - centre });
        }
        let products = product(values.transpose(), values.as_ref());
        let mut points = Self { values, products, unrelated: 1.0 };
        // An upper quartile, since half of a few units may be copies.
        let far_from = |unit: usize| {
            let distances = || (0..units.len()).map(|other| points.distance(other, unit));
            let middle = median(distances());
            median(distances().filter(|&distance| distance >= middle))
        };
        let sampled = (0..units.len()).step_by(units.len().div_ceil(JUDGED_GROUPS));
        points.unrelated = median(sampled.map(far_from)).max(f64::EPSILON);
        points
    }

    /// Every unit once, with its copies.
    fn copies(&self) -> Vec<Vec<usize>> {
        let clusters: Vec<Vec<usize>> = (0..self.len()).into_par_iter().map(|unit| self.cluster(unit)).collect();
        let is_mutual = |cluster: &[usize]| cluster.iter().all(|&unit| clusters[unit] == cluster);
        let is_same = |cluster: &[usize]| cluster.iter().all(|&unit| self.distance(cluster[0], unit) <= SAME);
        let each_once = clusters.iter().enumerate().filter(|(unit, cluster)| cluster[0] == *unit);
        let near = each_once.map(|(_, cluster)| &cluster[..]).filter(|cluster| is_mutual(cluster) && !is_same(cluster));
        let are_technical = self.are_technical(&near.collect::<Vec<_>>(), &clusters);

        // A shallow library may not see the gap that the other copies see, so the largest clusters go first.
        let mut accepted: Vec<&Vec<usize>> =
            clusters.iter().filter(|cluster| are_technical || is_same(cluster)).collect();
        accepted.sort_by_key(|cluster| Reverse(cluster.len()));
        let mut leaders = vec![None; self.len()];
        for cluster in accepted {
            if cluster.iter().all(|&unit| leaders[unit].is_none()) {
                cluster.iter().for_each(|&unit| leaders[unit] = Some(cluster[0]));
            }
        }
        groups(leaders.iter().enumerate().map(|(unit, leader)| leader.unwrap_or(unit)))
    }

    fn len(&self) -> usize {
        self.values.ncols()
    }

    fn distance(&self, a: usize, b: usize) -> f64 {
        (self.products[(a, a)] + self.products[(b, b)] - 2.0 * self.products[(a, b)]).max(0.0) / self.unrelated
    }

    /// A unit and its neighbours up to the widest gap, in ascending order.
    fn cluster(&self, unit: usize) -> Vec<usize> {
        let others = (0..self.len()).filter(|&other| other != unit);
        let mut near: Vec<(f64, usize)> = others.map(|other| (self.distance(other, unit).max(SAME), other)).collect();
        near.retain(|(distance, _)| *distance <= GAP * NEAR);
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let gap_after = |last: usize| near.get(last + 1).map_or(1.0, |next| next.0) / near[last].0;
        let ends = (0..near.len().min(MOST_COPIES - 1)).filter(|&last| near[last].0 <= NEAR && gap_after(last) >= GAP);
        let count = ends.max_by(|&a, &b| gap_after(a).total_cmp(&gap_after(b))).map_or(0, |last| last + 1);
        let mut cluster: Vec<usize> = near[..count].iter().map(|(_, other)| *other).chain([unit]).collect();
        cluster.sort_unstable();
        cluster
    }

    /// One experiment makes its replicates in one way, so the `near` clusters are judged together. `all` has each unit's.
    fn are_technical(&self, near: &[&[usize]], all: &[Vec<usize>]) -> bool {
        let replicated: usize = near.iter().map(|cluster| cluster.len()).sum();
        if (replicated as f64) < FEWEST_REPLICATED * self.len() as f64 || self.values.nrows() < FEWEST_VALUES {
            return false;
        }
        let judged = &near[..near.len().min(JUDGED_GROUPS)];
        let apart = median(judged.iter().map(|cluster| self.distance(cluster[0], cluster[1])));
        // Two controls are near each other, but as near the median unit.
        let from_centre = median(judged.iter().map(|cluster| self.products[(cluster[0], cluster[0])])) / self.unrelated;
        // Two cells of a rare type are near each other, but no nearer than neighbours are elsewhere.
        let to_neighbour = |unit: usize| {
            let outside = (0..self.len()).filter(|other| !all[unit].contains(other));
            outside.map(|other| self.distance(other, unit)).fold(f64::INFINITY, f64::min)
        };
        let neighbours = median((0..self.len()).map(to_neighbour));
        let count = judged.len() as f64;
        let structure = judged.iter().map(|cluster| self.structure(cluster)).sum::<f64>() / count;
        apart <= USUALLY_NEAR.min(from_centre).min(neighbours / GAP) && structure < STRUCTURED + count.sqrt().recip()
    }

    /// How well the signs of the difference of two neighbours line up with the other units, over how well random ones do.
    fn structure(&self, cluster: &[usize]) -> f64 {
        let [a, b] = [0, 1].map(|member| self.values.col_as_slice(cluster[member]));
        let differences = || a.iter().zip(b).map(|(a, b)| a - b);
        // A library's depth moves all genes alike.
        let shift = median(differences());
        let signs: Vec<f64> = differences().map(|difference| (difference - shift).signum()).collect();
        let (mut found, mut by_chance) = (0.0, f64::MIN_POSITIVE);
        for other in (0..self.len()).filter(|other| !cluster.contains(other)) {
            found += dot(&signs, self.values.col_as_slice(other)).powi(2);
            by_chance += self.products[(other, other)];
        }
        found / by_chance
    }
}
