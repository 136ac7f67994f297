use grn::{Engine, Input, Inspection, Result, Suitability};
use grn_core::text::{count, examples, significant, thousands};
use serde_json::{Map, Value, json};

use crate::args::DataArgs;
use crate::console::print;
use crate::summary;

/// Say how a file is read, and which learners suit it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn inspect counts.csv --samples sheet.csv")]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let found = engine.inspect(self.data.0)?;
        if self.json {
            return print(as_json(&found));
        }
        let rows = facts(&found).into_iter().chain(learners(&found)).map(|(name, fact)| vec![name.into(), fact]);
        print(format!("{}\n{}", found.origin, summary::aligned(rows.collect()).trim_end()))
    }
}

/// The numbers of genes and of missing values. One file is counted as it was read.
fn size(found: &Inspection) -> (usize, usize) {
    match &found.files[..] {
        [only] => (only.genes, only.missing),
        _ => (found.data.genes().len(), found.data.expression().missing()),
    }
}

fn suited(found: &Inspection) -> impl Iterator<Item = &Suitability> {
    found.learners.iter().filter(|learner| learner.objection.is_none())
}

fn as_json(found: &Inspection) -> Value {
    let (design, first, (genes, missing)) = (found.data.design(), &found.files[0], size(found));
    let by_learner = |inputs: fn(&Suitability) -> &[Input]| -> Map<String, Value> {
        suited(found)
            .map(|learner| (learner.kind.into(), inputs(learner).iter().map(|input| input.name()).collect()))
            .collect()
    };
    json!({
        "format": first.format,
        "orientation": first.orientation,
        "genes": genes,
        "samples": design.samples().len(),
        "series": design.series().len() + design.cohorts().len(),
        "scale": found.transform.describe(),
        "annotations": design.annotations().iter().map(|column| &column.name).collect::<Vec<_>>(),
        "missing": missing,
        "first_gene": first.first_gene,
        "first_value": first.first_value,
        "design": design.describe(),
        "times": design.series().iter().map(|series| &series.times).collect::<Vec<_>>(),
        "regulators": found.data.context().regulators.listed().map(<[usize]>::len),
        "genes_kept": found.genes_kept,
        "learners": suited(found).map(|learner| learner.kind).collect::<Vec<_>>(),
        "uses": by_learner(|learner| &learner.uses),
        "unused": by_learner(|learner| &learner.unused),
        "notices": found.notices,
    })
}

fn facts(found: &Inspection) -> Vec<(&'static str, String)> {
    let (design, first, (genes, missing)) = (found.data.design(), &found.files[0], size(found));
    let mut facts = vec![
        ("format", first.format.clone()),
        ("orientation", first.orientation.clone()),
        ("genes", format!("{}: {}", thousands(genes), examples(found.data.genes()))),
        ("samples", format!("{}: {}", thousands(design.samples().len()), examples(design.samples()))),
        ("design", design.describe()),
    ];
    if let Some(series) = design.series().first() {
        facts.push((
            "times",
            format!("{}, in {}", examples(series.times.iter().map(f64::to_string)), design.describe_time_unit()),
        ));
    }
    if !design.annotations().is_empty() {
        facts.push(("annotations", examples(design.annotations().iter().map(|column| &column.name))));
    }
    let range = found.range.map(|(low, high)| format!("from {} to {}; ", significant(low, 3), significant(high, 3)));
    let listed = found.data.context().regulators.listed();
    facts.extend([
        ("scale", range.unwrap_or_default() + found.transform.describe()),
        ("missing", count(missing, "value")),
        ("regulators", listed.map_or("all genes".into(), |listed| format!("{} matched", thousands(listed.len())))),
        ("to be fitted", count(found.genes_kept, "gene")),
    ]);
    facts
}

/// Which learners suit the data, and what each makes of the inputs.
fn learners(found: &Inspection) -> Vec<(&'static str, String)> {
    let kinds: Vec<&str> = suited(found).map(|learner| learner.kind).collect();
    let mut lines = vec![("suits", if kinds.is_empty() { "no learner".into() } else { kinds.join(", ") })];
    for learner in &found.learners {
        lines.push(match (&learner.objection, &learner.unused[..]) {
            (Some(objection), _) => ("does not suit", format!("{}: {objection}", learner.kind)),
            (None, []) => (learner.kind, format!("can use {}", summary::inputs(&learner.uses))),
            (None, unused) => (
                learner.kind,
                format!("can use {}; would leave out your {}", summary::inputs(&learner.uses), summary::inputs(unused)),
            ),
        });
    }
    lines
}
