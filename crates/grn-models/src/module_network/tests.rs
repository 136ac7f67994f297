use grn_core::{Condition, Dataset, Fit, Learner, Module, Pathway, Profiles, Run};
use proptest::prelude::*;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::candidates::Candidates;
use super::leaf::{Moments, NormalGamma};
use super::scan::{Evidence, Node};
use super::split::{Search, disjunctions, keep_best};
use super::{Config, ModuleNetwork, ScoreKind};
use crate::simulate::{Modules, Simulator};

const PRIOR: NormalGamma = NormalGamma { mean: 0.0, weight: 0.5, shape: 2.0, rate: 0.8 };
const MIN_LEAF: usize = 3;

/// A small problem with tied values, whose target jumps when one of its first `rays` regulators is high.
fn problem(seed: u64, regulators: usize, samples: usize, rays: usize, uneven: bool) -> (Candidates, Evidence) {
    let run = Run::new(seed);
    let stream = &mut run.stream("problem", 0);
    let names = (0..regulators).map(|gene| format!("G{gene}")).collect();
    let data = Dataset::steady(Profiles::from_fn(names, samples, |_, _| f64::from(stream.random_range(0..40))));
    let all = Pathway { name: "all".into(), description: String::new(), members: (0..regulators).collect() };
    let data = data.with(|context| context.pathways = vec![all]).unwrap();
    let moments = |sample: usize| {
        let level = if (0..rays).any(|gene| data.expression.row(gene)[sample] > 32.0) { 1.5 } else { -1.0 };
        let values = if uneven { stream.random_range(0..4) } else { 1 };
        (0..values)
            .fold(Moments::default(), |total, _| total + Moments::of(level + stream.sample::<f64, _>(StandardNormal)))
    };
    (Candidates::new(&data, &Config::default(), &run), Evidence::new(PRIOR, (0..samples).map(moments).collect()))
}

/// The samples in which each possible condition on a regulator holds, as bits.
fn covers(candidates: &Candidates, regulator: usize) -> Vec<u64> {
    let conditions = candidates.rows[regulator]
        .values
        .iter()
        .flat_map(|&threshold| [true, false].map(|above| Condition { regulator, above, threshold }));
    let mut covers: Vec<u64> = conditions.map(|condition| cover(candidates, &[condition])).collect();
    covers.sort_unstable();
    covers.dedup();
    covers
}

fn cover(candidates: &Candidates, conditions: &[Condition]) -> u64 {
    (0..candidates.samples)
        .filter(|&sample| conditions.iter().any(|condition| candidates.holds(condition, sample)))
        .map(|sample| 1 << sample)
        .sum()
}

fn gain(evidence: &Evidence, samples: &[usize], cover: u64) -> f64 {
    let (inside, outside): (Vec<usize>, Vec<usize>) = samples.iter().partition(|&&sample| cover >> sample & 1 == 1);
    let score = |samples: &[usize]| PRIOR.score(Moments::over(&evidence.by_sample, samples));
    if inside.len().min(outside.len()) < MIN_LEAF {
        f64::NEG_INFINITY
    } else {
        score(&inside) + score(&outside) - score(samples)
    }
}

/// Every union of at most `rays` conditions on distinct regulators from `first` on.
fn unions(covers: &[Vec<u64>], rays: usize) -> std::collections::HashSet<u64> {
    let from = |first: usize| {
        unions(&covers[first + 1..], rays - 1)
            .into_iter()
            .flat_map(move |rest| covers[first].iter().map(move |own| own | rest))
    };
    (0..if rays == 0 { 0 } else { covers.len() }).flat_map(from).chain([0]).collect()
}

#[test]
fn the_beam_nearly_always_reaches_the_optimum() {
    for rays in [2, 3] {
        let reaches = |seed: &u64| {
            let (candidates, evidence) = problem(*seed, 4, 24, rays, false);
            let samples: Vec<usize> = (0..24).collect();
            let all: Vec<Vec<u64>> = (0..4).map(|regulator| covers(&candidates, regulator)).collect();
            let optimum =
                unions(&all, rays).into_iter().map(|cover| gain(&evidence, &samples, cover)).fold(f64::MIN, f64::max);
            let mut node = Node::new(&candidates, &evidence, &samples, MIN_LEAF);
            let mut seeds: Vec<_> = (0..4).filter_map(|regulator| node.rays(regulator)[0]).collect();
            keep_best(&mut seeds, 4, |ray| ray.gain);
            let rules = disjunctions(&mut node, &seeds, rays, Config::default().beam);
            for rule in &rules {
                assert!((rule.gain - gain(&evidence, &samples, cover(&candidates, &rule.conditions))).abs() < 1e-9);
            }
            rules.iter().map(|rule| rule.gain).fold(seeds[0].gain, f64::max) > optimum - 1e-9
        };
        let reached = (0..100).filter(reaches).count();
        println!("{rays} rays: {reached} of 100");
        assert!(reached >= 95);
    }
}

fn is_acyclic(modules: &[Module]) -> bool {
    let tests = |child: &Module, parent: &Module| {
        let conditions = child.nodes.iter().filter_map(|node| node.split.as_ref()).flat_map(|split| &split.conditions);
        conditions.into_iter().any(|condition| parent.genes.contains(&condition.regulator))
    };
    let mut left: Vec<&Module> = modules.iter().collect();
    while let Some(source) = left.iter().position(|child| left.iter().all(|parent| !tests(child, parent))) {
        left.swap_remove(source);
    }
    left.is_empty()
}

fn fit(config: Config, data: &Dataset) -> Fit {
    let fit = ModuleNetwork(config).fit(data, &Run::new(1)).unwrap();
    fit.check().unwrap();
    fit
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn single_conditions_equal_brute_force(seed: u64, uneven: bool, step in 1..3usize) {
        let (candidates, evidence) = problem(seed, 7, 45, 1, uneven);
        let samples: Vec<usize> = (0..45).step_by(step).collect();
        let search = Search { regulators: &candidates.regulators, pathways: &[], max_disjuncts: 1, beam: 2 };
        let (split, _) = search.best(&mut Node::new(&candidates, &evidence, &samples, MIN_LEAF)).unwrap();
        let optimum = (0..7).flat_map(|regulator| covers(&candidates, regulator)).map(|cover| gain(&evidence, &samples, cover)).fold(f64::MIN, f64::max);
        prop_assert!((split.gain - optimum).abs() < 1e-9);
        prop_assert!((gain(&evidence, &samples, cover(&candidates, &split.conditions)) - optimum).abs() < 1e-9);
    }

    #[test]
    fn the_objective_never_falls_and_the_graph_has_no_cycle(seed: u64, pooled: bool, gaps: bool) {
        let simulator = Modules { genes: 140, samples: 50, regulators: 30, modules: 8, pathways: 3, pathway_size: 8, rays: 2, ..Modules::default() };
        let mut data = simulator.simulate(&Run::new(seed)).unwrap().data;
        // With every gene a regulator and small charges, cycles beckon.
        data = data.with(|context| context.regulators = Default::default()).unwrap();
        data.expression.values_mut().iter_mut().step_by(13).filter(|_| gaps).for_each(|value| *value = f64::NAN);
        let score = if pooled { ScoreKind::Pooled } else { ScoreKind::Sample };
        let fit = fit(Config { score, complexity: 0.4, max_depth: 2, resamples: 2, tolerance: 1e-4, ..Config::default() }, &data);
        prop_assert!(fit.trace.len() > 1 && fit.trace.windows(2).all(|pair| pair[1] >= pair[0] - 1e-7), "{:?}", fit.trace);
        prop_assert!(is_acyclic(&fit.modules.unwrap()));
    }
}

#[test]
fn finds_planted_pathways_and_no_others() {
    let (mut regulated, mut right, mut found_modules, mut false_ones) = (0, 0, 0, 0);
    for seed in 1..=3 {
        let truth = Modules::default().simulate(&Run::new(seed)).unwrap();
        let found = fit(Config { resamples: 0, ..Config::default() }, &truth.data).modules.unwrap();
        let closest = |module: &Module, among: &[Module]| {
            among
                .iter()
                .max_by_key(|other| other.genes.iter().filter(|gene| module.genes.contains(gene)).count())
                .unwrap()
                .clone()
        };
        let root = |module: &Module| module.nodes[0].split.as_ref().and_then(|split| split.pathway);
        for module in truth.modules.iter().filter(|module| root(module).is_some()) {
            regulated += 1;
            right += usize::from(root(&closest(module, &found)) == root(module));
        }
        for module in &found {
            let planted = root(&closest(module, &truth.modules));
            let mut used = module.nodes.iter().filter_map(|node| node.split.as_ref()?.pathway);
            false_ones += usize::from(used.any(|pathway| Some(pathway) != planted));
        }
        found_modules += found.len();
        let strays = found.iter().flat_map(|module| &module.genes).filter(|&&gene| gene < 800).count();
        assert!(strays < 40, "{strays} of the independent regulators were forced into a module");
    }
    println!("right: {right} of {regulated}; false: {false_ones} of {found_modules}");
    assert!(10 * right >= 9 * regulated && 20 * false_ones <= found_modules);
}

#[test]
fn a_weight_decides_between_twins() {
    let simulator = Modules {
        genes: 60,
        regulators: 2,
        modules: 1,
        unregulated: 0.0,
        pathways: 1,
        pathway_size: 1,
        rays: 1,
        ..Modules::default()
    };
    let mut data = simulator.simulate(&Run::new(1)).unwrap().data;
    let planted = data.pathways()[0].members[0];
    let twin = data.expression.row(planted).to_vec();
    data.expression.row_mut(1 - planted).copy_from_slice(&twin);
    for favourite in [0, 1] {
        let regulator_weights = [(data.genes()[favourite].clone(), 2.0)].into();
        let modules = fit(Config { regulator_weights, ..Config::default() }, &data).modules.unwrap();
        assert_eq!(modules[0].nodes[0].split.as_ref().unwrap().conditions[0].regulator, favourite);
    }
}
