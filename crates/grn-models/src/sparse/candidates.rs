//! Each target's window, and its products with the columns in it.
//!
//! With many regulators, a few steps of forward selection make a shortlist. The sampler's time and memory then grow with
//! the targets alone.

use std::sync::Arc;

use faer::Mat;
use grn_core::linalg::add_product;
use grn_core::simd;
use rayon::prelude::*;

use super::drivers::Source;
use super::kernel::{Extensions, Regression};
use super::lanes::larger;
use super::prior::{Beliefs, NEVER};
use super::problem::{Problem, Whitened};
use super::window::Window;

/// The steps of forward selection, each of which puts its best regulators on the list.
const STEPS: usize = 4;
/// Targets whose products are taken at once.
const BLOCK: usize = 128;

pub struct Candidates {
    pub window: Arc<Window>,
    /// In the first cell, one for each slot.
    pub products: Vec<f32>,
}

impl Candidates {
    /// For each target: every driver, or else a `shortlist` of so many regulators beside all other drivers.
    pub fn all(problem: &Problem, first: &Whitened, beliefs: &Beliefs, shortlist: Option<usize>) -> Vec<Self> {
        let whole = Arc::new(Window::whole(beliefs.drivers));
        let of_block = |products: &mut Mat<f64>, start: usize| {
            let targets = first.targets.subcols(start, BLOCK.min(problem.targets - start));
            products.fill(0.0);
            add_product(products.subcols_mut(0, targets.ncols()), 1.0, first.columns.transpose(), targets);
            let mut room = Extensions::new(problem.width);
            let of_target = |offset: usize| {
                let mut products: Vec<f32> =
                    products.col_as_slice(offset).iter().map(|&product| product as f32).collect();
                products.resize(problem.width, 0.0);
                let Some(length) = shortlist else { return Self { window: whole.clone(), products } };
                let regression = Regression { problem, cell: problem.first_cell, target: start + offset };
                let window =
                    Window::new(choose(regression, &whole, &products, beliefs, length, &mut room), beliefs.drivers);
                let products = window.view(&products, 0.0, &mut vec![0.0; window.width()]).to_vec();
                Self { window: window.into(), products }
            };
            (0..targets.ncols()).map(of_target).collect::<Vec<_>>()
        };
        let starts: Vec<usize> = (0..problem.targets).step_by(BLOCK).collect();
        // Fresh room for each block would leave the heap full of holes, each pinned by a few small windows.
        let room = || Mat::zeros(first.columns.ncols(), BLOCK);
        starts.into_par_iter().map_init(room, of_block).flatten_iter().collect()
    }
}

/// About `length` regulators, those with a prior of the user's, and every driver that is no regulator.
fn choose(
    regression: Regression,
    whole: &Window,
    products: &[f32],
    beliefs: &Beliefs,
    length: usize,
    room: &mut Extensions,
) -> Vec<u32> {
    let (drivers, target) = (beliefs.drivers, regression.target);
    let regulators = drivers.all.partition_point(|driver| matches!(driver.source, Source::Regulator(_)));
    let (mut parents, mut chosen) = (Vec::new(), Vec::new());
    for _ in 0..STEPS {
        simd::dispatch(
            #[inline(always)]
            || regression.extend(&parents, whole, products, room),
        );
        let gains = &mut room.gains[..drivers.columns()];
        for taken in parents.iter().map(|&parent| drivers.owner[parent]).chain(beliefs.own_driver[target]) {
            gains[drivers.all[taken].forms.clone()].fill(NEVER);
        }
        let highest = gains.iter().copied().fold(NEVER, larger);
        parents.extend(gains.iter().rposition(|&gain| gain == highest));
        chosen.iter().for_each(|&driver: &u32| gains[drivers.all[driver as usize].forms.clone()].fill(NEVER));
        chosen.extend(best_drivers(&gains[..drivers.all[regulators - 1].forms.end], &drivers.owner, length / STEPS));
    }
    let given = beliefs.given[target].iter().map(|given| given.0);
    chosen.extend(given.chain(regulators..drivers.all.len()).map(|driver| driver as u32));
    chosen
}

/// The `count` drivers whose best column gains most.
fn best_drivers(gains: &[f32], owners: &[usize], count: usize) -> impl Iterator<Item = u32> + use<> {
    let (mut best, mut floor): (Vec<(f32, usize)>, f32) = (Vec::new(), f32::NEG_INFINITY);
    for (&gain, &driver) in gains.iter().zip(owners) {
        if gain > floor && !best.iter().any(|other| other.1 == driver && other.0 >= gain) {
            best.retain(|other| other.1 != driver);
            best.insert(best.partition_point(|other| other.0 >= gain), (gain, driver));
            best.truncate(count);
            floor = best.get(count - 1).map_or(floor, |last| last.0);
        }
    }
    best.into_iter().map(|(_, driver)| driver as u32)
}
