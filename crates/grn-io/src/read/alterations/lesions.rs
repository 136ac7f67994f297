//! GISTIC's `all_lesions`: one row for each peak, in which 1 and 2 are a low and a high change. The same peaks follow with
//! their actual values.

use grn_core::alteration::Change;

use super::calls::{Call, Calls};
use crate::read::header::Header;
use crate::read::text::{Decimal, Rows};
use crate::{Error, Result};

pub struct Lesions {
    peak: usize,
    band: usize,
    first_sample: usize,
}

impl Lesions {
    pub fn of(header: &Header) -> Option<Self> {
        let (peak, band) = (header.find(&["uniquename"])?, header.find(&["descriptor"])?);
        Some(Self { peak, band, first_sample: header.find(&["amplitudethreshold"])? + 1 })
    }

    pub fn read(&self, rows: Rows, header: &Header) -> Result<Calls> {
        let (path, mut calls) = (rows.path.clone(), Vec::<Call>::new());
        for row in rows {
            let row = row?;
            let (peak, band) = (row.text(self.peak, &path)?.to_lowercase(), row.text(self.band, &path)?);
            if peak.ends_with("values") {
                continue;
            }
            header.check_width(&row, &path)?;
            let value = |column: usize| {
                let refuse = |problem| Error::at(&path, row.line, format!("column {} {problem}", column + 1));
                Decimal::Auto.parse(row.cell(column)).map_err(refuse)
            };
            let values = (self.first_sample..header.names.len()).map(value).collect::<Result<Vec<f64>>>()?;
            let change = if peak.starts_with("amp") { Change::Amplification } else { Change::Deletion };
            // Two peaks may lie in one band.
            let numbered = (2..).map(|number| change.name(&format!("{band} ({number})")));
            let mut names = std::iter::once(change.name(&band)).chain(numbered);
            let name = names.find(|name| calls.iter().all(|call| call.name != *name)).unwrap_or_default();
            calls.push(Call::of_values(name, &values, |value| value >= 1.0));
        }
        let (format, samples) = ("GISTIC's peaks".into(), header.names[self.first_sample..].to_vec());
        Ok(Calls { path, format, samples, rows: calls, ..Calls::default() })
    }
}
