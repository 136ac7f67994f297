//! The file that a quantifier writes for one sample, in which each column is another measure of that sample.

use grn_core::names::groups;

use super::table::read_body;
use crate::Result;
use crate::read::clues::Clues;
use crate::read::header::Header;
use crate::read::layout::Layout;
use crate::read::matrix::Matrix;
use crate::read::text::{Row, Rows, is_number};
use crate::read::words::{Role, key, role};

/// A library is stranded if this share of its stranded counts is on one side.
const STRANDED: f64 = 0.8;

/// Where a tool's file has what, by the [`key`]s of its header. The first column names the genes or transcripts.
pub(super) struct Quantifier {
    tool: &'static str,
    /// The measure to take; or the counts for an unstranded, a forward and a reverse library.
    measures: &'static [&'static str],
    /// A column that shows the file to be this tool's.
    mark: &'static str,
    are_counts: bool,
}

const WITH_HEADER: [Quantifier; 7] = [
    Quantifier { tool: "salmon", measures: &["numreads"], mark: "tpm", are_counts: true },
    Quantifier { tool: "kallisto", measures: &["estcounts"], mark: "tpm", are_counts: true },
    Quantifier { tool: "RSEM", measures: &["expectedcount"], mark: "tpm", are_counts: true },
    Quantifier { tool: "GDC", ..STAR },
    Quantifier { tool: "StringTie", measures: &["tpm"], mark: "coverage", are_counts: false },
    Quantifier { tool: "Cufflinks", measures: &["fpkm"], mark: "fpkmconflo", are_counts: false },
    // Whatever wrote it, a table with both describes one sample.
    Quantifier { tool: "a quantifier", measures: &["tpm"], mark: "fpkm", are_counts: false },
];
const STAR: Quantifier = Quantifier {
    tool: "STAR",
    measures: &["unstranded", "strandedfirst", "strandedsecond"],
    mark: "unstranded",
    are_counts: true,
};
/// Other tools write rates in this layout, so the values must show what they are.
const HTSEQ: Quantifier = Quantifier { tool: "htseq-count", measures: &["count"], mark: "count", are_counts: false };

impl Quantifier {
    pub fn of(header: &Header) -> Option<&'static Self> {
        let has = |column: &&str| header.find(&[column]).is_some();
        let is_long = header.names.iter().any(|name| role(name) == Some(Role::Sample));
        WITH_HEADER.iter().find(|tool| has(&tool.mark) && tool.measures.iter().all(has)).filter(|_| !is_long)
    }

    /// STAR's and htseq-count's files, with a header for them. The latter may have names between the ID and the count.
    pub fn without_header(rows: &Rows) -> Option<(&'static Self, Header)> {
        let (ahead, width) = (rows.ahead(), rows.ahead()[0].span());
        let header = |names: Vec<&str>| Header {
            line: ahead[0].line,
            names: names.into_iter().map(String::from).collect(),
            first: 0,
        };
        if ahead[0].cell(0) == b"N_unmapped" && width == 4 {
            return Some((&STAR, header(vec!["gene", "unstranded", "stranded_first", "stranded_second"])));
        }
        let corner = ahead[0].text(0, &rows.path).ok()?;
        let is_id = |cell: &[u8]| !is_number(cell) || cell.iter().all(u8::is_ascii_digit);
        let fits = |row: &Row| {
            let is_counter = row.cell(0).starts_with(b"__");
            let has_names = (1..width - 1).all(|column| !is_number(row.cell(column)));
            is_counter || (row.span() == width && is_id(row.cell(0)) && has_names && is_number(row.cell(width - 1)))
        };
        let is_header = role(&corner).is_some() || ["", "id"].contains(&key(&corner).as_str());
        let is_htseq = width > 1
            && !is_header
            && ahead.iter().all(fits)
            && groups(ahead.iter().map(|row| row.cell(0))).len() == ahead.len();
        is_htseq.then(|| (&HTSEQ, header([vec!["gene"], vec!["gene_name"; width - 2], vec!["count"]].concat())))
    }

    pub fn read(&self, rows: Rows, header: &Header, clues: &Clues) -> Result<Matrix> {
        let measures: Vec<usize> = self.measures.iter().filter_map(|measure| header.find(&[measure])).collect();
        let symbols =
            header.find(&["genename", "geneshortname"]).into_iter().filter(|&column| column != header.first).collect();
        let layout = Layout { names: Some(header.first), numbers: measures.clone(), ..Layout::stated(symbols, 0..0) };
        let mut matrix = read_body(rows, header, &layout, clues)?;
        let all = &matrix.expression;
        let total = |measure: usize| (0..all.names().len()).map(|gene| all.row(gene)[measure].max(0.0)).sum::<f64>();
        let taken = match (measures.len() > 1).then(|| total(1) / (total(1) + total(2))) {
            Some(forward) if forward >= STRANDED => 1,
            Some(forward) if 1.0 - forward >= STRANDED => 2,
            _ => 0,
        };
        matrix.expression = all.dense(&(0..all.names().len()).collect::<Vec<_>>(), &[taken]).into();
        let measure = &header.names[measures[taken]];
        matrix.notices.push(format!("took each file of {} as one sample, by its column `{measure}`", self.tool));
        matrix.format = format!("one sample from {}", self.tool);
        Ok(Matrix { samples: Some(vec![measure.clone()]), is_one_sample: true, are_counts: self.are_counts, ..matrix })
    }
}
