//! What the views of single genes, edges and pathways are drawn from.

use std::collections::BTreeMap;

use grn_core::stats::{Scale, range, thinned};
use grn_core::{Sign, Signature};
use maud::{Html, html};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::colours::{Labels, categories, colour};
use crate::graph::sign_colour;
use crate::{Report, heat, pack};

/// The page holds about this many values of a byte each, and so only some samples of a large data set.
const VALUES: usize = 4_200_000;
const SAMPLE_BOUNDS: (usize, usize) = (20, 2000);
/// The byte of a missing value. The others run evenly from a gene's lowest value to its highest.
const MISSING: u8 = 255;

/// What several parts of a report must agree on.
pub struct Index {
    /// The samples whose values the page holds, in ascending order.
    pub samples: Vec<usize>,
    pub labels: Labels,
}

impl Index {
    pub fn new(report: &Report) -> Self {
        let all: Vec<usize> = (0..report.data.samples().len()).collect();
        let affordable = (VALUES / report.data.rows().max(1)).clamp(SAMPLE_BOUNDS.0, SAMPLE_BOUNDS.1);
        Self { samples: thinned(&all, affordable), labels: Labels::new(report) }
    }

    /// The search box, with all that it finds.
    pub fn search(&self, report: &Report) -> Html {
        let rows = (0..report.data.rows()).into_par_iter().map(|row| self.quantised(report.data.regulator_values(row)));
        let (scales, values): (Vec<[f32; 4]>, Vec<Vec<u8>>) = rows.unzip();
        let (index, values) =
            rayon::join(|| pack::json(&self.describe(report, &scales)), || pack::bytes(&values.concat()));
        html! {
            form #finder role="search" hidden {
                label { "Find a gene, module or pathway " input #search type="search" list="suggestions" autocomplete="off"; }
                " " button { "Show" } datalist #suggestions {}
            }
            noscript { p.note { "With JavaScript, each gene, module and pathway has a view of its own." } }
            template #index data-packed=(index) {}
            template #values data-packed=(values) {}
        }
    }

    /// A row's lowest value, the step from one byte to the next, its mean and its standard deviation; and its bytes.
    fn quantised(&self, row: &[f64]) -> ([f32; 4], Vec<u8>) {
        let ((low, high), Scale { mean, sd }) = (range(row.iter().copied()).unwrap_or_default(), Scale::of(row));
        let step = (high - low) / f64::from(MISSING - 1);
        let byte =
            |&sample: &usize| if row[sample].is_nan() { MISSING } else { ((row[sample] - low) / step + 0.5) as u8 };
        ([low, step, mean, sd].map(|value| value as f32), self.samples.iter().map(byte).collect())
    }

    fn describe(&self, report: &Report, scales: &[[f32; 4]]) -> impl serde::Serialize + use<> {
        let Report { data, fit, .. } = *report;
        let mut left_out: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        report.left_out.iter().for_each(|(gene, reason)| left_out.entry(reason.noun()).or_default().push(gene));
        let regulons = report.signatures.iter().filter(|_| fit.modules.is_none()).flat_map(|all| &all.sets);
        let regulon =
            |set: &Signature| json!([set.name, set.members.iter().map(|member| member.0).collect::<Vec<_>>()]);
        let modules = fit.modules.iter().flatten().map(|module| {
            let splits = || module.nodes.iter().filter_map(|node| node.split.as_ref());
            let tested: Vec<usize> =
                splits().flat_map(|split| &split.conditions).map(|condition| condition.regulator).collect();
            let pathways: Vec<&String> =
                splits().filter_map(|split| Some(&data.pathways()[split.pathway?].name)).collect();
            json!({ "name": module.name, "genes": module.genes, "tested": tested, "pathways": pathways })
        });
        let others = data.pathways().iter().filter(|own| {
            !std::ptr::eq(report.sets, data.pathways()) && report.sets.iter().all(|set| set.name != own.name)
        });
        let places = data.design().places_in_time();
        let index = json!({
            "names": data.names(),
            "genes": data.genes().len(),
            "alterations": (0..data.rows()).filter(|&row| data.is_alteration(row)).collect::<Vec<_>>(),
            "leftOut": left_out,
            "regulons": regulons.map(regulon).collect::<Vec<_>>(),
            "modules": modules.collect::<Vec<_>>(),
            "pathways": report.sets.iter().chain(others).collect::<Vec<_>>(),
            "samples": self.samples.iter().map(|&sample| &data.samples()[sample]).collect::<Vec<_>>(),
            "allSamples": data.samples().len(),
            "times": self.samples.iter().map(|&sample| places[sample]).collect::<Vec<_>>(),
            "groups": self.groups(report),
            "transform": report.about.transform.describe(),
            "signColours": { "+": sign_colour(Sign::Plus), "-": sign_colour(Sign::Minus), "": sign_colour(Sign::Unknown) },
            "heat": { "shades": *heat::SHADES, "range": heat::RANGE, "missing": heat::MISSING },
        });
        // Apart, since a JSON value would spell single precision with the digits of double.
        (
            index,
            scales.to_vec(),
            report.digest.map(|digest| (digest.names.clone(), digest.samples.clone(), digest.values.clone())),
        )
    }

    /// The column that colours the samples: a trait if there is one.
    fn groups(&self, report: &Report) -> Option<Value> {
        let is_trait =
            |name: &String| report.digest.is_some_and(|digest| digest.traits.iter().any(|tested| tested.name == *name));
        let columns =
            report.data.design().annotations().iter().filter_map(|column| Some((column, categories(column)?)));
        let (column, kinds) = columns.min_by_key(|(column, _)| !is_trait(&column.name))?;
        let colours: Vec<_> = kinds.iter().map(|kind| (kind, self.labels.colour_of(kind).map(colour))).collect();
        let labels: Vec<&String> = self.samples.iter().map(|&sample| &column.labels[sample]).collect();
        Some(json!({ "name": column.name, "colours": colours, "labels": labels }))
    }
}
