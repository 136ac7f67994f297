use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use grn_core::Annotation;
use grn_core::text::{count, examples, nearest, shorten, unknown};

use super::header::Header;
use super::limits;
use super::sample_names::SampleIndex;
use super::text::{Decimal, Rows};
use super::words::{Role, key, role};
use crate::{Error, Result};
use grn_core::names::{groups, repeats};

/// What is known about samples, as text: a sample sheet, or the columns of a table that are not genes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub path: PathBuf,
    pub columns: Vec<Annotation>,
    /// The line of each row, where the file has lines.
    pub lines: Vec<usize>,
    pub decimal: Decimal,
    /// Whether it came with a file, rather than being written as a design. Then a design that makes no sense is no error.
    pub is_incidental: bool,
    /// Whether its rows are those of an expression table, where a time that restarts begins a new series.
    pub is_stacked: bool,
}

impl Sheet {
    pub fn read(mut rows: Rows) -> Result<Self> {
        let header = Header::take(&mut rows)?;
        let path = rows.path.clone();
        let decimal = Decimal::Auto.detect(rows.ahead().iter().flat_map(|row| &row.cells));
        let names = header.names[header.first..].iter();
        let mut columns: Vec<Annotation> =
            names.map(|name| Annotation { name: name.clone(), labels: Vec::new() }).collect();
        let mut lines = Vec::new();
        for row in rows {
            let mut row = row?;
            // People leave out the empty cells at the end of a row that they type.
            row.pad(header.names.len());
            header.check_width(&row, &path)?;
            lines.push(row.line);
            limits::check(lines.len(), limits::SAMPLES, "rows")
                .map_err(|problem| Error::at(&path, row.line, problem))?;
            for (index, column) in columns.iter_mut().enumerate() {
                column.labels.push(row.text(header.first + index, &path)?);
            }
        }
        Ok(Self { path, columns, lines, decimal, is_incidental: false, is_stacked: false })
    }

    /// The first column with this role.
    pub fn with_role(&self, wanted: Role) -> Option<&Annotation> {
        self.columns.iter().find(|column| role(&column.name) == Some(wanted))
    }

    /// The column with this name, in any letter case.
    pub fn named(&self, name: &str) -> Option<&Annotation> {
        let exact = self.columns.iter().find(|column| column.name == name);
        exact.or_else(|| self.columns.iter().find(|column| key(&column.name) == key(name)))
    }

    /// The column that the user named for `setting`.
    pub fn required(&self, name: &str, setting: &str) -> Result<&Annotation> {
        self.named(name).ok_or_else(|| {
            let columns: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
            let problem = unknown("column", name, &columns);
            Error::new(
                &self.path,
                format!("`{setting}` must name a column of the table or of a sample sheet: {problem}"),
            )
        })
    }

    /// The sheet with further columns on the same samples, but for those whose names it has.
    pub fn with(mut self, columns: impl IntoIterator<Item = Annotation>) -> Self {
        for column in columns {
            if self.named(&column.name).is_none() {
                self.columns.push(column);
            }
        }
        self
    }

    /// The sheet with a row for each sample, even if it was written with a column for each of `samples`.
    pub fn upright(&self, samples: &[String]) -> Cow<'_, Self> {
        let (fields, rest) = self.columns.split_first().expect("a header has a column");
        let names: Vec<String> = rest.iter().map(|column| column.name.clone()).collect();
        if names.len() < samples.len() || Self::of_names(&names).overlap(samples).0 <= self.overlap(samples).0 {
            return Cow::Borrowed(self);
        }
        let field = |(row, name): (usize, &String)| Annotation {
            name: name.clone(),
            labels: rest.iter().map(|column| column.labels[row].clone()).collect(),
        };
        let turned = Self::of_names(&names).with(fields.labels.iter().enumerate().map(field));
        Cow::Owned(Self { columns: turned.columns, ..Self::empty(&self.path, self.decimal) })
    }

    /// The sheet without the columns of these names.
    pub fn without(&self, names: &[String]) -> Self {
        let mut sheet = self.clone();
        sheet
            .columns
            .retain(|column| names.iter().flat_map(|name| name.split('+')).all(|name| key(name) != key(&column.name)));
        sheet
    }

    /// A problem with one row.
    pub fn error(&self, row: usize, problem: impl std::fmt::Display) -> Error {
        Error { line: self.lines.get(row).copied(), ..Error::new(&self.path, problem) }
    }

    /// How many of `names` the sheet describes, and the column that holds them.
    pub fn overlap(&self, names: &[String]) -> (usize, &Annotation) {
        let merit = |column: &Annotation| {
            let distinct: Vec<String> =
                groups(&column.labels).iter().map(|rows| column.labels[rows[0]].clone()).collect();
            let index = SampleIndex::new(&distinct);
            let found: HashSet<usize> = names.iter().filter_map(|name| index.find(name)).collect();
            (found.len(), role(&column.name) == Some(Role::Sample))
        };
        let best = self.columns.iter().rev().max_by_key(|column| merit(column)).expect("a header has a column");
        (merit(best).0, best)
    }

    /// The sheet with one row for each of `samples`, in their order, joined by name. If it is `clinical`, and gives no design,
    /// it may lack some of them.
    pub fn join(&self, samples: &[String], clinical: bool, notices: &mut Vec<String>) -> Result<Self> {
        let names = &self.overlap(samples).1.labels;
        let index = SampleIndex::new(names);
        let rows: Vec<Option<usize>> = samples.iter().map(|sample| index.find(sample)).collect();
        let mut used = vec![false; names.len()];
        rows.iter().flatten().for_each(|&row| used[row] = true);
        let differ = |rows: &[usize]| {
            self.columns.iter().any(|column| rows.iter().any(|&row| column.labels[row] != column.labels[rows[0]]))
        };
        let repeats = repeats(names);
        for twice in &repeats {
            let is_used = twice.iter().any(|&row| used[row]);
            twice.iter().for_each(|&row| used[row] = is_used);
        }
        if let Some(twice) = repeats.iter().find(|twice| used[twice[0]] && differ(twice)) {
            return Err(self.error(
                twice[1],
                format!("sample `{}` has several rows that differ. Keep one", shorten(&names[twice[0]])),
            ));
        }
        let unused: Vec<&str> =
            names.iter().zip(used).filter(|(_, used)| !used).map(|(name, _)| name.as_str()).collect();
        let absent: Vec<&String> =
            samples.iter().zip(&rows).filter(|(_, row)| row.is_none()).map(|(sample, _)| sample).collect();
        if clinical && !absent.is_empty() && 2 * absent.len() < samples.len() {
            notices.push(format!(
                "the sheet has no row for {}, whose traits are unknown: {}",
                count(absent.len(), "sample"),
                examples(&absent)
            ));
        } else if let Some(first) = absent.first() {
            let other_side = match nearest(first, unused.iter().copied()) {
                Some(likely) => format!(
                    " The data lack the sheet's {}. Is `{}` the sheet's `{}`?",
                    examples(&unused),
                    shorten(first),
                    shorten(likely)
                ),
                None => String::new(),
            };
            let problem = format!(
                "the sheet has no row for {} of the data: {}.{other_side} Give each sample a row under the same name",
                count(absent.len(), "sample"),
                examples(&absent)
            );
            return Err(Error::new(&self.path, problem));
        }
        if !unused.is_empty() {
            notices.push(format!("the data lack {} of the sheet: {}", count(unused.len(), "sample"), examples(unused)));
        }
        let pick = |column: &Annotation| Annotation {
            name: column.name.clone(),
            labels: rows.iter().map(|row| row.map_or(String::new(), |row| column.labels[row].clone())).collect(),
        };
        let lines = rows.iter().filter_map(|row| self.lines.get(row.unwrap_or(0)).copied()).collect();
        Ok(Self { columns: self.columns.iter().map(pick).collect(), lines, ..Self::empty(&self.path, self.decimal) })
    }

    /// A sheet that only names samples.
    pub fn of_names(samples: &[String]) -> Self {
        Self { columns: vec![Annotation { name: "sample".into(), labels: samples.to_vec() }], ..Self::default() }
    }

    /// A sheet that says nothing.
    pub fn empty(path: &Path, decimal: Decimal) -> Self {
        Self { path: path.into(), decimal, ..Self::default() }
    }
}
