//! What the data say of the user's own inputs: of the prior, and of the samples.

use grn_core::Table;
use grn_core::names::groups;
use maud::{Html, html};

use crate::Report;
use crate::colours::{BLACK, BLUE, GREY, RED};
use crate::plot::{Mark, Plot};
use crate::table::{file, table};

const SUPPORT: &str = "support";
const SAMPLE_CHECKS: &str = "sample_checks";
/// The tables that have their place here.
pub const TABLES: [&str; 2] = [SUPPORT, SAMPLE_CHECKS];

fn find<'a>(report: &Report<'a>, name: &str) -> Option<&'a Table> {
    report.fit.tables.iter().find(|table| table.name == name && table.is_small() && table.rows() > 0)
}

pub fn prior(report: &Report) -> Option<Html> {
    let support = find(report, SUPPORT)?;
    let mut plot = Plot::new("Support for each regulon", "average precision without the data", "with the data");
    plot.add(Mark::Dashed, BLACK, [(0.0, 0.0), (1.0, 1.0)]);
    for (verdict, colour, name) in [("false", GREY, "not supported"), ("true", BLUE, "supported")] {
        let rows = (0..support.rows()).filter(|&row| support.text_at("supported", row) == verdict);
        let point = |row| Some((support.number_at("by_counting", row)?, support.number_at("average_precision", row)?));
        plot.add(Mark::Dots, colour, rows.filter_map(point)).name(colour, name);
    }
    let caption = "Each dot is a regulator of the prior. Above the line, the data find its held-out targets better than counting does.";
    Some(html! { (plot.figure(caption, (380.0, 320.0))) (table(support)) })
}

pub fn samples(report: &Report) -> Html {
    html! {
        h3 { "Checks of samples" }
        @if let Some(checks) = find(report, SAMPLE_CHECKS) {
            (fates(checks))
            details { summary { "Each sample" } (table(checks)) }
        } @else {
            p { "The summary names any samples that were merged or left out. Where samples were checked, " (file("sample_checks.tsv")) " lists each." }
        }
    }
}

fn fates(checks: &Table) -> Html {
    let fate = |row: usize| (checks.text_at("action", row), checks.text_at("reason", row));
    let (mut plot, mut alike) =
        (Plot::new("What became of the samples", "samples", ""), groups((0..checks.rows()).map(fate)));
    alike.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    for (place, rows) in (0..).map(f64::from).zip(&alike) {
        let (action, reason) = fate(rows[0]);
        plot.add(Mark::Thick, if reason.is_empty() { BLUE } else { RED }, [(0.0, place), (rows.len() as f64, place)]);
        plot.categories.push(format!("{} {action}{}{reason}", rows.len(), if reason.is_empty() { "" } else { ": " }));
    }
    plot.by_category("Copies are merged, and samples that are empty or far from all others are left out.", 280.0)
}
