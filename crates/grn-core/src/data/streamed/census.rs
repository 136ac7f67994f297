use super::{Block, StreamedProfiles};

/// What one pass over the cells tells about them.
#[derive(Debug, Default)]
pub(crate) struct Census {
    pub cells: Vec<CellTally>,
    /// For each gene, the cells in which it is not zero, and those in which it is missing.
    pub seen: Vec<u32>,
    pub missing: Vec<u32>,
    /// The lowest and the highest value, or zero.
    pub range: (f64, f64),
    /// The values that are not whole numbers.
    pub fractions: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CellTally {
    pub total: f64,
    pub genes: u32,
    /// A hash of its values that depends on neither the order of genes nor that of cells.
    pub fingerprint: u64,
}

impl Census {
    pub(super) fn take(cells: &StreamedProfiles) -> Self {
        let keys: Vec<u64> = cells.names().iter().map(|name| name_hash(name)).collect();
        let mut whole = Self::empty(keys.len(), cells.samples());
        cells.scan(
            |block| (Self::of_block(&block, &keys), block.samples),
            |(part, samples)| {
                samples.iter().zip(part.cells).for_each(|(&sample, tally)| whole.cells[sample as usize] = tally);
                whole.seen.iter_mut().zip(part.seen).for_each(|(all, own)| *all += own);
                whole.missing.iter_mut().zip(part.missing).for_each(|(all, own)| *all += own);
                whole.range = (whole.range.0.min(part.range.0), whole.range.1.max(part.range.1));
                whole.fractions += part.fractions;
            },
        );
        whole
    }

    /// The number of values that are not zero.
    pub fn entries(&self) -> usize {
        self.seen.iter().map(|&seen| seen as usize).sum()
    }

    fn empty(genes: usize, cells: usize) -> Self {
        Self {
            cells: vec![CellTally::default(); cells],
            seen: vec![0; genes],
            missing: vec![0; genes],
            ..Self::default()
        }
    }

    fn of_block(block: &Block, keys: &[u64]) -> Self {
        let mut census = Self::empty(keys.len(), 0);
        let (mut lowest, mut highest, mut fractions) = (0.0, 0.0, 0);
        for (_, genes, values) in block.cells() {
            let mut tally = CellTally { genes: genes.len() as u32, ..CellTally::default() };
            for (&gene, &value) in genes.iter().zip(values) {
                census.seen[gene as usize] += 1;
                tally.fingerprint = tally.fingerprint.wrapping_add(mix(keys[gene as usize] ^ value.to_bits()));
                if value > 0.0 {
                    tally.total += value;
                    highest = if value > highest { value } else { highest };
                    fractions += usize::from(value != (value as i64) as f64);
                } else if value.is_nan() {
                    census.missing[gene as usize] += 1;
                } else {
                    lowest = value.min(lowest);
                }
            }
            census.cells.push(tally);
        }
        Self { range: (lowest, highest), fractions, ..census }
    }
}

/// A hash that is the same in every release.
pub(crate) fn name_hash(name: &str) -> u64 {
    name.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte)))
}

/// Spreads each bit over all: the high and the low half of a product with an odd constant.
#[inline]
pub(crate) fn mix(bits: u64) -> u64 {
    const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(bits) * GOLDEN_RATIO;
    (product >> 64) as u64 ^ product as u64
}
