use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{PrepareConfig, Transformed};
use crate::stats::{Scale, varies};
use crate::text::{count, examples};
use crate::{Dataset, FitError, Run};

/// The rows of a data set, sorted by name and split by the filters.
pub struct Screened {
    /// The transform under which variances were judged.
    pub transform: Transformed,
    /// The genes that pass.
    pub kept: Vec<usize>,
    /// The extra regulators that pass.
    pub extra: Vec<usize>,
    /// The names of the genes that fail, and why.
    pub left_out: Vec<(String, Reason)>,
}

/// Why a gene was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It has the same value in every sample.
    Constant,
    /// Too many of its values are missing.
    MostlyMissing,
    /// It fails `min_variance` or `top_genes`.
    LowVariance,
    /// It is neither a listed target nor a listed regulator.
    Unlisted,
}

impl PrepareConfig {
    /// Decides on the transform and on the rows to keep, and says so.
    pub fn screen(&self, data: &Dataset, run: &Run) -> Result<Screened, FitError> {
        let transform = self.transform.learn(data)?;
        if transform != Transformed::None {
            run.notice(format!("{}; `transform` changes that", transform.describe()));
        }
        let factors = transform.factors(transform.totals(data).as_deref(), data.samples.len());
        let lists = |list: &Option<Vec<usize>>, gene: usize| {
            list.as_ref().is_some_and(|list| list.binary_search(&gene).is_ok())
        };
        let judge = |gene: usize| {
            let mut row = data.expression.row(gene).to_vec();
            let as_read = self.objection(&row);
            transform.apply_to_row(&mut row, &factors);
            let variance =
                if self.min_variance > 0.0 || self.top_genes.is_some() { Scale::of(&row).sd.powi(2) } else { 0.0 };
            let is_regulator = lists(&data.regulators, gene);
            let unlisted =
                (data.targets.is_some() && !lists(&data.targets, gene) && !is_regulator).then_some(Reason::Unlisted);
            let quiet = (variance < self.min_variance && !is_regulator).then_some(Reason::LowVariance);
            (gene, variance, unlisted.or(as_read).or_else(|| self.objection(&row)).or(quiet))
        };
        let mut genes: Vec<(usize, f64, Option<Reason>)> = data.genes_by_name().into_par_iter().map(judge).collect();
        let mut passed: Vec<_> = genes.iter_mut().filter(|gene| gene.2.is_none()).collect();
        passed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let beyond = passed.into_iter().skip(self.top_genes.unwrap_or(usize::MAX));
        beyond.filter(|gene| !lists(&data.regulators, gene.0)).for_each(|gene| gene.2 = Some(Reason::LowVariance));

        let left_out: Vec<(String, Reason)> =
            genes.iter().filter_map(|gene| Some((data.genes()[gene.0].clone(), gene.2?))).collect();
        let (extra, unfit): (Vec<usize>, Vec<usize>) = data
            .extra_regulators
            .rows_by_name()
            .into_iter()
            .partition(|&row| self.objection(data.extra_regulators.row(row)).is_none());
        let kinds = [
            (Reason::Constant, "constant gene"),
            (Reason::MostlyMissing, "mostly missing gene"),
            (Reason::LowVariance, "low-variance gene"),
            (Reason::Unlisted, "unlisted gene"),
        ];
        let groups = kinds.map(|(reason, noun)| {
            (left_out.iter().filter(|gene| gene.1 == reason).map(|gene| &gene.0).collect::<Vec<_>>(), noun)
        });
        let unfit = (
            unfit.iter().map(|&row| &data.extra_regulators.names()[row]).collect(),
            "constant or mostly missing extra regulator",
        );
        for (names, noun) in groups.into_iter().chain([unfit]).filter(|group| !group.0.is_empty()) {
            run.notice(format!("left out {}: {}", count(names.len(), noun), examples(names)));
        }
        Ok(Screened {
            transform,
            kept: genes.iter().filter(|gene| gene.2.is_none()).map(|gene| gene.0).collect(),
            extra,
            left_out,
        })
    }

    fn objection(&self, values: &[f64]) -> Option<Reason> {
        let missing = values.iter().filter(|value| value.is_nan()).count();
        if missing == values.len() || missing as f64 > self.max_missing * values.len() as f64 {
            Some(Reason::MostlyMissing)
        } else {
            (!varies(values)).then_some(Reason::Constant)
        }
    }
}
