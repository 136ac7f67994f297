//! The largest inputs that grn takes. Anything larger is refused as soon as it shows.

use grn_core::text::thousands;

/// Genes in a data set.
pub const GENES: usize = 2_000_000;
/// Samples or cells in a data set.
pub const SAMPLES: usize = 5_000_000;
/// Values in a dense matrix, which is 16 GB.
pub const VALUES: usize = 2_000_000_000;
/// Bytes in one line of text.
pub const LINE_BYTES: usize = 64 << 20;
/// Bytes of text in a file, after decompression.
pub const TEXT_BYTES: u64 = 32 << 30;

/// Megabytes in an xlsx workbook, unpacked.
pub const WORKBOOK_MB: usize = 4096;
/// Cells in a worksheet, empty ones included.
pub const WORKSHEET_CELLS: usize = 100_000_000;

/// Says so if there are more than `limit` of something.
pub(crate) fn check(found: usize, limit: usize, what: &str) -> Result<(), String> {
    if found <= limit {
        return Ok(());
    }
    Err(format!("more than {} {what}, which is grn's limit. Cut the data down first", thousands(limit)))
}

/// Checks the size of an expression matrix.
pub(crate) fn check_shape(genes: usize, samples: usize) -> Result<(), String> {
    check(genes, GENES, "genes")?;
    check(samples, SAMPLES, "samples")
}

/// Checks the size of a matrix that is about to be made dense.
pub fn check_dense(genes: usize, samples: usize) -> Result<(), String> {
    check_shape(genes, samples)?;
    check(genes.saturating_mul(samples), VALUES, "values")
}
