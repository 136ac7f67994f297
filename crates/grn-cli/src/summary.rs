//! What the terminal shows when work is done.

use std::fmt::Write;
use std::path::Path;

use grn_core::text::{count, shorten, thousands};
use grn_core::{Dataset, Edges};

use crate::engine::{Fitted, Input};

/// What was read, how the fit went, its top edges, and where its files are.
pub fn job(input: &Input, kind: &str, fitted: &Fitted, folder: &Path) -> String {
    let Fitted { data, fit, .. } = fitted;
    let mut text = format!("Read {}\n  {}\n", input.origin, input.data().describe());
    for file in input.loaded.files.iter().take(1) {
        let _ = writeln!(text, "  {}; {}", file.format, file.orientation);
    }
    let _ = writeln!(text, "Fitted {kind} to {}: {}", count(data.genes().len(), "gene"), fit.stop);
    for finding in &fit.findings {
        let _ = writeln!(text, "  {finding}");
    }
    let edges = &fit.edges;
    let _ = writeln!(text, "Top edges ({} of {} selected)", thousands(edges.selected()), thousands(edges.scored));
    format!("{text}{}Files are in {}", top_edges(edges, data), folder.display())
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
