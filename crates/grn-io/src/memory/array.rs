use std::fmt;
use std::sync::Arc;

use grn_core::{Annotation, Invalid};

/// Which way values follow each other in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Row after row, as in C and in CSR.
    Rows,
    /// Column after column, as in Fortran and in CSC.
    Columns,
}

/// A matrix without names, dense or compressed. NaN marks a missing value.
#[derive(Clone, Debug)]
pub struct Numbers {
    shape: (usize, usize),
    order: Order,
    values: Vec<f64>,
    compressed: Option<Compressed>,
    bands: Option<Bands>,
}

/// Gives the rows from one on, as many as it likes.
#[derive(Clone)]
struct Bands(Arc<dyn Fn(usize) -> Result<Numbers, String> + Send + Sync>);

impl fmt::Debug for Bands {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Bands")
    }
}

#[derive(Clone, Debug)]
struct Compressed {
    starts: Vec<usize>,
    indices: Vec<u32>,
}

/// A matrix with its names, which is read as a single-cell file is.
#[derive(Clone, Debug)]
pub struct Array {
    /// The values.
    pub numbers: Numbers,
    /// The name of each row.
    pub rows: Vec<String>,
    /// The name of each column.
    pub columns: Vec<String>,
    /// If the rows are known to be samples, as in an AnnData: the columns of their sheet.
    pub sheet: Option<Vec<Annotation>>,
    /// What is known of each gene, as in an AnnData's `var`: `gene_ids`, `feature_name` and `feature_types` are used.
    pub features: Vec<Annotation>,
}

impl Numbers {
    /// Every value of a matrix of `shape` (rows, columns).
    pub fn dense(shape: (usize, usize), order: Order, values: Vec<f64>) -> Result<Self, Invalid> {
        if shape.0.checked_mul(shape.1) != Some(values.len()) {
            return Err(Invalid(format!("{} values do not make a matrix of {} x {}", values.len(), shape.0, shape.1)));
        }
        Ok(Self { shape, order, values, compressed: None, bands: None })
    }

    /// A matrix in CSR or CSC form: row (or column) i has the `values` and `indices` from `starts[i]` to `starts[i + 1]`.
    pub fn compressed(
        shape: (usize, usize),
        order: Order,
        starts: Vec<usize>,
        indices: Vec<u32>,
        values: Vec<f64>,
    ) -> Result<Self, Invalid> {
        let (runs, length) = if order == Order::Rows { shape } else { (shape.1, shape.0) };
        let starts_fit = starts.len() == runs + 1 && starts.is_sorted() && starts[runs] <= values.len();
        if !starts_fit || indices.len() != values.len() || indices.iter().any(|&index| index as usize >= length) {
            return Err(Invalid(format!(
                "the indices of a sparse matrix do not fit its shape, {} x {}",
                shape.0, shape.1
            )));
        }
        Ok(Self { shape, order, values, compressed: Some(Compressed { starts, indices }), bands: None })
    }

    /// A matrix that is never held whole. `band(first)` gives some rows from `first` on, when they are read.
    pub fn in_bands(
        shape: (usize, usize),
        band: impl Fn(usize) -> Result<Self, String> + Send + Sync + 'static,
    ) -> Self {
        Self { shape, order: Order::Rows, values: Vec::new(), compressed: None, bands: Some(Bands(Arc::new(band))) }
    }

    /// The numbers of rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    pub(super) fn is_dense(&self) -> bool {
        self.compressed.is_none() && self.bands.is_none()
    }

    /// A cell of a dense matrix.
    #[inline]
    pub(super) fn at(&self, row: usize, column: usize) -> f64 {
        match self.order {
            Order::Rows => self.values[row * self.shape.1 + column],
            Order::Columns => self.values[column * self.shape.0 + row],
        }
    }

    /// Calls `each(row, column, value)` for the stored values.
    pub(crate) fn visit(&self, mut each: impl FnMut(usize, usize, f64)) -> Result<(), String> {
        let Some(Bands(band)) = &self.bands else {
            self.visit_held(each);
            return Ok(());
        };
        let mut first = 0;
        while first < self.shape.0 {
            let rows = band(first)?;
            if rows.shape.0 == 0 || rows.shape.1 != self.shape.1 || rows.bands.is_some() {
                return Err(format!("its rows from {first} on do not fit its shape"));
            }
            rows.visit_held(|row, column, value| each(first + row, column, value));
            first += rows.shape.0;
        }
        Ok(())
    }

    fn visit_held(&self, mut each: impl FnMut(usize, usize, f64)) {
        let mut in_order = |run, index, value| {
            if self.order == Order::Rows { each(run, index, value) } else { each(index, run, value) }
        };
        if let Some(Compressed { starts, indices }) = &self.compressed {
            for (run, span) in starts.windows(2).enumerate() {
                (span[0]..span[1]).for_each(|entry| in_order(run, indices[entry] as usize, self.values[entry]));
            }
            return;
        }
        let length = if self.order == Order::Rows { self.shape.1 } else { self.shape.0 };
        for (run, values) in self.values.chunks(length.max(1)).enumerate() {
            values.iter().enumerate().for_each(|(index, &value)| in_order(run, index, value));
        }
    }
}
