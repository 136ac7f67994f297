//! The initial clustering: the activity model without trees, from well-spread seeds.

use faer::Mat;
use grn_core::{FitError, Run};

use super::activity::{Activities, Activity, Choices};
use super::genes::Genes;
use super::network::Network;
use super::tree::Tree;

/// Seeds are picked from a random pool of genes, whose correlation matrix takes at most 200 MB.
const POOL_PER_MODULE: usize = 10;
const SMALLEST_POOL: usize = 1000;
const LARGEST_POOL: usize = 5000;
/// However few the samples, a squared correlation above this counts.
const MOST_BY_CHANCE: f64 = 0.5;
const ROUNDS: usize = 16;
/// Modules take a few rounds to find their genes, and are not judged before that.
const GRACE: usize = 3;
/// An activity in few samples is cheap, and among many genes a handful agree by chance. So a module costs at least as
/// much as naming this many genes. Chosen on noise of 1,000 genes x 34 samples.
const FOUNDERS: f64 = 8.0;

/// At most `limit` modules. Those that do not pay for their activity are dissolved.
pub fn cluster<'a>(genes: &'a Genes, limit: usize, run: &Run) -> Result<(Activities<'a>, Network), FitError> {
    let seeds = seeds(genes, limit, run);
    let mut activities =
        Activities::new(genes, seeds.iter().map(|&gene| Activity::seeded(genes.standard.row(gene))).collect());
    let mut network =
        Network { module_of: vec![None; genes.len()], trees: vec![Tree::stump(genes.samples()); seeds.len()] };
    let mut is_alive = vec![true; seeds.len()];
    for round in 0..ROUNDS {
        run.progress("clustering", round, ROUNDS)?;
        let choices = activities.choices(|_, module| is_alive[module]);
        if round >= GRACE {
            dissolve(&activities, &network, &choices, &mut is_alive);
        }
        let pick = |choices: &Choices| {
            choices.iter().map(|choice| choice.0).find(|module| module.is_none_or(|module| is_alive[module])).flatten()
        };
        network.module_of = choices.iter().map(pick).collect();
        activities.fit_responses(&network);
        if round == 0 {
            // A seed explains itself perfectly, and would drown out the genes that join it.
            activities.responses.iter_mut().for_each(|response| response.noise = 1.0);
        }
        activities.infer(&network);
        activities.modules.iter_mut().for_each(Activity::standardise);
    }
    Ok((activities, network))
}

/// Ends each module whose genes lose less by moving to their second choice than its activity costs.
fn dissolve(activities: &Activities, network: &Network, choices: &[Choices], is_alive: &mut [bool]) {
    let least_cost = FOUNDERS * (choices.len() as f64).ln();
    let modules = activities.modules.iter().zip(&network.trees);
    let mut worth: Vec<f64> = modules.map(|(activity, tree)| activity.bound(tree).min(-least_cost)).collect();
    let mut refuges = vec![Vec::new(); worth.len()];
    for &[(first, gain), (second, other_gain)] in choices {
        if let Some(module) = first {
            worth[module] += gain - other_gain;
            refuges[module].extend(second);
        }
    }
    let mut losing: Vec<usize> = (0..worth.len()).filter(|&module| is_alive[module] && worth[module] <= 0.0).collect();
    losing.sort_by(|&a, &b| worth[a].total_cmp(&worth[b]));
    // Each half of a split module looks needless beside the other, so a refuge is spared for this round.
    let mut spared = vec![false; worth.len()];
    for module in losing {
        if !spared[module] {
            is_alive[module] = false;
            refuges[module].iter().for_each(|&refuge| spared[refuge] = true);
        }
    }
}

/// Picks genes one by one, each time the one that explains most of what the earlier ones leave unexplained.
fn seeds(genes: &Genes, limit: usize, run: &Run) -> Vec<usize> {
    let pool = rand::seq::index::sample(
        &mut run.stream("seeds", 0),
        genes.len(),
        genes.len().min((POOL_PER_MODULE * limit).clamp(SMALLEST_POOL, LARGEST_POOL)),
    )
    .into_vec();
    let values = Mat::from_fn(genes.samples(), pool.len(), |sample, index| {
        genes.standard.row(pool[index])[sample] / genes.count(pool[index]).sqrt()
    });
    let correlations = values.transpose() * &values;
    // Correlations that chance would give count for nothing.
    let mut explained = vec![(2.0 * (pool.len() as f64).ln() / genes.samples() as f64).min(MOST_BY_CHANCE); pool.len()];
    let gain = |seed: usize, explained: &[f64]| -> f64 {
        let each = |(r, known): (&f64, &f64)| (r * r.abs() - known).max(0.0);
        correlations.col_as_slice(seed).iter().zip(explained).map(each).sum::<f64>()
            - each((&correlations[(seed, seed)], &explained[seed]))
    };
    // Gains only shrink, so a stale one is an upper bound, and few need to be computed again.
    let mut bounds: Vec<f64> = (0..pool.len()).map(|seed| gain(seed, &explained)).collect();
    let mut seeds = Vec::new();
    while let Some(seed) =
        grn_core::simd::position_of_max(&bounds).filter(|&seed| bounds[seed] > 1e-9 && seeds.len() < limit)
    {
        let stale = std::mem::replace(&mut bounds[seed], gain(seed, &explained));
        if bounds[seed] >= stale {
            seeds.push(pool[seed]);
            bounds[seed] = 0.0;
            explained
                .iter_mut()
                .zip(correlations.col_as_slice(seed))
                .for_each(|(known, r)| *known = known.max(r * r.abs()));
        }
    }
    seeds
}
