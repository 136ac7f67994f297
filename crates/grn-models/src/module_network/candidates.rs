//! What a split may test, and what the structure prior charges for it.

use std::collections::BTreeMap;

use grn_core::stats::{Scale, median};
use grn_core::text::{count, examples};
use grn_core::{Condition, Dataset, Run};
use rayon::prelude::*;

use super::Config;
use super::alterations::Alterations;

/// The regulators, each sorted once, and the pathways among them.
pub struct Candidates {
    /// The regulators that have thresholds, as rows of the data set.
    pub regulators: Vec<usize>,
    pub alterations: Alterations,
    /// One for each row of the data set; empty for a gene that is no regulator.
    pub rows: Vec<Regulator>,
    /// The regulators in each pathway of the data set.
    pub pathways: Vec<Vec<usize>>,
    pathway_bonus: Vec<f64>,
    /// The number of pathways that can form a disjunction.
    usable_pathways: usize,
    pub samples: usize,
    complexity: f64,
}

#[derive(Default)]
pub struct Regulator {
    /// By sample. A missing value counts as the median, but an unknown alteration stays missing.
    pub values: Vec<f64>,
    /// The samples, from the lowest value to the highest.
    pub order: Vec<u32>,
    pub sd: f64,
    /// The log of the user's weight.
    pub bonus: f64,
}

impl Candidates {
    pub fn new(data: &Dataset, config: &Config, run: &Run) -> Self {
        let (alterations, mut regulators) = (Alterations::new(data, config), data.all_regulators());
        let genes_regulate = alterations.all.is_empty() || data.listed_regulators().is_some();
        regulators.retain(|&row| !data.is_alteration(row) && (genes_regulate || row >= data.genes().len()));
        let is_regulator = |row: &usize| regulators.binary_search(row).is_ok();
        let bonus = |weights: &BTreeMap<String, f64>, name: &str| weights.get(name).map_or(0.0, |weight| weight.ln());
        let regulator = |row: usize| {
            Regulator::new(data.regulator_values(row), bonus(&config.regulator_weights, data.regulator_name(row)))
        };
        let rows = (0..data.rows()).into_par_iter();
        let describe = |row: usize| match (is_regulator(&row), data.is_alteration(row)) {
            (true, _) => regulator(row),
            (_, true) => Regulator { values: data.regulator_values(row).to_vec(), ..Regulator::default() },
            _ => Regulator::default(),
        };
        let rows = rows.map(describe).collect();
        let pathways: Vec<Vec<usize>> = data
            .pathways()
            .iter()
            .map(|pathway| pathway.members.iter().copied().filter(is_regulator).collect())
            .collect();
        let usable_pathways = pathways.iter().filter(|members| members.len() > 1).count();
        let usable = pathways
            .iter()
            .zip(&alterations.pathways)
            .filter(|(genes, altered)| genes.len().max(altered.len()) > 1)
            .count();
        if usable < pathways.len() && config.max_disjuncts > 1 {
            run.notice(format!(
                "{usable} of {} have the 2 regulators that a disjunction needs",
                count(pathways.len(), "pathway")
            ));
        }
        notice_unused(
            "regulator_weights",
            &config.regulator_weights,
            regulators.iter().chain(alterations.all.iter().map(|own| &own.row)).map(|&row| data.name_in_rules(row)),
            run,
        );
        notice_unused(
            "pathway_weights",
            &config.pathway_weights,
            data.pathways().iter().map(|pathway| pathway.name.as_str()),
            run,
        );
        let pathway_bonus =
            data.pathways().iter().map(|pathway| bonus(&config.pathway_weights, &pathway.name)).collect();
        Self {
            regulators,
            alterations,
            rows,
            pathways,
            pathway_bonus,
            usable_pathways,
            samples: data.samples().len(),
            complexity: config.complexity,
        }
    }

    pub fn holds(&self, condition: &Condition, sample: usize) -> bool {
        condition.holds(self.rows[condition.regulator].values[sample])
    }

    /// Whether any of the conditions holds. If none does and one is on an unknown alteration, that is unknown.
    pub fn side(&self, conditions: &[Condition], sample: usize) -> Option<bool> {
        let is_unknown = |condition: &Condition| self.rows[condition.regulator].values[sample].is_nan();
        let holds = conditions.iter().any(|condition| self.holds(condition, sample));
        (holds || !conditions.iter().any(is_unknown)).then_some(holds)
    }

    /// The charge for a single condition: the log of the number of them.
    pub fn single_charge(&self) -> f64 {
        self.complexity * ((self.regulators.len() * self.samples) as f64).ln()
    }

    /// The charge for k rays among m members: ln(sets) + k ln(m N / 2) - ln k!.
    pub fn disjunction_charge(&self, members: usize, rays: usize) -> f64 {
        let choices: f64 = (1..=rays).map(|ray| ((members * self.samples) as f64 / 2.0 / ray as f64).ln()).sum();
        self.complexity * ((self.usable_pathways.max(1) as f64).ln() + choices)
    }

    /// The whole charge for a split, less the user's weights.
    pub fn charge(&self, pathway: Option<usize>, conditions: &[Condition]) -> f64 {
        let complexity = match pathway {
            Some(pathway) => {
                self.disjunction_charge(self.pathways[pathway].len(), conditions.len()) - self.pathway_bonus[pathway]
            }
            None => self.single_charge(),
        };
        complexity - self.bonus(conditions)
    }

    pub fn bonus(&self, conditions: &[Condition]) -> f64 {
        conditions.iter().map(|condition| self.rows[condition.regulator].bonus).sum()
    }
}

impl Regulator {
    fn new(measured: &[f64], bonus: f64) -> Self {
        let mut values = measured.to_vec();
        if values.iter().any(|value| value.is_nan()) {
            let median = median(measured.iter().copied());
            values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = median);
        }
        let mut order: Vec<u32> = (0..values.len() as u32).collect();
        order.sort_by(|&a, &b| values[a as usize].total_cmp(&values[b as usize]));
        Self { values, order, sd: Scale::of(measured).sd, bonus }
    }
}

fn notice_unused<'a>(key: &str, weights: &BTreeMap<String, f64>, names: impl Iterator<Item = &'a str>, run: &Run) {
    let names: std::collections::HashSet<&str> = names.collect();
    let unused: Vec<&String> = weights.keys().filter(|name| !names.contains(name.as_str())).collect();
    if !unused.is_empty() {
        run.notice(format!(
            "`{key}` has {} that the data do not offer: {}",
            count(unused.len(), "name"),
            examples(unused)
        ));
    }
}
