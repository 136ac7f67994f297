//! Files that give a value to pairs of genes: rankings, gold standards and priors, as lists or matrices.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use grn_core::stats::range;
use grn_core::text::shorten;
use grn_core::{Edges, Sign};

use super::formats::rows;
use super::grid::{Columns, Grid};
use super::header::{Header, title_rows};
use super::text::{Decimal, Row, Rows, is_missing, is_number};
use super::words::key;
use crate::Result;
use crate::memory::Source;
use crate::write::as_written;

const REGULATOR: &[&str] = &[
    "regulator",
    "regulators",
    "tf",
    "tfs",
    "source",
    "gene1",
    "from",
    "regulatorygene",
    "node1",
    "transcriptionfactor",
];
const TARGET: &[&str] = &["target", "targets", "targetgene", "gene2", "to", "node2"];
const VALUE: &[&str] = &[
    "score",
    "weight",
    "edgeweight",
    "importance",
    "probability",
    "prior",
    "confidence",
    "value",
    "combinedconfidences",
];
const LESS_IS_BETTER: &[&str] = &["rank", "p", "pvalue", "pval", "q", "qvalue", "fdr", "padj"];

/// The pairs of one file, in its order.
pub struct Pairs {
    /// The file.
    pub path: PathBuf,
    /// Every gene that it names.
    pub genes: Vec<String>,
    /// Its pairs.
    pub rows: Vec<PairRow>,
    /// Whether the values are ranks or p-values.
    pub less_is_better: bool,
    /// What had to be assumed.
    pub notices: Vec<String>,
}

/// One pair, with its genes as positions in [`Pairs::genes`].
#[derive(Clone, Copy, Debug)]
pub struct PairRow {
    /// The regulator.
    pub regulator: usize,
    /// The target.
    pub target: usize,
    /// Its value; 1 where the file gives none.
    pub value: f64,
    /// Its sign, if the file has a column for that.
    pub sign: Sign,
    /// Its line.
    pub line: usize,
}

/// Where a list has what.
struct Places {
    regulator: usize,
    target: usize,
    value: Option<usize>,
    sign: Option<usize>,
}

impl Pairs {
    /// Reads a list (`regulator target`, and perhaps a value) or a matrix.
    pub fn read(source: &Source) -> Result<Self> {
        let (rows, mut pairs) = (rows(source)?, Self::empty(source.path()));
        let is_matrix_row = |row: &Row| {
            let mut cells = row.filled().map(|column| row.cell(column));
            let name = cells.next().unwrap_or_default();
            (!is_number(name) || row.span() > 4)
                && row.span() > 1
                && cells.all(|cell| is_number(cell) || is_missing(cell))
        };
        let matrix_rows = rows.ahead().iter().filter(|row| is_matrix_row(row)).count();
        if matrix_rows > 0 && 2 * matrix_rows + 1 >= rows.ahead().len() {
            pairs.add_matrix(rows)?
        } else {
            pairs.add_list(rows)?
        }
        Ok(pairs)
    }

    /// The pairs that `edges.tsv` has, or would have, for these edges among `names`.
    pub fn of_edges(path: &Path, names: &[String], edges: &Edges) -> Self {
        let (mut pairs, mut places) = (Self::empty(path), vec![None; names.len()]);
        for (edge, line) in edges.ranked.iter().zip(2..) {
            let [regulator, target] = [edge.regulator, edge.target].map(|gene| {
                *places[gene].get_or_insert_with(|| {
                    pairs.genes.push(names[gene].clone());
                    pairs.genes.len() - 1
                })
            });
            pairs.rows.push(PairRow { regulator, target, value: as_written(edge.score), sign: edge.sign, line });
        }
        pairs
    }

    fn empty(path: &Path) -> Self {
        Self { path: path.into(), genes: Vec::new(), rows: Vec::new(), less_is_better: false, notices: Vec::new() }
    }

    fn add_list(&mut self, mut rows: Rows) -> Result<()> {
        rows.discard(title_rows(&rows));
        let places = self.take_places(&mut rows)?;
        let decimal = Decimal::Auto.detect(rows.ahead().iter().filter_map(|row| Some(row.cell(places.value?))));
        let mut index: HashMap<Vec<u8>, usize> = HashMap::new();
        for row in rows {
            let row = row?;
            if row.is_comment() {
                continue;
            }
            let refuse = |problem: String| crate::Error::at(&self.path, row.line, problem);
            let mut gene = |column: usize| match index.get(row.cell(column)) {
                Some(&known) => Ok(known),
                None if row.cell(column).is_empty() => Err(refuse("each row needs a regulator and a target".into())),
                None => {
                    self.genes.push(row.text(column, &self.path)?);
                    Ok(*index.entry(row.cell(column).to_vec()).or_insert(self.genes.len() - 1))
                }
            };
            let (regulator, target) = (gene(places.regulator)?, gene(places.target)?);
            let value = places.value.map_or(Ok(1.0), |column| {
                value(row.cell(column), decimal).map_err(|problem| {
                    refuse(format!("`{}` {problem}", shorten(&String::from_utf8_lossy(row.cell(column)))))
                })
            })?;
            // A value such as `+` or `repression` is a sign too.
            let sign = places.sign.or(places.value).map_or(Sign::Unknown, |column| sign(row.cell(column)));
            self.rows.push(PairRow { regulator, target, value, sign, line: row.line });
        }
        Ok(())
    }

    /// Takes the header off, if there is one.
    fn take_places(&mut self, rows: &mut Rows) -> Result<Places> {
        let (first, second) = (&rows.ahead()[0], rows.ahead().get(1));
        let start = first.filled().next().unwrap_or(0);
        let is_word = |cell: &[u8]| !cell.is_empty() && value(cell, Decimal::Point).is_err() && !is_number(cell);
        let has_name = first.cells.iter().map(|cell| key(&String::from_utf8_lossy(cell))).any(|name| {
            [REGULATOR, TARGET].concat().contains(&name.as_str())
                && (!name.starts_with("gene")
                    || is_word(first.cell(start + 2))
                    || second.is_some_and(|row| !row.cell(start).to_ascii_lowercase().starts_with(b"gene")))
        });
        let names_its_values =
            is_word(first.cell(start + 2)) && second.is_some_and(|row| !is_word(row.cell(start + 2)));
        let relations = ["pp", "pd", "activates", "represses", "inhibits", "regulates"];
        if relations.iter().any(|word| first.cell(start + 1) == word.as_bytes()) && first.span() == start + 3 {
            // SIF has the kind of edge between the genes.
            return Ok(Places { regulator: start, target: start + 2, value: None, sign: Some(start + 1) });
        }
        if !has_name && !names_its_values {
            let value = Some(start + 2).filter(|&column| !first.cell(column).is_empty());
            return Ok(Places { regulator: start, target: start + 1, value, sign: None });
        }
        let header = Header::take(rows)?;
        let keys: Vec<String> = header.names.iter().map(|name| key(name)).collect();
        let find = |words: &[&str]| words.iter().find_map(|word| keys.iter().position(|key| key == word));
        // A column without a name holds row numbers.
        let named: Vec<usize> = (0..keys.len()).filter(|&column| !keys[column].is_empty()).collect();
        let other = |taken: &[Option<usize>]| named.iter().copied().find(|&column| !taken.contains(&Some(column)));
        let regulator = find(REGULATOR).or_else(|| other(&[find(TARGET)]));
        let target = find(TARGET).or_else(|| other(&[regulator]));
        let (Some(regulator), Some(target)) = (regulator, target) else {
            return Err(rows.error(header.line, "a list of edges needs a column of regulators and one of targets"));
        };
        let holds_values = |column: &usize| rows.ahead().front().is_some_and(|row| !is_word(row.cell(*column)));
        let value =
            find(VALUE).filter(holds_values).or_else(|| other(&[Some(regulator), Some(target)]).filter(holds_values));
        self.less_is_better = value.is_some_and(|column| LESS_IS_BETTER.contains(&keys[column].as_str()));
        Ok(Places { regulator, target, value, sign: find(&["sign"]) })
    }

    fn add_matrix(&mut self, mut rows: Rows) -> Result<()> {
        let header = Header::take(&mut rows)?;
        let numbers: Vec<usize> = (header.first + 1..header.names.len()).collect();
        let decimal = Decimal::Auto.detect(rows.ahead().iter().flat_map(|row| row.cells.iter().skip(header.first + 1)));
        if numbers.is_empty() {
            return Err(rows.error(header.line, "a matrix needs a header that names its columns"));
        }
        let Grid { labels, values, lines, .. } =
            Grid::read(rows, &header, &Columns { labels: vec![header.first], numbers, decimal })?;
        let (row_names, column_names) = (&labels[0].labels, &header.names[header.first + 1..]);
        let corner = key(&header.names[header.first]);
        let regulators_in_rows = REGULATOR.contains(&corner.as_str())
            || (!TARGET.contains(&corner.as_str()) && row_names.len() < column_names.len());
        if ![REGULATOR, TARGET].concat().contains(&corner.as_str()) {
            let (taken, other) = if regulators_in_rows { ("regulators", "target") } else { ("targets", "regulator") };
            self.notices.push(format!("took {} as a matrix with {taken} in rows. If it is the other way round, write `{other}` in its corner cell", self.path.display()));
        }
        let mut index = HashMap::new();
        let mut gene = |name: &String| {
            *index.entry(name.clone()).or_insert_with(|| {
                self.genes.push(name.clone());
                self.genes.len() - 1
            })
        };
        let (across, down): (Vec<usize>, Vec<usize>) =
            (column_names.iter().map(&mut gene).collect(), row_names.iter().map(&mut gene).collect());
        for (cell, &value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            let (row, column) = (cell / across.len(), cell % across.len());
            let (regulator, target) =
                if regulators_in_rows { (down[row], across[column]) } else { (across[column], down[row]) };
            self.rows.push(PairRow { regulator, target, value, sign: Sign::Unknown, line: lines[row] });
        }
        Ok(())
    }

    /// Puts the best first, and makes each value a score. A value below zero is an inhibition of that size.
    /// Ties keep the order of the file.
    pub fn rank(&mut self) {
        let is_ranked = self.rows.is_sorted_by(|a, b| a.value >= b.value);
        let (lowest, highest) = range(self.rows.iter().map(|row| row.value).chain([0.0])).unwrap_or_default();
        for row in &mut self.rows {
            if self.less_is_better {
                row.value = highest - row.value;
            } else if is_ranked {
                row.value -= lowest;
            } else if lowest < 0.0 {
                (row.sign, row.value) = (Sign::of(row.value), row.value.abs());
            }
        }
        self.rows.sort_by(|a, b| b.value.total_cmp(&a.value));
    }
}

fn value(cell: &[u8], decimal: Decimal) -> std::result::Result<f64, &'static str> {
    match decimal.parse(cell) {
        Ok(value) if !value.is_nan() => Ok(value),
        _ if sign(cell) != Sign::Unknown
            || cell.eq_ignore_ascii_case(b"true")
            || cell.eq_ignore_ascii_case(b"yes")
            || cell == b"?" =>
        {
            Ok(1.0)
        }
        _ if cell.eq_ignore_ascii_case(b"false") || cell.eq_ignore_ascii_case(b"no") => Ok(0.0),
        _ => Err("is not a finite number. Give each edge a value, or leave the column out"),
    }
}

fn sign(cell: &[u8]) -> Sign {
    match cell.to_ascii_lowercase().as_slice() {
        b"+" | b"activation" | b"activator" | b"activates" => Sign::Plus,
        b"-" | b"repression" | b"repressor" | b"represses" | b"inhibition" | b"inhibits" => Sign::Minus,
        _ => Sign::Unknown,
    }
}
