//! Charts with two axes.

use grn_core::stats::range;
use grn_core::text::{shorten, significant};
use maud::{Html, html};

use crate::colours::colour;
use crate::page::{figure, fitted, label, px, upright_label, width_of};

const MARGINS: [f64; 4] = [58.0, 22.0, 14.0, 38.0];

type Point = (f64, f64);

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Line,
    Faint,
    Dashed,
    /// A bar, as of a box plot.
    Thick,
    Dots,
    /// The area within the points.
    Band,
}

#[derive(Default)]
pub struct Plot {
    pub title: String,
    pub axes: [String; 2],
    /// Whether x values are base-10 logarithms.
    pub log_x: bool,
    /// Names for y = 0, 1, 2 and so on, in place of numbers.
    pub categories: Vec<String>,
    layers: Vec<(Mark, usize, Vec<Point>)>,
    key: Vec<(usize, String)>,
}

impl Plot {
    pub fn new(title: &str, x: &str, y: &str) -> Self {
        Self { title: title.into(), axes: [x.into(), y.into()], ..Self::default() }
    }

    pub fn add(&mut self, mark: Mark, colour: usize, points: impl IntoIterator<Item = Point>) -> &mut Self {
        self.layers.push((
            mark,
            colour,
            points.into_iter().filter(|point| point.0.is_finite() && point.1.is_finite()).collect(),
        ));
        self
    }

    /// Adds a line's band, from (x, mean, half width).
    pub fn add_band(&mut self, colour: usize, points: &[(f64, f64, f64)]) -> &mut Self {
        let (upper, lower) = (points.iter().map(|p| (p.0, p.1 + p.2)), points.iter().rev().map(|p| (p.0, p.1 - p.2)));
        self.add(Mark::Band, colour, upper.chain(lower)).add(Mark::Line, colour, points.iter().map(|p| (p.0, p.1)))
    }

    /// Names a colour in the key.
    pub fn name(&mut self, colour: usize, name: &str) {
        self.key.push((colour, name.into()));
    }

    pub fn figure(&self, caption: &str, (width, height): (f64, f64)) -> Html {
        let total = (
            width + self.key.iter().map(|(_, name)| 20.0 + width_of(&shorten(name))).fold(0.0, f64::max),
            height.max(40.0 + 15.0 * self.key.len() as f64),
        );
        figure(&self.title, caption, total, self.draw((width, height)))
    }

    /// A figure with a row for each category. `width` is that of the axis.
    pub fn by_category(&self, caption: &str, width: f64) -> Html {
        self.figure(caption, (self.room_for_categories() + width, 70.0 + 20.0 * self.categories.len() as f64))
    }

    fn room_for_categories(&self) -> f64 {
        self.categories.iter().map(|name| 14.0 + width_of(&shorten(name))).fold(0.0, f64::max)
    }

    pub fn draw(&self, (width, height): (f64, f64)) -> Html {
        let [left, top, right, bottom] = MARGINS;
        let left = left.max(self.room_for_categories());
        let (right, bottom) = (width - right, height - bottom);
        let points = || self.layers.iter().flat_map(|layer| &layer.2);
        let (xs, ys) = (span(points().map(|point| point.0)), span(points().map(|point| point.1)));
        let ys = if self.categories.is_empty() { ys } else { (self.categories.len() as f64 - 0.5, -0.5) };
        let x = |value: f64| px(left + (value - xs.0) / (xs.1 - xs.0) * (right - left));
        let y = |value: f64| px(bottom - (value - ys.0) / (ys.1 - ys.0) * (bottom - top));
        let x_ticks = if self.log_x {
            (xs.0.ceil() as i32..=xs.1.floor() as i32)
                .map(|power| (power.into(), 10f64.powi(power).to_string()))
                .collect()
        } else {
            ticks(xs)
        };
        let y_ticks = if self.categories.is_empty() {
            ticks(ys)
        } else {
            (0..).map(f64::from).zip(self.categories.iter().cloned()).collect()
        };
        let path =
            |points: &[Point]| points.iter().map(|point| format!("{},{} ", x(point.0), y(point.1))).collect::<String>();
        html! {
            g font-weight="bold" font-size="12" { (label(8.0, 13.0, "start", &fitted(&self.title, 0.9 * (width - 8.0)))) }
            @for (value, text) in &y_ticks { path d={ "M" (left) " " (y(*value)) "H" (right) } stroke="#eee" {} (label(left - 5.0, y(*value) + 4.0, "end", text)) }
            @for (value, text) in &x_ticks { path d={ "M" (x(*value)) " " (bottom) "v4" } stroke="#444" {} (label(x(*value), bottom + 16.0, "middle", text)) }
            path d={ "M" (left) " " (top) "V" (bottom) "H" (right) } stroke="#444" fill="none" {}
            (label(left.midpoint(right), height - 6.0, "middle", &self.axes[0]))
            (upright_label(11.0, top.midpoint(bottom), "middle", &self.axes[1]))
            @for (mark, index, points) in &self.layers {
                @match mark {
                    Mark::Dots => path d={ @for point in points { "M" (x(point.0)) " " (y(point.1)) "h0" } } stroke=(colour(*index)) stroke-width=(if points.len() > 1 { 4.4 } else { 8.0 }) stroke-linecap="round" {},
                    Mark::Band => polygon points=(path(points)) fill=(colour(*index)) opacity="0.18" {},
                    _ => polyline points=(path(points)) fill="none" stroke=(colour(*index)) stroke-width=(match mark { Mark::Thick => 12.0, Mark::Line => 1.8, _ => 1.0 })
                        opacity=[(*mark == Mark::Faint).then_some(0.3)] stroke-dasharray=[(*mark == Mark::Dashed).then_some("4 3")] {},
                }
            }
            @for (row, (index, name)) in self.key.iter().enumerate() {
                rect x=(width) y=(top + 15.0 * row as f64) width="10" height="10" fill=(colour(*index)) {}
                (label(width + 14.0, top + 9.0 + 15.0 * row as f64, "start", name))
            }
        }
    }
}

/// Small charts side by side, as one figure.
pub fn panels(name: &str, caption: &str, plots: &[Plot]) -> Html {
    const SIZE: (f64, f64) = (255.0, 180.0);
    const ACROSS: usize = 4;
    let drawing = html! { @for (index, plot) in plots.iter().enumerate() {
        g transform={ "translate(" (SIZE.0 * (index % ACROSS) as f64) " " (SIZE.1 * (index / ACROSS) as f64) ")" } { (plot.draw(SIZE)) }
    } };
    figure(
        name,
        caption,
        (SIZE.0 * plots.len().clamp(2, ACROSS) as f64, SIZE.1 * plots.len().div_ceil(ACROSS) as f64),
        drawing,
    )
}

/// The span of some values, with a little room.
fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) = range(values).unwrap_or((0.0, 1.0));
    let room = if high - low > 1e-9 * high.abs() { 0.04 * (high - low) } else { 0.5 * high.abs().max(1.0) };
    (low - room, high + room)
}

/// A few round values within a span.
fn ticks((low, high): (f64, f64)) -> Vec<(f64, String)> {
    let power = ((high - low) / 5.0).log10().floor();
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * 10f64.powf(power))
        .into_iter()
        .find(|step| (high - low) / step <= 5.5)
        .unwrap_or(high - low);
    let text = |value: f64| {
        if (1e-5..1e6).contains(&high.abs().max(low.abs())) {
            format!("{:.1$}", value + 0.0, (-step.log10().floor()).max(0.0) as usize)
        } else {
            significant(value, 3)
        }
    };
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .take(12)
        .map(|index| index as f64 * step)
        .map(|value| (value, text(value)))
        .collect()
}
