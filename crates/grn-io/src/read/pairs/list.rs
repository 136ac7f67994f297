//! A list with one row for each edge.

use std::collections::HashMap;

use grn_core::Sign;
use grn_core::text::shorten;

use super::columns::Columns;
use super::{PairRow, Pairs, cells};
use crate::read::header::title_rows;
use crate::read::text::{Decimal, Row, Rows, is_missing};
use crate::{Error, Result};

impl Pairs {
    pub(super) fn add_list(&mut self, mut rows: Rows) -> Result<()> {
        rows.discard(title_rows(&rows));
        let columns = Columns::take(&mut rows)?;
        self.meaning = columns.meaning;
        let decimal = Decimal::Auto.detect(rows.ahead().iter().filter_map(|row| Some(row.cell(columns.value?))));
        let mut index: HashMap<Vec<u8>, usize> = HashMap::new();
        for row in rows {
            let row = row?;
            if row.is_comment() {
                continue;
            }
            let refuse = |problem: String| Error::at(&self.path, row.line, problem);
            let mut gene = |column: usize| match index.get(row.cell(column)) {
                Some(&known) => Ok(known),
                None if row.cell(column).is_empty() => Err(refuse("each row needs a regulator and a target".into())),
                None => {
                    self.genes.push(row.text(column, &self.path)?);
                    Ok(*index.entry(row.cell(column).to_vec()).or_insert(self.genes.len() - 1))
                }
            };
            self.rows.push(PairRow {
                regulator: gene(columns.regulator)?,
                target: gene(columns.target)?,
                value: value(&row, &columns, decimal).map_err(refuse)?,
                sign: sign(&row, &columns),
                in_prior: columns.in_prior.is_some_and(|column| is_set(&row, column)),
                line: row.line,
            });
        }
        Ok(())
    }
}

fn value(row: &Row, columns: &Columns, decimal: Decimal) -> std::result::Result<f64, String> {
    let Some(column) = columns.value else {
        return Ok(columns.confidence.and_then(|column| cells::confidence(row.cell(column))).unwrap_or(1.0));
    };
    let cell = row.cell(column);
    if columns.sign == Some(column) && is_missing(cell) {
        return Ok(1.0);
    }
    cells::value(cell, decimal).map_err(|problem| format!("`{}` {problem}", shorten(&String::from_utf8_lossy(cell))))
}

fn sign(row: &Row, columns: &Columns) -> Sign {
    let of_flags =
        |[raises, lowers]: [usize; 2]| Sign::of(f64::from(is_set(row, raises)) - f64::from(is_set(row, lowers)));
    let in_words = || cells::sign_word(row.cell(columns.value?));
    let given = columns.sign.map(|column| cells::sign(row.cell(column)));
    given.or(columns.sign_flags.map(of_flags)).or_else(in_words).unwrap_or(Sign::Unknown)
}

fn is_set(row: &Row, column: usize) -> bool {
    cells::value(row.cell(column), Decimal::Auto) == Ok(1.0)
}
