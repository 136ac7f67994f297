use std::borrow::Cow;
use std::collections::HashMap;

use rayon::prelude::*;

use crate::names::by_name;
use crate::stats::range;
use crate::{Entries, Profiles, SparseProfiles};

/// Expression values as they were read, with one row for each gene.
#[derive(Clone, Debug)]
pub enum Expression {
    /// Every value is stored.
    Dense(Profiles),
    /// Zeros are not stored.
    Sparse(SparseProfiles),
}

impl Expression {
    /// The name of each gene.
    pub fn names(&self) -> &[String] {
        match self {
            Self::Dense(rows) => rows.names(),
            Self::Sparse(rows) => rows.names(),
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
        }
    }

    /// The number of samples.
    pub fn samples(&self) -> usize {
        match self {
            Self::Dense(rows) => rows.samples(),
            Self::Sparse(rows) => rows.samples(),
        }
    }

    /// The number of missing values.
    pub fn missing(&self) -> usize {
        match self {
            Self::Dense(rows) => rows.missing(),
            Self::Sparse(rows) => rows.missing(),
        }
    }

    /// One gene's value in every sample.
    pub fn row(&self, gene: usize) -> Cow<'_, [f64]> {
        match self {
            Self::Dense(rows) => rows.row(gene).into(),
            Self::Sparse(rows) => rows.row(gene).into(),
        }
    }

    /// One gene's values that are not zero.
    pub fn entries(&self, gene: usize) -> Entries {
        match self {
            Self::Dense(rows) => Entries::of_row(rows.row(gene)),
            Self::Sparse(rows) => rows.entries(gene),
        }
    }

    /// Calls `each(sample, value)` for a gene's stored values. Any other is zero or missing.
    #[inline]
    pub fn visit(&self, gene: usize, mut each: impl FnMut(usize, f64)) {
        match self {
            Self::Dense(rows) => rows.row(gene).iter().enumerate().for_each(|(sample, &value)| each(sample, value)),
            Self::Sparse(rows) => rows.visit(gene, each),
        }
    }

    /// The first gene with a stored value that passes `test`.
    pub fn find_gene(&self, test: impl Fn(f64) -> bool + Sync) -> Option<usize> {
        (0..self.names().len()).into_par_iter().find_first(|&gene| {
            let mut is_found = false;
            self.visit(gene, |_, value| is_found |= test(value));
            is_found
        })
    }

    /// The lowest and the highest value, unless all are missing.
    pub fn range(&self) -> Option<(f64, f64)> {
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
            Self::Sparse(_) => SparseProfiles::from_rows(names, samples, values).into(),
        }
    }

    pub(super) fn select_samples(&self, samples: &[usize]) -> Self {
        self.alike(self.names().to_vec(), samples.len(), |gene| {
            let whole = self.row(gene);
            samples.iter().map(|&sample| whole[sample]).collect()
        })
    }

    pub(super) fn into_genes(self, genes: &[usize]) -> Self {
        match self {
            Self::Dense(rows) => rows.select(genes, &(0..rows.samples()).collect::<Vec<_>>()).into(),
            Self::Sparse(rows) => rows.into_rows(genes).into(),
        }
    }

    /// Joins `parts` by gene name, and gives each part's genes as rows of the whole. A gene that a part lacks is
    /// missing in its samples. The whole is sparse if any part is.
    pub fn side_by_side(parts: Vec<Self>) -> (Self, Vec<Vec<usize>>) {
        let (names, places) = union_of_names(&parts);
        if parts.iter().any(|part| matches!(part, Self::Sparse(_))) {
            let mut whole = SparseProfiles::zeros(names, 0);
            parts.into_iter().zip(&places).for_each(|(part, places)| whole.append(part.into_sparse(), places));
            return (whole.into(), places);
        }
        let mut whole = Profiles::from_fn(names, parts.iter().map(Self::samples).sum(), |_, _| f64::NAN);
        let mut offset = 0;
        for (part, places) in parts.iter().zip(&places) {
            for (gene, &place) in places.iter().enumerate() {
                whole.row_mut(place)[offset..][..part.samples()].copy_from_slice(&part.row(gene));
            }
            offset += part.samples();
        }
        (whole.into(), places)
    }

    /// The same values, stored sparsely if most of them are zero.
    pub(super) fn compacted(self) -> Self {
        /// Enough genes to tell.
        const SAMPLED: usize = 200;
        const MOST_FILLED: f64 = 0.25;
        let Self::Dense(rows) = &self else { return self };
        let sampled = || rows.rows().step_by(rows.len().div_ceil(SAMPLED).max(1)).flatten();
        let filled = sampled().filter(|&&value| value != 0.0).count();
        if (filled as f64) < MOST_FILLED * sampled().count() as f64 { self.into_sparse().into() } else { self }
    }

    fn into_sparse(self) -> SparseProfiles {
        match self {
            Self::Dense(rows) => SparseProfiles::from_rows(rows.names().to_vec(), rows.samples(), |row| rows.row(row)),
            Self::Sparse(rows) => rows,
        }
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
            let (expected, found) = (Expression::side_by_side(dense.into()).0, Expression::side_by_side(mixed).0);
            prop_assert!(matches!(found, Expression::Sparse(_)));
            prop_assert_eq!((bits(&found), found.missing()), (bits(&expected), expected.missing()));
            prop_assert_eq!(bits(&found.select_samples(&[5, 0, 0])), bits(&expected.select_samples(&[5, 0, 0])));
        }
    }
}
