//! Rows between the header and the values: units, groups, times, or the weights of a PCL file.

use grn_core::Annotation;
use grn_core::names::{groups, repeats};
use grn_core::text::{count, examples};

use crate::Result;
use crate::read::header::Header;
use crate::read::matrix::Matrix;
use crate::read::text::{Row, Rows, is_missing, is_number};
use crate::read::words::key;

/// Rows of these names describe samples, even with numbers.
const OF_SAMPLES: [&str; 7] = ["time", "timepoint", "replicate", "batch", "condition", "eweight", "eorder"];

/// Each row under the name in its first cell, with a label for each column of the header.
pub(super) struct LabelRows(Vec<Annotation>);

impl LabelRows {
    /// Takes them off `rows`. Where they tell apart columns of one name, as Firehose's units do, they become part of it.
    pub fn take(rows: &mut Rows, header: &mut Header) -> Result<Self> {
        let mut taken = Vec::new();
        while rows.ahead().len() > 1 && describes_columns(rows, header) {
            let mut labels = rows.ahead()[0].texts(&rows.path)?;
            labels.resize(header.names.len(), String::new());
            let joined: Vec<String> =
                header.names.iter().zip(&labels).map(|(name, label)| format!("{name}_{label}")).collect();
            if !repeats(&header.names[header.first + 1..]).is_empty() && repeats(&joined).is_empty() {
                header.names.splice(header.first + 1.., joined.into_iter().skip(header.first + 1));
            }
            taken.push(Annotation { name: labels[header.first].clone(), labels });
            rows.discard(1);
        }
        Ok(Self(taken))
    }

    /// Names the rows, and adds those that differ between samples to the sheet of a table with genes in rows.
    pub fn describe(self, matrix: &mut Matrix, header: &Header) {
        if self.0.is_empty() {
            return;
        }
        let names = examples(self.0.iter().map(|row| &row.name));
        matrix.notices.push(format!("took {} below the header as labels: {names}", count(self.0.len(), "row")));
        let place = |sample: &String| header.names.iter().position(|name| name == sample);
        let samples = matrix.samples.iter().flatten().filter(|_| !matrix.sheet.is_stacked);
        let places: Vec<usize> = samples.filter_map(place).collect();
        for Annotation { name, labels } in self.0.into_iter().filter(|_| groups(&places).len() == places.len()) {
            let labels: Vec<String> = places.iter().map(|&place| labels[place].clone()).collect();
            matrix.sheet.columns.extend((groups(&labels).len() > 1).then_some(Annotation { name, labels }));
        }
    }
}

/// Whether the first row has words wherever the last one in sight has numbers, or is known by its name.
fn describes_columns(rows: &Rows, header: &Header) -> bool {
    let (row, last): (&Row, &Row) = (&rows.ahead()[0], &rows.ahead()[rows.ahead().len() - 1]);
    let above_numbers = (header.first + 1..header.names.len()).filter(|&column| is_number(last.cell(column)));
    let cells: Vec<&[u8]> = above_numbers.map(|column| row.cell(column)).collect();
    let words = cells.iter().filter(|cell| !is_missing(cell)).count();
    let is_known = OF_SAMPLES.contains(&key(&String::from_utf8_lossy(row.cell(header.first))).as_str());
    is_known || (words > 1 && 2 * words > cells.len() && !cells.iter().any(|cell| is_number(cell)))
}
