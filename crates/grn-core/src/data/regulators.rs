use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::text::shorten;
use crate::{Invalid, Profiles};

/// Ends the label of an extra regulator that would otherwise be called like a gene.
const MARK: &str = ":extra";

/// What a regulator's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RegulatorKind {
    /// A gene's own row of the expression matrix.
    Expression,
    /// 1 in the samples that have an alteration such as a mutation, and 0 in those that do not.
    Alteration,
    /// Any other measurement, such as a copy number.
    Measurement,
}

/// What may regulate: some genes or all, and extra rows of values. The extra rows are numbered after the genes.
///
/// ```
/// use grn_core::{Profiles, RegulatorKind, Regulators};
/// let (genes, row) = (["EGFR".to_owned()], Profiles::new(vec!["EGFR".into()], 2, vec![2.0, 7.5]));
/// assert!(Regulators::default().with_extra(row.clone(), RegulatorKind::Alteration, &genes).is_err());
/// let regulators = Regulators::default().with_extra(row, RegulatorKind::Measurement, &genes)?;
/// assert_eq!((&*regulators.extra().names()[0], &*regulators.own_names()[0]), ("EGFR:extra", "EGFR"));
/// # Ok::<(), grn_core::Invalid>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Regulators {
    listed: Option<Vec<usize>>,
    /// Named by their labels.
    extra: Profiles,
    own_names: Vec<String>,
    kinds: Vec<RegulatorKind>,
    burdens: Profiles,
}

impl Regulators {
    /// The same, where only these genes may regulate. `None` allows all.
    #[must_use]
    pub fn with_listed(self, mut genes: Option<Vec<usize>>) -> Self {
        if let Some(genes) = &mut genes {
            genes.sort_unstable();
            genes.dedup();
        }
        Self { listed: genes, ..self }
    }

    /// The same, with further rows of one kind. A row that is called like one of `genes` gets a label of its own.
    pub fn with_extra(mut self, rows: Profiles, kind: RegulatorKind, genes: &[String]) -> Result<Self, Invalid> {
        ensure(kind != RegulatorKind::Expression, || "expression rows belong in the expression matrix".into())?;
        let same_samples = self.extra.is_empty() || self.extra.samples() == rows.samples();
        ensure(same_samples, || "all extra regulators need the same samples".into())?;
        let mut taken: HashSet<String> = genes.iter().chain(self.extra.names()).cloned().collect();
        let mut labels = self.extra.names().to_vec();
        for (name, values) in rows.names().iter().zip(rows.rows()) {
            let is_binary = || values.iter().all(|&value| value == 0.0 || value == 1.0 || value.is_nan());
            let problem = || format!("alteration {} has a value other than 0 and 1", shorten(name));
            ensure(kind != RegulatorKind::Alteration || is_binary(), problem)?;
            let label = if taken.contains(name) { format!("{name}{MARK}") } else { name.clone() };
            ensure(taken.insert(label.clone()), || format!("two regulators are called {}", shorten(&label)))?;
            labels.push(label);
        }
        self.own_names.extend_from_slice(rows.names());
        self.kinds.resize(labels.len(), kind);
        self.extra = Profiles::new(labels, rows.samples(), [self.extra.values(), rows.values()].concat());
        Ok(self)
    }

    /// The same, with each sample's number of alterations in each file that they came from, those that were too rare to
    /// keep included. It is missing where a file lacks the sample.
    pub fn with_burdens(self, burdens: Profiles) -> Result<Self, Invalid> {
        ensure(burdens.samples() == self.extra.samples(), || "burdens need the samples of the alterations".into())?;
        Ok(Self { burdens, ..self })
    }

    /// See [`with_burdens`](Self::with_burdens).
    pub fn burdens(&self) -> &Profiles {
        &self.burdens
    }

    /// Regulators from a saved result, whose rows go by their labels. Rows beyond `kinds` are measurements.
    pub fn restored(listed: Option<Vec<usize>>, extra: Profiles, mut kinds: Vec<RegulatorKind>) -> Self {
        kinds.resize(extra.len(), RegulatorKind::Measurement);
        let own_names = extra.names().iter().map(|label| Self::own_name(label).into()).collect();
        Self { extra, own_names, kinds, ..Self::default() }.with_listed(listed)
    }

    /// The name behind a saved label.
    pub fn own_name(label: &str) -> &str {
        label.strip_suffix(MARK).unwrap_or(label)
    }

    /// The genes that may regulate, in ascending order. `None` allows all.
    pub fn listed(&self) -> Option<&[usize]> {
        self.listed.as_deref()
    }

    /// The extra rows, under the labels that results use.
    pub fn extra(&self) -> &Profiles {
        &self.extra
    }

    /// The name of each extra row in its own file.
    pub fn own_names(&self) -> &[String] {
        &self.own_names
    }

    /// The kind of each extra row.
    pub fn kinds(&self) -> &[RegulatorKind] {
        &self.kinds
    }

    /// A copy with another list, and the given extra rows and samples.
    pub(super) fn select(&self, listed: Option<Vec<usize>>, rows: &[usize], samples: &[usize]) -> Self {
        Self {
            listed,
            extra: self.extra.select(rows, samples),
            burdens: self.burdens.select_samples(samples),
            own_names: rows.iter().map(|&row| self.own_names[row].clone()).collect(),
            kinds: rows.iter().map(|&row| self.kinds[row]).collect(),
        }
    }

    /// The same rows, averaged over each group of samples. The mean of an alteration is a share, and no longer 0 or 1.
    pub(super) fn averaged(self, groups: &[Vec<usize>]) -> Self {
        Self {
            extra: self.extra.means(groups),
            burdens: Profiles::default(),
            kinds: vec![RegulatorKind::Measurement; self.kinds.len()],
            ..self
        }
    }
}
