//! A long table: one row for each gene and sample.

use std::collections::HashMap;

use grn_core::text::shorten;
use grn_core::{Annotation, Profiles};

use crate::read::clues::Clues;
use crate::read::header::Header;
use crate::read::limits;
use crate::read::matrix::Matrix;
use crate::read::text::{Rows, is_number};
use crate::read::words::{Role, is_summary, key};
use crate::{Error, Result};

const VALUE: [&str; 13] = [
    "value",
    "values",
    "expression",
    "expr",
    "count",
    "counts",
    "abundance",
    "intensity",
    "level",
    "tpm",
    "fpkm",
    "cpm",
    "signal",
];

/// Where a long table has what.
pub(super) struct Long {
    gene: usize,
    value: usize,
    /// The column that names samples, or else those that tell them apart together.
    sample: Vec<usize>,
}

impl Long {
    /// Recognises the header of a long table.
    pub fn of(header: &Header, rows: &Rows, clues: &Clues) -> Option<Self> {
        let role = |name: &str| clues.role(name);
        let with_role = |wanted: Role| header.names.iter().position(|name| role(name) == Some(wanted));
        let named = |word: &str| header.names.iter().position(|name| key(name) == word);
        let gene = with_role(Role::Gene).or(named("var1"))?;
        let sample = with_role(Role::Sample)
            .or(named("variable"))
            .or(named("var2"))
            .or(with_role(Role::Time))
            .or(named("name").filter(|_| named("value").is_some()))?;
        let others = || {
            (header.first..header.names.len()).filter(move |&column| column != gene && !header.names[column].is_empty())
        };
        let is_measure = |column: &usize| {
            *column != sample
                && role(&header.names[*column]).is_none()
                && rows.ahead().iter().any(|row| is_number(row.cell(*column)))
        };
        let only_measure = others().find(is_measure).filter(|_| others().filter(is_measure).count() == 1);
        let value = VALUE.iter().find_map(|word| named(word)).or(only_measure)?;
        let describes_sample = |column: &usize| {
            *column != value && !matches!(role(&header.names[*column]), Some(Role::Gene | Role::GeneDetail))
        };
        Some(Self {
            gene,
            value,
            sample: if with_role(Role::Time) == Some(sample) {
                others().filter(describes_sample).collect()
            } else {
                vec![sample]
            },
        })
    }

    pub fn read(&self, rows: Rows, header: &Header, clues: &Clues) -> Result<Matrix> {
        let path = rows.path.clone();
        let mut matrix = Matrix::new(&path, format!("{} long table", rows.dialect));
        let decimal = clues.config.decimal.detect(rows.ahead().iter().map(|row| row.cell(self.value)));
        let details: Vec<usize> =
            (header.first..header.names.len()).filter(|column| ![self.gene, self.value].contains(column)).collect();
        matrix.sheet.columns = details
            .iter()
            .map(|&column| Annotation { name: header.names[column].clone(), labels: Vec::new() })
            .collect();
        let (mut genes, mut samples) = (Numbering::default(), Numbering::default());
        let (mut gene_names, mut sample_names, mut cells, mut sample_key) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for row in rows {
            let row = row?;
            if is_summary(row.cell(self.gene)) {
                matrix.notices.extend(
                    (matrix.notices.is_empty())
                        .then(|| format!("skipped rows of totals or counters, from line {}", row.line)),
                );
                continue;
            }
            header.check_width(&row, &path)?;
            sample_key.clear();
            self.sample.iter().for_each(|&column| sample_key.extend(row.cell(column).iter().chain(b"\t")));
            let (gene, sample) = (genes.number(row.cell(self.gene)), samples.number(&sample_key));
            if gene == gene_names.len() {
                gene_names.push(row.text(self.gene, &path)?);
            }
            if sample == sample_names.len() {
                sample_names.push(
                    self.sample.iter().map(|&column| row.text(column, &path)).collect::<Result<Vec<_>>>()?.join("_"),
                );
                matrix.sheet.lines.push(row.line);
                for (column, &source) in matrix.sheet.columns.iter_mut().zip(&details) {
                    column.labels.push(row.text(source, &path)?);
                }
            }
            let refuse = |problem: String| Error::at(&path, row.line, problem);
            if row.cell(self.gene).is_empty() {
                return Err(refuse("this row has no gene. Name it or remove it".into()));
            }
            limits::check_dense(gene_names.len(), sample_names.len()).map_err(refuse)?;
            let value = decimal.parse(row.cell(self.value)).map_err(|problem| {
                refuse(format!("`{}` {problem}", shorten(&String::from_utf8_lossy(row.cell(self.value)))))
            })?;
            cells.push((gene as u32, sample as u32, value, row.line));
        }
        // Infinity marks a cell that no row has filled, since no row can hold it.
        let mut values = Profiles::from_fn(gene_names, sample_names.len(), |_, _| f64::INFINITY);
        for (gene, sample, value, line) in cells {
            if !std::mem::replace(&mut values.row_mut(gene as usize)[sample as usize], value).is_infinite() {
                let (gene, sample) = (shorten(&values.names()[gene as usize]), shorten(&sample_names[sample as usize]));
                return Err(Error::at(
                    &path,
                    line,
                    format!(
                        "{gene} has a value in {sample} already. Keep one, or tell the samples apart in a `replicate` column"
                    ),
                ));
            }
        }
        values.values_mut().iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
        matrix.expression = values.into();
        (matrix.orientation, matrix.samples, matrix.sheet.decimal) =
            ("one row for each gene and sample".into(), Some(sample_names), decimal);
        Ok(matrix)
    }
}

/// Numbers names in order of first appearance.
#[derive(Default)]
struct Numbering {
    names: Vec<Vec<u8>>,
    numbers: HashMap<Vec<u8>, usize>,
    last: usize,
}

impl Numbering {
    /// In a sorted table a name is mostly the last one or the next, which spares the hashing.
    fn number(&mut self, name: &[u8]) -> usize {
        let near = [self.last, self.last + 1]
            .into_iter()
            .find(|&guess| self.names.get(guess).is_some_and(|known| known == name));
        self.last = near.unwrap_or_else(|| *self.numbers.entry(name.to_vec()).or_insert(self.names.len()));
        if self.last == self.names.len() {
            self.names.push(name.to_vec());
        }
        self.last
    }
}
