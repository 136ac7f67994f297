//! The classic figure of a module: its tree over a heat map, with the samples in leaf order.

use grn_core::alteration::Change;
use grn_core::stats::Scale;
use grn_core::{Annotation, Module, Split, TreeNode};
use maud::{Html, html};

use crate::Report;
use crate::choose::thinned;
use crate::heat::{self, shade};
use crate::page::{self, label, px};
use crate::plot::colour;

const LEFT: f64 = 110.0;
const WIDTH: f64 = 800.0;
const STRIP: f64 = 12.0;
const GENES: usize = 40;
const SAMPLES: usize = 200;
/// The standard deviations at which colours saturate.
const RANGE: f64 = 2.5;

/// A module with the samples that are shown, in leaf order.
struct Drawing<'a> {
    module: &'a Module,
    report: &'a Report<'a>,
    samples: Vec<usize>,
}

/// The same module, with the transform taken off its thresholds.
pub fn in_input_units(module: &Module, report: &Report) -> Module {
    module.with_thresholds(report.data, |threshold| report.about.transform.restore(threshold))
}

pub fn figure(module: &Module, report: &Report) -> Html {
    let (data, drawing) =
        (report.data, Drawing { module, report, samples: thinned(&leaf_order(module, 1, report), SAMPLES) });
    let annotations: Vec<(&Annotation, Vec<&String>)> =
        data.design().annotations().iter().filter_map(|column| Some((column, categories(column)?))).take(4).collect();
    let tree_top = 6.0 + (STRIP + 15.0) * annotations.len() as f64;
    let (tree, map_top) = drawing.tree(tree_top);
    let genes = shown_genes(module, report);
    let scales: Vec<Scale> = genes.iter().map(|&gene| Scale::of(data.expression.row(gene))).collect();
    let (height, samples) = (9.0 * genes.len() as f64, &drawing.samples);
    let markup = html! {
        @for (row, (column, kinds)) in annotations.iter().enumerate() { (drawing.annotation(column, kinds, 4.0 + (STRIP + 15.0) * row as f64)) }
        (tree)
        (heat::cells((LEFT, map_top, WIDTH, height), (genes.len(), samples.len()), |row, column| shade(scales[row].standardise(data.expression.row(genes[row])[samples[column]]) / RANGE)))
        g font-size="8" { @for (row, &gene) in genes.iter().enumerate() { (label(LEFT - 4.0, map_top + 9.0 * row as f64 + 7.5, "end", &data.genes()[gene])) } }
        @for leaf in module.nodes.iter().filter(|node| node.split.is_none()) { path d={ "M" (px(drawing.span(leaf).0)) " " (map_top) "v" (height) } stroke="#000" {} }
        (heat::key(LEFT + 30.0, map_top + height + 10.0, ["-2.5", "standard deviations", "+2.5"]))
    };
    let is_on_alterations =
        module.node(1).and_then(|root| root.split.as_ref()).is_some_and(|split| split.is_on_alterations(data));
    let strips = if is_on_alterations {
        "The oncoprint above shows the alterations that the tree tests: coloured where altered, and grey where not. Samples whose alterations are unknown are left out."
    } else {
        "Each strip is a regulator that the tree tests, with a black mark where its condition holds."
    };
    let caption = format!(
        "Module {}: {} of its {} genes (rows) in {} samples. {strips} Samples in which any condition holds go right.",
        module.name,
        genes.len(),
        module.genes.len(),
        samples.len()
    );
    page::figure(&module.name, &caption, (LEFT + WIDTH + 110.0, map_top + height + 38.0), markup)
}

/// Of a module with a split, the genes that differ most across it; of any other, an even choice.
fn shown_genes(module: &Module, report: &Report) -> Vec<usize> {
    module
        .markers(report.data)
        .map_or_else(|| thinned(&module.genes, GENES), |genes| genes.into_iter().take(GENES).collect())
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

/// The colours that cBioPortal's oncoprints have made familiar.
fn oncoprint_colour(name: &str, value: f64) -> &'static str {
    match Change::of(name).1 {
        _ if value.is_nan() => "#fff",
        _ if value == 0.0 => "#ddd",
        Change::Mutation => "#1a7f37",
        Change::Amplification => "#d62728",
        Change::Deletion => "#1f4fd6",
        Change::Other => "#333",
    }
}

/// The labels of a column, if they are few enough for a colour each.
fn categories(column: &Annotation) -> Option<Vec<&String>> {
    let kinds: std::collections::BTreeSet<&String> =
        column.labels.iter().filter(|label| !label.is_empty() && *label != "NA").collect();
    (2..=8).contains(&kinds.len()).then(|| kinds.into_iter().collect())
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

    fn annotation(&self, column: &Annotation, kinds: &[&String], top: f64) -> Html {
        let fill = |sample: usize| {
            kinds.iter().position(|kind| **kind == column.labels[sample]).map_or("#fff", colour).to_owned()
        };
        let starts = kinds
            .iter()
            .scan(LEFT, |x, kind| Some(std::mem::replace(x, *x + 26.0 + 5.5 * kind.chars().count() as f64)));
        html! {
            (label(LEFT - 4.0, top + 10.0, "end", &column.name))
            (heat::cells((LEFT, top, WIDTH, STRIP - 2.0), (1, self.samples.len()), |_, place| fill(self.samples[place])))
            g font-size="9" { @for (index, (kind, x)) in kinds.iter().zip(starts).enumerate() {
                rect x=(px(x)) y=(top + STRIP + 1.0) width="8" height="8" fill=(colour(index)) {} (label(x + 11.0, top + STRIP + 8.5, "start", kind))
            } }
        }
    }

    /// The inner nodes, level by level, and where they end.
    fn tree(&self, mut top: f64) -> (Html, f64) {
        let inner: Vec<(&TreeNode, &Split)> =
            self.module.nodes.iter().filter_map(|node| Some((node, node.split.as_ref()?))).collect();
        let mut levels = Vec::new();
        for level in inner.chunk_by(|a, b| a.0.number.ilog2() == b.0.number.ilog2()) {
            let rows = level.iter().map(|(_, split)| split.conditions.len()).max().unwrap_or(1);
            let bottom = top + 12.0 + (STRIP + 13.0) * rows as f64;
            levels.extend(level.iter().map(|(node, split)| self.split(node, split, top, bottom)));
            top = bottom;
        }
        (html! { @for level in levels { (level) } }, top + 2.0)
    }

    fn split(&self, node: &TreeNode, split: &Split, top: f64, bottom: f64) -> Html {
        let (data, (left, width), samples) = (self.report.data, self.span(node), &self.samples[self.columns(node)]);
        let middle = |number: usize| {
            self.module.node(number).map(|child| self.span(child)).map_or(left, |(left, width)| px(left + width / 2.0))
        };
        let printed = in_input_units(self.module, self.report)
            .node(node.number)
            .and_then(|node| node.split.clone())
            .unwrap_or_default();
        html! {
            @for (row, (condition, printed)) in split.conditions.iter().zip(&printed.conditions).enumerate() {
                @let (values, y) = (data.regulator_values(condition.regulator), top + (STRIP + 13.0) * row as f64);
                @let scale = Scale::of(values);
                @let pathway = split.pathway.filter(|_| row == 0).map_or(String::new(), |pathway| format!("{}: ", data.pathways()[pathway].name));
                g font-size=(if width < 110.0 { 8 } else { 11 }) font-weight="bold" {
                    text x=(px(left + width / 2.0)) y=(px(y + 10.0)) text-anchor="middle" { (pathway) @if row > 0 { "or " } (printed.describe(data)) }
                }
                @if data.is_alteration(condition.regulator) {
                    (heat::cells((left + 1.0, y + 12.0, width - 2.0, 12.0), (1, samples.len()), |_, place| oncoprint_colour(data.name_in_rules(condition.regulator), values[samples[place]]).into()))
                } @else {
                (heat::cells((left + 1.0, y + 12.0, width - 2.0, 9.0), (1, samples.len()), |_, place| shade(scale.standardise(values[samples[place]]) / RANGE)))
                (heat::cells((left + 1.0, y + 21.0, width - 2.0, 3.0), (1, samples.len()), |_, place| if condition.holds(values[samples[place]]) { "#000" } else { "#fff" }.into()))
                }
            }
            @let foot = top + (STRIP + 13.0) * split.conditions.len() as f64;
            path d={ "M" (px(left + width / 2.0)) " " (foot) "v4M" (middle(2 * node.number)) " " (bottom) "V" (foot + 4.0) "H" (middle(2 * node.number + 1)) "V" (bottom) } fill="none" stroke="#444" {}
        }
    }
}
