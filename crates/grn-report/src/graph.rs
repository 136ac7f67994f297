//! The picture of the best edges. Each gene is a box in a cell of its own, so that no label hides another, or an arrowhead.

use std::collections::{HashMap, HashSet};

use grn_core::text::significant;
use grn_core::{Edge, Sign};
use maud::{Html, html};

use crate::choose::distinct;
use crate::colours::{BLUE, GREY, RED, colour};
use crate::page::{self, figure, fitted, label, px, width_of};
use crate::{Report, layout};

const MOST_EDGES: usize = 100;
const MOST_GENES: usize = 70;
/// With fewer selected edges, the next best are drawn too.
const FEWEST_EDGES: usize = 15;
/// Where not all edges fit, one regulator may have this many.
const MOST_OF_REGULATOR: usize = 8;
const WIDTH: f64 = 1020.0;
const LONGEST_LABEL: f64 = 120.0;
const BOX_HEIGHT: f64 = 17.0;
/// Around a box, for arrowheads.
const MARGIN: f64 = 12.0;
const CELLS_PER_GENE: usize = 3;
const KEY_HEIGHT: f64 = 30.0;

type Point = (f64, f64);

struct Node {
    gene: usize,
    text: String,
    width: f64,
    at: Point,
    is_regulator: bool,
}

/// The graph with its slider; none if no edge has a score.
pub fn graph(report: &Report) -> Option<Html> {
    let edges = drawn(report);
    let best = edges.iter().map(|edge| edge.score).reduce(f64::max)?;
    let (nodes, size) = place(&edges, report);
    let node = |gene: usize| nodes.iter().find(|node| node.gene == gene).expect("each end is a node");
    let drawing = html! {
        @for (rank, edge) in edges.iter().enumerate().rev() {
            g data-rank=(rank) data-from=(edge.regulator) data-to=(edge.target) data-score=(significant(edge.score, 3)) stroke-dasharray=[(!edge.selected).then_some("3 3")] {
                @let (from, to) = (node(edge.regulator), node(edge.target));
                @let via = detour(from, to, &nodes);
                (arrow([from.at, via, to.border_towards(via)], edge.sign, 0.7 + 1.3 * edge.score / best))
            }
        }
        @for node in &nodes { g data-gene=(node.gene) { (node.draw(report.data.regulator_name(node.gene))) } }
        (key(&edges, report))
    };
    let which = if report.about.selected > edges.len() {
        format!("The best edges, up to {MOST_OF_REGULATOR} of each regulator")
    } else {
        "The selected edges".into()
    };
    let caption = format!("{which}. A wider line has a higher score. Dark genes regulate others here.");
    Some(html! {
        p #controls hidden { label { "Edges drawn " input #threshold type="range" min="1" max=(edges.len()) value=(edges.len()) autocomplete="off"; } " " output #shown {} }
        (figure("network", &caption, size, drawing))
    })
}

fn drawn<'a>(report: &Report<'a>) -> Vec<&'a Edge> {
    let ranked = || report.fit.edges.ranked.iter().filter(|edge| edge.score > 0.0);
    let others = ranked().filter(|edge| !edge.selected).take(FEWEST_EDGES.saturating_sub(report.about.selected));
    let quota = if report.about.selected > MOST_GENES { MOST_OF_REGULATOR } else { usize::MAX };
    let (mut edges, mut genes, mut targets) = (Vec::new(), HashSet::new(), HashMap::new());
    for edge in ranked().filter(|edge| edge.selected).chain(others) {
        let taken: &mut usize = targets.entry(edge.regulator).or_default();
        if edges.len() == MOST_EDGES || genes.len() >= MOST_GENES {
            break;
        } else if *taken < quota {
            *taken += 1;
            genes.extend([edge.regulator, edge.target]);
            edges.push(edge);
        }
    }
    edges
}

/// The nodes, and the size of the figure.
fn place(edges: &[&Edge], report: &Report) -> (Vec<Node>, (f64, f64)) {
    let genes = distinct(edges.iter().flat_map(|edge| [edge.regulator, edge.target]), usize::MAX);
    let number = |gene: usize| genes.iter().position(|&other| other == gene).unwrap_or_default();
    let links: Vec<(usize, usize)> = edges.iter().map(|edge| (number(edge.regulator), number(edge.target))).collect();
    let texts: Vec<String> =
        genes.iter().map(|&gene| fitted(report.data.regulator_name(gene), LONGEST_LABEL)).collect();
    let cell = (texts.iter().map(|text| box_width(text)).fold(0.0, f64::max) + 2.0 * MARGIN, BOX_HEIGHT + 2.0 * MARGIN);
    let columns = (WIDTH / cell.0) as usize;
    let rows = (CELLS_PER_GENE * genes.len()).div_ceil(columns).max(2 * genes.len().isqrt());
    let size = (columns as f64 * cell.0, rows as f64 * cell.1);
    let mut at = layout::place(genes.len(), &links, size);
    layout::snap(&mut at, &links, (columns, rows), cell);
    let node = |((&gene, text), (x, y)): ((&usize, String), (f64, f64))| Node {
        gene,
        width: box_width(&text),
        text,
        at: (x, y + KEY_HEIGHT),
        is_regulator: edges.iter().any(|edge| edge.regulator == gene),
    };
    (genes.iter().zip(texts).zip(at).map(node).collect(), (size.0, size.1 + KEY_HEIGHT))
}

fn box_width(text: &str) -> f64 {
    width_of(text) + 8.0
}

impl Node {
    fn draw(&self, name: &str) -> Html {
        let ((x, y), width) = (self.at, self.width);
        html! { a href=(page::view("gene", name)) {
            rect x=(px(x - width / 2.0)) y=(px(y - BOX_HEIGHT / 2.0)) width=(px(width)) height=(BOX_HEIGHT) rx="4" fill=(if self.is_regulator { "#333" } else { "#f4f4f4" }) stroke="#888" {}
            g fill=[self.is_regulator.then_some("#fff")] { (label(x, y + 4.0, "middle", &self.text)) }
        } }
    }

    /// Whether a line through this point would touch the box.
    fn is_near(&self, (x, y): Point) -> bool {
        const CLEARANCE: f64 = 4.0;
        (x - self.at.0).abs() < self.width / 2.0 + CLEARANCE && (y - self.at.1).abs() < BOX_HEIGHT / 2.0 + CLEARANCE
    }

    /// Where a line from `other` ends, a little outside the box.
    fn border_towards(&self, other: Point) -> Point {
        const GAP: f64 = 3.0;
        let (dx, dy) = (other.0 - self.at.0, other.1 - self.at.1);
        let share = ((self.width / 2.0 + GAP) / dx.abs()).min((BOX_HEIGHT / 2.0 + GAP) / dy.abs());
        (self.at.0 + share * dx, self.at.1 + share * dy)
    }
}

fn key(edges: &[&Edge], report: &Report) -> Html {
    let has_alterations = edges.iter().any(|edge| report.data.is_alteration(edge.regulator));
    let words = if has_alterations { ["higher with it", "lower with it"] } else { ["activates", "represses"] };
    let kinds = [(Sign::Plus, words[0]), (Sign::Minus, words[1]), (Sign::Unknown, "sign unknown")];
    let shown = kinds
        .into_iter()
        .filter(|kind| edges.iter().any(|edge| edge.sign == kind.0))
        .map(|(sign, text)| (sign, text, None));
    let dashed = edges.iter().any(|edge| !edge.selected).then_some((Sign::Unknown, "not selected", Some("3 3")));
    html! { @for (place, (sign, text, dashes)) in shown.chain(dashed).enumerate() {
        @let x = 10.0 + 135.0 * place as f64;
        g stroke-dasharray=[dashes] { (arrow([x, x + 17.0, x + 34.0].map(|x| (x, 12.0)), sign, 1.6)) } (label(x + 40.0, 17.0, "start", text))
    } }
}

pub fn sign_colour(sign: Sign) -> &'static str {
    colour(match sign {
        Sign::Plus => RED,
        Sign::Minus => BLUE,
        Sign::Unknown => GREY,
    })
}

/// The control point of a curve that passes behind as few other boxes as it can, since it would seem to start there. It is
/// a little to one side at least, so that its reverse does not hide it.
fn detour(from: &Node, to: &Node, nodes: &[Node]) -> Point {
    const SIDEWAYS: [f64; 9] = [8.0, 40.0, -40.0, 75.0, -75.0, 110.0, -110.0, 150.0, -150.0];
    const STEPS: usize = 40;
    let ((x0, y0), (x1, y1)) = (from.at, to.at);
    let length = (x1 - x0).hypot(y1 - y0);
    let control =
        |side: f64| (x0.midpoint(x1) + side * (y1 - y0) / length, y0.midpoint(y1) - side * (x1 - x0) / length);
    let crossed = |&(x, y): &Point| {
        let along = |t: f64, [start, via, end]: [f64; 3]| {
            (1.0 - t) * (1.0 - t) * start + 2.0 * t * (1.0 - t) * via + t * t * end
        };
        let points: Vec<Point> = (1..STEPS)
            .map(|step| step as f64 / STEPS as f64)
            .map(|t| (along(t, [x0, x, x1]), along(t, [y0, y, y1])))
            .collect();
        let others = nodes.iter().filter(|node| node.gene != from.gene && node.gene != to.gene);
        let leaves_figure = points.iter().any(|point| point.0 < 0.0 || point.1 < KEY_HEIGHT);
        (leaves_figure, others.filter(|node| points.iter().any(|&point| node.is_near(point))).count())
    };
    SIDEWAYS.into_iter().map(control).min_by_key(crossed).expect("there are several")
}

/// A curve with a bar for repression, and else a point.
fn arrow([from, via, to]: [Point; 3], sign: Sign, width: f64) -> Html {
    let angle = (to.1 - via.1).atan2(to.0 - via.0);
    let (head, length) = if sign == Sign::Minus { ("M-1 -4v8", 1.0) } else { ("M-7 -3l6 3l-6 3z", 6.0) };
    let end = (to.0 - length * angle.cos(), to.1 - length * angle.sin());
    let pair = |(x, y): Point| format!("{} {}", px(x), px(y));
    html! { g stroke=(sign_colour(sign)) stroke-width=(px(width)) {
        path d={ "M" (pair(from)) "Q" (pair(via)) " " (pair(end)) } fill="none" {}
        path d=(head) transform={ "translate(" (pair(to)) ") rotate(" (px(angle.to_degrees())) ")" } fill=(sign_colour(sign)) stroke-dasharray="none" {}
    } }
}
