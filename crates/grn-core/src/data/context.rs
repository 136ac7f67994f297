use serde::{Deserialize, Serialize};

use super::units::Selection;
use crate::error::ensure;
use crate::names::{Aliases, NameIndex};
use crate::text::count;
use crate::{Design, Invalid, Pools, Priors, Regulators};

/// All that is known beside the expression values. A gold standard is no part of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Context {
    /// The samples.
    pub design: Design,
    /// What may regulate.
    pub regulators: Regulators,
    /// What the user believes of some edges before the data.
    pub priors: Priors,
    /// Sets of genes that act together.
    pub pathways: Vec<Pathway>,
    /// The other names that the files give to genes.
    pub aliases: Aliases,
    /// The cells behind the samples, if those are pools.
    pub pools: Option<Pools>,
}

/// A named set of genes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pathway {
    /// Its name.
    pub name: String,
    /// The second column of its GMT, which may serve as a class.
    pub description: String,
    /// Its genes and extra regulators, in ascending order.
    pub members: Vec<usize>,
}

impl From<Design> for Context {
    fn from(design: Design) -> Self {
        Self { design, ..Self::default() }
    }
}

impl Context {
    /// `genes`, the extra regulators and the unmeasured ones: the name behind each number that an edge can have.
    pub fn names(&self, genes: &[String]) -> Vec<String> {
        [genes, self.regulators.extra().names(), self.priors.unmeasured()].concat()
    }

    /// Finds `names` of these data, by any name that the files give them.
    pub fn index<'a>(&self, names: &'a [String]) -> NameIndex<'a> {
        NameIndex::new(names).with_aliases(&self.aliases)
    }

    /// Checks that every part fits a matrix of this size.
    pub(super) fn check(&self, genes: usize, samples: usize) -> Result<(), Invalid> {
        let (named, extra) = (self.design.samples().len(), self.regulators.extra());
        ensure(named == samples, || {
            format!("the design has {}, and the values have {samples}", count(named, "sample"))
        })?;
        let has_samples = extra.is_empty() || extra.samples() == samples;
        ensure(has_samples, || "an extra regulator needs one value for each sample".into())?;

        let has_pools = self.pools.as_ref().is_none_or(|pools| pools.of_samples.len() == samples);
        ensure(has_pools, || "each sample must be one of the pools".into())?;

        let rows = genes + extra.len();
        let beyond = |owner: &'static str| move || format!("{owner} refers to a gene beyond the {genes} there are");
        ensure(
            self.regulators.listed().unwrap_or_default().iter().all(|&gene| gene < genes),
            beyond("the regulator list"),
        )?;
        ensure(self.design.interventions().iter().all(|hit| hit.gene < genes), beyond("a knockout"))?;
        let named = rows + self.priors.unmeasured().len();
        ensure(
            self.priors.iter().all(|prior| prior.regulator < named && prior.target < genes),
            beyond("a prior edge"),
        )?;
        for Pathway { members, .. } in &self.pathways {
            ensure(members.iter().all(|&member| member < rows), beyond("a pathway"))?;
            ensure(members.is_sorted_by(|a, b| a < b), || {
                "the members of a pathway must be in ascending order".into()
            })?;
        }
        Ok(())
    }

    /// The context of a selection among these `genes`, and among the samples.
    pub(super) fn select(&self, genes: &[String], selection: &Selection) -> Self {
        let listed = self.regulators.listed().map(|listed| selection.renumber(listed));
        let renumbered =
            |pathway: &Pathway| Pathway { members: selection.renumber(&pathway.members), ..pathway.clone() };
        Self {
            design: self.design.select(selection),
            regulators: self.regulators.select(listed, &selection.extra, &selection.samples),
            priors: self.priors.renumbered(&selection.numbers, &self.names(genes)),
            pathways: self.pathways.iter().map(renumbered).collect(),
            aliases: self.aliases.clone(),
            pools: self.pools.as_ref().map(|pools| pools.select(&selection.samples)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Intervention, Prior, Sign};

    #[test]
    fn a_part_that_does_not_fit_the_values_is_refused() {
        let plain = || Context::from(Design::numbered(3));
        let prior = Prior { sign: Sign::Plus, ..Prior::listed(0, 2) };
        let pathway =
            |members: &[usize]| vec![Pathway { name: "P".into(), description: String::new(), members: members.into() }];
        let cases = [
            (Design::numbered(4).into(), "4 samples"),
            (
                Design::numbered(3).with_interventions(vec![Intervention { sample: 0, gene: 2 }]).unwrap().into(),
                "knockout",
            ),
            (Context { regulators: Regulators::default().with_listed(Some(vec![2])), ..plain() }, "regulator list"),
            (Context { priors: Priors::new(vec![prior]).unwrap(), ..plain() }, "prior edge"),
            (Context { pathways: pathway(&[2]), ..plain() }, "pathway"),
            (Context { pathways: pathway(&[1, 0]), ..plain() }, "ascending"),
        ];
        assert_eq!(plain().check(2, 3), Ok(()));
        for (context, cause) in cases {
            assert!(context.check(2, 3).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }
}
