//! The modules: a table of all, the figures of the most telling ones, a view of each, and the use of pathways.

use std::collections::HashMap;

use grn_core::enrichment::Enriched;
use grn_core::text::{count, significant};
use grn_core::{Module, PathwayClass, Split, Table};
use maud::{Html, html};
use rayon::prelude::*;

use crate::choose::distinct;
use crate::colours::{BLACK, BLUE};
use crate::index::Index;
use crate::oncoprint::oncoprint;
use crate::plot::{Mark, Plot};
use crate::table::{file, table};
use crate::tree::{self, Genes};
use crate::{Report, pack, page};

/// Figures of each kind on the first page: rules on alterations, the most enriched modules, disjunctions, and the largest.
const OF_EACH_KIND: usize = 2;
const OPEN: usize = 2;
const SIGNIFICANT_Q: f64 = 0.05;
/// The page holds the enrichments up to this q.
const LISTED_Q: f64 = 0.25;
/// With more classes than this, the descriptions of a GMT are hardly classes.
const MOST_CLASSES: usize = 20;

/// A module, with the set that it is most enriched in.
struct Summary<'a> {
    module: &'a Module,
    best_set: Option<&'a Enriched>,
}

pub fn section(report: &Report, index: &Index) -> Option<Html> {
    let modules = report.fit.modules.as_ref().filter(|modules| !modules.is_empty())?;
    let enriched = |most: f64| report.enrichment.map(|rows| &rows[..rows.partition_point(|row| row.q < most)]);
    let best_sets: HashMap<&String, &Enriched> =
        enriched(SIGNIFICANT_Q).into_iter().flatten().rev().map(|row| (&row.module, row)).collect();
    let all: Vec<Summary> =
        modules.iter().map(|module| Summary { module, best_set: best_sets.get(&module.name).copied() }).collect();
    let mut by_fit: Vec<usize> = (0..all.len()).collect();
    by_fit.sort_by(|&a, &b| modules[b].held_out_r2.unwrap_or(0.0).total_cmp(&modules[a].held_out_r2.unwrap_or(0.0)));
    let views: Vec<Html> = modules.par_iter().map(|module| view(module, report, index)).collect();
    Some(html! {
        p { "A module is a set of genes that rise and fall together. Its tree gives the rules on regulators that best predict when." }
        (table(&overview(&all, report)))
        @if let Some(figure) = oncoprint(by_fit.iter().map(|&module| &modules[module]), report) { (figure) }
        p { "Some telling modules follow. Each name leads to all genes and rules of a module, which " (file("modules.tsv")) " and " (file("rules.txt")) " have too." }
        @for (place, chosen) in most_telling(&all, &by_fit).into_iter().enumerate() {
            details open[place < OPEN] { summary { (all[chosen].title(report)) } (tree::figure(&modules[chosen], Genes::Markers, report, index)) }
        }
        @if (1..=MOST_CLASSES).contains(&report.fit.pathway_classes.len()) { (pathway_use(&report.fit.pathway_classes)) }
        @if let Some(rows) = enriched(LISTED_Q) {
            h3 { "Enrichment" }
            p { (count(rows.len(), "pair")) " of a module and a gene set have q below " (LISTED_Q) ". " (file("enrichment.tsv")) " has all that share a gene." }
            @if !rows.is_empty() { (table(&Enriched::table(rows))) }
        }
        @for view in views { (view) }
    })
}

impl Summary<'_> {
    fn root(&self) -> Option<&Split> {
        self.module.node(1)?.split.as_ref()
    }

    /// That of a first split on alterations.
    fn q(&self) -> Option<f64> {
        Some(self.root()?.significance?.q)
    }

    fn rule(&self, report: &Report) -> String {
        tree::in_input_units(self.module, report).rule(1, report.data).unwrap_or("no split".into())
    }

    fn title(&self, report: &Report) -> Html {
        html! {
            a href=(page::view("module", &self.module.name)) { strong { (self.module.name) } } ": " (count(self.module.genes.len(), "gene"))
            @if self.q().is_some() { "; " (self.rule(report)) }
            @if let Some(row) = self.best_set { ", enriched in " (row.set) " (q = " (significant(row.q, 2)) ")" }
        }
    }
}

/// `by_fit` has the best predicted module first.
fn most_telling(all: &[Summary], by_fit: &[usize]) -> Vec<usize> {
    let mut enriched: Vec<(usize, f64)> =
        all.iter().enumerate().filter_map(|(place, own)| Some((place, own.best_set?.p))).collect();
    enriched.sort_by(|a, b| a.1.total_cmp(&b.1));
    let on_alterations = by_fit.iter().copied().filter(|&place| all[place].q().is_some());
    let disjunctions =
        by_fit.iter().copied().filter(|&place| all[place].root().is_some_and(|root| root.pathway.is_some()));
    let enriched = enriched.iter().map(|own| own.0);
    let chosen =
        on_alterations.take(OF_EACH_KIND).chain(enriched.take(OF_EACH_KIND)).chain(disjunctions.take(OF_EACH_KIND));
    distinct(chosen.chain(0..all.len()), 3 * OF_EACH_KIND)
}

fn overview(all: &[Summary], report: &Report) -> Table {
    Table::new("modules")
        .text("module", all.iter().map(|own| &own.module.name))
        .numbers("genes", all.iter().map(|own| own.module.genes.len() as f64))
        .text("first split", all.iter().map(|own| own.rule(report)))
        .numbers("q of the split", all.iter().map(Summary::q))
        .numbers("held-out R²", all.iter().map(|own| own.module.held_out_r2))
        .text("most enriched in", all.iter().map(|own| own.best_set.map_or("", |row| &row.set)))
        .numbers("q", all.iter().map(|own| own.best_set.map(|row| row.q)))
}

fn view(module: &Module, report: &Report, index: &Index) -> Html {
    let content = html! {
        h3 { "Rules" }
        pre { (tree::in_input_units(module, report).rules(report.data).join("\n")) }
        p.note { "Thresholds are in the units of the input. A level is the module's mean in those samples, in standard deviations." }
        (tree::figure(module, Genes::All, report, index))
    };
    pack::part("module", &module.name, content)
}

fn pathway_use(classes: &[PathwayClass]) -> Html {
    let chart = |title: &str, axis: &str, caption: &str, start: f64, values: Vec<f64>| {
        let mut plot = Plot::new(title, axis, "");
        plot.categories = classes.iter().map(|class| class.name.clone()).collect();
        for (row, value) in (0..).map(f64::from).zip(values) {
            plot.add(Mark::Line, BLUE, [(start, row), (value, row)]).add(Mark::Dots, BLUE, [(value, row)]);
        }
        plot.add(Mark::Dashed, BLACK, [(start, -0.5), (start, classes.len() as f64 - 0.5)]);
        plot.by_category(caption, 340.0)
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
        (table(&PathwayClass::table(classes)))
    }
}
