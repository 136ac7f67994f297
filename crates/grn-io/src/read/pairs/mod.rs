//! Files that give a value to pairs of genes: rankings, gold standards and priors, as lists or matrices.

mod cells;
mod columns;
mod list;
mod matrix;
mod ranking;

use std::path::{Path, PathBuf};

use grn_core::{EdgeColumn, Edges, Sign};

pub use self::ranking::Ranking;
use super::formats::rows;
use super::gmt::{holds_sets, listed_sets};
use super::text::Rows;
use crate::Result;
use crate::memory::Source;
use crate::saved::{EDGES_FILE, read_edges};
use crate::write::as_written;

/// The pairs of one file, in its order.
pub struct Pairs {
    /// The file.
    pub path: PathBuf,
    /// Every gene that it names.
    pub genes: Vec<String>,
    /// Its pairs.
    pub rows: Vec<PairRow>,
    /// What its header says of the values.
    pub meaning: Meaning,
    /// Whether the format leaves no doubt which side regulates.
    pub is_oriented: bool,
    /// What had to be assumed.
    pub notices: Vec<String>,
}

/// What the values of a list are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    /// Only their range can tell.
    #[default]
    Unstated,
    /// Ranks or p-values.
    LessIsBetter,
    /// Probabilities.
    Probabilities,
    /// Levels of confidence, of which the highest is no certainty.
    Levels,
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
    /// Whether the file marks it as an edge that its learner was given.
    pub in_prior: bool,
    /// Its line.
    pub line: usize,
}

impl Pairs {
    /// Reads a list (`regulator target`, and perhaps a value) or a matrix.
    pub fn read(source: &Source) -> Result<Self> {
        Self::of_rows(rows(source)?, matrix::Zeros::Kept)
    }

    /// Reads a known network: a list, a matrix, gene sets, or the selected edges of a fit.
    pub fn read_network(source: &Source) -> Result<Self> {
        let path = source.path();
        if source.is_file() && path.is_dir() {
            if !path.join(EDGES_FILE).exists() {
                return Err(crate::Error::new(
                    path,
                    "this folder holds no fit. Name a file, or the --out folder of one fit",
                ));
            }
            return Self::selected(&path.join(EDGES_FILE));
        }
        let rows = rows(source)?;
        if holds_sets(source, &rows) {
            Self::of_sets(rows)
        } else if rows.ahead()[0].cell(4) == b"selected" && source.is_file() {
            Self::selected(path)
        } else {
            Self::of_rows(rows, matrix::Zeros::KeptAmongProbabilities)
        }
    }

    /// Reads an `edges.tsv` of grn's.
    pub fn read_saved(path: &Path) -> Result<Self> {
        let mut names = Vec::new();
        let edges = read_edges(path, &mut names, usize::MAX)?;
        Ok(Self::of_edges(path, &names, &edges))
    }

    fn of_rows(rows: Rows, zeros: matrix::Zeros) -> Result<Self> {
        let mut pairs = Self::empty(&rows.path);
        match matrix::label_columns(&rows) {
            Some(labels) => pairs.add_matrix(rows, labels, zeros)?,
            None => pairs.add_list(rows)?,
        }
        Ok(pairs)
    }

    fn selected(path: &Path) -> Result<Self> {
        let mut names = Vec::new();
        let mut ranked = read_edges(path, &mut names, usize::MAX)?.ranked;
        ranked.retain(|edge| edge.selected);
        if ranked.is_empty() {
            return Err(crate::Error::new(path, "this fit selected no edge, so it gives no network"));
        }
        ranked.iter_mut().for_each(|edge| edge.score = 1.0);
        Ok(Self { is_oriented: true, ..Self::of_edges(path, &names, &Edges { ranked, ..Edges::default() }) })
    }

    fn of_sets(rows: Rows) -> Result<Self> {
        let mut pairs = Self { is_oriented: true, ..Self::empty(&rows.path) };
        let mut numbers = std::collections::HashMap::new();
        for set in listed_sets(rows)? {
            let mut number = |name: String| {
                *numbers.entry(name).or_insert_with_key(|name| {
                    pairs.genes.push(name.clone());
                    pairs.genes.len() - 1
                })
            };
            let regulator = number(set.name);
            let targets: Vec<usize> = set.members.into_iter().map(number).collect();
            pairs.rows.extend(targets.into_iter().map(|target| PairRow::plain(regulator, target, set.line)));
        }
        Ok(pairs)
    }

    /// The pairs that `edges.tsv` has, or would have, for these edges among `names`.
    pub fn of_edges(path: &Path, names: &[String], edges: &Edges) -> Self {
        let (mut pairs, mut places) = (Self::empty(path), vec![None; names.len()]);
        let given = edges.column(EdgeColumn::IN_PRIOR);
        for (rank, edge) in edges.ranked.iter().enumerate() {
            let [regulator, target] = [edge.regulator, edge.target].map(|gene| {
                *places[gene].get_or_insert_with(|| {
                    pairs.genes.push(names[gene].clone());
                    pairs.genes.len() - 1
                })
            });
            let (value, in_prior) = (as_written(edge.score), given.is_some_and(|given| given[rank] > 0.0));
            pairs.rows.push(PairRow { regulator, target, value, sign: edge.sign, in_prior, line: rank + 2 });
        }
        pairs
    }

    fn empty(path: &Path) -> Self {
        Self {
            path: path.into(),
            genes: Vec::new(),
            rows: Vec::new(),
            meaning: Meaning::Unstated,
            is_oriented: false,
            notices: Vec::new(),
        }
    }
}

impl PairRow {
    fn plain(regulator: usize, target: usize, line: usize) -> Self {
        Self { regulator, target, value: 1.0, sign: Sign::Unknown, in_prior: false, line }
    }
}
