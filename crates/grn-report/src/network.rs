//! The edges as a graph, a table and a matrix.

use std::collections::HashMap;

use grn_core::text::{count, significant, thousands};
use grn_core::{Edge, Sign, Table};
use maud::{Html, html};

use crate::choose::distinct;
use crate::colours::BLUE;
use crate::graph::graph;
use crate::page::{figure, fitted, label, upright_label, width_of};
use crate::plot::{Mark, Plot};
use crate::table::{MOST_ROWS, file, table};
use crate::{REPORTED_EDGES, Report, heat};

/// Beside the selected edges, the page holds those among the best so many of all, of a target and of a regulator.
const BEST_OF_ALL: usize = 1000;
const BEST_OF_TARGET: usize = 3;
const BEST_OF_REGULATOR: usize = 10;
const CHARTED_HUBS: usize = 15;
const MATRIX_GENES: usize = 50;

pub fn section(report: &Report) -> Html {
    let Some(graph) = graph(report) else { return html! { p { "No edge has a score above zero." } } };
    let (listed, hubs) = (listed(report), hubs(report));
    let selected = listed.iter().filter(|&&rank| report.fit.edges.ranked[rank].selected).count();
    html! {
        (graph)
        h3 { "Edges" }
        p {
            @if selected < report.about.selected {
                strong.warning { "This page holds the best " (thousands(selected)) " of " (count(report.about.selected, "selected edge")) ". " }
            } @else {
                "The table has all " (count(selected, "selected edge")) ", and then some of the next best. "
            }
            (file("edges.tsv")) " has more."
        }
        (table(&listing(&listed, report)))
        div.row { @if !hubs.is_empty() { (hub_chart(&hubs, report)) } (matrix(report)) }
        @if !hubs.is_empty() {
            h3 { "Regulators" }
            (table(&Table::new("regulators")
                .text("regulator", hubs.iter().map(|hub| report.data.regulator_name(hub.0)))
                .numbers("targets", hubs.iter().map(|hub| hub.1 as f64))))
        }
    }
}

/// Each regulator with its number of selected targets, most first.
pub fn hubs(report: &Report) -> Vec<(usize, usize)> {
    let mut targets: HashMap<usize, usize> = HashMap::new();
    let selected = report.fit.edges.ranked.iter().filter(|edge| edge.selected);
    selected.for_each(|edge| *targets.entry(edge.regulator).or_default() += 1);
    let mut hubs: Vec<(usize, usize)> = targets.into_iter().collect();
    hubs.sort_by_key(|&(regulator, targets)| (std::cmp::Reverse(targets), regulator));
    hubs
}

/// The ranks of the edges that the page holds, the selected ones first.
fn listed(report: &Report) -> Vec<usize> {
    let names = report.data.names().len();
    let (mut regulators, mut targets, mut selected, mut others) =
        (vec![0; names], vec![0; names], Vec::new(), Vec::new());
    for (rank, edge) in report.fit.edges.ranked.iter().enumerate() {
        regulators[edge.target] += 1;
        targets[edge.regulator] += 1;
        let is_among_best = rank < BEST_OF_ALL
            || regulators[edge.target] <= BEST_OF_TARGET
            || targets[edge.regulator] <= BEST_OF_REGULATOR;
        if edge.selected {
            selected.push(rank);
        } else if is_among_best && rank < REPORTED_EDGES && edge.score > 0.0 {
            others.push(rank);
        }
    }
    selected.into_iter().chain(others).take(MOST_ROWS).collect()
}

fn listing(ranks: &[usize], report: &Report) -> Table {
    let (edges, data) = (&report.fit.edges, report.data);
    let rows = || ranks.iter().map(|&rank| &edges.ranked[rank]);
    let table = Table::new("edges")
        .text("regulator", rows().map(|edge| edge.names(data).0))
        .text("target", rows().map(|edge| edge.names(data).1))
        .numbers("score", rows().map(|edge| edge.score))
        .text("sign", rows().map(|edge| edge.sign.symbol()))
        .text("selected", rows().map(|edge| if edge.selected { "yes" } else { "no" }));
    edges
        .columns
        .iter()
        .fold(table, |table, column| table.numbers(&column.name, ranks.iter().map(|&rank| column.values[rank])))
}

fn hub_chart(hubs: &[(usize, usize)], report: &Report) -> Html {
    let mut plot = Plot::new("Hubs", "selected targets", "");
    for (row, &(regulator, targets)) in hubs.iter().take(CHARTED_HUBS).enumerate() {
        plot.add(Mark::Thick, BLUE, [0.0, targets as f64].map(|end| (end, row as f64)));
        plot.categories.push(report.data.regulator_name(regulator).into());
    }
    plot.by_category("The regulators with most selected targets.", 250.0)
}

fn matrix(report: &Report) -> Html {
    const CELL: f64 = 11.0;
    const LONGEST_LABEL: f64 = 130.0;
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
    let name = |gene: usize| fitted(data.regulator_name(gene), LONGEST_LABEL);
    let margin = regulators.iter().chain(&targets).map(|&gene| 20.0 + width_of(&name(gene))).fold(0.0, f64::max);
    let (width, height, most) =
        (CELL * regulators.len() as f64, CELL * targets.len() as f64, significant(top[0].score, 2));
    let drawing = html! {
        (heat::cells((margin, margin, width, height), (targets.len(), regulators.len()), |row, column| heat::shade(signed.get(&(regulators[column], targets[row])).copied().unwrap_or(0.0))))
        g font-size="10" {
            @for (row, &gene) in targets.iter().enumerate() { (label(margin - 3.0, margin + CELL * row as f64 + 9.0, "end", &name(gene))) }
            @for (column, &gene) in regulators.iter().enumerate() { (upright_label(margin + CELL * column as f64 + 9.0, margin - 3.0, "start", &name(gene))) }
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
