use grn_core::settings::Settings;
use grn_core::text::{count, examples, significant, thousands};
use grn_core::{Dataset, Registry, Run};
use serde_json::json;

use super::Session;
use crate::args::DataArgs;
use crate::{Result, summary};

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
    pub fn run(self, session: &Session) -> Result<()> {
        let entry = self.data.entry()?;
        let loaded = grn_io::read::dataset(&entry, None)?;
        loaded.notices.iter().for_each(|notice| session.observer.notice(notice.clone()));
        let origin = entry.source.describe();
        let (data, first) = (&loaded.data, &loaded.files[0]);
        let (genes, missing) = if loaded.files.len() == 1 {
            (first.genes, first.missing)
        } else {
            (data.genes().len(), data.expression.missing())
        };
        let screened = entry
            .prepare
            .screen(data, &Run::observed(0, session.observer.clone()))
            .map_err(crate::Error::during(&origin))?;
        let objections = objections(&session.registry, data);
        let suited: Vec<&str> =
            objections.iter().filter(|(_, objection)| objection.is_none()).map(|(kind, _)| *kind).collect();
        if self.json {
            return session.print(json!({
                "format": first.format,
                "orientation": first.orientation,
                "genes": genes,
                "samples": data.samples.len(),
                "series": data.series.len() + data.cohorts.len(),
            "scale": screened.transform.describe(),
            "annotations": data.annotations.iter().map(|column| &column.name).collect::<Vec<_>>(),
                "missing": missing,
                "first_gene": first.first_gene,
                "first_value": first.first_value,
                "design": data.describe_design(),
                "times": data.series.iter().map(|series| &series.times).collect::<Vec<_>>(),
                "regulators": data.regulators.as_ref().map(Vec::len),
                "genes_kept": screened.kept.len(),
                "learners": suited,
                "notices": loaded.notices,
            }));
        }
        let mut facts = vec![
            ("format", first.format.clone()),
            ("orientation", first.orientation.clone()),
            ("genes", format!("{}: {}", thousands(genes), examples(data.genes()))),
            ("samples", format!("{}: {}", thousands(data.samples.len()), examples(&data.samples))),
            ("design", data.describe_design()),
        ];
        facts.extend(data.series.first().map(|series| {
            (
                "times",
                format!("{}, in {}", examples(series.times.iter().map(f64::to_string)), data.describe_time_unit()),
            )
        }));
        if !data.annotations.is_empty() {
            facts.push(("annotations", examples(data.annotations.iter().map(|column| &column.name))));
        }
        let (low, high) = data
            .expression
            .values()
            .iter()
            .fold((f64::MAX, f64::MIN), |range, &value| (range.0.min(value), range.1.max(value)));
        facts.push((
            "scale",
            format!("from {} to {}; {}", significant(low, 3), significant(high, 3), screened.transform.describe()),
        ));
        facts.push(("missing", count(missing, "value")));
        facts.push((
            "regulators",
            data.regulators.as_ref().map_or("all genes".into(), |found| format!("{} matched", thousands(found.len()))),
        ));
        facts.push(("to be fitted", count(screened.kept.len(), "gene")));
        facts.push(("suits", if suited.is_empty() { "no learner".into() } else { suited.join(", ") }));
        facts.extend(
            objections
                .iter()
                .filter_map(|(kind, objection)| Some(("does not suit", format!("{kind}: {}", objection.as_ref()?)))),
        );
        let rows = facts.into_iter().map(|(name, fact)| vec![name.into(), fact]).collect();
        session.print(format!("{}\n{}", origin, summary::aligned(rows).trim_end()))
    }
}

/// Each learner that runs on its defaults, and what it has against the data.
fn objections(registry: &Registry, data: &Dataset) -> Vec<(&'static str, Option<String>)> {
    let ready =
        registry.entries().iter().filter_map(|entry| Some((entry.kind, (entry.configure)(Settings::new()).ok()?)));
    ready.map(|(kind, ready)| (kind, ready.learner.needs().check(data).err().map(|error| error.to_string()))).collect()
}
