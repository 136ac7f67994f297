use std::path::PathBuf;

use grn::{Engine, Result, Scores, scores_as_json};
use grn_core::text::{count, thousands};

use crate::console::print;
use crate::summary;

/// Score a ranking of edges against a gold standard
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn score out/beal/edges.tsv --gold gold.tsv")]
pub struct Args {
    /// Rows of `regulator target score`, a matrix of scores, or a job's folder
    edges: PathBuf,
    /// Rows of `regulator target`, with 1 or 0 if negatives are listed; or a matrix with targets in rows
    #[arg(long, value_name = "GOLD")]
    gold: PathBuf,
    /// The pairs to score. auto: the gold standard's own if it lists negatives, else all; regulators: gold regulators x gold genes; beeline: all pairs of gold genes
    #[arg(long, value_parser = ["auto", "all", "regulators", "beeline"], default_value = "auto")]
    universe: String,
    /// The best scores. auto: low under a header such as `rank` or `pvalue`, size if they have both signs, else high
    #[arg(long, value_parser = ["auto", "high", "low", "size"], default_value = "auto")]
    ranking: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let universe = serde_json::from_value(self.universe.into()).unwrap_or_default();
        let ranking = serde_json::from_value(self.ranking.into()).unwrap_or_default();
        let scores = engine.score_ranked(&self.edges, ranking, &self.gold, universe)?;
        if self.json {
            return print(scores_as_json(&scores));
        }
        let all = scores.outside_priors.as_deref().into_iter().chain([&scores]);
        print(all.map(describe).collect::<String>().trim_end())
    }
}

fn describe(scores: &Scores) -> String {
    let rows = [
        ("aupr", scores.aupr, "by the DREAM4 rule"),
        ("aupr_dream5", scores.aupr_dream5, "by the DREAM5 rule"),
        ("average_precision", scores.average_precision, "as in scikit-learn"),
        ("auroc", scores.auroc, ""),
        ("early_precision", scores.early_precision, "among as many top edges as there are true ones"),
        ("early_precision_ratio", scores.early_precision_ratio(), "that, over the precision of a random ranking"),
        ("random", scores.random, "the precision of a random ranking"),
    ];
    format!(
        "Universe: {}; {}, of which {} are true and {} are ranked\n{}",
        scores.universe,
        count(scores.pairs, "pair"),
        thousands(scores.positives),
        thousands(scores.ranked),
        summary::aligned(rows.map(|(name, value, rule)| vec![name.into(), format!("{value:.4}"), rule.into()]).into())
    )
}
