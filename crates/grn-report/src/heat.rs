//! Heat maps. Cells of one colour share a path, which keeps the file small.

use std::collections::BTreeMap;
use std::fmt::Write;

use maud::{Html, html};

use crate::page::{label, px};

const STEPS: usize = 10;

/// Blue through white to red, for -1 to 1; grey for a missing value.
pub fn shade(value: f64) -> String {
    let step = ((value.clamp(-1.0, 1.0) + 1.0) / 2.0 * STEPS as f64).round() / STEPS as f64;
    if value.is_nan() { "#999".into() } else { format!("#{:x}", colorous::RED_BLUE.eval_continuous(0.95 - 0.9 * step)) }
}

/// A grid of colours that fills the box (x, y, width, height).
pub fn cells(
    (x, y, width, height): (f64, f64, f64, f64),
    (rows, columns): (usize, usize),
    colour: impl Fn(usize, usize) -> String,
) -> Html {
    let mut paths: BTreeMap<String, String> = BTreeMap::new();
    for row in 0..rows {
        let (colours, mut column): (Vec<String>, usize) = ((0..columns).map(|column| colour(row, column)).collect(), 0);
        for run in colours.chunk_by(|a, b| a == b) {
            let _ = write!(paths.entry(run[0].clone()).or_default(), "M{column} {row}h{}", run.len());
            column += run.len();
        }
    }
    html! {
        g transform=(format!("translate({} {}) scale({:.4} {:.4}) translate(0 .5)", px(x), px(y), width / columns.max(1) as f64, height / rows.max(1) as f64)) shape-rendering="crispEdges" {
            @for (colour, path) in paths { path stroke=(colour) d=(path) {} }
        }
    }
}

/// The key to [`shade`], with the texts for its low end, its middle and its high end.
pub fn key(x: f64, y: f64, texts: [&str; 3]) -> Html {
    html! {
        (cells((x, y, 132.0, 10.0), (1, STEPS + 1), |_, step| shade(2.0 * step as f64 / STEPS as f64 - 1.0)))
        (label(x - 4.0, y + 9.0, "end", texts[0])) (label(x + 66.0, y + 22.0, "middle", texts[1])) (label(x + 136.0, y + 9.0, "start", texts[2]))
    }
}
