//! A second matrix of regulators on the same samples, such as copy number.

use std::collections::HashSet;

use grn_core::text::{count, examples};
use grn_core::{Dataset, Profiles};

use super::{Matrix, NameIndex};
use crate::{Error, Result};

/// The rows of `matrix`, in the order of the samples of `data`. A sample that it lacks has missing values.
pub(super) fn join(matrix: Matrix, data: &Dataset, notices: &mut Vec<String>) -> Result<Profiles> {
    let (path, samples) = (&matrix.sheet.path, matrix.samples.unwrap_or_default());
    let index = NameIndex::new(&samples);
    let columns: Vec<Option<usize>> = data.samples.iter().map(|sample| index.find(sample)).collect();
    let absent: Vec<&String> =
        data.samples.iter().zip(&columns).filter(|(_, column)| column.is_none()).map(|(sample, _)| sample).collect();
    if 2 * absent.len() > data.samples.len() {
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
    let genes: HashSet<&String> = data.genes().iter().collect();
    let marked =
        |name: &String| if genes.contains(name) { format!("{name}{}", Dataset::EXTRA_MARK) } else { name.clone() };
    let names = matrix.expression.names().iter().map(marked).collect();
    Ok(Profiles::from_fn(names, columns.len(), |row, sample| {
        columns[sample].map_or(f64::NAN, |column| matrix.expression.row(row)[column])
    }))
}
