//! Where a list of edges has what.

use grn_core::EdgeColumn;

use super::Meaning;
use super::cells::{confidence, is_word, sign_word};
use crate::Result;
use crate::read::header::Header;
use crate::read::text::{Rows, is_missing, is_number};
use crate::read::words::{key, role};

/// OmniPath has IDs under `source`, and symbols beside them.
pub const REGULATOR: &[&str] = &[
    "sourcegenesymbol",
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
    "geneset",
];
pub const TARGET: &[&str] = &["targetgenesymbol", "target", "targets", "targetgene", "gene2", "to", "node2"];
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
    "likelihood",
];
const LESS_IS_BETTER: &[&str] = &[
    "rank",
    "p",
    "pvalue",
    "pval",
    "q",
    "qvalue",
    "fdr",
    "padj",
    "logp",
    "log10p",
    "logpvalue",
    "logpval",
    "log10pvalue",
];
const SIGN: &[&str] = &["sign", "mor", "mode", "modeofregulation", "direction"];
/// SIF has one of these between the genes.
const RELATIONS: &[&str] = &["pp", "pd", "activates", "represses", "inhibits", "regulates"];

#[derive(Default)]
pub struct Columns {
    pub regulator: usize,
    pub target: usize,
    pub value: Option<usize>,
    pub meaning: Meaning,
    pub sign: Option<usize>,
    /// OmniPath's flags for an activation and an inhibition.
    pub sign_flags: Option<[usize; 2]>,
    /// DoRothEA's levels from A to E.
    pub confidence: Option<usize>,
    pub in_prior: Option<usize>,
}

impl Columns {
    /// Takes the header off, if there is one.
    pub fn take(rows: &mut Rows) -> Result<Self> {
        let first = &rows.ahead()[0];
        let start = first.filled().next().unwrap_or(0);
        if RELATIONS.iter().any(|word| first.cell(start + 1) == word.as_bytes()) && first.span() == start + 3 {
            return Ok(Self { regulator: start, target: start + 2, sign: Some(start + 1), ..Self::default() });
        }
        if has_header(rows, start) {
            let header = Header::take(rows)?;
            return Self::named(&header, rows);
        }
        let columns = Self { regulator: start, target: start + 1, ..Self::default() };
        Ok(columns.with_values_or_signs(filled(rows, start + 2).next().map(|_| start + 2), rows))
    }

    fn named(header: &Header, rows: &Rows) -> Result<Self> {
        let keys: &Vec<String> = &header.names.iter().map(|name| key(name)).collect();
        let all = |words: &'static [&str]| words.iter().filter_map(move |word| keys.iter().position(|key| key == word));
        let find = |words: &'static [&str]| all(words).next();
        // A column without a name holds row numbers.
        let other = |taken: &[Option<usize>]| {
            (0..keys.len()).find(|&column| !keys[column].is_empty() && !taken.contains(&Some(column)))
        };
        let regulator = find(REGULATOR).or_else(|| other(&[find(TARGET)]));
        let (Some(regulator), Some(target)) = (regulator, find(TARGET).or_else(|| other(&[regulator]))) else {
            return Err(rows.error(header.line, "a list of edges needs a column of regulators and one of targets"));
        };
        let holds_values = |column: &usize| {
            2 * filled(rows, *column).filter(|cell| !is_word(cell)).count() > filled(rows, *column).count()
        };
        let are_levels = |column: &usize| filled(rows, *column).next().and_then(confidence).is_some();
        let columns = Self {
            regulator,
            target,
            sign: find(SIGN),
            sign_flags: find(&["isstimulation"]).zip(find(&["isinhibition"])).map(Into::into),
            confidence: find(&["confidence"]).filter(are_levels),
            in_prior: header.names.iter().position(|name| name == EdgeColumn::IN_PRIOR),
            ..Self::default()
        };
        let unnamed = || other(&[Some(regulator), Some(target)]).filter(|_| columns.sign_flags.is_none());
        let value = all(VALUE).find(holds_values).or_else(|| unnamed().filter(holds_values));
        // Without its punctuation, `-log10(p)` would read as its opposite.
        let is_negated = |column: usize| header.names[column].starts_with(['-', '\u{2212}']);
        let meaning = match value.filter(|&column| !is_negated(column)).map(|column| keys[column].as_str()) {
            Some("probability") => Meaning::Probabilities,
            Some(name) if LESS_IS_BETTER.contains(&name) => Meaning::LessIsBetter,
            _ if columns.confidence.is_some() => Meaning::Levels,
            _ => Meaning::Unstated,
        };
        Ok(Self { meaning, ..columns }.with_values_or_signs(value, rows))
    }

    /// A column such as `+`, `-` and nothing holds signs, and no values.
    fn with_values_or_signs(self, column: Option<usize>, rows: &Rows) -> Self {
        let are_signs = |column: &usize| filled(rows, *column).all(|cell| sign_word(cell).is_some());
        match column.filter(are_signs) {
            Some(column) => Self { sign: self.sign.or(Some(column)), ..self },
            None => Self { value: column, ..self },
        }
    }
}

/// The first cells of a column that say something. A lone `-` is a sign here.
fn filled(rows: &Rows, column: usize) -> impl Iterator<Item = &[u8]> {
    rows.ahead().iter().map(move |row| row.cell(column)).filter(|cell| !is_missing(cell) || *cell == b"-")
}

/// TF and TO are genes as well as headers, and simulated genes are called `gene1`. So the words are not enough.
fn has_header(rows: &Rows, start: usize) -> bool {
    let (first, later) = (&rows.ahead()[0], || rows.ahead().iter().skip(1));
    let values = || later().map(|row| row.cell(start + 2)).filter(|cell| !is_missing(cell) || *cell == b"-");
    if is_word(first.cell(start + 2)) && values().next().is_some_and(|cell| !is_word(cell)) {
        return true;
    }
    let text = |cell: &[u8]| String::from_utf8_lossy(cell).into_owned();
    let is_keyword = |cell: &[u8]| [REGULATOR, TARGET].concat().contains(&key(&text(cell)).as_str());
    let is_numbered_gene = |cell: &[u8]| cell.to_ascii_lowercase().strip_prefix(b"gene").is_some_and(is_number);
    let is_gene = |cell: &[u8]| {
        if is_numbered_gene(cell) {
            return later().next().is_none_or(|row| is_numbered_gene(row.cell(start)));
        }
        let recurs = later().any(|row| row.cell(start) == cell || row.cell(start + 1) == cell);
        let is_symbol = cell.iter().any(u8::is_ascii_digit) || !cell.iter().any(u8::is_ascii_lowercase);
        !is_keyword(cell) && role(&text(cell)).is_none() && (recurs || (is_symbol && !is_word(first.cell(start + 2))))
    };
    first.cells.iter().any(is_keyword) && !is_gene(first.cell(start)) && !is_gene(first.cell(start + 1))
}
