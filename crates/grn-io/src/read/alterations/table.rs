//! A matrix of genes and samples: 0 and 1, or GISTIC's and cBioPortal's calls of copy number from -2 to 2.

use grn_core::alteration::Change;
use grn_core::text::shorten;

use super::calls::{Call, Calls};
use crate::read::matrix::Matrix;
use crate::{Error, Result};

pub fn read(matrix: Matrix) -> Result<Calls> {
    let (path, values) = (matrix.sheet.path, &matrix.expression);
    let is_call = |value: f64| value.is_nan() || (value.fract() == 0.0 && value.abs() <= 2.0);
    if let Some(gene) = values.find_gene(|value| !is_call(value)) {
        let problem = format!(
            "{} has a value that is no call. Alterations are 0 and 1, or copy number from -2 to 2, as in GISTIC's \
             all_thresholded.by_genes. Give other measurements with --extra-regulators",
            shorten(&values.names()[gene])
        );
        return Err(Error { line: matrix.gene_lines.get(gene).copied(), ..Error::new(&path, problem) });
    }
    let samples =
        matrix.samples.ok_or_else(|| Error::new(&path, "it does not name its samples. Add a `sample` column"))?;
    let (lowest, highest) = values.range().unwrap_or_default();
    let genes = values.names().iter().enumerate().map(|(gene, name)| (name, values.row(gene)));
    if lowest >= 0.0 {
        let rows = genes.map(|(name, row)| Call::of_values(name.clone(), &row, |value| value > 0.0)).collect();
        return Ok(Calls {
            path,
            format: "a matrix, in which any value above 0 counts".into(),
            samples,
            rows,
            ..Calls::default()
        });
    }
    // Beside 2 and -2, a 1 is a gain of one copy, which whole arms share.
    let deepest = highest.max(-lowest);
    let both = |(gene, row): (&String, std::borrow::Cow<[f64]>)| {
        [(Change::Amplification, deepest), (Change::Deletion, -deepest)]
            .map(|(change, call)| Call::of_values(change.name(gene), &row, |value| value == call))
    };
    let format = format!("calls of copy number, in which {deepest} and -{deepest} count");
    Ok(Calls { path, format, samples, rows: genes.flat_map(both).collect(), ..Calls::default() })
}
