use std::sync::Arc;

use super::units::Selection;
use crate::error::ensure;
use crate::names::repeats;
use crate::text::shorten;
use crate::{Context, Dataset, Design, Expression, Invalid, MemoryShelf, Shelf, StreamedProfiles, Unit};

/// Values beyond this would overflow when they are squared and summed.
pub const LARGEST_VALUE: f64 = 1e100;

/// What was read, in its own units and before any filter. Preparation makes a [`Dataset`] of it.
///
/// ```
/// use grn_core::{Design, Measurements, Profiles};
/// let values = Profiles::new(vec!["a".into(), "b".into()], 3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
/// assert!(Measurements::new(values.clone(), Design::numbered(4)).is_err());
/// assert_eq!(Measurements::new(values, Design::numbered(3))?.describe(), "2 genes x 3 samples; steady states");
/// # Ok::<(), grn_core::Invalid>(())
/// ```
#[derive(Clone, Debug)]
pub struct Measurements {
    pub(super) expression: Expression,
    pub(super) context: Context,
    pub(super) targets: Option<Vec<usize>>,
    pub(super) totals: Option<Vec<f64>>,
}

impl Measurements {
    /// Checks that the context fits the values, that no gene is repeated, and that no value is infinite.
    pub fn new(expression: impl Into<Expression>, context: impl Into<Context>) -> Result<Self, Invalid> {
        let (expression, context) = (expression.into(), context.into());
        let genes = expression.names();
        context.check(genes.len(), expression.samples())?;
        if let Some(twice) = repeats(genes).first() {
            return Err(Invalid(format!("two genes are called {}", shorten(&genes[twice[0]]))));
        }
        // Streamed cells were checked as they were read, which spares a pass.
        let is_checked = matches!(expression, Expression::Streamed(_));
        if let Some(gene) = (!is_checked).then(|| expression.find_gene(|value| value.abs() > LARGEST_VALUE)).flatten() {
            return Err(Invalid(format!("{} has a value that is infinite or too large", shorten(&genes[gene]))));
        }
        Ok(Self { expression, context, targets: None, totals: None })
    }

    /// The same values in another context.
    pub fn with_context(self, context: Context) -> Result<Self, Invalid> {
        context.check(self.genes().len(), self.expression.samples())?;
        Ok(Self { context, ..self })
    }

    /// The same, of which preparation keeps only these genes and the listed regulators.
    pub fn with_targets(self, mut genes: Vec<usize>) -> Result<Self, Invalid> {
        ensure(genes.iter().all(|&gene| gene < self.genes().len()), || "a target is no gene of the data".into())?;
        genes.sort_unstable();
        Ok(Self { targets: Some(genes), ..self })
    }

    /// The values.
    pub fn expression(&self) -> &Expression {
        &self.expression
    }

    /// All that is known beside them.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The samples.
    pub fn design(&self) -> &Design {
        &self.context.design
    }

    /// The name of each gene.
    pub fn genes(&self) -> &[String] {
        self.expression.names()
    }

    /// The genes, the extra regulators, and the unmeasured ones.
    pub fn names(&self) -> Vec<String> {
        self.context.names(self.genes())
    }

    /// The genes that the user wants as targets, in ascending order.
    pub fn targets(&self) -> Option<&[usize]> {
        self.targets.as_deref()
    }

    /// Each sample's sum over all genes that were read. It does not depend on their order in a file.
    pub fn totals(&self) -> Vec<f64> {
        self.totals.clone().unwrap_or_else(|| {
            if let Some(cells) = self.streamed() {
                return cells.census().cells.iter().map(|cell| cell.total).collect();
            }
            let mut totals = vec![0.0; self.expression.samples()];
            for gene in self.expression.genes_by_name() {
                self.expression.visit(gene, |sample, value| totals[sample] += value.max(0.0));
            }
            totals
        })
    }

    /// The same data, in the form that suits them. Many cells are streamed, unless they form series or may not be
    /// `pooled`; all else is in memory.
    pub fn stored(self, pooled: bool) -> Result<Self, Invalid> {
        let streams =
            pooled && self.design().series().is_empty() && self.expression.is_large() && self.expression.is_of_cells();
        let expression = if streams {
            self.expression.into_streamed(&(Arc::new(MemoryShelf::default()) as _))?.into()
        } else {
            self.expression.compacted()
        };
        let data = Self { expression, ..self };
        // Several steps ask for the totals.
        Ok(Self { totals: Some(data.totals()), ..data })
    }

    /// Turns normalised cells back into their counts, if those show exactly, and says whether it did.
    pub fn recount(&mut self, shelf: &Arc<dyn Shelf>) -> Result<bool, Invalid> {
        let Some(counts) = self.expression.recounted(shelf)? else { return Ok(false) };
        (self.expression, self.totals) = (counts, None);
        Ok(true)
    }

    /// The cells, if they are streamed.
    pub fn streamed(&self) -> Option<&StreamedProfiles> {
        if let Expression::Streamed(cells) = &self.expression { Some(cells) } else { None }
    }

    /// The units in an order that depends on their values in `genes` alone.
    pub fn canonical_units(&self, genes: &[usize]) -> Vec<Unit> {
        self.design().canonical_units(&self.expression, genes)
    }

    /// A copy with the given units in the given order. A unit may repeat.
    pub fn with_units(&self, units: &[Unit]) -> Self {
        let selection = self.select_units(units);
        Self {
            expression: self.expression.select_samples(&selection.samples),
            context: self.context.select(self.genes(), &selection),
            targets: self.targets.clone(),
            totals: self.totals.as_ref().map(|totals| selection.samples.iter().map(|&sample| totals[sample]).collect()),
        }
    }

    /// Every gene and sample as it is, with every value stored.
    pub fn unprepared(&self) -> Dataset {
        let all = |count: usize| (0..count).collect::<Vec<_>>();
        let expression = self.expression.dense(&all(self.genes().len()), &all(self.expression.samples()));
        Dataset { expression, context: self.context.clone() }
    }

    /// The context of the given genes and extra regulators, with one sample for each group of samples.
    pub(crate) fn pooled_context(&self, genes: &[usize], extra: &[usize], pools: &[Vec<usize>]) -> Context {
        let selection = Selection { samples: pools.iter().map(|pool| pool[0]).collect(), ..self.rows(genes, extra) };
        let mut context = self.context.select(self.genes(), &selection);
        context.design.describe_pools(self.design(), pools);
        let all: Vec<usize> = (0..self.expression.samples()).collect();
        let listed = context.regulators.listed().map(<[usize]>::to_vec);
        Context { regulators: self.context.regulators.select(listed, extra, &all).averaged(pools), ..context }
    }

    /// The given genes, extra regulators and units, in the given order, with every value stored.
    pub(crate) fn dense(&self, genes: &[usize], extra: &[usize], units: &[Unit]) -> Dataset {
        let selection = self.rows(genes, extra).with_units(self.design(), units);
        Dataset {
            expression: self.expression.dense(genes, &selection.samples),
            context: self.context.select(self.genes(), &selection),
        }
    }

    pub(super) fn select_units(&self, units: &[Unit]) -> Selection {
        let genes: Vec<usize> = (0..self.genes().len()).collect();
        self.rows(&genes, &self.all_extra()).with_units(self.design(), units)
    }

    fn all_extra(&self) -> Vec<usize> {
        (0..self.context.regulators.extra().len()).collect()
    }

    fn rows(&self, genes: &[usize], extra: &[usize]) -> Selection {
        Selection::of_rows(self.design(), (self.genes().len(), self.context.regulators.extra().len()), genes, extra)
    }
}

/// Data that are to be prepared once more, as simulated or resampled ones are.
impl From<Dataset> for Measurements {
    fn from(Dataset { expression, context }: Dataset) -> Self {
        Self { expression: expression.into(), context, targets: None, totals: None }
    }
}
