use std::ops::Range;

use rayon::prelude::*;

use crate::Entries;

/// Named rows of values that are mostly zero, as single-cell counts are. NaN marks a missing value.
///
/// ```
/// let mut genes = grn_core::SparseProfiles::zeros(vec!["a".into(), "b".into()], 3);
/// genes.add(1, 2, 5.0);
/// assert_eq!(genes.row(1), [0.0, 0.0, 5.0]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct SparseProfiles {
    pub(super) names: Vec<String>,
    samples: usize,
    rows: Vec<Row>,
}

/// Samples with their values, in no order.
#[derive(Clone, Debug, Default)]
struct Row {
    /// The values that single precision holds exactly, which take half the room.
    single: Vec<(u32, f32)>,
    double: Vec<(u32, f64)>,
    /// The samples of files that lack this row.
    absent: Vec<Range<usize>>,
}

impl Row {
    #[inline]
    fn add(&mut self, sample: u32, value: f64) {
        let single = value as f32;
        if f64::from(single) != value {
            self.double.push((sample, value));
        } else if value != 0.0 {
            self.single.push((sample, single));
        }
    }
}

impl SparseProfiles {
    /// Rows of zeros.
    ///
    /// # Panics
    /// If there are 2^32 samples or more.
    pub fn zeros(names: Vec<String>, samples: usize) -> Self {
        assert!(u32::try_from(samples).is_ok(), "fewer than 2^32 samples");
        Self { rows: vec![Row::default(); names.len()], names, samples }
    }

    /// Takes each row from `values(row)`.
    pub fn from_rows<R: AsRef<[f64]>>(names: Vec<String>, samples: usize, values: impl Fn(usize) -> R + Sync) -> Self {
        let mut profiles = Self::zeros(names, samples);
        profiles.rows.par_iter_mut().enumerate().for_each(|(number, row)| {
            let entries = Entries::of_row(values(number).as_ref());
            row.single.reserve_exact(entries.values.len());
            entries.samples.iter().zip(entries.values).for_each(|(&sample, value)| row.add(sample, value));
            row.single.shrink_to_fit();
        });
        profiles
    }

    /// Adds `value` to a cell.
    ///
    /// # Panics
    /// If there is no such row or sample.
    #[inline]
    pub fn add(&mut self, row: usize, sample: usize, value: f64) {
        assert!(sample < self.samples, "a sample of these profiles");
        self.rows[row].add(sample as u32, value);
    }

    /// The name of each row.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of values in a row, zeros included.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// One row's value in every sample.
    pub fn row(&self, row: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.samples];
        self.visit(row, |sample, value| values[sample] += value);
        self.rows[row].absent.iter().for_each(|samples| values[samples.clone()].fill(f64::NAN));
        values
    }

    #[inline]
    pub(super) fn visit(&self, row: usize, mut each: impl FnMut(usize, f64)) {
        self.rows[row].single.iter().for_each(|&(sample, value)| each(sample as usize, value.into()));
        self.rows[row].double.iter().for_each(|&(sample, value)| each(sample as usize, value));
    }

    pub(super) fn entries(&self, row: usize) -> Entries {
        let Row { single, double, absent } = &self.rows[row];
        // Only samples that strictly rise are sure not to repeat.
        if !double.is_empty() || !absent.is_empty() || !single.is_sorted_by(|a, b| a.0 < b.0) {
            return Entries::of_row(&self.row(row));
        }
        let (samples, values) = single.iter().map(|&(sample, value)| (sample, f64::from(value))).unzip();
        Entries { samples, values, zeros: self.samples - single.len() }
    }

    pub(super) fn missing(&self) -> usize {
        let missing_in = |row: &Row| {
            row.double.iter().filter(|entry| entry.1.is_nan()).count()
                + row.absent.iter().map(Range::len).sum::<usize>()
        };
        self.rows.iter().map(missing_in).sum()
    }

    /// Puts the samples of `other` after these. `places` has the row here of each of its rows.
    pub(super) fn append(&mut self, other: Self, places: &[usize]) {
        let added = self.samples..self.samples + other.samples;
        let offset = added.start as u32;
        let mut is_absent = vec![true; self.rows.len()];
        for (theirs, &place) in other.rows.into_iter().zip(places) {
            let row = &mut self.rows[place];
            row.single.extend(theirs.single.into_iter().map(|(sample, value)| (offset + sample, value)));
            row.double.extend(theirs.double.into_iter().map(|(sample, value)| (offset + sample, value)));
            row.absent.extend(theirs.absent.into_iter().map(|gap| added.start + gap.start..added.start + gap.end));
            is_absent[place] = false;
        }
        for (row, _) in self.rows.iter_mut().zip(is_absent).filter(|(_, is_absent)| *is_absent) {
            row.absent.push(added.clone());
        }
        self.samples = added.end;
    }
}
