//! The top edges as a graph, a table and a matrix.

use std::collections::HashMap;

use grn_core::text::significant;
use grn_core::{Edge, Sign, Table};
use maud::{Html, html};

use crate::choose::distinct;
use crate::page::{self, figure, label, px, upright_label};
use crate::plot::{Mark, Plot, colour};
use crate::{REPORTED_EDGES, Report, heat, layout};

const DRAWN: usize = 120;
const LISTED: usize = 1000;
const MATRIX_GENES: usize = 60;

pub fn section(report: &Report) -> Html {
    let drawn = drawn(report);
    html! {
        @if drawn.is_empty() { p { "No edge has a score above zero." } } @else {
            p #controls hidden {
                label { "Lowest score " input #threshold type="range" min="0" max=(drawn.len() - 1) value="0"; " " output #shown {} }
                label { "Gene " input #search type="search"; }
            }
            (graph(report, drawn))
            (page::table(&listing(report), LISTED))
            div.row { (hub_chart(report)) (matrix(report)) }
        }
    }
}

/// As many edges as are selected, within what a picture can hold.
fn drawn<'a>(report: &Report<'a>) -> &'a [Edge] {
    let ranked = &report.fit.edges.ranked;
    &ranked[..ranked.partition_point(|edge| edge.score > 0.0).min(report.about.selected.clamp(15, DRAWN))]
}

/// The regulators with most targets among the best edges, as many as are selected.
pub fn hubs(report: &Report) -> Vec<(usize, usize)> {
    let mut targets: HashMap<usize, usize> = HashMap::new();
    let top = report.fit.edges.ranked.iter().take(report.about.selected.clamp(15, REPORTED_EDGES));
    top.filter(|edge| edge.score > 0.0).for_each(|edge| *targets.entry(edge.regulator).or_default() += 1);
    let mut hubs: Vec<(usize, usize)> = targets.into_iter().collect();
    hubs.sort_by_key(|&(regulator, targets)| (std::cmp::Reverse(targets), regulator));
    hubs.truncate(15);
    hubs
}

fn graph(report: &Report, edges: &[Edge]) -> Html {
    let genes = distinct(edges.iter().flat_map(|edge| [edge.regulator, edge.target]), usize::MAX);
    let node = |gene: usize| genes.iter().position(|&other| other == gene).unwrap_or_default();
    let links: Vec<(usize, usize)> = edges.iter().map(|edge| (node(edge.regulator), node(edge.target))).collect();
    let size = (1020.0, (260.0 + 5.0 * genes.len() as f64).min(800.0));
    let at: Vec<(f64, f64)> = layout::place(genes.len(), &links, (size.0 - 80.0, size.1 - 60.0))
        .iter()
        .map(|point| (point.0 + 40.0, point.1 + 40.0))
        .collect();
    let targets = |node: usize| links.iter().filter(|link| link.0 == node).count();
    let radius = |node: usize| 4.0 + 2.0 * (targets(node) as f64).sqrt();
    let name = |gene: usize| report.data.regulator_name(gene);
    let has_alterations = edges.iter().any(|edge| report.data.is_alteration(edge.regulator));
    let words = if has_alterations { ["higher with it", "lower with it"] } else { ["activates", "represses"] };
    let drawing = html! {
        @for (rank, (edge, &(from, to))) in edges.iter().zip(&links).enumerate().rev() {
            g data-rank=(rank) data-from=(name(edge.regulator)) data-to=(name(edge.target)) data-score=(significant(edge.score, 3)) {
                (arrow(at[from], at[to], radius(to) + 2.0, edge.sign, 0.6 + 1.8 * edge.score / edges[0].score))
            }
        }
        @for (node, &gene) in genes.iter().enumerate() {
            g data-gene=(name(gene)) {
                circle cx=(px(at[node].0)) cy=(px(at[node].1)) r=(px(radius(node))) fill=(if targets(node) > 0 { "#444" } else { "#ddd" }) stroke="#444" {}
                g stroke="#fff" stroke-width="3" paint-order="stroke" font-weight=[(targets(node) > 2).then_some("bold")] {
                    (label(at[node].0, at[node].1 - radius(node) - 3.0, "middle", name(gene)))
                }
            }
        }
        @for (x, sign, text) in [(10.0, Sign::Plus, words[0]), (120.0, Sign::Minus, words[1])] { (arrow((x, 10.0), (x + 34.0, 10.0), 0.0, sign, 1.8)) (label(x + 40.0, 14.0, "start", text)) }
    };
    let caption = format!(
        "The best {} edges. A wider line has a higher score. Dark genes regulate others here, and grow with their targets.",
        edges.len()
    );
    figure("network", &caption, size, drawing)
}

/// A line that stops `gap` short of `to`, with a point for activation and a bar for repression. It lies a little to one
/// side, so that its reverse does not hide it.
fn arrow(from: (f64, f64), to: (f64, f64), gap: f64, sign: Sign, width: f64) -> Html {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let end = px((dx.hypot(dy) - gap).max(8.0));
    let (colour, head) = match sign {
        Sign::Plus => (colour(1), format!("H{}m0 -3l6 3l-6 3z", px(end - 7.0))),
        Sign::Minus => (colour(0), format!("H{end}m0 -5v10")),
        Sign::Unknown => (colour(7), format!("H{}m0 -3l6 3l-6 3z", px(end - 7.0))),
    };
    html! { path transform={ "translate(" (px(from.0)) " " (px(from.1)) ") rotate(" (px(dy.atan2(dx).to_degrees())) ")" } d={ "M0 2" (head) } stroke=(colour) fill=(colour) stroke-width=(px(width)) {} }
}

fn listing(report: &Report) -> Table {
    let (edges, data) = (&report.fit.edges, report.data);
    let top = || edges.ranked.iter().take(LISTED + 1);
    let table = Table::new("edges")
        .numbers("rank", (1..).map(f64::from).take(top().len()))
        .text("regulator", top().map(|edge| edge.names(data).0))
        .text("target", top().map(|edge| edge.names(data).1))
        .numbers("score", top().map(|edge| edge.score))
        .text("sign", top().map(|edge| edge.sign.symbol()))
        .text("selected", top().map(|edge| if edge.selected { "yes" } else { "no" }));
    edges
        .columns
        .iter()
        .fold(table, |table, column| table.numbers(&column.name, column.values.iter().copied().take(LISTED + 1)))
}

fn hub_chart(report: &Report) -> Html {
    let (hubs, mut plot) = (hubs(report), Plot::new("Hubs", "targets among the top edges", ""));
    for (row, &(regulator, targets)) in hubs.iter().enumerate() {
        let end = (targets as f64, row as f64);
        plot.add(Mark::Line, 0, [(0.0, end.1), end])
            .add(Mark::Dots, 0, [end])
            .categories
            .push(report.data.regulator_name(regulator).into());
    }
    plot.figure("The regulators with most targets.", (300.0, 70.0 + 18.0 * hubs.len() as f64))
}

fn matrix(report: &Report) -> Html {
    const CELL: f64 = 10.0;
    let (data, ranked) = (report.data, &report.fit.edges.ranked);
    let top = &ranked[..ranked.len().min(REPORTED_EDGES)];
    let [regulators, targets] = [|edge: &Edge| edge.regulator, |edge: &Edge| edge.target].map(|end| {
        let mut genes = distinct(top.iter().map(end), MATRIX_GENES);
        genes.sort_by(|&a, &b| alphanumeric_sort::compare_str(data.regulator_name(a), data.regulator_name(b)));
        genes
    });
    let signed: HashMap<(usize, usize), f64> = top
        .iter()
        .map(|edge| {
            (
                (edge.regulator, edge.target),
                edge.score / top[0].score * if edge.sign == Sign::Minus { -1.0 } else { 1.0 },
            )
        })
        .collect();
    let margin = regulators
        .iter()
        .chain(&targets)
        .map(|&gene| 24.0 + 5.5 * data.regulator_name(gene).chars().count().min(20) as f64)
        .fold(0.0, f64::max);
    let (width, height, most) =
        (CELL * regulators.len() as f64, CELL * targets.len() as f64, significant(top[0].score, 2));
    let drawing = html! {
        (heat::cells((margin, margin, width, height), (targets.len(), regulators.len()), |row, column| heat::shade(signed.get(&(regulators[column], targets[row])).copied().unwrap_or(0.0))))
        g font-size="8" {
            @for (row, &gene) in targets.iter().enumerate() { (label(margin - 3.0, margin + CELL * row as f64 + 8.0, "end", data.regulator_name(gene))) }
            @for (column, &gene) in regulators.iter().enumerate() { (upright_label(margin + CELL * column as f64 + 8.0, margin - 3.0, "start", data.regulator_name(gene))) }
        }
        (label(margin + width / 2.0, 11.0, "middle", "regulator")) (upright_label(11.0, margin + height / 2.0, "middle", "target"))
        (heat::key(margin + 30.0, margin + height + 10.0, [&format!("-{most}"), "score, with its sign", &most]))
    };
    figure(
        "matrix",
        "The scores among the genes of the best edges.",
        (margin + width.max(200.0) + 6.0, margin + height + 38.0),
        drawing,
    )
}
