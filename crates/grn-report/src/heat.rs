//! Heat maps. Cells of one colour share a path, which keeps the file small.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use grn_core::text::shorten;
use maud::{Html, html};

use crate::page::{label, px, width_of};

const STEPS: usize = 10;
/// The standard deviations at which colours saturate.
pub const RANGE: f64 = 2.5;
pub const MISSING: &str = "#999";

/// Blue through white to red.
pub static SHADES: LazyLock<[String; STEPS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        format!("#{:x}", colorous::RED_BLUE.eval_continuous(0.95 - 0.9 * step as f64 / STEPS as f64))
    })
});

/// One of the shades, for -1 to 1.
pub fn shade(value: f64) -> &'static str {
    if value.is_nan() {
        MISSING
    } else {
        &SHADES[(value.clamp(-1.0, 1.0).midpoint(1.0) * STEPS as f64).round() as usize]
    }
}

/// A grid of colours that fills the box (x, y, width, height).
pub fn cells(
    area: (f64, f64, f64, f64),
    (rows, columns): (usize, usize),
    colour: impl Fn(usize, usize) -> &'static str,
) -> Html {
    let mut paths: BTreeMap<&str, String> = BTreeMap::new();
    for row in 0..rows {
        let (colours, mut column): (Vec<&str>, usize) = ((0..columns).map(|column| colour(row, column)).collect(), 0);
        for run in colours.chunk_by(|a, b| a == b) {
            let _ = write!(paths.entry(run[0]).or_default(), "M{column} {row}h{}", run.len());
            column += run.len();
        }
    }
    grid(area, (rows, columns), html! { @for (colour, path) in paths { path stroke=(colour) d=(path) {} } })
}

/// Stretches lines that are one cell thick over the box.
pub fn grid((x, y, width, height): (f64, f64, f64, f64), (rows, columns): (usize, usize), lines: Html) -> Html {
    let scale = format!("scale({:.4} {:.4})", width / columns.max(1) as f64, height / rows.max(1) as f64);
    html! { g transform={ "translate(" (px(x)) " " (px(y)) ") " (scale) " translate(0 .5)" } shape-rendering="crispEdges" { (lines) } }
}

/// The key to [`shade`], with the texts for its low end, its middle and its high end.
pub fn key(x: f64, y: f64, texts: [&str; 3]) -> Html {
    html! {
        (cells((x, y, 132.0, 10.0), (1, STEPS + 1), |_, step| shade(2.0 * step as f64 / STEPS as f64 - 1.0)))
        (label(x - 4.0, y + 9.0, "end", texts[0])) (label(x + 66.0, y + 22.0, "middle", texts[1])) (label(x + 136.0, y + 9.0, "start", texts[2]))
    }
}

/// The key to values in standard deviations.
pub fn standard_key(x: f64, y: f64) -> Html {
    key(x, y, [&format!("-{RANGE}"), "standard deviations", &format!("+{RANGE}")])
}

/// A key of colours with their names, in as many lines of this `width` as it takes; and its height.
pub fn swatches(x: f64, y: f64, width: f64, entries: &[(&str, &str)]) -> (Html, f64) {
    const LINE: f64 = 14.0;
    let (mut across, mut down, mut placed) = (0.0, 0.0, Vec::new());
    for &(colour, name) in entries {
        let room = 24.0 + width_of(&shorten(name));
        if across + room > width {
            (across, down) = (0.0, down + LINE);
        }
        placed.push((x + across, y + down, colour, name));
        across += room;
    }
    let key = html! { @for (x, y, colour, name) in placed {
        rect x=(px(x)) y=(px(y)) width="9" height="9" fill=(colour) stroke="#888" stroke-width="0.5" {} (label(x + 12.0, y + 8.5, "start", name))
    } };
    (key, down + LINE)
}
