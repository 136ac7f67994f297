//! What the terminal shows when work is done.

use std::fmt::Write;
use std::path::Path;

use grn::{FitResult, Input, JobRecord};
use grn_core::text::{count, shorten, thousands};

const SHOWN_EDGES: usize = 10;

/// What was read, how the fit went, its top edges, and where its files are.
pub fn job(result: &FitResult, folder: &Path) -> String {
    let record = &result.record;
    let mut text = format!("Read {}\n  {}\n", result.origin, record.read);
    if let Some(file) = result.files.first() {
        let _ = writeln!(text, "  {}; {}", file.format, file.orientation);
    }
    text += &findings(&record.kind, record);
    text += &indented(&record.about().describe_scores());
    let _ = writeln!(text, "Top edges ({} of {} selected)", thousands(record.selected), thousands(record.edges));
    format!("{text}{}Files are in {}; start with report.html.", top_edges(result), folder.display())
}

/// How a fit ended, and what it found.
pub fn findings(name: &str, record: &JobRecord) -> String {
    let lines = indented(&record.findings);
    format!("Fitted {name} to {}: {}\n{lines}", count(record.genes, "gene"), record.stop)
}

/// Each sentence on a line of its own.
pub fn indented(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!("  {sentence}\n")).collect()
}

/// The names of inputs, in a row.
pub fn inputs(inputs: &[Input]) -> String {
    if inputs.is_empty() {
        "expression alone".into()
    } else {
        inputs.iter().map(|input| input.name()).collect::<Vec<_>>().join(", ")
    }
}

fn top_edges(result: &FitResult) -> String {
    let rows = result.edges().take(SHOWN_EDGES).map(|edge| {
        vec![shorten(edge.regulator), shorten(edge.target), edge.sign.symbol().into(), format!("{:.3}", edge.score)]
    });
    aligned(std::iter::once(["regulator", "target", "sign", "score"].map(String::from).into()).chain(rows).collect())
}

/// Rows as indented lines, with their cells in columns.
pub fn aligned(rows: Vec<Vec<String>>) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells: String =
            row.iter().enumerate().map(|(column, cell)| format!("  {cell:0$}", width(column))).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
