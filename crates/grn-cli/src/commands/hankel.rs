use grn_core::hankel::{Average, Hankel};
use grn_core::prepare::{PrepareConfig, Transformed};
use grn_core::text::{count, examples};
use grn_core::{Needs, Run, Scree};
use serde_json::json;

use super::Session;
use crate::args::DataArgs;
use crate::{Error, Result, summary};

/// Choose the hidden dimension of time series from a block-Hankel SVD
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn hankel series.tsv --lag 2 --cutoff 0.8")]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// The number of block rows; a series needs twice as many time points
    #[arg(long, default_value_t = Hankel::default().lag)]
    lag: usize,
    /// The share of the sum of singular values that the dimension must exceed
    #[arg(long, default_value_t = Hankel::default().cutoff)]
    cutoff: f64,
    /// The average over series
    #[arg(long = "type", value_parser = ["median", "mean"], default_value = "median")]
    average: String,
    /// Do not standardise genes, which gives ebdbNet's result
    #[arg(long)]
    raw: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<()> {
        let average = if self.average == "mean" { Average::Mean } else { Average::Median };
        let hankel = Hankel { lag: self.lag, cutoff: self.cutoff, average, raw: self.raw };
        hankel.check()?;
        let input = session.load(&self.data.entry()?, 0, None)?;
        let failed = Error::during(format!("{}: cannot apply the Hankel rule", input.origin));
        let prepare = &input.entry.prepare;
        let is_plain =
            *prepare == PrepareConfig::default() && prepare.transform.learn(input.data()) == Ok(Transformed::None);
        // Preparing reorders the series, so it is left out where it would change nothing else.
        let prepared = (!input.data().cohorts.is_empty() || !(self.raw || is_plain))
            .then(|| prepare.learn(input.data(), true, &Run::observed(0, session.observer.clone())));
        let prepared = prepared.transpose().map_err(&failed)?;
        let data = prepared.as_ref().map_or(input.data(), |prepared| &prepared.1);
        let selected = Needs { transitions: 1, ..Needs::default() }.check(data).and_then(|()| hankel.select(data));
        let Scree { dim, dims, mut svs, .. } = selected.map_err(failed)?;
        let names = |used: bool| {
            data.series.iter().filter(move |series| hankel.suits(series) == used).map(|series| &series.name)
        };
        if names(false).next().is_some() {
            session
                .observer
                .notice(format!("left out the series that are too short for this lag: {}", examples(names(false))));
        }
        if self.json {
            // The whole spectrum, as ebdbNet gives it.
            svs.iter_mut().for_each(|values| values.resize(self.lag * data.genes().len(), 0.0));
            return session
                .print(json!({ "dim": dim, "dims": dims, "series": names(true).collect::<Vec<_>>(), "svs": svs }));
        }
        let rows = names(true).zip(&dims).zip(&svs).map(|((name, dim), values)| {
            let shown: Vec<String> = values.iter().take(12).map(|value| format!("{value:.3}")).collect();
            vec![name.clone(), dim.to_string(), shown.join(" ")]
        });
        let table =
            summary::aligned(std::iter::once(["series", "dim", "svs"].map(String::from).into()).chain(rows).collect());
        session.print(format!("{table}dim = {dim}, the {} of {}", self.average, count(dims.len(), "series")))
    }
}
