use grn::{Engine, Result};
use grn_core::hankel::{Average, Hankel};
use grn_core::text::count;

use crate::args::DataArgs;
use crate::console::print;
use crate::summary;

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
    pub fn run(self, engine: &Engine) -> Result<()> {
        const SHOWN_VALUES: usize = 12;
        let average = if self.average == "mean" { Average::Mean } else { Average::Median };
        let chosen =
            engine.hankel(self.data.0, Hankel { lag: self.lag, cutoff: self.cutoff, average, raw: self.raw })?;
        if self.json {
            return print(chosen.as_json());
        }
        let scree = &chosen.scree;
        let rows = chosen.series.iter().zip(&scree.dims).zip(&scree.svs).map(|((name, dim), values)| {
            let shown: Vec<String> = values.iter().take(SHOWN_VALUES).map(|value| format!("{value:.3}")).collect();
            vec![name.clone(), dim.to_string(), shown.join(" ")]
        });
        let table =
            summary::aligned(std::iter::once(["series", "dim", "svs"].map(String::from).into()).chain(rows).collect());
        print(format!("{table}dim = {}, the {} of {}", scree.dim, self.average, count(scree.dims.len(), "series")))
    }
}
