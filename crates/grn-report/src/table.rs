//! Tables. The first rows are plain HTML, and the whole is packed for `script/tables.js`.

use grn_core::text::{significant, thousands};
use grn_core::{Column, Table};
use maud::{Html, html};
use serde::Serialize;

use crate::{pack, terms};

const PLAIN_ROWS: usize = 25;
/// About 3 MB of edges.
pub const MOST_ROWS: usize = 200_000;
/// The significant digits that are kept.
const DIGITS: f64 = 5.0;

#[derive(Serialize)]
struct Packed<'a> {
    header: &'a str,
    meaning: Option<&'static str>,
    #[serde(flatten)]
    cells: Column,
}

/// Empty columns are left out.
pub fn table(table: &Table) -> Html {
    let is_filled = |column: &Column| match column {
        Column::Text(cells) => cells.iter().any(|cell| !cell.is_empty()),
        Column::Numbers(cells) => cells.iter().any(Option::is_some),
    };
    let columns: Vec<Packed> = (table.columns.iter().filter(|column| is_filled(&column.1)))
        .map(|(header, cells)| Packed { header, meaning: terms::meaning(&table.name, header), cells: cut(cells) })
        .collect();
    let number =
        |value: f64| if value.fract() == 0.0 && value.abs() < 1e9 { value.to_string() } else { significant(value, 3) };
    html! {
        div.table data-name=(table.name) data-packed=(pack::json(&columns)) {
            div.scroll { table {
                thead { tr { @for column in &columns { th.number[matches!(column.cells, Column::Numbers(_))] { (column.header.replace('_', " ")) } } } }
                tbody { @for row in 0..table.rows().min(PLAIN_ROWS) { tr { @for column in &columns {
                    @match &column.cells {
                        Column::Text(cells) => td { (cells[row]) },
                        Column::Numbers(cells) => td.number { (cells[row].map(number).unwrap_or_default()) },
                    }
                } } } }
            } }
            @if table.rows() > PLAIN_ROWS { p.note { "The first " (PLAIN_ROWS) " of " (thousands(table.rows())) " rows. The others show with JavaScript." } }
            p.note { @for column in &columns { @if let Some(meaning) = column.meaning { dfn { (column.header.replace('_', " ")) } ": " (meaning) ". " } } }
        }
        @if table.rows() > MOST_ROWS { p.warning { "This page holds the first " (thousands(MOST_ROWS)) " rows. " (file(&format!("{}.tsv", table.name))) " has all." } }
    }
}

/// A link to a file beside the report.
pub fn file(name: &str) -> Html {
    html! { a href={ "./" (name) } { (name) } }
}

fn cut(column: &Column) -> Column {
    let round = |value: f64| {
        let factor = 10f64.powf(DIGITS - value.abs().log10().ceil());
        if value.fract() != 0.0 && factor.is_finite() { (value * factor).round() / factor } else { value }
    };
    match column {
        Column::Text(cells) => Column::Text(cells.iter().take(MOST_ROWS).cloned().collect()),
        Column::Numbers(cells) => Column::Numbers(cells.iter().take(MOST_ROWS).map(|cell| cell.map(round)).collect()),
    }
}
