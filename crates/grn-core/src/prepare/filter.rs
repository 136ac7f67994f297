use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::batches::Centring;
use super::{PrepareConfig, Transformed};
use crate::names::by_name;
use crate::stats::Scale;
use crate::text::{count, examples};
use crate::{Entries, FitError, Measurements, RegulatorKind, Run};

const REASONS: [Reason; 5] =
    [Reason::Constant, Reason::MostlyMissing, Reason::RarelySeen, Reason::LowVariance, Reason::Unlisted];
/// By default a gene must be seen in this share of the cells, within these bounds. Below them, its correlations are
/// those of chance. In a few cells, the lower bound is a share too.
const SEEN_SHARE: f64 = 0.01;
const SEEN_BOUNDS: (usize, usize) = (20, 200);
const MOST_SEEN_SHARE: f64 = 0.05;

/// The rows of a data set, sorted by name and split by the filters.
pub struct Screened {
    /// The transform under which variances were judged.
    pub transform: Transformed,
    /// For each sample, the factor on its counts.
    pub factors: Vec<f64>,
    /// The genes that pass.
    pub kept: Vec<usize>,
    /// The scale of each, after the transform.
    pub scales: Vec<Scale>,
    /// The extra regulators that pass.
    pub extra: Vec<usize>,
    /// The names of the genes that fail, and why.
    pub left_out: Vec<(String, Reason)>,
}

/// Why a gene was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It has the same value in every sample, or within each batch.
    Constant,
    /// Too many of its values are missing.
    MostlyMissing,
    /// It fails `min_cells`.
    RarelySeen,
    /// It fails `min_variance` or `top_genes`.
    LowVariance,
    /// It is neither a listed target nor a listed regulator.
    Unlisted,
}

impl Reason {
    /// What such a gene is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Constant => "constant gene",
            Self::MostlyMissing => "mostly missing gene",
            Self::RarelySeen => "rarely seen gene",
            Self::LowVariance => "low-variance gene",
            Self::Unlisted => "unlisted gene",
        }
    }
}

/// What one gene's values are like.
struct Survey {
    /// After the transform.
    scale: Scale,
    seen: usize,
    objection: Option<Reason>,
}

/// What the filters make of one gene.
struct Verdict {
    gene: usize,
    /// After the transform.
    scale: Scale,
    is_regulator: bool,
    objection: Option<Reason>,
}

impl PrepareConfig {
    /// Decides on the transform and on the rows to keep, and says so.
    pub fn screen(&self, data: &Measurements, run: &Run) -> Result<Screened, FitError> {
        let transform = self.transform.learn(data)?;
        if transform != Transformed::None {
            run.notice(format!("{}; `transform` changes that", transform.describe()));
        }
        let factors = transform.factors(data);
        let (surveys, min_cells) = (self.surveys(data, transform, &factors)?, self.min_cells(data));
        let genes = data.expression().genes_by_name().into_iter();
        let mut verdicts: Vec<Verdict> = genes.map(|gene| self.judge(gene, &surveys[gene], data, min_cells)).collect();
        self.keep_top_genes(&mut verdicts);
        let passed = verdicts.iter().filter(|verdict| verdict.objection.is_none());
        let (kept, scales) = passed.map(|verdict| (verdict.gene, verdict.scale)).unzip();
        let left_out: Vec<(String, Reason)> = verdicts
            .iter()
            .filter_map(|verdict| Some((data.genes()[verdict.gene].clone(), verdict.objection?)))
            .collect();
        for reason in REASONS {
            name_left_out(
                left_out.iter().filter(|gene| gene.1 == reason).map(|gene| &gene.0).collect(),
                reason.noun(),
                run,
            );
        }

        let (rows, kinds) = (data.context().regulators.extra(), data.context().regulators.kinds());
        let is_fit = |&row: &usize| match Entries::of_row(rows.row(row)) {
            // However few samples were sequenced, the others are unknown rather than faulty.
            entries if kinds[row] == RegulatorKind::Alteration => entries.varies(),
            entries => self.objection(&entries).is_none(),
        };
        let (extra, unfit): (Vec<usize>, Vec<usize>) = by_name(rows.names()).into_iter().partition(is_fit);
        let unfit = unfit.iter().map(|&row| &rows.names()[row]).collect();
        name_left_out(unfit, "constant or mostly missing extra regulator", run);
        Ok(Screened { transform, factors, kept, scales, extra, left_out })
    }

    fn surveys(&self, data: &Measurements, transform: Transformed, factors: &[f64]) -> Result<Vec<Survey>, FitError> {
        let centring = self.centring(data.design()).map(|column| Centring::new(&column, data.design())).transpose()?;
        if let Some(cells) = data.streamed() {
            let census = cells.census();
            let survey = |(gene, scale): (usize, Option<Scale>)| {
                let flat = scale.is_none().then_some(Reason::Constant);
                let objection = (census.missing[gene] > 0).then_some(Reason::MostlyMissing).or(flat);
                Survey {
                    scale: scale.unwrap_or(Scale { mean: 0.0, sd: 1.0 }),
                    seen: census.seen[gene] as usize,
                    objection,
                }
            };
            return Ok(transform.scales(cells, factors).into_iter().enumerate().map(survey).collect());
        }
        let survey = |gene: usize| {
            let mut entries = data.expression().entries(gene);
            let as_read = self.objection(&entries);
            transform.apply_to_entries(&mut entries, factors);
            let flat =
                centring.as_ref().filter(|centring| !centring.leaves_variation(&entries)).map(|_| Reason::Constant);
            let objection = as_read.or_else(|| self.objection(&entries)).or(flat);
            Survey { scale: entries.scale(), seen: entries.values.len() - entries.missing(), objection }
        };
        Ok((0..data.genes().len()).into_par_iter().map(survey).collect())
    }

    fn min_cells(&self, data: &Measurements) -> usize {
        let share = |share: f64| (share * data.expression().samples() as f64) as usize;
        let of_cells = || share(SEEN_SHARE).clamp(SEEN_BOUNDS.0, SEEN_BOUNDS.1).min(share(MOST_SEEN_SHARE));
        self.min_cells.unwrap_or_else(|| if data.expression().is_of_cells() { of_cells() } else { 0 })
    }

    fn judge(&self, gene: usize, survey: &Survey, data: &Measurements, min_cells: usize) -> Verdict {
        let is_in = |list: &[usize]| list.binary_search(&gene).is_ok();
        let is_regulator = data.context().regulators.listed().is_some_and(is_in);
        let unlisted = (!is_regulator && !data.targets().is_none_or(is_in)).then_some(Reason::Unlisted);
        let rare = (survey.seen < min_cells).then_some(Reason::RarelySeen);
        let quiet = (survey.scale.sd.powi(2) < self.min_variance && !is_regulator).then_some(Reason::LowVariance);
        Verdict { gene, scale: survey.scale, is_regulator, objection: unlisted.or(survey.objection).or(rare).or(quiet) }
    }

    fn keep_top_genes(&self, verdicts: &mut [Verdict]) {
        let Some(top) = self.top_genes else { return };
        let mut passed: Vec<&mut Verdict> = verdicts.iter_mut().filter(|verdict| verdict.objection.is_none()).collect();
        passed.sort_by(|a, b| b.scale.sd.total_cmp(&a.scale.sd));
        for verdict in passed.into_iter().skip(top).filter(|verdict| !verdict.is_regulator) {
            verdict.objection = Some(Reason::LowVariance);
        }
    }

    fn objection(&self, entries: &Entries) -> Option<Reason> {
        let (missing, length) = (entries.missing(), entries.row_length());
        if missing == length || missing as f64 > self.max_missing * length as f64 {
            Some(Reason::MostlyMissing)
        } else {
            (!entries.varies()).then_some(Reason::Constant)
        }
    }
}

fn name_left_out(names: Vec<&String>, noun: &str, run: &Run) {
    if !names.is_empty() {
        run.notice(format!("left out {}: {}", count(names.len(), noun), examples(names)));
    }
}
