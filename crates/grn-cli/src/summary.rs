//! What the terminal shows when work is done.

use std::fmt::Write;
use std::path::Path;

use grn_core::text::{count, shorten, thousands};
use grn_core::{Dataset, Edges};

use crate::engine::{Fitted, Input, JobRecord};

/// What was read, how the fit went, its top edges, and where its files are.
pub fn job(input: &Input, fitted: &Fitted, record: &JobRecord, folder: &Path) -> String {
    let Fitted { data, fit, .. } = fitted;
    let mut text = format!("Read {}\n  {}\n", input.origin, input.data().describe());
    for file in input.loaded.files.iter().take(1) {
        let _ = writeln!(text, "  {}; {}", file.format, file.orientation);
    }
    text += &findings(&record.kind, record);
    if let Some(scores) = &record.scores {
        let _ = writeln!(
            text,
            "  AUPR {:.3} (random {:.3}) and AUROC {:.3}, over {}.",
            scores.aupr, scores.random, scores.auroc, scores.universe
        );
    }
    let edges = &fit.edges;
    let _ = writeln!(text, "Top edges ({} of {} selected)", thousands(edges.selected()), thousands(edges.scored));
    format!("{text}{}Files are in {}; start with report.html.", top_edges(edges, data), folder.display())
}

/// How a fit ended, and what it found.
pub fn findings(name: &str, record: &JobRecord) -> String {
    let lines: String = record.findings.iter().map(|finding| format!("  {finding}\n")).collect();
    format!("Fitted {name} to {}: {}\n{lines}", count(record.genes, "gene"), record.stop)
}

fn top_edges(edges: &Edges, data: &Dataset) -> String {
    let rows = edges.ranked.iter().take(10).map(|edge| {
        let (regulator, target) = (data.regulator_name(edge.regulator), &data.genes()[edge.target]);
        vec![shorten(regulator), shorten(target), edge.sign.symbol().into(), format!("{:.3}", edge.score)]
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
