//! A second matrix of regulators on the same samples, such as copy number.

use grn_core::text::{count, examples};
use grn_core::{Measurements, Profiles, RegulatorKind, Regulators};

use super::matrix::Matrix;
use super::sample_names::SampleIndex;
use crate::{Error, Result};

/// The rows of `matrix`, in the order of the samples of `data`. A sample that it lacks has missing values.
pub(super) fn join(matrix: Matrix, data: &Measurements, notices: &mut Vec<String>) -> Result<Regulators> {
    let (path, samples) = (&matrix.sheet.path, matrix.samples.unwrap_or_default());
    let index = SampleIndex::new(&samples);
    let columns: Vec<Option<usize>> = data.design().samples().iter().map(|sample| index.find(sample)).collect();
    let absent: Vec<&String> = data
        .design()
        .samples()
        .iter()
        .zip(&columns)
        .filter(|(_, column)| column.is_none())
        .map(|(sample, _)| sample)
        .collect();
    if 2 * absent.len() > data.design().samples().len() {
        let sides = format!("It has {}. The expression data have {}", examples(&samples), examples(&absent));
        return Err(Error::new(
            path,
            format!("it lacks most of the samples. {sides}. Use the same sample names in both"),
        ));
    }
    notices.extend(matrix.notices);
    if !absent.is_empty() {
        notices.push(format!(
            "the extra regulators are missing in {}: {}",
            count(absent.len(), "sample"),
            examples(absent)
        ));
    }
    let given = matrix.expression.in_memory();
    let rows = Profiles::par_from_rows(given.names().to_vec(), columns.len(), |row, values| {
        let own = given.row(row);
        values
            .iter_mut()
            .zip(&columns)
            .for_each(|(value, column)| *value = column.map_or(f64::NAN, |column| own[column]));
    });
    Regulators::default()
        .with_extra(rows, RegulatorKind::Measurement, data.genes())
        .map_err(|cause| Error::new(path, cause))
}
