use super::store::{BLOCK, unpack};
use super::{NOWHERE, Part};

/// Some cells, each with its values that are not zero. No gene is in a cell twice.
#[derive(Default)]
pub struct Block {
    /// The sample that each cell is.
    pub samples: Vec<u32>,
    /// Cell i has the entries from `starts[i]` to `starts[i + 1]`.
    pub starts: Vec<usize>,
    /// The gene of each entry.
    pub genes: Vec<u32>,
    /// The value of each entry.
    pub values: Vec<f64>,
}

/// The values of a block, gene after gene, in single precision.
pub struct ByGene {
    starts: Vec<u32>,
    entries: Vec<(u32, f32)>,
}

impl ByGene {
    /// The cells that show a gene, as their places in the block, with their values.
    #[inline]
    pub fn of(&self, gene: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[gene] as usize..self.starts[gene + 1] as usize]
    }
}

impl Block {
    /// Each cell as its sample, its genes and their values.
    pub fn cells(&self) -> impl Iterator<Item = (usize, &[u32], &[f64])> {
        let spans = self.starts.windows(2).map(|span| span[0]..span[1]);
        self.samples
            .iter()
            .zip(spans)
            .map(|(&sample, span)| (sample as usize, &self.genes[span.clone()], &self.values[span]))
    }

    /// The same values, sorted by their so many `genes`.
    pub fn by_gene(&self, genes: usize) -> ByGene {
        // Shifted by one, so that each start has moved into its place once its gene is filled.
        let mut starts = vec![0; genes + 2];
        self.genes.iter().for_each(|&gene| starts[gene as usize + 2] += 1);
        (2..starts.len()).for_each(|gene| starts[gene] += starts[gene - 1]);
        let mut entries = vec![(0, 0.0); self.genes.len()];
        for ((_, genes, values), place) in self.cells().zip(0..) {
            for (&gene, &value) in genes.iter().zip(values) {
                let next = &mut starts[gene as usize + 1];
                entries[*next as usize] = (place, value as f32);
                *next += 1;
            }
        }
        ByGene { starts, entries }
    }

    /// Unpacks one block of a file, whose genes are among so many `rows`.
    pub(super) fn read(part: &Part, block: usize, rows: usize) -> Self {
        let samples = &part.samples[block * BLOCK..part.samples.len().min((block + 1) * BLOCK)];
        let bytes = part.store.bytes(block);
        let is_kept = |gene: usize, cell: usize| part.rows[gene] != NOWHERE && samples[cell] != NOWHERE;

        // Most files have their entries cell after cell, and so need no second pass.
        let (mut genes, mut values) = (Vec::with_capacity(bytes.len() / 2), Vec::with_capacity(bytes.len() / 2));
        let (mut sizes, mut is_by_cell, mut may_repeat) = (vec![0; samples.len()], true, part.merges_genes);
        let (mut current, mut first_entry, mut next_gene) = (0, 0, 0);
        unpack(&bytes, |gene, cell, value| {
            if cell != current {
                sizes[current] += genes.len() - first_entry;
                is_by_cell &= cell > current;
                (current, first_entry, next_gene) = (cell, genes.len(), 0);
            }
            may_repeat |= gene < next_gene;
            next_gene = gene + 1;
            if is_kept(gene, cell) {
                genes.push(part.rows[gene]);
                values.push(value);
            }
        });
        sizes[current] += genes.len() - first_entry;
        let mut starts = vec![0];
        sizes.iter().for_each(|size| starts.push(starts[starts.len() - 1] + size));
        if !is_by_cell {
            let mut next = starts.clone();
            unpack(&bytes, |gene, cell, value| {
                if is_kept(gene, cell) {
                    (genes[next[cell]], values[next[cell]]) = (part.rows[gene], value);
                    next[cell] += 1;
                }
            });
        }
        let kept = || (0..samples.len()).filter(|&cell| samples[cell] != NOWHERE);
        let starts = kept().map(|cell| starts[cell]).chain([genes.len()]).collect();
        let block = Self { samples: kept().map(|cell| samples[cell]).collect(), starts, genes, values };
        if may_repeat || !is_by_cell { block.with_repeats_summed(rows) } else { block }
    }

    fn with_repeats_summed(mut self, rows: usize) -> Self {
        let (mut places, mut kept) = (vec![usize::MAX; rows], 0);
        for cell in 0..self.samples.len() {
            let (entries, first) = (self.starts[cell]..self.starts[cell + 1], kept);
            for entry in entries {
                let (gene, value) = (self.genes[entry], self.values[entry]);
                let place = &mut places[gene as usize];
                if (first..kept).contains(place) {
                    self.values[*place] += value;
                } else {
                    (*place, self.genes[kept], self.values[kept]) = (kept, gene, value);
                    kept += 1;
                }
            }
            self.starts[cell] = first;
        }
        self.starts[self.samples.len()] = kept;
        self.genes.truncate(kept);
        self.values.truncate(kept);
        self
    }
}
