use std::borrow::Cow;
use std::collections::HashMap;

use rayon::prelude::*;

use super::storage::are_many;
use crate::names::by_name;
use crate::stats::range;
use crate::{Block, Entries, Invalid, Profiles, SparseProfiles, StreamedProfiles};

/// Expression values as they were read, with one row for each gene.
#[derive(Clone, Debug)]
pub enum Expression {
    /// Every value is stored.
    Dense(Profiles),
    /// Zeros are not stored.
    Sparse(SparseProfiles),
    /// Many cells. To look at one gene takes a pass over all, so work goes by their blocks instead.
    Streamed(StreamedProfiles),
}

/// For each gene of a part, its row in the whole, unless it was left out.
type RowsInWhole = Vec<Option<usize>>;

impl Expression {
    /// The name of each gene.
    pub fn names(&self) -> &[String] {
        match self {
            Self::Dense(rows) => rows.names(),
            Self::Sparse(rows) => rows.names(),
            Self::Streamed(cells) => cells.names(),
        }
    }

    /// Gives each gene another name.
    ///
    /// # Panics
    /// If there is not one for each.
    pub fn rename(&mut self, names: Vec<String>) {
        assert_eq!(names.len(), self.names().len(), "one name for each gene");
        match self {
            Self::Dense(rows) => rows.names = names,
            Self::Sparse(rows) => rows.names = names,
            Self::Streamed(cells) => cells.rename(names),
        }
    }

    /// The number of samples.
    pub fn samples(&self) -> usize {
        match self {
            Self::Dense(rows) => rows.samples(),
            Self::Sparse(rows) => rows.samples(),
            Self::Streamed(cells) => cells.samples(),
        }
    }

    /// The number of missing values.
    pub fn missing(&self) -> usize {
        match self {
            Self::Dense(rows) => rows.missing(),
            Self::Sparse(rows) => rows.missing(),
            Self::Streamed(cells) => cells.missing(),
        }
    }

    /// One gene's value in every sample.
    pub fn row(&self, gene: usize) -> Cow<'_, [f64]> {
        match self {
            Self::Dense(rows) => rows.row(gene).into(),
            Self::Sparse(rows) => rows.row(gene).into(),
            Self::Streamed(cells) => cells.select_genes(&[gene]).to_sparse().row(0).into(),
        }
    }

    /// That of the first gene in the first sample, unless it is missing.
    pub fn first_value(&self) -> Option<f64> {
        let value = match self {
            Self::Streamed(cells) => cells.first_value(),
            _ => self.names().first().and_then(|_| self.row(0).first().copied()),
        };
        value.filter(|value| !value.is_nan())
    }

    /// One gene's values that are not zero.
    pub fn entries(&self, gene: usize) -> Entries {
        match self {
            Self::Dense(rows) => Entries::of_row(rows.row(gene)),
            Self::Sparse(rows) => rows.entries(gene),
            Self::Streamed(_) => Entries::of_row(&self.row(gene)),
        }
    }

    /// Calls `each(sample, value)` for a gene's stored values. Any other is zero or missing.
    #[inline]
    pub fn visit(&self, gene: usize, mut each: impl FnMut(usize, f64)) {
        match self {
            Self::Dense(rows) => rows.row(gene).iter().enumerate().for_each(|(sample, &value)| each(sample, value)),
            Self::Sparse(rows) => rows.visit(gene, each),
            Self::Streamed(cells) => cells.select_genes(&[gene]).to_sparse().visit(0, each),
        }
    }

    /// The first gene with a stored value that passes `test`.
    pub fn find_gene(&self, test: impl Fn(f64) -> bool + Sync) -> Option<usize> {
        if let Self::Streamed(cells) = self {
            let mut found = Vec::new();
            let first_in = |block: Block| {
                block
                    .genes
                    .iter()
                    .zip(&block.values)
                    .filter(|entry| test(*entry.1))
                    .map(|entry| *entry.0 as usize)
                    .min()
            };
            cells.scan(first_in, |gene| found.extend(gene));
            return found.into_iter().min();
        }
        (0..self.names().len()).into_par_iter().find_first(|&gene| {
            let mut is_found = false;
            self.visit(gene, |_, value| is_found |= test(value));
            is_found
        })
    }

    /// The lowest and the highest value, unless all are missing.
    pub fn range(&self) -> Option<(f64, f64)> {
        if let Self::Streamed(cells) = self {
            return Some(cells.census().range);
        }
        let of_gene = |gene: usize| range(self.row(gene).iter().copied());
        let ranges: Vec<(f64, f64)> = (0..self.names().len()).into_par_iter().filter_map(of_gene).collect();
        range(ranges.into_iter().flat_map(<[f64; 2]>::from))
    }

    /// Every gene, in the order of their names.
    pub fn genes_by_name(&self) -> Vec<usize> {
        by_name(self.names())
    }

    /// The given genes and samples, in the given order, with every value stored.
    pub fn dense(&self, genes: &[usize], samples: &[usize]) -> Profiles {
        if let Self::Streamed(cells) = self {
            let genes = cells.select_genes(genes);
            return genes
                .select_samples(samples)
                .map_or_else(|| genes.to_dense().select_samples(samples), |cells| cells.to_dense());
        }
        Profiles::par_from_rows(self.names_of(genes), samples.len(), |row, values| {
            let whole = self.row(genes[row]);
            values.iter_mut().zip(samples).for_each(|(value, &sample)| *value = whole[sample]);
        })
    }

    /// Rows with the given names and `samples` values each, from `values(row)`, stored as these are.
    pub fn alike(&self, names: Vec<String>, samples: usize, values: impl Fn(usize) -> Vec<f64> + Sync) -> Self {
        match self {
            Self::Dense(_) => {
                Profiles::par_from_rows(names, samples, |row, to| to.copy_from_slice(&values(row))).into()
            }
            Self::Sparse(_) | Self::Streamed(_) => SparseProfiles::from_rows(names, samples, values).into(),
        }
    }

    pub(super) fn select_samples(&self, samples: &[usize]) -> Self {
        if let Self::Streamed(cells) = self {
            return cells
                .select_samples(samples)
                .map_or_else(|| self.clone().in_memory().select_samples(samples), Self::from);
        }
        self.alike(self.names().to_vec(), samples.len(), |gene| {
            let whole = self.row(gene);
            samples.iter().map(|&sample| whole[sample]).collect()
        })
    }

    /// Joins `parts` by gene name, and gives each part's genes as rows of the whole. A gene that a part lacks is
    /// missing in its samples; among many cells it is left out instead. The whole is sparse if any part is.
    pub fn side_by_side(parts: Vec<Self>) -> Result<(Self, Vec<RowsInWhole>), Invalid> {
        let (names, places) = union_of_names(&parts);
        let streamed = parts
            .iter()
            .find_map(|part| if let Self::Streamed(cells) = part { Some(cells.spare_shelf()) } else { None });
        if let Some(shelf) = streamed.filter(|_| are_many(names.len(), parts.iter().map(Self::samples).sum())) {
            let mut files = vec![0; names.len()];
            places.iter().flatten().for_each(|&place| files[place] += 1);
            let shared: Vec<usize> = (0..names.len()).filter(|&place| files[place] == parts.len()).collect();
            let rows = |places: &Vec<usize>| places.iter().map(|place| shared.binary_search(place).ok()).collect();
            let rows: Vec<Vec<Option<usize>>> = places.iter().map(rows).collect();
            let cells = parts.into_iter().map(|part| part.into_streamed(&shelf)).collect::<Result<Vec<_>, _>>()?;
            let names = shared.iter().map(|&place| names[place].clone()).collect();
            return Ok((
                StreamedProfiles::side_by_side(names, cells.into_iter().zip(rows.clone()).collect()).into(),
                rows,
            ));
        }
        let rows = places.iter().map(|places| places.iter().copied().map(Some).collect()).collect();
        Ok((Self::joined_in_memory(parts, names, &places), rows))
    }

    fn joined_in_memory(parts: Vec<Self>, names: Vec<String>, places: &[Vec<usize>]) -> Self {
        if parts.iter().any(|part| !matches!(part, Self::Dense(_))) {
            let mut whole = SparseProfiles::zeros(names, 0);
            parts.into_iter().zip(places).for_each(|(part, places)| whole.append(part.into_sparse(), places));
            return whole.into();
        }
        let mut whole = Profiles::from_fn(names, parts.iter().map(Self::samples).sum(), |_, _| f64::NAN);
        let mut offset = 0;
        for (part, places) in parts.iter().zip(places) {
            for (gene, &place) in places.iter().enumerate() {
                whole.row_mut(place)[offset..][..part.samples()].copy_from_slice(&part.row(gene));
            }
            offset += part.samples();
        }
        whole.into()
    }

    fn names_of(&self, genes: &[usize]) -> Vec<String> {
        genes.iter().map(|&gene| self.names()[gene].clone()).collect()
    }
}

/// Every name in order of first appearance, and where each part's names are among them.
fn union_of_names(parts: &[Expression]) -> (Vec<String>, Vec<Vec<usize>>) {
    let (mut index, mut names) = (HashMap::new(), Vec::new());
    let mut place = |name| {
        *index.entry(name).or_insert_with(|| {
            names.push(String::clone(name));
            names.len() - 1
        })
    };
    let places = parts.iter().map(|part| part.names().iter().map(&mut place).collect()).collect();
    (names, places)
}

impl Default for Expression {
    fn default() -> Self {
        Profiles::default().into()
    }
}

impl From<Profiles> for Expression {
    fn from(rows: Profiles) -> Self {
        Self::Dense(rows)
    }
}

impl From<SparseProfiles> for Expression {
    fn from(rows: SparseProfiles) -> Self {
        Self::Sparse(rows)
    }
}

impl From<StreamedProfiles> for Expression {
    fn from(cells: StreamedProfiles) -> Self {
        Self::Streamed(cells)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn bits(expression: &Expression) -> Vec<Vec<Option<f64>>> {
        let present = |gene| expression.row(gene).iter().map(|&value| (!value.is_nan()).then_some(value)).collect();
        (0..expression.names().len()).map(present).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn sparse_parts_join_as_dense_ones_do(values in prop::collection::vec(prop::sample::select(&[0.0, 0.0, 2.0, 0.1, f64::NAN][..]), 12)) {
            let part = |names: [&str; 2], values: &[f64]| Profiles::new(names.map(String::from).into(), 3, values.to_vec());
            let dense: [Expression; 2] = [part(["a", "b"], &values[..6]).into(), part(["c", "a"], &values[6..]).into()];
            let mixed = vec![dense[0].clone().into_sparse().into(), dense[1].clone()];
            let (expected, found) = (Expression::side_by_side(dense.into()).unwrap().0, Expression::side_by_side(mixed).unwrap().0);
            prop_assert!(matches!(found, Expression::Sparse(_)));
            prop_assert_eq!((bits(&found), found.missing()), (bits(&expected), expected.missing()));
            prop_assert_eq!(bits(&found.select_samples(&[5, 0, 0])), bits(&expected.select_samples(&[5, 0, 0])));
        }
    }
}
