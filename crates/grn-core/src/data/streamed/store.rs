//! The values of cells that are not zero, packed block by block. They may arrive in any order.
//!
//! An entry is a step from the one before it, and a value. Counts that come cell after cell take two bytes each.

use std::sync::Arc;

use super::{Shelf, StreamedProfiles};
use crate::Invalid;

/// The cells of one block.
pub(super) const BLOCK: usize = 512;
/// A block's bytes go to the shelf in pieces of about this size.
const PIECE: usize = 1 << 16;

/// A first byte between these two is a step to a later gene of the same cell.
const LATER_CELL: u8 = 0;
const ANYWHERE: u8 = 255;
/// A value's first byte below these two is a count.
const SINGLE: u8 = 254;
const DOUBLE: u8 = 255;

#[derive(Debug)]
pub(super) struct Store {
    pub shelf: Arc<dyn Shelf>,
    /// The pieces of each block.
    pub blocks: Vec<Vec<usize>>,
    pub missing: usize,
}

/// Takes the values of many cells one by one.
///
/// ```
/// use grn_core::{CellWriter, Expression, MemoryShelf};
/// let mut writer = CellWriter::new(std::sync::Arc::new(MemoryShelf::default()), 3);
/// writer.add(1, 2, 5.0);
/// let cells = Expression::from(writer.finish(vec!["a".into(), "b".into()])?);
/// assert_eq!(*cells.row(1), [0.0, 0.0, 5.0]);
/// # Ok::<(), grn_core::Invalid>(())
/// ```
pub struct CellWriter {
    store: Store,
    cells: usize,
    open: Vec<OpenBlock>,
    failure: Option<Invalid>,
}

#[derive(Clone, Default)]
struct OpenBlock {
    bytes: Vec<u8>,
    /// Those of the last entry.
    cell: usize,
    gene: usize,
}

impl CellWriter {
    /// For so many cells, all of whose values start as zero.
    pub fn new(shelf: Arc<dyn Shelf>, cells: usize) -> Self {
        let blocks = cells.div_ceil(BLOCK);
        let store = Store { shelf, blocks: vec![Vec::new(); blocks], missing: 0 };
        Self { store, cells, open: vec![OpenBlock::default(); blocks], failure: None }
    }

    /// Adds a finite or missing value. The gene and the cell must be within the matrix.
    #[inline]
    pub fn add(&mut self, gene: usize, cell: usize, value: f64) {
        if value == 0.0 {
            return;
        }
        let block = &mut self.open[cell / BLOCK];
        block.step_to(gene, cell % BLOCK);
        let count = value as u8;
        if f64::from(count) == value && count < SINGLE {
            block.bytes.push(count);
        } else {
            self.store.missing += usize::from(value.is_nan());
            block.push_number(value);
        }
        if block.bytes.len() >= PIECE {
            self.shelve(cell / BLOCK);
        }
    }

    /// The cells, with a name for each gene.
    pub fn finish(mut self, genes: Vec<String>) -> Result<StreamedProfiles, Invalid> {
        (0..self.open.len()).for_each(|block| self.shelve(block));
        self.failure.map_or(Ok(StreamedProfiles::of_store(self.store, genes, self.cells)), Err)
    }

    fn shelve(&mut self, block: usize) {
        match self.store.shelf.put(&self.open[block].bytes) {
            Ok(piece) => self.store.blocks[block].push(piece),
            Err(cause) => self.failure = Some(cause),
        }
        self.open[block].bytes.clear();
    }
}

impl OpenBlock {
    #[inline]
    fn step_to(&mut self, gene: usize, cell: usize) {
        let (genes, cells) = (gene.wrapping_sub(self.gene), cell.wrapping_sub(self.cell));
        if cells == 0 && (1..usize::from(ANYWHERE)).contains(&genes) {
            self.bytes.push(genes as u8);
        } else if genes == 0 && cells <= usize::from(u8::MAX) {
            self.bytes.extend([LATER_CELL, cells as u8]);
        } else {
            self.bytes.push(ANYWHERE);
            self.bytes.extend((cell as u16).to_le_bytes());
            self.bytes.extend((gene as u32).to_le_bytes());
        }
        (self.gene, self.cell) = (gene, cell);
    }

    fn push_number(&mut self, value: f64) {
        if f64::from(value as f32) == value {
            self.bytes.push(SINGLE);
            self.bytes.extend((value as f32).to_le_bytes());
        } else {
            self.bytes.push(DOUBLE);
            self.bytes.extend(value.to_le_bytes());
        }
    }
}

impl Store {
    pub fn bytes(&self, block: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.blocks[block].len() * (PIECE + 16));
        self.blocks[block].iter().for_each(|&piece| self.shelf.get(piece, &mut bytes));
        bytes
    }
}

/// Calls `each(gene, cell of the block, value)` for the entries of a block, as they arrived.
#[inline]
pub(super) fn unpack(mut bytes: &[u8], mut each: impl FnMut(usize, usize, f64)) {
    fn take<const SIZE: usize>(bytes: &mut &[u8]) -> [u8; SIZE] {
        let (taken, rest) = bytes.split_first_chunk().expect("an entry is whole");
        *bytes = rest;
        *taken
    }
    let (mut gene, mut cell) = (0, 0);
    while !bytes.is_empty() {
        match take(&mut bytes) {
            [LATER_CELL] => cell += usize::from(take::<1>(&mut bytes)[0]),
            [ANYWHERE] => {
                cell = u16::from_le_bytes(take(&mut bytes)).into();
                gene = u32::from_le_bytes(take(&mut bytes)) as usize;
            }
            [genes] => gene += usize::from(genes),
        }
        let value = match take(&mut bytes) {
            [SINGLE] => f32::from_le_bytes(take(&mut bytes)).into(),
            [DOUBLE] => f64::from_le_bytes(take(&mut bytes)),
            [count] => count.into(),
        };
        each(gene, cell, value);
    }
}
