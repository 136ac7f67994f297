use std::borrow::Cow;

use crate::{Context, Design, Invalid, Pathway, Priors, Profiles, RegulatorKind, Regulators, Series};

/// What a learner sees: dense expression values in their context.
///
/// After preparation its genes are sorted by name, its samples are in an order that does not depend on the file, and
/// every gene varies. Values keep their units, and may be missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    /// One row for each gene.
    pub expression: Profiles,
    pub(super) context: Context,
}

impl Dataset {
    /// Checks that the context fits the values.
    pub fn new(expression: Profiles, context: impl Into<Context>) -> Result<Self, Invalid> {
        let context = context.into();
        context.check(expression.len(), expression.samples())?;
        Ok(Self { expression, context })
    }

    /// Steady-state data with samples named `sample1`, `sample2` and so on.
    pub fn steady(expression: Profiles) -> Self {
        Self { context: Design::numbered(expression.samples()).into(), expression }
    }

    /// Series of the given lengths, one after the other in `expression`, at times 0, 1, 2 and so on.
    ///
    /// # Panics
    /// If the lengths do not add up to the number of samples.
    pub fn even_series(expression: Profiles, lengths: &[usize]) -> Self {
        Self::new(expression, Design::even_series(lengths)).expect("the series cover the samples")
    }

    /// The same values, after `change` to their context.
    pub fn with(mut self, change: impl FnOnce(&mut Context)) -> Result<Self, Invalid> {
        change(&mut self.context);
        Self::new(self.expression, self.context)
    }

    /// All that is known beside the values.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// How the samples lie in time, and what was done to them.
    pub fn design(&self) -> &Design {
        &self.context.design
    }

    /// The name of each gene.
    pub fn genes(&self) -> &[String] {
        self.expression.names()
    }

    /// The name of each sample.
    pub fn samples(&self) -> &[String] {
        self.design().samples()
    }

    /// The time series. Samples outside any series are steady states.
    pub fn series(&self) -> &[Series] {
        self.design().series()
    }

    /// Each pair of consecutive samples of a series, as (earlier, later).
    pub fn transitions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.design().transitions()
    }

    /// Known inputs, such as a dose.
    pub fn inputs(&self) -> &Profiles {
        self.design().inputs()
    }

    /// What the user believes of some edges before the data.
    pub fn priors(&self) -> &Priors {
        &self.context.priors
    }

    /// Sets of genes that act together.
    pub fn pathways(&self) -> &[Pathway] {
        &self.context.pathways
    }

    /// The user's list of the genes that may regulate, in ascending order.
    pub fn listed_regulators(&self) -> Option<&[usize]> {
        self.context.regulators.listed()
    }

    /// Regulators that are no genes, such as copy numbers. As regulators they are numbered after the genes.
    pub fn extra_regulators(&self) -> &Profiles {
        self.context.regulators.extra()
    }

    /// The genes that may regulate: the user's list, or all.
    pub fn regulator_genes(&self) -> Vec<usize> {
        self.listed_regulators().map_or_else(|| (0..self.expression.len()).collect(), <[usize]>::to_vec)
    }

    /// The genes that may regulate, then the extra regulators.
    pub fn all_regulators(&self) -> Vec<usize> {
        self.regulator_genes().into_iter().chain(self.expression.len()..self.rows()).collect()
    }

    /// The number of genes and extra regulators.
    pub fn rows(&self) -> usize {
        self.expression.len() + self.extra_regulators().len()
    }

    /// The genes, the extra regulators, and the regulators of the priors that were not measured.
    pub fn names(&self) -> Vec<String> {
        self.context.names(self.genes())
    }

    /// One of [`names`](Self::names).
    pub fn regulator_name(&self, regulator: usize) -> &str {
        match (self.extra_row(regulator), regulator.checked_sub(self.rows())) {
            (_, Some(place)) => &self.priors().unmeasured()[place],
            (Some(row), _) => &self.extra_regulators().names()[row],
            _ => &self.genes()[regulator],
        }
    }

    /// The values of a gene or an extra regulator. An unmeasured one has none.
    pub fn regulator_values(&self, regulator: usize) -> &[f64] {
        match self.extra_row(regulator) {
            Some(_) if regulator >= self.rows() => &[],
            Some(row) => self.extra_regulators().row(row),
            None => self.expression.row(regulator),
        }
    }

    /// What those values are.
    pub fn regulator_kind(&self, regulator: usize) -> RegulatorKind {
        let kind = self.extra_row(regulator).and_then(|row| self.context.regulators.kinds().get(row));
        kind.copied().unwrap_or(RegulatorKind::Expression)
    }

    /// Whether a regulator is an alteration.
    pub fn is_alteration(&self, regulator: usize) -> bool {
        self.regulator_kind(regulator) == RegulatorKind::Alteration
    }

    /// The name of a regulator in a rule. An alteration goes by its name in its file, even if that is a gene's.
    pub fn name_in_rules(&self, regulator: usize) -> &str {
        let name = self.regulator_name(regulator);
        if self.is_alteration(regulator) { Regulators::own_name(name) } else { name }
    }

    /// The genes, followed by the extra regulators.
    pub fn genes_and_extra(&self) -> Cow<'_, Profiles> {
        if self.extra_regulators().is_empty() {
            return Cow::Borrowed(&self.expression);
        }
        let values = [self.expression.values(), self.extra_regulators().values()].concat();
        Cow::Owned(Profiles::new(self.names()[..self.rows()].to_vec(), self.samples().len(), values))
    }

    fn extra_row(&self, regulator: usize) -> Option<usize> {
        regulator.checked_sub(self.expression.len())
    }
}
