//! GCT 1.2 and 1.3: a version line, a line of sizes, and a table with annotations on both axes.

use grn_core::{Annotation, Expression};

use super::table::read_body;
use crate::Result;
use crate::read::clues::Clues;
use crate::read::header::Header;
use crate::read::layout::Layout;
use crate::read::limits;
use crate::read::matrix::Matrix;
use crate::read::text::Rows;

/// The format's missing value.
const MISSING: f64 = -666.0;

pub(super) fn read(mut rows: Rows, clues: &Clues) -> Result<Matrix> {
    let path = rows.path.clone();
    let (version, sizes, names) =
        (rows.require("a version")?, rows.require("a line of sizes")?, rows.require("a header")?);
    let stated: Option<Vec<usize>> =
        sizes.filled().map(|column| str::from_utf8(sizes.cell(column)).ok()?.parse().ok()).collect();
    let (genes, samples, gene_details, sample_details) = match stated.as_deref() {
        Some(&[genes, samples]) => (genes, samples, 1, 0),
        Some(&[genes, samples, gene_details, sample_details]) => (genes, samples, gene_details, sample_details),
        _ => return Err(rows.error(sizes.line, "this line of a GCT must give the numbers of rows and columns")),
    };
    limits::check_shape(genes, samples).map_err(|problem| rows.error(sizes.line, problem))?;
    let first = gene_details.saturating_add(1);
    if samples == 0 || names.span().checked_sub(first) != Some(samples) {
        return Err(rows.error(
            sizes.line,
            format!(
                "it claims {samples} samples, and the header has {}. Correct this line",
                names.span().saturating_sub(first)
            ),
        ));
    }
    let header = Header { line: names.line, names: names.texts(&path)?[..names.span()].to_vec(), first: 0 };
    let mut columns = Vec::new();
    for _ in 0..sample_details {
        let row = rows.require("the annotations that it claims")?;
        let label = |column: usize| {
            row.text(column, &path).map(|label| if label == MISSING.to_string() { String::new() } else { label })
        };
        columns.push(Annotation {
            name: row.text(0, &path)?,
            labels: (first..first + samples).map(label).collect::<Result<_>>()?,
        });
    }
    let layout = Layout::stated((1..first).collect(), first..first + samples);
    let claim = rows.error(sizes.line, "");
    let mut matrix = read_body(rows, &header, &layout, clues)?;
    if matrix.expression.names().len() != genes {
        let problem = format!(
            "it claims {genes} genes, and the file has {}. Check that it was copied whole",
            matrix.expression.names().len()
        );
        return Err(crate::Error { problem, ..claim });
    }
    if let Expression::Dense(values) = &mut matrix.expression {
        values.values_mut().iter_mut().filter(|value| **value == MISSING).for_each(|value| *value = f64::NAN);
    }
    matrix.format = format!("GCT {}", &version.text(0, &path)?[1..]);
    matrix.sheet.columns.extend(columns);
    matrix.sheet.is_incidental = true;
    Ok(matrix)
}
