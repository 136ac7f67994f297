//! Which samples have the alterations that the modules' rules test.

use grn_core::Module;
use grn_core::alteration::Change;
use grn_core::text::count;
use maud::{Html, html};

use crate::choose::distinct;
use crate::page::{figure, fitted, label};
use crate::{Report, heat};

const ROWS: usize = 30;
const LEFT: f64 = 150.0;
const WIDTH: f64 = 800.0;
const ROW: f64 = 16.0;
/// The colours that cBioPortal has made familiar.
const MUTATED: (&str, &str) = ("#1a7f37", "mutated");
const AMPLIFIED: (&str, &str) = ("#d62728", "amplified");
const DELETED: (&str, &str) = ("#1f4fd6", "deleted");
const ALTERED: (&str, &str) = ("#333", "otherwise altered");
const UNALTERED: (&str, &str) = ("#ddd", "not altered");
const UNKNOWN: (&str, &str) = ("#fff", "unknown");

pub fn colour(name: &str, value: f64) -> &'static str {
    let (colour, _) = match Change::of(name).1 {
        _ if value.is_nan() => UNKNOWN,
        _ if value == 0.0 => UNALTERED,
        Change::Mutation => MUTATED,
        Change::Amplification => AMPLIFIED,
        Change::Deletion => DELETED,
        Change::Other => ALTERED,
    };
    colour
}

pub fn key(x: f64, y: f64) -> Html {
    heat::swatches(x, y, WIDTH, &[MUTATED, AMPLIFIED, DELETED, ALTERED, UNALTERED, UNKNOWN]).0
}

/// None if no rule tests an alteration. `modules` come most telling first.
pub fn oncoprint<'a>(modules: impl Iterator<Item = &'a Module>, report: &Report) -> Option<Html> {
    let data = report.data;
    let conditions = modules
        .flat_map(|module| &module.nodes)
        .filter_map(|node| node.split.as_ref())
        .flat_map(|split| &split.conditions);
    let mut rows =
        distinct(conditions.map(|condition| condition.regulator).filter(|&row| data.is_alteration(row)), ROWS);
    let altered = |row: usize| data.regulator_values(row).iter().filter(|&&value| value > 0.0).count();
    let known = |row: usize| data.regulator_values(row).iter().filter(|value| !value.is_nan()).count();
    rows.sort_by_key(|&row| std::cmp::Reverse(altered(row)));
    let mut samples: Vec<usize> = (0..data.samples().len()).collect();
    let state = |value: f64| if value.is_nan() { 2 } else { u8::from(value == 0.0) };
    samples.sort_by_cached_key(|&sample| {
        rows.iter().map(|&row| state(data.regulator_values(row)[sample])).collect::<Vec<_>>()
    });

    let height = ROW * rows.len() as f64;
    let drawing = html! {
        @for (place, &row) in rows.iter().enumerate() {
            @let (y, values) = (6.0 + ROW * place as f64, data.regulator_values(row));
            (label(LEFT - 4.0, y + 11.0, "end", &fitted(data.name_in_rules(row), LEFT - 8.0)))
            (heat::cells((LEFT, y, WIDTH, ROW - 2.0), (1, samples.len()), |_, column| colour(data.name_in_rules(row), values[samples[column]])))
            (label(LEFT + WIDTH + 4.0, y + 11.0, "start", &format!("{:.0}%", 100.0 * altered(row) as f64 / known(row) as f64)))
        }
        (key(LEFT, height + 14.0))
    };
    let caption =
        format!("The oncoprint of up to {ROWS} alterations that rules test, in {}.", count(samples.len(), "sample"));
    (!rows.is_empty()).then(|| figure("oncoprint", &caption, (LEFT + WIDTH + 44.0, height + 34.0), drawing))
}
