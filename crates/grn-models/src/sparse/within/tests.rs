use std::sync::Arc;

use grn_core::{CellWriter, Context, Dataset, Design, MemoryShelf, Pools, Profiles, Run};
use rand::RngExt;

use super::WithinPools;

const GENES: usize = 300;
const POOLS: usize = 6;
const CELLS: usize = 600;

#[test]
fn z_matches_the_residuals_of_each_pool() {
    let mut stream = Run::new(1).stream("counts", 0);
    let names: Vec<String> = (0..GENES).map(|gene| format!("g{gene:03}")).collect();
    let counts =
        Profiles::from_fn(names.clone(), CELLS, |_, cell| f64::from(stream.random_range(0..2 + cell as u32 % 5)));
    let mut writer = CellWriter::new(Arc::new(MemoryShelf::default()), CELLS);
    counts.values().iter().enumerate().for_each(|(at, &count)| writer.add(at / CELLS, at % CELLS, count));
    let members: Vec<Vec<usize>> = (0..POOLS).map(|pool| (pool..CELLS).step_by(POOLS).collect()).collect();
    // A resample, with one pool twice and one not at all.
    let of_samples = vec![0, 1, 1, 2, 4, 5];
    let cells = writer.finish(names.clone()).unwrap();
    let pools = Pools {
        cells,
        entries: 1,
        are_unlogged: true,
        members: members.clone().into(),
        of_samples: of_samples.clone(),
    };
    let context = Context { pools: Some(pools), ..Design::numbered(POOLS).into() };
    let data = Dataset::new(Profiles::from_fn(names, POOLS, |_, _| 0.0), context).unwrap();
    let regulators: Vec<usize> = (0..GENES).step_by(4).collect();
    let found = WithinPools::raw(&data, &regulators).unwrap();

    let weights: Vec<f64> = (0..CELLS).map(|cell| counts.rows().map(|row| row[cell].sqrt()).sum()).collect();
    let residuals = |gene: usize, cells: &[usize]| -> Vec<f64> {
        let y = |cell: usize| counts.row(gene)[cell].sqrt();
        let rate =
            cells.iter().map(|&cell| y(cell)).sum::<f64>() / cells.iter().map(|&cell| weights[cell]).sum::<f64>();
        cells.iter().map(|&cell| (y(cell) - rate * weights[cell]) / weights[cell].sqrt()).collect()
    };
    for (target, place) in [(1, 0), (299, 70), (256, 63), (7, 64)] {
        let (mut product, mut variance) = (0.0, 0.0);
        for cells in of_samples.iter().map(|&pool| &members[pool]) {
            let (a, b, dot) = (residuals(target, cells), residuals(regulators[place], cells), grn_core::simd::dot);
            product += dot(&a, &b);
            variance += dot(&a, &a) * dot(&b, &b) / (cells.len() - 1) as f64;
        }
        assert!((found.z(target, place) - product / variance.sqrt()).abs() < 1e-3, "{target} {place}");
    }
    assert_eq!(found.z(8, 2), 0.0);
}
