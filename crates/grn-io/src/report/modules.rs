//! The modules: a table of all, the figures of the most telling ones, and the use of pathways.

use grn_core::text::{count, significant};
use grn_core::{Module, Table};
use maud::{Markup, html};

use super::network::distinct;
use super::plot::{Mark, Plot};
use super::{Report, page, tree};

/// Figures of each kind: the largest modules, the most enriched, and those that start with a disjunction.
const OF_EACH_KIND: usize = 8;
const OPEN: usize = 2;

pub fn section(report: &Report) -> Option<Markup> {
    let modules = report.fit.modules.as_ref().filter(|modules| !modules.is_empty())?;
    let root = |module: &Module| module.node(1).and_then(|node| node.split.clone());
    let best_set = |module: &Module| {
        let table = report.enrichment?;
        let significant = (0..table.rows()).take_while(|&row| table.number_at("q", row) < Some(0.05));
        significant
            .into_iter()
            .find(|&row| table.text_at("module", row) == module.name)
            .map(|row| (row, table.text_at("set", row), table.number_at("q", row)))
    };
    let best_sets: Vec<_> = modules.iter().map(best_set).collect();
    let mut enriched: Vec<usize> = (0..modules.len()).filter(|&index| best_sets[index].is_some()).collect();
    enriched.sort_by_key(|&index| best_sets[index].map(|best| best.0));
    let disjunctive =
        (0..modules.len()).filter(|&index| root(&modules[index]).is_some_and(|split| split.pathway.is_some()));
    let chosen = distinct(
        enriched.into_iter().take(OF_EACH_KIND).chain(disjunctive.take(OF_EACH_KIND)).chain(0..modules.len()),
        3 * OF_EACH_KIND,
    );
    let rule = |module: &Module| {
        root(module).map_or("no split".into(), |split| tree::in_input_units(&split, report).describe(report.data))
    };
    let overview = Table::new("modules")
        .text("module", modules.iter().map(|module| &module.name))
        .numbers("genes", modules.iter().map(|module| module.genes.len() as f64))
        .text("first split", modules.iter().map(rule))
        .text("most enriched in", best_sets.iter().map(|best| best.map_or("", |best| best.1)))
        .numbers("q", best_sets.iter().map(|best| best.and_then(|best| best.2)));
    Some(html! {
        (page::table(&overview, 1000))
        p { "Figures of the most enriched modules, of those that start with a disjunction, and of the largest. rules.txt has every tree." }
        @for (place, &index) in chosen.iter().enumerate() {
            details open[place < OPEN] {
                summary {
                    strong { (modules[index].name) } ": " (count(modules[index].genes.len(), "gene"))
                    @if let Some((_, set, Some(q))) = best_sets[index] { ", enriched in " (set) " (q = " (significant(q, 2)) ")" }
                }
                (tree::figure(&modules[index], report))
            }
        }
        @if let Some(classes) = report.fit.tables.iter().find(|table| table.name == "pathway_classes").filter(|table| table.rows() <= 20) { (pathway_use(classes)) }
        @if let Some(enrichment) = report.enrichment { h3 { "Enrichment" } (page::table(enrichment, 200)) }
    })
}

fn pathway_use(classes: &Table) -> Markup {
    let rows = || 0..classes.rows();
    let number = |column: &str, row: usize| classes.number_at(column, row).unwrap_or(f64::NAN);
    let chart = |title: &str, axis: &str, caption: &str, start: f64, value: &dyn Fn(usize) -> f64| {
        let mut plot = Plot::new(title, axis, "");
        plot.categories = rows().map(|row| classes.text_at("class", row).into()).collect();
        rows().for_each(|row| {
            _ = plot.add(Mark::Line, 0, [(start, row as f64), (value(row), row as f64)]).add(
                Mark::Dots,
                0,
                [(value(row), row as f64)],
            )
        });
        plot.add(Mark::Dashed, 6, [(start, -0.5), (start, classes.rows() as f64 - 0.5)]);
        plot.figure(caption, (420.0, 70.0 + 24.0 * classes.rows() as f64))
    };
    html! {
        h3 { "Use of pathways" }
        div.row {
            (chart("Disjunctions", "splits per set", "How often the sets of each class are used.", 0.0, &|row| number("splits", row) / number("sets", row)))
            @if classes.column("p").is_some() {
                (chart("Against random sets", "merit over that of matched random sets", "At 1, a class explains modules as well as random sets do.", 1.0, &|row| number("merit", row) / number("random_merit", row)))
            } @else { p.note { "Set " code { "controls" } " to test each class against matched random sets." } }
        }
        (page::table(classes, 20))
    }
}
