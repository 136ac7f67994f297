//! The report of one job.

use grn_core::text::{count, thousands};
use grn_core::{Stop, Table};
use maud::{Html, html};

use crate::index::Index;
use crate::table::{file, table};
use crate::{Report, activities, checks, comparison, modules, network, page, series};

/// Wider tables are in their own files only.
const MOST_COLUMNS: usize = 12;
const NAMED_HUBS: usize = 5;

impl Report<'_> {
    /// The whole page.
    pub fn html(&self) -> String {
        let index = &Index::new(self);
        let ((search, network), (modules, activities)) = rayon::join(
            || rayon::join(|| index.search(self), || network::section(self)),
            || (modules::section(self, index), activities::section(self, index)),
        );
        // Whoever gave traits asks about them first.
        let has_traits = self.digest.is_some_and(|digest| !digest.traits.is_empty());
        let (tested, untested) = if has_traits { (activities, None) } else { (None, activities) };
        let sections = [
            ("Summary", Some(self.summary())),
            ("Modules", modules),
            ("Activities", tested),
            ("Network", Some(network)),
            ("Activities", untested),
            ("The prior", checks::prior(self)),
            ("Time series", series::section(self)),
            ("The fit", self.diagnostics()),
            ("Data and settings", Some(self.inputs(index))),
        ];
        let head = html! { @if let Some(way) = &self.provenance.comparison { p { a href=(way) { "Back to the comparison" } } } (search) };
        let sections = sections.into_iter().filter_map(|(title, body)| Some((title, body?)));
        page::page(&format!("{}: {}", self.about.dataset, self.about.kind), head, sections.collect())
    }

    fn summary(&self) -> Html {
        let Self { about, data, fit, .. } = self;
        let hubs = network::hubs(self);
        html! { dl {
            dt { "Read" } dd { (about.read) }
            dt { "Done" } dd {
                "The " (about.transform.describe()) ". " code { (about.kind) } " was fitted to " (count(data.genes().len(), "gene")) " in " (count(data.samples().len(), "sample")) "."
                @if !about.notices.is_empty() { ul { @for notice in &about.notices { li { (page::prose(notice)) } } } }
            }
            dt { "Found" } dd { ul {
                li { @match &fit.selection {
                    Some(selection) => (selection),
                    None => { (thousands(about.selected)) " of " (count(about.edges, "edge")) " are selected." }
                } }
                @for finding in &fit.findings { li { (page::prose(finding)) } }
                @if !hubs.is_empty() { li { "The regulators with most selected targets:" @for (place, &(regulator, targets)) in hubs.iter().take(NAMED_HUBS).enumerate() {
                    @let name = data.regulator_name(regulator);
                    (if place > 0 { ", " } else { " " }) a href=(page::view("gene", name)) { (name) } " (" (thousands(targets)) ")"
                } "." } }
            } }
            dt { "Trust" } dd { (self.trust()) }
        } }
    }

    fn trust(&self) -> Html {
        let Self { about, fit, .. } = self;
        html! { ul {
            li { "An edge is a statistical dependence in these data: a hypothesis to test, not proof of regulation. A cause that was not measured can make one." }
            li { @if matches!(fit.stop, Stop::IterationLimit { .. }) { strong.warning { "The fit " (fit.stop) ", so take the details with care." } } @else { "The fit " (fit.stop) "." } }
            @if self.data.listed_regulators().is_none() && fit.edges.ranked.first().is_some_and(|edge| edge.regulator < self.data.genes().len()) { li { "No list of regulators was given, so the direction of an edge is uncertain." } }
            @if fit.selection.is_none() && fit.modules.is_none() { li { "The selection comes with no error rate. Go by the order of the edges." } }
            @for sentence in about.describe_scores() { li { "Against the gold standard. " (sentence) } }
            @if let Some(sentence) = &self.provenance.held_out { li { (sentence) } }
            @if about.scores.is_none() && self.provenance.held_out.is_none() && fit.edges.column("stability").is_none() {
                li { "Nothing here was checked against known edges or resamples. " code { "--gold" } " and " code { "--bootstrap" } " do that." }
            }
        } }
    }

    fn diagnostics(&self) -> Option<Html> {
        let Self { about, fit, .. } = self;
        let is_shown = |own: &&Table| {
            own.is_small()
                && own.rows() > 0
                && own.columns.len() <= MOST_COLUMNS
                && !checks::TABLES.contains(&own.name.as_str())
        };
        let tables: Vec<&Table> = fit.tables.iter().filter(is_shown).collect();
        (fit.trace.len() > 1 || about.scores.is_some() || !tables.is_empty()).then(|| {
            html! {
                div.row {
                    @if fit.trace.len() > 1 { (series::trace(&fit.trace)) }
                    @if let Some(scree) = &fit.scree { (series::scree(scree)) }
                    @if let Some(scores) = &about.scores { (comparison::curves(&[(&about.kind, 0, scores)])) }
                }
                @for own in tables { details { summary { (own.name) ".tsv" } (table(own)) } }
            }
        })
    }

    fn inputs(&self, index: &Index) -> Html {
        let (held, all) = (index.samples.len(), self.data.samples().len());
        html! {
            dl { (self.provenance.entries()) }
            p.note { (file("run.json")) " has the whole record." }
            @if held < all { p.note { "Heat maps and the data behind an edge show " (thousands(held)) " of " (count(all, "sample")) ", evenly spread. " (file("prepared.f32")) " has all." } }
            (checks::samples(self))
        }
    }
}
