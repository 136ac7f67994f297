//! Splits on mutations and copy number. They differ from splits on expression in four ways:
//!
//! - They come first in a tree, since some mRNA always tracks a module better than its cause does.
//! - They compare ranks, so that a module of two outlying samples is not "explained" by any long gene.
//! - They compare samples of like burden only.
//! - Each is tested, by running the whole search on shuffled samples.

mod merge;
mod search;
mod strata;
mod testing;
#[cfg(test)]
mod tests;

use grn_core::Dataset;
pub use merge::merge_alike;
pub use search::Cohort;
pub use testing::significant_trees;

use super::Config;

/// A further member of a disjunction pays this beyond the choice of it. With less, one passenger in two high samples joins.
const MEMBER_MARGIN: f64 = 1.0;

/// The alterations of a data set.
pub struct Alterations {
    pub all: Vec<Alteration>,
    /// For each pathway, the places of its members in `all`.
    pub pathways: Vec<Vec<usize>>,
    /// What a further member of each pathway is charged.
    member_charges: Vec<f64>,
    pathway_bonus: Vec<f64>,
    /// For each sample, a number that it shares with those that it is compared with. None if it is not compared.
    strata: Vec<Option<usize>>,
    min_leaf: usize,
    max_disjuncts: usize,
    complexity: f64,
}

pub struct Alteration {
    /// Its row in the data set.
    pub row: usize,
    /// The samples that have it, and those of which that is unknown.
    pub altered: Vec<usize>,
    unknown: Vec<usize>,
    /// What a split that starts with it is charged, before the log of the user's weight is taken off.
    charge: f64,
    bonus: f64,
}

impl Alterations {
    pub fn new(data: &Dataset, config: &Config) -> Self {
        let rows: Vec<usize> = (data.genes().len()..data.rows()).filter(|&row| data.is_alteration(row)).collect();
        let places = |members: &[usize]| members.iter().filter_map(|member| rows.binary_search(member).ok()).collect();
        let pathways: Vec<Vec<usize>> = data.pathways().iter().map(|pathway| places(&pathway.members)).collect();
        let mut is_member = vec![false; rows.len()];
        pathways.iter().flatten().for_each(|&place| is_member[place] = true);
        // Half of the prior goes to the members of pathways, which also lets one beat its neighbours in an amplicon.
        let members = is_member.iter().filter(|&&is_member| is_member).count();
        let bonus = |weights: &std::collections::BTreeMap<String, f64>, name: &str| {
            weights.get(name).map_or(0.0, |weight| weight.ln())
        };
        let alteration = |(&row, is_member): (&usize, bool)| {
            let values = data.regulator_values(row);
            let samples = |holds: fn(f64) -> bool| (0..values.len()).filter(|&sample| holds(values[sample])).collect();
            Alteration {
                row,
                altered: samples(|value| value > 0.0),
                unknown: samples(f64::is_nan),
                charge: config.complexity * (2.0 * if is_member { members } else { rows.len() } as f64).ln(),
                bonus: bonus(&config.regulator_weights, data.name_in_rules(row)),
            }
        };
        let all: Vec<Alteration> = rows.iter().zip(is_member).map(alteration).collect();
        Self {
            member_charges: pathways.iter().map(|members| member_charge(members.len(), config.complexity)).collect(),
            pathway_bonus: data
                .pathways()
                .iter()
                .map(|pathway| bonus(&config.pathway_weights, &pathway.name))
                .collect(),
            strata: strata::by_burden(data, &all),
            all,
            pathways,
            min_leaf: config.min_leaf,
            max_disjuncts: config.max_disjuncts,
            complexity: config.complexity,
        }
    }

    /// Whether a split leaves enough samples on both sides.
    fn allows(&self, altered: usize, known: usize) -> bool {
        altered.min(known.saturating_sub(altered)) >= self.min_leaf
    }
}

impl Alteration {
    fn price(&self) -> f64 {
        self.charge - self.bonus
    }
}

fn member_charge(members: usize, complexity: f64) -> f64 {
    complexity * ((members.max(1) as f64).ln() + MEMBER_MARGIN)
}
