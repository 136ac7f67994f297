//! `report.html`: one file that opens offline. Figures are inline SVG, and all text goes through maud's escaping.

mod comparison;
mod heat;
mod layout;
mod modules;
mod network;
mod page;
mod plot;
mod series;
mod tree;

pub use comparison::{Comparison, Contestant};
use grn_core::text::{count, examples, thousands};
use grn_core::{Dataset, Fit, Predictor, Stop, Table};
use maud::{Markup, html};

use crate::saved::{About, is_small};

/// The name of the file.
pub const REPORT_FILE: &str = "report.html";
/// A report looks at no more edges than this.
pub const REPORTED_EDGES: usize = 20_000;

/// All that a job's report is drawn from.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// What was read and fitted.
    pub about: &'a About,
    /// The prepared data.
    pub data: &'a Dataset,
    /// The result.
    pub fit: &'a Fit,
    /// Its model, if there is one.
    pub predictor: Option<&'a dyn Predictor>,
    /// The enrichment of its modules, if there are gene sets.
    pub enrichment: Option<&'a Table>,
}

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

    fn summary(&self) -> Markup {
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
                    @if !fit.findings.iter().any(|finding| finding.starts_with("Selected")) { li { (thousands(about.selected)) " of " (count(about.edges, "edge")) " are selected." } }
                    @for finding in &fit.findings { li { (finding) } }
                    @if !hubs.is_empty() { li { "The regulators with most targets among the top edges: " (examples(hubs.iter().take(5).map(|hub| data.regulator_name(hub.0)))) "." } }
                    @if let Some(scores) = &about.scores { li { (format!("Against the gold standard, AUPR is {:.3} (random: {:.3}) and AUROC is {:.3}.", scores.aupr, scores.random, scores.auroc)) } }
                } }
                @if !about.notices.is_empty() { dt { "Notices" } dd { ul { @for notice in &about.notices { li { (notice) } } } } }
            }
            p.note { "An edge is a statistical dependence in these data: a hypothesis to test, not proof of regulation." }
        }
    }

    fn diagnostics(&self) -> Option<Markup> {
        let Self { about, fit, .. } = self;
        let tables: Vec<&Table> = fit
            .tables
            .iter()
            .filter(|table| is_small(table) && table.rows() > 0 && table.columns.len() <= 12)
            .collect();
        (fit.trace.len() > 1 || about.scores.is_some() || !tables.is_empty()).then(|| {
            html! {
                div.row {
                    @if fit.trace.len() > 1 { (series::trace(&fit.trace)) }
                    @if let Some(scree) = &fit.scree { (series::scree(scree)) }
                    @if let Some(scores) = &about.scores { (comparison::curves(&[(&about.kind, 0, scores)])) }
                }
                @for table in tables { details { summary { (table.name) ".tsv" } (page::table(table, 300)) } }
            }
        })
    }
}
