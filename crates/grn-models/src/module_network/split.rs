//! Finds the best split of a node: any single condition, or a disjunction within a pathway.

use grn_core::{Condition, Split};

use super::scan::{Node, Ray};

/// Of a large collection, the pathways that get a greedy search, by the gains of their members alone.
const PROMISING: usize = 32;
/// The pathways that then get the full beam.
const FINALISTS: usize = 3;
/// The members of a large pathway that are searched, by their gains alone.
const MEMBERS: usize = 48;

/// Where to look for a split.
pub struct Search<'a> {
    /// In ascending order.
    pub regulators: &'a [usize],
    pub pathways: &'a [usize],
    pub max_disjuncts: usize,
    pub beam: usize,
}

/// Conditions of which any may hold.
#[derive(Clone, Debug)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    pub gain: f64,
}

impl Search<'_> {
    /// The split that gains most beyond its charge, with that net gain.
    pub fn best(&self, node: &mut Node) -> Option<(Split, f64)> {
        let candidates = node.candidates;
        let priced = |pathway: Option<usize>, Rule { conditions, gain }| {
            let net = gain - candidates.charge(pathway, &conditions);
            (Split { pathway, conditions, gain, ..Split::default() }, net)
        };
        let singles: Vec<Option<Ray>> = self.regulators.iter().map(|&regulator| node.rays(regulator)[0]).collect();
        let single = best_by(singles.iter().flatten(), |ray| merit(node, ray)).map(|ray| priced(None, Rule::of(ray)));
        if self.max_disjuncts < 2 {
            return single;
        }

        let mut shortlist: Vec<(usize, Vec<Ray>)> = Vec::new();
        for &pathway in self.pathways {
            let allowed = candidates.pathways[pathway]
                .iter()
                .filter_map(|member| singles[self.regulators.binary_search(member).ok()?]);
            let mut seeds: Vec<Ray> = allowed.collect();
            keep_best(&mut seeds, MEMBERS, |ray| merit(node, ray));
            shortlist.extend((seeds.len() > 1).then_some((pathway, seeds)));
        }
        keep_best(&mut shortlist, PROMISING, |(pathway, seeds)| {
            let leaders: Vec<Condition> = seeds.iter().take(3).map(|ray| ray.condition).collect();
            seeds.iter().take(3).map(|ray| ray.gain).sum::<f64>() - candidates.charge(Some(*pathway), &leaders)
        });
        let mut search = |pathway: usize, seeds: &[Ray], width: usize| {
            let rules = disjunctions(node, seeds, self.max_disjuncts, width);
            best_by(rules.into_iter().map(|rule| priced(Some(pathway), rule)), |found| found.1)
        };
        let mut greedy: Vec<_> = shortlist
            .iter()
            .filter_map(|(pathway, seeds)| Some((search(*pathway, seeds, 2)?, *pathway, seeds)))
            .collect();
        keep_best(&mut greedy, FINALISTS, |(found, ..)| found.1);
        let finalists = greedy.into_iter().flat_map(|(found, pathway, seeds)| {
            [Some(found), (self.beam > 2).then(|| search(pathway, seeds, self.beam)).flatten()]
        });
        best_by(single.into_iter().chain(finalists.flatten()), |found| found.1)
    }
}

/// The best rule found for each number of rays from 2 up. `seeds` has each member's best single ray, best first.
///
/// As in the set covering machine, a rule grows by the ray that gains most on the samples not yet covered. The best
/// single ray usually takes too much, hence the beam and the refitting.
pub fn disjunctions(node: &mut Node, seeds: &[Ray], max_rays: usize, width: usize) -> Vec<Rule> {
    let mirrored = |ray: &Ray| [*ray, Ray { condition: Condition { above: false, ..ray.condition }, ..*ray }];
    let mut beam: Vec<Rule> = seeds.iter().flat_map(mirrored).take(width).map(|ray| Rule::of(&ray)).collect();
    let mut best = Vec::new();
    for _ in 1..max_rays {
        let mut extensions: Vec<(&Rule, Ray)> = Vec::new();
        for rule in &beam {
            node.cover(&rule.conditions);
            let others = seeds
                .iter()
                .map(|seed| seed.condition.regulator)
                .filter(|&member| rule.conditions.iter().all(|own| own.regulator != member));
            extensions.extend(others.flat_map(|member| node.rays(member)).flatten().map(|ray| (rule, ray)));
        }
        keep_best(&mut extensions, 2 * width, |(rule, ray)| merit(node, ray) + node.candidates.bonus(&rule.conditions));
        let extended = extensions
            .iter()
            .map(|(rule, ray)| Rule { conditions: [&rule.conditions[..], &[ray.condition]].concat(), gain: ray.gain });
        let mut grown: Vec<Rule> = extended.map(|rule| rule.refitted(node)).collect();
        keep_best(&mut grown, usize::MAX, |rule| rule.gain + node.candidates.bonus(&rule.conditions));
        grown.dedup_by(|a, b| (a.gain - b.gain).abs() < 1e-9);
        grown.truncate(width);
        best.extend(grown.first().cloned());
        beam = grown;
    }
    node.cover(&[]);
    best
}

impl Rule {
    fn of(ray: &Ray) -> Self {
        Self { conditions: vec![ray.condition], gain: ray.gain }
    }

    /// Moves each threshold in turn, with the others held, until none gains. The last has just been placed.
    fn refitted(mut self, node: &mut Node) -> Self {
        let mut settled = 1;
        while settled < self.conditions.len() {
            let old = self.conditions.remove(0);
            node.cover(&self.conditions);
            let better = best_by(node.rays(old.regulator).into_iter().flatten(), |ray| ray.gain)
                .filter(|ray| ray.gain > self.gain + 1e-9);
            self.conditions.push(better.map_or(old, |ray| ray.condition));
            (self.gain, settled) = better.map_or((self.gain, settled + 1), |ray| (ray.gain, 1));
        }
        self
    }
}

fn merit(node: &Node, ray: &Ray) -> f64 {
    ray.gain + node.candidates.bonus(&[ray.condition])
}

/// The first of the items with the largest key.
pub fn best_by<T>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> f64) -> Option<T> {
    items.map(|item| (key(&item), item)).min_by(|a, b| b.0.total_cmp(&a.0)).map(|best| best.1)
}

/// Keeps at most `count` items, those with the largest key, in descending order.
pub fn keep_best<T>(items: &mut Vec<T>, count: usize, key: impl Fn(&T) -> f64) {
    let mut keyed: Vec<(f64, T)> = items.drain(..).map(|item| (key(&item), item)).collect();
    let descending = |a: &(f64, T), b: &(f64, T)| b.0.total_cmp(&a.0);
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, descending);
        keyed.truncate(count);
    }
    keyed.sort_by(descending);
    items.extend(keyed.into_iter().map(|(_, item)| item));
}
