//! The modules: a table of all, the figures of the most telling ones, and the use of pathways.

use grn_core::enrichment::Enriched;
use grn_core::text::{count, significant};
use grn_core::{Module, PathwayClass, Split, Table};
use maud::{Html, html};

use crate::choose::distinct;
use crate::plot::{Mark, Plot};
use crate::{Report, page, tree};

/// Figures of each kind: the largest modules, the most enriched, and those that start with a disjunction.
const OF_EACH_KIND: usize = 8;
const OPEN: usize = 2;
const SIGNIFICANT_Q: f64 = 0.05;
/// With more classes than this, the descriptions of a GMT are hardly classes.
const MOST_CLASSES: usize = 20;

pub fn section(report: &Report) -> Option<Html> {
    let modules = report.fit.modules.as_ref().filter(|modules| !modules.is_empty())?;
    let root = |module: &Module| module.node(1).and_then(|node| node.split.clone());
    let significance = |module: &Module| root(module)?.significance;
    let significant_rows = || report.enrichment.unwrap_or_default().iter().take_while(|row| row.q < SIGNIFICANT_Q);
    let best_set = |module: &Module| significant_rows().enumerate().find(|(_, row)| row.module == module.name);
    let best_sets: Vec<_> = modules.iter().map(best_set).collect();
    let mut enriched: Vec<usize> = (0..modules.len()).filter(|&index| best_sets[index].is_some()).collect();
    enriched.sort_by_key(|&index| best_sets[index].map(|best| best.0));
    let is_telling = |split: Split| split.pathway.is_some() || split.significance.is_some();
    let mut telling: Vec<usize> =
        (0..modules.len()).filter(|&index| root(&modules[index]).is_some_and(is_telling)).collect();
    let (on_alterations, q) =
        (|index: &usize| significance(&modules[*index]).is_some(), |module| Some(significance(module)?.q));
    telling.sort_by(|&a, &b| modules[b].held_out_r2.unwrap_or(0.0).total_cmp(&modules[a].held_out_r2.unwrap_or(0.0)));
    let first = telling.iter().copied().filter(on_alterations).take(OF_EACH_KIND);
    let others = enriched.into_iter().take(OF_EACH_KIND).chain(telling.iter().copied().take(OF_EACH_KIND));
    let chosen = distinct(first.chain(others).chain(0..modules.len()), 3 * OF_EACH_KIND);
    let rule = |module: &Module| tree::in_input_units(module, report).rule(1, report.data).unwrap_or("no split".into());
    let overview = Table::new("modules")
        .text("module", modules.iter().map(|module| &module.name))
        .numbers("genes", modules.iter().map(|module| module.genes.len() as f64))
        .text("first split", modules.iter().map(rule))
        .numbers("q of the split", modules.iter().map(q))
        .numbers("held-out R²", modules.iter().map(|module| module.held_out_r2))
        .text("most enriched in", best_sets.iter().map(|best| best.map_or("", |(_, row)| &row.set)))
        .numbers("q", best_sets.iter().map(|best| best.map(|(_, row)| row.q)));
    Some(html! {
        (page::table(&overview, 1000))
        p { "Figures of the modules that start with alterations or a disjunction, of the most enriched, and of the largest. rules.txt has every tree." }
        @for (place, &index) in chosen.iter().enumerate() {
            details open[place < OPEN] {
                summary {
                    strong { (modules[index].name) } ": " (count(modules[index].genes.len(), "gene"))
                    @if on_alterations(&index) { "; " (rule(&modules[index])) }
                    @if let Some((_, row)) = best_sets[index] { ", enriched in " (row.set) " (q = " (significant(row.q, 2)) ")" }
                }
                (tree::figure(&modules[index], report))
            }
        }
        @if (1..=MOST_CLASSES).contains(&report.fit.pathway_classes.len()) { (pathway_use(&report.fit.pathway_classes)) }
        @if let Some(rows) = report.enrichment { h3 { "Enrichment" } (page::table(&Enriched::table(rows), 200)) }
    })
}

fn pathway_use(classes: &[PathwayClass]) -> Html {
    let chart = |title: &str, axis: &str, caption: &str, start: f64, values: Vec<f64>| {
        let mut plot = Plot::new(title, axis, "");
        plot.categories = classes.iter().map(|class| class.name.clone()).collect();
        for (row, value) in (0..).map(f64::from).zip(values) {
            plot.add(Mark::Line, 0, [(start, row), (value, row)]).add(Mark::Dots, 0, [(value, row)]);
        }
        plot.add(Mark::Dashed, 6, [(start, -0.5), (start, classes.len() as f64 - 0.5)]);
        plot.figure(caption, (420.0, 70.0 + 24.0 * classes.len() as f64))
    };
    let splits = classes.iter().map(|class| class.total.splits as f64 / class.sets as f64).collect();
    let over_random =
        |class: &PathwayClass| class.total.controls.map(|controls| controls.merit / controls.random_merit);
    html! {
        h3 { "Use of pathways" }
        div.row {
            (chart("Disjunctions", "splits per set", "How often the sets of each class are used.", 0.0, splits))
            @if let Some(merits) = classes.iter().map(over_random).collect() {
                (chart("Against random sets", "merit over that of matched random sets", "At 1, a class explains modules as well as random sets do.", 1.0, merits))
            } @else { p.note { "Set " code { "controls" } " to test each class against matched random sets." } }
        }
        (page::table(&PathwayClass::table(classes), MOST_CLASSES))
    }
}
