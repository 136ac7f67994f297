//! The report of one job.

use grn_core::text::{count, examples, thousands};
use grn_core::{PathwayClass, Stop, Table};
use maud::{Html, html};

use crate::{Report, comparison, modules, network, page, series};

/// Wider tables are in their own files only, and so are the rows past this many.
const MOST_COLUMNS: usize = 12;
const MOST_ROWS: usize = 300;

impl Report<'_> {
    /// The whole page.
    pub fn html(&self) -> String {
        let sections = [
            ("Summary", Some(self.summary())),
            ("Modules", modules::section(self)),
            ("Network", Some(network::section(self))),
            ("Time series", series::section(self)),
            ("The fit", self.diagnostics()),
        ];
        page::page(
            &format!("{}: {}", self.about.dataset, self.about.kind),
            sections.into_iter().filter_map(|(title, body)| Some((title, body?))).collect(),
        )
    }

    fn summary(&self) -> Html {
        let Self { about, data, fit, .. } = self;
        let hubs = network::hubs(self);
        html! {
            dl {
                dt { "Read" } dd { (about.read) ". The " (about.transform.describe()) "." }
                dt { "Fitted" } dd {
                    code { (about.kind) } " to " (count(data.genes().len(), "gene")) ". "
                    @if matches!(fit.stop, Stop::IterationLimit { .. }) { strong.warning { "It " (fit.stop) ", so take the details with care." } } @else { "It " (fit.stop) "." }
                }
                dt { "Found" } dd { ul {
                    li { @match &fit.selection {
                        Some(selection) => (selection),
                        None => { (thousands(about.selected)) " of " (count(about.edges, "edge")) " are selected." }
                    } }
                    @for finding in &fit.findings { li { (finding) } }
                    @if !hubs.is_empty() { li { "The regulators with most targets among the top edges: " (examples(hubs.iter().take(5).map(|hub| data.regulator_name(hub.0)))) "." } }
                    @for sentence in about.describe_scores() { li { "Against the gold standard: " (sentence) } }
                } }
                @if !about.notices.is_empty() { dt { "Notices" } dd { ul { @for notice in &about.notices { li { (notice) } } } } }
            }
            p.note { "An edge is a statistical dependence in these data: a hypothesis to test, not proof of regulation." }
        }
    }

    fn diagnostics(&self) -> Option<Html> {
        let Self { about, fit, .. } = self;
        let classes = PathwayClass::table(&fit.pathway_classes);
        let is_shown = |table: &&Table| table.is_small() && table.rows() > 0 && table.columns.len() <= MOST_COLUMNS;
        let tables: Vec<&Table> = fit.tables.iter().chain([&classes]).filter(is_shown).collect();
        (fit.trace.len() > 1 || about.scores.is_some() || !tables.is_empty()).then(|| {
            html! {
                div.row {
                    @if fit.trace.len() > 1 { (series::trace(&fit.trace)) }
                    @if let Some(scree) = &fit.scree { (series::scree(scree)) }
                    @if let Some(scores) = &about.scores { (comparison::curves(&[(&about.kind, 0, scores)])) }
                }
                @for table in tables { details { summary { (table.name) ".tsv" } (page::table(table, MOST_ROWS)) } }
            }
        })
    }
}
