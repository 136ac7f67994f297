//! Cells that are too many to hold by gene. They lie packed on a shelf, and are visited block by block.

mod block;
pub(crate) mod census;
mod shelf;
mod store;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

pub use block::{Block, ByGene};
use census::Census;
use rayon::prelude::*;
pub use shelf::{MemoryShelf, Shelf};
pub use store::CellWriter;
use store::Store;

use crate::{Profiles, SparseProfiles};

/// The place of a gene or a cell that was left out.
const NOWHERE: u32 = u32::MAX;

/// The values of many cells, from one file or several. A copy or a selection shares the values.
#[derive(Clone, Debug)]
pub struct StreamedProfiles {
    names: Vec<String>,
    samples: usize,
    parts: Vec<Part>,
    census: OnceLock<Arc<Census>>,
}

/// One file, with the row of each of its genes and the sample of each of its cells.
#[derive(Clone, Debug)]
struct Part {
    store: Arc<Store>,
    rows: Vec<u32>,
    samples: Vec<u32>,
    /// Whether several of its genes have one row.
    merges_genes: bool,
}

impl StreamedProfiles {
    fn of_store(store: Store, names: Vec<String>, samples: usize) -> Self {
        let (rows, cells) = ((0..names.len() as u32).collect(), (0..samples as u32).collect());
        Self::of_parts(names, samples, vec![Part { store: store.into(), rows, samples: cells, merges_genes: false }])
    }

    fn of_parts(names: Vec<String>, samples: usize, parts: Vec<Part>) -> Self {
        Self { names, samples, parts, census: OnceLock::new() }
    }

    /// The name of each gene.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of cells.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// Does `work` on blocks in parallel, and hands the results to `gather` in the order of the files.
    pub fn scan<T: Send>(&self, work: impl Fn(Block) -> T + Sync, mut gather: impl FnMut(T) + Send) {
        let blocks: Vec<(&Part, usize)> =
            self.parts.iter().flat_map(|part| (0..part.store.blocks.len()).map(move |block| (part, block))).collect();
        let mut waiting = Vec::new();
        for wave in blocks.chunks(2 * rayon::current_num_threads()) {
            let next =
                || wave.par_iter().map(|&(part, block)| work(Block::read(part, block, self.names.len()))).collect();
            waiting = rayon::join(next, || waiting.drain(..).for_each(&mut gather)).0;
        }
        waiting.into_iter().for_each(gather);
    }

    /// New rows with these names, each the sum of a group of the old ones. No old row is in two groups.
    #[must_use]
    pub fn regrouped(&self, names: Vec<String>, groups: &[impl AsRef<[usize]>]) -> Self {
        let mut rows = vec![NOWHERE; self.names.len()];
        for (group, row) in groups.iter().zip(0..) {
            group.as_ref().iter().for_each(|&old| rows[old] = row);
        }
        let merges = groups.iter().any(|group| group.as_ref().len() > 1);
        let part = |part: &Part| Part {
            rows: mapped(&part.rows, &rows),
            merges_genes: part.merges_genes || merges,
            ..part.clone()
        };
        Self::of_parts(names, self.samples, self.parts.iter().map(part).collect())
    }

    pub(crate) fn census(&self) -> &Census {
        // Not `get_or_init`: a thread that waits for its blocks may take up other work that asks for the census too.
        if self.census.get().is_none() {
            let _ = self.census.set(Census::take(self).into());
        }
        self.census.get().expect("it has just been set")
    }

    /// An empty shelf like that of these cells.
    pub(crate) fn spare_shelf(&self) -> Arc<dyn Shelf> {
        self.parts[0].store.shelf.another()
    }

    /// The given genes, none of them twice.
    pub(crate) fn select_genes(&self, genes: &[usize]) -> Self {
        let names = genes.iter().map(|&gene| self.names[gene].clone()).collect();
        self.regrouped(names, &genes.iter().map(|&gene| [gene]).collect::<Vec<_>>())
    }

    /// The given samples, unless one repeats.
    pub fn select_samples(&self, samples: &[usize]) -> Option<Self> {
        let mut places = vec![NOWHERE; self.samples];
        let are_distinct =
            samples.iter().zip(0..).all(|(&old, new)| std::mem::replace(&mut places[old], new) == NOWHERE);
        let part = |part: &Part| Part { samples: mapped(&part.samples, &places), ..part.clone() };
        are_distinct.then(|| Self::of_parts(self.names.clone(), samples.len(), self.parts.iter().map(part).collect()))
    }

    /// Puts the cells of `wholes` side by side. Each has the row among `names`, if any, of each of its genes.
    pub(super) fn side_by_side(names: Vec<String>, wholes: Vec<(Self, Vec<Option<usize>>)>) -> Self {
        let (mut parts, mut before) = (Vec::new(), 0);
        for (whole, rows) in wholes {
            let rows: Vec<u32> = rows.iter().map(|row| row.map_or(NOWHERE, |row| row as u32)).collect();
            let samples: Vec<u32> = (before as u32..).take(whole.samples).collect();
            let moved =
                |part: Part| Part { rows: mapped(&part.rows, &rows), samples: mapped(&part.samples, &samples), ..part };
            parts.extend(whole.parts.into_iter().map(moved));
            before += whole.samples;
        }
        Self::of_parts(names, before, parts)
    }

    pub(super) fn rename(&mut self, names: Vec<String>) {
        (self.names, self.census) = (names, OnceLock::new());
    }

    /// In the files, whatever has been left out since.
    pub(super) fn missing(&self) -> usize {
        self.parts.iter().map(|part| part.store.missing).sum()
    }

    pub(super) fn first_block(&self) -> Option<Block> {
        let part = self.parts.first().filter(|part| !part.store.blocks.is_empty())?;
        Some(Block::read(part, 0, self.names.len()))
    }

    /// That of the first gene in the first cell of the first file.
    pub(super) fn first_value(&self) -> Option<f64> {
        let block = self.first_block()?;
        let (_, genes, values) = block.cells().next()?;
        Some(genes.iter().position(|&gene| gene == 0).map_or(0.0, |entry| values[entry]))
    }

    /// Calls `each(gene, sample, value)` for the values that are not zero.
    pub(super) fn visit(&self, mut each: impl FnMut(usize, usize, f64) + Send) {
        self.scan(std::convert::identity, |block| {
            for (sample, genes, values) in block.cells() {
                genes.iter().zip(values).for_each(|(&gene, &value)| each(gene as usize, sample, value));
            }
        });
    }

    pub(super) fn to_sparse(&self) -> SparseProfiles {
        let mut rows = SparseProfiles::zeros(self.names.clone(), self.samples);
        self.visit(|gene, sample, value| rows.add(gene, sample, value));
        rows
    }

    pub(super) fn to_dense(&self) -> Profiles {
        let mut rows = Profiles::new(self.names.clone(), self.samples, vec![0.0; self.names.len() * self.samples]);
        self.visit(|gene, sample, value| rows.row_mut(gene)[sample] = value);
        rows
    }
}

fn mapped(places: &[u32], new: &[u32]) -> Vec<u32> {
    places.iter().map(|&place| if place == NOWHERE { NOWHERE } else { new[place as usize] }).collect()
}
