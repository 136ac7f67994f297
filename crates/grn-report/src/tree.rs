//! The classic figure of a module: its tree over a heat map, with the samples in leaf order.

use grn_core::stats::{Scale, thinned};
use grn_core::{Condition, Module, Split, TreeNode};
use maud::{Html, html};

use crate::colours::{categories, colour};
use crate::heat::{self, RANGE, shade};
use crate::index::Index;
use crate::page::{self, fitted, label, px, width_of};
use crate::{Report, oncoprint};

const LEFT: f64 = 120.0;
const WIDTH: f64 = 860.0;
/// The heights of a gene's row, of a condition with its strip, and of a line of text.
const ROW: f64 = 11.0;
const CONDITION: f64 = 26.0;
const LINE: f64 = 14.0;
const MARKERS: usize = 40;
const SAMPLES: usize = 200;
const ANNOTATIONS: usize = 4;

/// Which of a module's genes a figure has.
#[derive(Clone, Copy, PartialEq)]
pub enum Genes {
    /// Those that differ most across its first split.
    Markers,
    /// All, in that order. `script/figures.js` colours them, from the values that the page holds.
    All,
}

/// A module, in the units of the input too, with the samples that are shown in leaf order.
struct Drawing<'a> {
    module: &'a Module,
    printed: Module,
    report: &'a Report<'a>,
    index: &'a Index,
    samples: Vec<usize>,
}

/// The same module, with the transform taken off its thresholds.
pub fn in_input_units(module: &Module, report: &Report) -> Module {
    module.with_thresholds(report.data, |threshold| report.about.transform.restore(threshold))
}

pub fn figure(module: &Module, which: Genes, report: &Report, index: &Index) -> Html {
    let mut samples = leaf_order(module, 1, report);
    samples.retain(|sample| index.samples.binary_search(sample).is_ok());
    let drawing =
        Drawing { module, printed: in_input_units(module, report), report, index, samples: thinned(&samples, SAMPLES) };
    let mut genes = module.markers(report.data).unwrap_or_else(|| module.genes.clone());
    genes.truncate(if which == Genes::Markers { MARKERS } else { usize::MAX });

    let (annotations, tree_top) = drawing.annotations();
    let mut notes = Vec::new();
    let (tree, map_top) = drawing.tree(tree_top, &mut notes);
    let key_top = map_top + ROW * genes.len() as f64 + 10.0;
    let is_on_alterations =
        module.nodes.iter().filter_map(|node| node.split.as_ref()).any(|split| split.is_on_alterations(report.data));
    let markup = html! {
        (annotations) (tree) (drawing.map(&genes, which, map_top))
        (heat::standard_key(LEFT + 30.0, key_top))
        @if is_on_alterations { (oncoprint::key(LEFT + 230.0, key_top)) }
        @for (line, note) in notes.iter().enumerate() { text x=(LEFT) y=(key_top + 40.0 + LINE * line as f64) { "[" (line + 1) "] " (fitted(note, WIDTH)) } }
    };
    let caption = format!(
        "Module {}: {} of its {} genes (rows) in {} of {} samples. Each strip is a regulator that the tree tests, {}. Samples in which any condition holds go right.",
        module.name,
        genes.len(),
        module.genes.len(),
        drawing.samples.len(),
        report.data.samples().len(),
        if is_on_alterations {
            "or the oncoprint of an alteration"
        } else {
            "with a black mark where its condition holds"
        },
    );
    page::figure(&module.name, &caption, (LEFT + WIDTH + 20.0, key_top + 34.0 + LINE * notes.len() as f64), markup)
}

/// Within a leaf, samples go by the first condition of its parent that holds in them.
fn leaf_order(module: &Module, number: usize, report: &Report) -> Vec<usize> {
    let Some(node) = module.node(number) else { return Vec::new() };
    if node.split.is_some() {
        return [2 * number, 2 * number + 1].map(|child| leaf_order(module, child, report)).concat();
    }
    let conditions =
        module.node(number / 2).and_then(|parent| parent.split.as_ref()).map_or(&[][..], |split| &split.conditions);
    let mut samples = node.samples.clone();
    samples.sort_by_key(|&sample| {
        conditions
            .iter()
            .position(|condition| condition.holds(report.data.regulator_values(condition.regulator)[sample]))
    });
    samples
}

impl Drawing<'_> {
    /// The columns of a node's samples, which are next to each other.
    fn columns(&self, node: &TreeNode) -> std::ops::Range<usize> {
        let is_in = |sample: &usize| node.samples.binary_search(sample).is_ok();
        self.samples
            .iter()
            .position(is_in)
            .map_or(0..0, |first| first..first + self.samples.iter().filter(|sample| is_in(sample)).count())
    }

    /// Its left edge and width.
    fn span(&self, node: &TreeNode) -> (f64, f64) {
        let (columns, each) = (self.columns(node), WIDTH / self.samples.len() as f64);
        (LEFT + each * columns.start as f64, each * columns.len() as f64)
    }

    /// Strips of the samples' labels, each with its key, and where they end.
    fn annotations(&self) -> (Html, f64) {
        let columns =
            self.report.data.design().annotations().iter().filter_map(|column| Some((column, categories(column)?)));
        let (mut strips, mut top) = (Vec::new(), 4.0);
        for (column, kinds) in columns.take(ANNOTATIONS) {
            let entries: Vec<(&str, &str)> = kinds
                .iter()
                .map(|kind| (self.index.labels.colour_of(kind).map_or("#fff", colour), kind.as_str()))
                .collect();
            let fill = |sample: usize| {
                kinds
                    .iter()
                    .find(|kind| ***kind == column.labels[sample])
                    .and_then(|kind| self.index.labels.colour_of(kind))
            };
            let (key, height) = heat::swatches(LEFT, top + 13.0, WIDTH, &entries);
            strips.push(html! {
                (label(LEFT - 4.0, top + 9.0, "end", &fitted(&column.name, LEFT - 8.0)))
                (heat::cells((LEFT, top, WIDTH, 10.0), (1, self.samples.len()), |_, place| fill(self.samples[place]).map_or("#fff", colour)))
                (key)
            });
            top += height + 15.0;
        }
        (html! { @for strip in strips { (strip) } }, top + 2.0)
    }

    fn map(&self, genes: &[usize], which: Genes, top: f64) -> Html {
        let (data, height) = (self.report.data, ROW * genes.len() as f64);
        let (area, shape) = ((LEFT, top, WIDTH, height), (genes.len(), self.samples.len()));
        let cells = if which == Genes::Markers {
            let scales: Vec<Scale> = genes.iter().map(|&gene| Scale::of(data.expression.row(gene))).collect();
            heat::cells(area, shape, |row, column| {
                shade(scales[row].standardise(data.expression.row(genes[row])[self.samples[column]]) / RANGE)
            })
        } else {
            let held: Vec<usize> =
                self.samples.iter().filter_map(|sample| self.index.samples.binary_search(sample).ok()).collect();
            heat::grid(
                area,
                shape,
                html! { g data-rows={ (format!("{genes:?}")) } data-columns={ (format!("{held:?}")) } {} },
            )
        };
        html! {
            (cells)
            g font-size="10" { @for (row, &gene) in genes.iter().enumerate() { (label(LEFT - 4.0, top + ROW * row as f64 + 9.0, "end", &fitted(&data.genes()[gene], LEFT))) } }
            @for leaf in self.module.nodes.iter().filter(|node| node.split.is_none()) { path d={ "M" (px(self.span(leaf).0)) " " (top) "v" (height) } stroke="#000" {} }
        }
    }

    /// The inner nodes, level by level, and where they end. Conditions that are too long for their node go into `notes`.
    fn tree(&self, mut top: f64, notes: &mut Vec<String>) -> (Html, f64) {
        let inner: Vec<(&TreeNode, &Split)> =
            self.printed.nodes.iter().filter_map(|node| Some((node, node.split.as_ref()?))).collect();
        let mut levels = Vec::new();
        for level in inner.chunk_by(|a, b| a.0.number.ilog2() == b.0.number.ilog2()) {
            let rows = level.iter().map(|(_, split)| split.conditions.len()).max().unwrap_or(1);
            let bottom = top + 12.0 + CONDITION * rows as f64;
            levels.extend(level.iter().map(|(node, split)| self.split(node, split, (top, bottom), notes)));
            top = bottom;
        }
        (html! { @for level in levels { (level) } }, top + 2.0)
    }

    fn split(&self, node: &TreeNode, printed: &Split, (top, bottom): (f64, f64), notes: &mut Vec<String>) -> Html {
        let (data, (left, width)) = (self.report.data, self.span(node));
        let conditions = self
            .module
            .node(node.number)
            .and_then(|node| node.split.as_ref())
            .map_or(&[][..], |split| &split.conditions);
        let mut text = |row: usize| {
            let pathway =
                printed.pathway.filter(|_| row == 0).map(|pathway| format!("{}: ", data.pathways()[pathway].name));
            let text =
                pathway.unwrap_or(if row > 0 { "or " } else { "" }.into()) + &printed.conditions[row].describe(data);
            if width_of(&text) <= width {
                return text;
            }
            notes.push(text);
            format!("[{}]", notes.len())
        };
        let middle = |number: usize| {
            self.module.node(number).map(|child| self.span(child)).map_or(left, |(left, width)| px(left + width / 2.0))
        };
        let foot = top + CONDITION * conditions.len() as f64;
        html! { @if width > 0.0 {
            @for (row, condition) in conditions.iter().enumerate() {
                @let y = top + CONDITION * row as f64;
                text x=(px(left + width / 2.0)) y=(px(y + 10.0)) text-anchor="middle" { (text(row)) }
                (self.strip(condition, node, y + 13.0))
            }
            path d={ "M" (px(left + width / 2.0)) " " (foot) "v4M" (middle(2 * node.number)) " " (bottom) "V" (foot + 4.0) "H" (middle(2 * node.number + 1)) "V" (bottom) } fill="none" stroke="#444" {}
        } }
    }

    fn strip(&self, condition: &Condition, node: &TreeNode, y: f64) -> Html {
        let (data, (left, width), samples) = (self.report.data, self.span(node), &self.samples[self.columns(node)]);
        let values = data.regulator_values(condition.regulator);
        let band = |y: f64, height: f64, colour: &dyn Fn(f64) -> &'static str| {
            heat::cells((left + 1.0, y, width - 2.0, height), (1, samples.len()), |_, place| {
                colour(values[samples[place]])
            })
        };
        if data.is_alteration(condition.regulator) {
            return band(y, 12.0, &|value| oncoprint::colour(data.name_in_rules(condition.regulator), value));
        }
        let scale = Scale::of(values);
        html! {
            (band(y, 9.0, &|value| shade(scale.standardise(value) / RANGE)))
            (band(y + 9.0, 3.0, &|value| if condition.holds(value) { "#000" } else { "#fff" }))
        }
    }
}
