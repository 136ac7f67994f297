//! Makes a few hundred samples of many cells, so that no learner's cost depends on their number.
//!
//! Similar cells are pooled, which keeps what sets them apart and averages out their noise. All pools have about the same
//! number of reads, and so the same noise. Counts are summed before they are logged, since the logarithm of a single
//! cell's count depends on its depth.

mod bisect;
mod components;
mod strata;

use rayon::prelude::*;

use self::components::Components;
use super::transform::log_each;
use super::{Preparation, PrepareConfig, Screened, Transformed};
use crate::stats::Scale;
use crate::text::count;
use crate::{Context, Dataset, FitError, Measurements, Pools, Profiles, Run, StreamedProfiles};

/// By default the pools hold this many values, which the default learner fits in seconds.
const VALUES: usize = 3_500_000;
const POOL_BOUNDS: (usize, usize) = (400, 2000);
const FEWEST_CELLS_IN_POOL: usize = 4;
/// Centring within a batch costs it one pool.
const FEWEST_POOLS_IN_BATCH: usize = 4;
/// A pool with less than this share of the usual reads is drawn towards the mean, until it is as noisy as the others.
const SMALL_POOL: f64 = 0.7;

impl PrepareConfig {
    /// The pools of streamed cells as measurements of their own, with the settings that prepare those. Other data give none.
    pub fn pooled(&self, data: &Measurements, run: &Run) -> Result<Option<(Measurements, Self)>, FitError> {
        let pool = |cells| Ok((self.pool(data, cells, &self.screen_for_network(data, run)?, run)?, self.for_pools()));
        data.streamed().map(pool).transpose()
    }

    pub(super) fn learn_from_pools(
        &self,
        data: &Measurements,
        follows_time: bool,
        run: &Run,
    ) -> Result<(Preparation, Dataset), FitError> {
        let (cells, screened) = (data.streamed().expect("the cells are streamed"), self.screen_for_network(data, run)?);
        let (of_pools, prepared) =
            self.for_pools().learn(&self.pool(data, cells, &screened, run)?, follows_time, run)?;
        // New data are cells, and so are measured against the cells' own scales.
        let place = |gene: &String| screened.kept.partition_point(|&row| data.genes()[row] < *gene);
        let scales = of_pools.genes.iter().map(|gene| screened.scales[place(gene)]).collect();
        let left_out = [screened.left_out, of_pools.left_out].concat();
        Ok((Preparation { transform: screened.transform, scales, left_out, ..of_pools }, prepared))
    }

    fn for_pools(&self) -> Self {
        Self { batch: self.batch.clone(), donor: self.donor.clone(), ..Self::as_it_is() }
    }

    fn pool(
        &self,
        data: &Measurements,
        all: &StreamedProfiles,
        screened: &Screened,
        run: &Run,
    ) -> Result<Measurements, FitError> {
        let (cells, tallies) = (all.select_genes(&screened.kept), &all.census().cells);
        // What a cell counts for: its reads as a share of the usual number, or 1.
        let weights: Vec<f64> = screened.factors.iter().map(|factor| factor.recip()).collect();
        let strata = strata::of(self, data.design(), tallies, run)?;
        let size = weights.iter().sum::<f64>() / self.pool_count(&cells, strata.batches) as f64;

        run.progress("finding similar cells", 0, 1)?;
        let places = Components::learn(&cells, screened, tallies)?.places(&cells, screened);
        run.progress("pooling cells", 0, 1)?;
        let split = |stratum: Vec<usize>| {
            let pools = (stratum.iter().map(|&cell| weights[cell]).sum::<f64>() / size).round() as usize;
            bisect::split(stratum, pools, &places, &weights)
        };
        let mut pools: Vec<Vec<usize>> = strata.cells.into_par_iter().flat_map_iter(split).collect();
        drop(places);
        pools.iter_mut().for_each(|pool| pool.sort_by_key(|&cell| tallies[cell].fingerprint));
        run.notice(format!(
            "fitted {} as {} of similar cells; `pools` changes that",
            count(cells.samples(), "cell"),
            count(pools.len(), "pool")
        ));
        let values = levels(&cells, &pools, &weights, size, screened);
        let context = data.pooled_context(&screened.kept, &screened.extra, &pools);
        let pools = Pools {
            cells,
            entries: screened.kept.iter().map(|&gene| all.census().seen[gene] as usize).sum(),
            are_unlogged: screened.transform != Transformed::None,
            of_samples: (0..pools.len()).collect(),
            members: pools.into(),
        };
        Ok(Measurements::new(values, Context { pools: Some(pools), ..context })?)
    }

    fn pool_count(&self, cells: &StreamedProfiles, batches: usize) -> usize {
        let affordable =
            (VALUES / cells.names().len()).max(FEWEST_POOLS_IN_BATCH * batches).clamp(POOL_BOUNDS.0, POOL_BOUNDS.1);
        self.pools.unwrap_or(affordable.min(cells.samples() / FEWEST_CELLS_IN_POOL)).clamp(1, cells.samples())
    }
}

/// Each gene's transformed level in each pool. A full pool has the weight `size`.
fn levels(cells: &StreamedProfiles, pools: &[Vec<usize>], weights: &[f64], size: f64, screened: &Screened) -> Profiles {
    let (genes, mut pool_of) = (cells.names().len(), vec![None; cells.samples()]);
    for (pool, members) in pools.iter().enumerate() {
        members.iter().for_each(|&cell| pool_of[cell] = Some(pool));
    }
    let mut sums = vec![0.0; pools.len() * genes];
    cells.scan(std::convert::identity, |block| {
        for (pool, seen, values) in
            block.cells().filter_map(|(cell, seen, values)| Some((pool_of[cell]?, seen, values)))
        {
            let sums = &mut sums[pool * genes..][..genes];
            seen.iter().zip(values).for_each(|(&gene, value)| sums[gene as usize] += value);
        }
    });
    let sizes: Vec<f64> = pools.iter().map(|pool| pool.iter().map(|&cell| weights[cell]).sum()).collect();
    Profiles::par_from_rows(cells.names().to_vec(), pools.len(), |gene, row| {
        row.iter_mut().enumerate().for_each(|(pool, level)| *level = sums[pool * genes + gene] / sizes[pool]);
        if screened.transform != Transformed::None {
            log_each(row);
            // The logarithm of a mean is above the mean of the logarithms, which is what new cells will have.
            let factor = screened.scales[gene].mean / Scale::of(row).mean.max(f64::MIN_POSITIVE);
            row.iter_mut().for_each(|level| *level *= factor);
        }
        let mean = screened.scales[gene].mean;
        for (level, own) in row.iter_mut().zip(&sizes).filter(|(_, own)| **own < SMALL_POOL * size) {
            *level = mean + (*level - mean) * (own / size).sqrt();
        }
    })
}
