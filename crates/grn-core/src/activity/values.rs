//! Activities, in memory or on a shelf.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::{Invalid, Profiles, Shelf};

/// More values than this are too many for a table.
const MOST_IN_TABLE: usize = 10_000_000;
/// The sets of one tile.
const TILE_SETS: usize = 16;

/// A value for each regulon or module in each sample, in standard deviations across the samples that were fitted.
#[derive(Clone, Debug)]
pub struct Activities {
    /// The name of each sample.
    pub samples: Vec<String>,
    pub(super) values: Values,
}

#[derive(Clone, Debug)]
pub(super) enum Values {
    Held(Profiles),
    Shelved(Tiles),
}

/// Values in single precision. A tile has a few sets in one block of cells, so that both a set and a cell are quick to read.
#[derive(Clone, Debug)]
pub(super) struct Tiles {
    names: Vec<String>,
    shelf: Arc<dyn Shelf>,
    /// The samples of each block, and its tiles.
    blocks: Vec<(Vec<u32>, Vec<usize>)>,
}

impl Activities {
    /// The name of each regulon or module.
    pub fn names(&self) -> &[String] {
        self.values.names()
    }

    /// Whether they are too many for a table.
    pub fn are_many(&self) -> bool {
        self.names().len() * self.samples.len() > MOST_IN_TABLE
    }

    /// One row for each regulon or module. If they [are many](Self::are_many), that may take gigabytes.
    pub fn values(&self) -> Cow<'_, Profiles> {
        match &self.values {
            Values::Held(values) => Cow::Borrowed(values),
            Values::Shelved(tiles) => Cow::Owned(tiles.rows(0..tiles.names.len())),
        }
    }

    /// For each of these samples, its value of every regulon or module.
    pub fn of_samples(&self, samples: Range<usize>) -> Vec<f32> {
        let sets = self.names().len();
        let tiles = match &self.values {
            Values::Held(values) => {
                return samples.flat_map(|sample| values.rows().map(move |row| row[sample] as f32)).collect();
            }
            Values::Shelved(tiles) => tiles,
        };
        let mut found = vec![0.0; samples.len() * sets];
        let is_wanted = |sample: u32| samples.contains(&(sample as usize));
        for block in
            (0..tiles.blocks.len()).filter(|&block| tiles.blocks[block].0.iter().any(|&sample| is_wanted(sample)))
        {
            let (own, bytes) = (&tiles.blocks[block].0, tiles.bytes(block, 0..sets));
            for (place, &sample) in own.iter().enumerate().filter(|(_, sample)| is_wanted(**sample)) {
                let values = bytes.as_chunks().0[place..].iter().step_by(own.len());
                let found = &mut found[(sample as usize - samples.start) * sets..][..sets];
                found.iter_mut().zip(values).for_each(|(found, &value)| *found = f32::from_le_bytes(value));
            }
        }
        found
    }

    /// The results of `work` on the rows, a few at a time.
    pub(super) fn map_rows<T: Send>(&self, work: impl Fn(&Profiles) -> Vec<T> + Sync) -> Vec<T> {
        match &self.values {
            Values::Held(values) => work(values),
            Values::Shelved(tiles) => {
                tiles.bands().into_par_iter().flat_map_iter(|band| work(&tiles.rows(band))).collect()
            }
        }
    }
}

impl Values {
    fn names(&self) -> &[String] {
        match self {
            Self::Held(values) => values.names(),
            Self::Shelved(tiles) => &tiles.names,
        }
    }

    /// Does `change` to the rows, a few at a time, and gives its results in their order.
    pub fn change<T: Send>(
        &mut self,
        change: impl Fn(Range<usize>, &mut Profiles) -> T + Sync,
    ) -> Result<Vec<T>, Invalid> {
        match self {
            Self::Held(values) => Ok(vec![change(0..values.len(), values)]),
            Self::Shelved(tiles) => {
                let of_band = |band: Range<usize>| {
                    let mut rows = tiles.rows(band.clone());
                    let result = change(band.clone(), &mut rows);
                    tiles.replace(band, &rows).map(|()| result)
                };
                tiles.bands().into_par_iter().map(of_band).collect()
            }
        }
    }
}

impl Tiles {
    pub fn new(names: Vec<String>, shelf: Arc<dyn Shelf>) -> Self {
        Self { names, shelf, blocks: Vec::new() }
    }

    /// Adds a block, whose `values` come set after set.
    pub fn add(&mut self, samples: Vec<u32>, values: &[f32]) -> Result<(), Invalid> {
        if !samples.is_empty() {
            let tiles =
                values.chunks(TILE_SETS * samples.len()).map(|tile| self.shelf.put(&bytes(tile.iter().copied())));
            let tiles = tiles.collect::<Result<_, _>>()?;
            self.blocks.push((samples, tiles));
        }
        Ok(())
    }

    /// The sets of each row of tiles.
    fn bands(&self) -> Vec<Range<usize>> {
        (0..self.names.len()).step_by(TILE_SETS).map(|first| first..self.names.len().min(first + TILE_SETS)).collect()
    }

    /// `sets` are whole bands.
    fn rows(&self, sets: Range<usize>) -> Profiles {
        let samples = self.blocks.iter().map(|block| block.0.len()).sum();
        let mut values = vec![0.0; sets.len() * samples];
        for (block, (own, _)) in self.blocks.iter().enumerate() {
            let bytes = self.bytes(block, sets.clone());
            for (row, tile) in values.chunks_mut(samples).zip(bytes.as_chunks().0.chunks(own.len())) {
                own.iter()
                    .zip(tile)
                    .for_each(|(&sample, &value)| row[sample as usize] = f32::from_le_bytes(value).into());
            }
        }
        Profiles::new(self.names[sets].to_vec(), samples, values)
    }

    fn replace(&self, band: Range<usize>, rows: &Profiles) -> Result<(), Invalid> {
        self.blocks.iter().try_for_each(|(samples, tiles)| {
            let values = rows.rows().flat_map(|row| samples.iter().map(|&sample| row[sample as usize] as f32));
            self.shelf.replace(tiles[band.start / TILE_SETS], &bytes(values))
        })
    }

    /// The values of whole bands of `sets` in one block, set after set.
    fn bytes(&self, block: usize, sets: Range<usize>) -> Vec<u8> {
        let (tiles, mut bytes) = (&self.blocks[block].1, Vec::new());
        for &tile in &tiles[sets.start / TILE_SETS..sets.end.div_ceil(TILE_SETS)] {
            self.shelf.get(tile, &mut bytes);
        }
        bytes
    }
}

fn bytes(values: impl Iterator<Item = f32>) -> Vec<u8> {
    let mut all = Vec::new();
    values.for_each(|value| all.push(value.to_le_bytes()));
    all.into_flattened()
}
