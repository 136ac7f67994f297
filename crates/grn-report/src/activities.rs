//! Activities against traits: an overview of each trait, and figures for each regulon or module.

use grn_core::Table;
use grn_core::activity::{Association, Digest, Pattern, TraitDigest};
use grn_core::text::{shorten, significant, thousands};
use maud::{Html, html};
use rayon::prelude::*;

use crate::choose::distinct;
use crate::colours::{BLACK, BLUE, GREY, RED};
use crate::index::Index;
use crate::page::{self, figure, label, upright_label, width_of};
use crate::plot::{Mark, Plot, panels};
use crate::table::{file, table};
use crate::{Report, heat, pack};

/// The overview of a trait has this many rows, or this many panels.
const ROWS: usize = 40;
const PANELS: usize = 4;
const OF_EACH_LEVEL: usize = 5;
/// A trait with more levels is left to the table.
const MOST_LEVELS: usize = 80;
const SURVIVAL: &str = "Kaplan-Meier curves: red is the half with the higher activity, and blue the lower. The test uses the activities themselves.";

pub fn section(report: &Report, index: &Index) -> Option<Html> {
    let digest = report.digest?;
    let figures = |(set, name): (usize, &String)| {
        let drawn = digest.traits.iter().filter(|tested| tested.levels.len() <= MOST_LEVELS);
        pack::part(
            "activity",
            name,
            html! { div.row { @for tested in drawn { (of_set(digest, tested, set, index)) } } },
        )
    };
    let parts: Vec<Html> =
        digest.names.par_iter().enumerate().filter(|_| !digest.traits.is_empty()).map(figures).collect();
    let regulons = report.signatures.filter(|_| report.fit.modules.is_none()).map(|all| {
        let table = Table::new("regulons").text("regulator", all.sets.iter().map(|set| &set.name));
        table.numbers("regulon", all.sets.iter().map(|set| set.members.len() as f64))
    });
    Some(html! {
        p {
            "An activity says how high the genes of a " (if regulons.is_some() { "regulon" } else { "module" }) " are in a sample, in standard deviations across the samples. "
            @if regulons.is_some() { "A regulon is the targets of one regulator. " }
            @if digest.samples.is_empty() { "The samples are too many for this page; the file " code { "activities" } " beside it, " (file("activities.tsv")) " or " (file("activities.h5ad")) ", has each. " }
            @if digest.traits.is_empty() { code { "--traits" } " and " code { "--survival" } " test activities against what is known of the samples." }
        }
        @for tested in digest.traits.iter().filter(|tested| tested.levels.len() <= MOST_LEVELS) { (overview(digest, tested, report)) }
        @if !digest.tests.is_empty() {
            h3 { "Associations" }
            p.note { "Groups that were themselves defined by expression, as cell types and subtypes are, will differ in many activities. Go by the effects there." }
            (table(&Association::table(&digest.tests)))
        }
        @if let Some(regulons) = regulons { h3 { "Regulons" } (table(&regulons)) }
        @for part in parts { (part) }
    })
}

fn overview(digest: &Digest, tested: &TraitDigest, report: &Report) -> Html {
    let mut tests: Vec<&Association> = digest.tests.iter().filter(|test| test.column == tested.name).collect();
    let set = |test: &&Association| digest.names.iter().position(|name| *name == test.name);
    if tested.levels.is_empty() {
        let plots: Vec<Plot> =
            tests.iter().take(PANELS).filter_map(set).map(|set| plot(digest, tested, set, None)).collect();
        let key = if matches!(tested.patterns[0], Pattern::Curves(_)) { SURVIVAL } else { "" };
        return panels(&tested.name, &format!("The activities that go best with {}. {key}", tested.name), &plots);
    }
    tests.sort_by(|a, b| b.effect.total_cmp(&a.effect));
    let quota = (ROWS / tested.levels.len()).clamp(1, OF_EACH_LEVEL);
    let best = tested.levels.iter().flat_map(|level| tests.iter().filter(|test| test.level == level.0).take(quota));
    let kind = if report.fit.modules.is_some() { "module" } else { "gene" };
    by_level(digest, tested, &distinct(best.filter_map(set), usize::MAX), kind)
}

/// A heat map of the median activity of some `sets` in each level. Their names lead to views of this `kind`.
fn by_level(digest: &Digest, tested: &TraitDigest, sets: &[usize], kind: &str) -> Html {
    const CELL: (f64, f64) = (24.0, 14.0);
    let room = |name: &String| 12.0 + width_of(&shorten(name));
    let left = sets.iter().map(|&set| room(&digest.names[set])).fold(40.0, f64::max);
    let top = tested.levels.iter().map(|level| room(&level.0)).fold(0.0, f64::max);
    let (width, height) = (CELL.0 * tested.levels.len() as f64, CELL.1 * sets.len() as f64);
    let median = |row: usize, level: usize| match &tested.patterns[sets[row]] {
        Pattern::Spreads(spreads) => f64::from(spreads[level][2]),
        _ => f64::NAN,
    };
    let drawing = html! {
        (heat::cells((left, top, width, height), (sets.len(), tested.levels.len()), |row, level| heat::shade(median(row, level) / heat::RANGE)))
        @for (row, &set) in sets.iter().enumerate() { a href=(page::view(kind, &digest.names[set])) { (label(left - 4.0, top + CELL.1 * row as f64 + 11.0, "end", &digest.names[set])) } }
        @for (column, level) in tested.levels.iter().enumerate() { (upright_label(left + CELL.0 * (column as f64 + 0.5) + 4.0, top - 4.0, "start", &level.0)) }
        (heat::standard_key(left, top + height + 10.0))
    };
    let caption =
        format!("The median activity in each {}, of the five or fewer that are most raised in each.", tested.name);
    figure(&tested.name, &caption, (left + width.max(170.0) + 6.0, top + height + 38.0), drawing)
}

fn of_set(digest: &Digest, tested: &TraitDigest, set: usize, index: &Index) -> Html {
    let plot = plot(digest, tested, set, Some(index));
    let counted = format!("The tests count {} samples, series or donors.", thousands(tested.units));
    match &tested.patterns[set] {
        Pattern::Spreads(_) => {
            plot.by_category(&format!("The dot is the median, the box holds half, and the line 90%. {counted}"), 300.0)
        }
        Pattern::Points(points) => plot.figure(&format!("{} dots. {counted}", points.len()), (340.0, 260.0)),
        Pattern::Curves(_) => plot.figure(&format!("{SURVIVAL} {counted}"), (340.0, 260.0)),
    }
}

/// Without an `index` it is a small panel, and has no key.
fn plot(digest: &Digest, tested: &TraitDigest, set: usize, index: Option<&Index>) -> Plot {
    let name = &digest.names[set];
    let titled = || {
        let test = digest.tests.iter().find(|test| test.name == *name && test.column == tested.name);
        test.map_or(name.clone(), |test| format!("{name}, q = {}", significant(test.q, 2)))
    };
    let point = |point: &[f32; 2]| (f64::from(point[0]), f64::from(point[1]));
    let mut plot;
    match &tested.patterns[set] {
        Pattern::Spreads(spreads) => {
            plot = Plot::new(&format!("{name} by {}", tested.name), "activity", "");
            for ((row, (level, units)), spread) in (0..).map(f64::from).zip(&tested.levels).zip(spreads) {
                let colour = index.and_then(|index| index.labels.colour_of(level)).unwrap_or(GREY);
                let [lowest, lower, median, upper, highest] = spread.map(|value| (f64::from(value), row));
                plot.add(Mark::Line, colour, [lowest, highest]).add(Mark::Thick, colour, [lower, upper]).add(
                    Mark::Dots,
                    BLACK,
                    [median; 2],
                );
                plot.categories.push(format!("{level} ({})", thousands(*units)));
            }
        }
        Pattern::Points(points) => {
            plot = Plot::new(&titled(), &tested.name, "activity");
            plot.add(Mark::Dots, BLUE, points.iter().map(point));
        }
        Pattern::Curves(curves) => {
            plot = Plot::new(&titled(), &tested.name, "share surviving");
            plot.add(Mark::Faint, GREY, [(0.0, 0.0)]);
            for (curve, (colour, half)) in curves.iter().zip([(BLUE, "lower"), (RED, "higher")]) {
                let mut level = 1.0;
                let steps = curve
                    .iter()
                    .map(point)
                    .flat_map(|(time, left)| [(time, std::mem::replace(&mut level, left)), (time, left)]);
                plot.add(Mark::Line, colour, std::iter::once((0.0, 1.0)).chain(steps));
                if index.is_some() {
                    plot.name(colour, half);
                }
            }
        }
    }
    plot
}
