//! The frame of a report, and its tables and figures.

use grn_core::text::{is_unprintable, shorten, significant, thousands};
use grn_core::{Column, Table};
use maud::{DOCTYPE, Html, html};

pub fn page(title: &str, sections: Vec<(&str, Html)>) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
                link rel="icon" href="data:,";
                title { (title) }
                style { (Html::from_already_escaped_const(include_str!("report.css"))) }
            }
            body {
                header { h1 { (title) } nav { @for (index, (name, _)) in sections.iter().enumerate() { a href={ "#part" (index) } { (name) } } } }
                @for (index, (name, body)) in sections.iter().enumerate() { section id={ "part" (index) } { h2 { (name) } (body) } }
                script { (Html::from_already_escaped_const(include_str!("report.js"))) }
            }
        }
    };
    // A figure that is saved is XML, in which one control character in a name is fatal.
    page.into_string().replace(|character| is_unprintable(character) && character != '\n', " ")
}

/// A drawing that carries all its own styling, so that it can be saved as a file.
pub fn figure(name: &str, caption: &str, (width, height): (f64, f64), drawing: Html) -> Html {
    html! {
        figure style={ "width:" (width.ceil()) "px" } {
            svg xmlns="http://www.w3.org/2000/svg" data-name=(name) role="img" aria-label=(caption) width=(width.ceil()) height=(height.ceil())
                viewBox={ "0 0 " (width.ceil()) " " (height.ceil()) } font-family="Helvetica, Arial, sans-serif" font-size="11" fill="#222" {
                rect width="100%" height="100%" fill="#fff" {}
                (drawing)
            }
            figcaption { (caption) }
        }
    }
}

/// Text at a point. `anchor` is `start`, `middle` or `end`.
pub fn label(x: f64, y: f64, anchor: &str, text: &str) -> Html {
    html! { text x=(px(x)) y=(px(y)) text-anchor=(anchor) { (shorten(text)) } }
}

/// Text that reads upwards.
pub fn upright_label(x: f64, y: f64, anchor: &str, text: &str) -> Html {
    html! { g transform={ "translate(" (px(x)) " " (px(y)) ") rotate(-90)" } { (label(0.0, 0.0, anchor, text)) } }
}

/// A coordinate, with no more digits than can be seen.
pub fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// The first rows of a table, sortable. Empty columns are left out.
pub fn table(table: &Table, limit: usize) -> Html {
    let is_filled = |column: &Column| match column {
        Column::Text(cells) => cells.iter().any(|cell| !cell.is_empty()),
        Column::Numbers(cells) => cells.iter().any(Option::is_some),
    };
    let columns: Vec<_> = table.columns.iter().filter(|column| is_filled(&column.1)).collect();
    let number =
        |value: f64| if value.fract() == 0.0 && value.abs() < 1e9 { value.to_string() } else { significant(value, 3) };
    html! {
        div.scroll { table data-name=(table.name) {
            thead { tr { @for (header, column) in &columns { th.number[matches!(column, Column::Numbers(_))] { (header.replace('_', " ")) } } } }
            tbody { @for row in 0..table.rows().min(limit) { tr { @for (_, column) in &columns {
                @match column {
                    Column::Text(cells) => td { (cells[row]) },
                    Column::Numbers(cells) => td.number { (cells[row].map(number).unwrap_or_default()) },
                }
            } } } }
        } }
        @if table.rows() > limit { p.note { "The first " (thousands(limit)) " rows. " (table.name) ".tsv has the rest." } }
    }
}
