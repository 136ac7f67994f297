use std::collections::HashSet;
use std::ops::Deref;

use crate::error::ensure;
use crate::{Invalid, Sign};

/// What the user believes of one edge before the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prior {
    /// A gene or an extra regulator.
    pub regulator: usize,
    /// A gene.
    pub target: usize,
    /// The probability that the edge is there, from 0 to 1.
    pub probability: f64,
    /// Its direction, if it is there.
    pub sign: Sign,
}

/// Prior edges, each with a probability, and none of them twice.
///
/// ```
/// use grn_core::{Prior, Priors, Sign};
/// let edge = Prior { regulator: 0, target: 1, probability: 0.5, sign: Sign::Minus };
/// assert_eq!(Priors::new(vec![edge])?.len(), 1);
/// assert!(Priors::new(vec![edge, edge]).is_err());
/// assert!(Priors::new(vec![Prior { probability: f64::NAN, ..edge }]).is_err());
/// # Ok::<(), grn_core::Invalid>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Priors(Vec<Prior>);

impl Priors {
    /// Checks the edges.
    pub fn new(edges: Vec<Prior>) -> Result<Self, Invalid> {
        let mut seen = HashSet::new();
        for &Prior { regulator, target, probability, .. } in &edges {
            ensure((0.0..=1.0).contains(&probability), || format!("{probability} is not a probability from 0 to 1"))?;
            ensure(seen.insert((regulator, target)), || {
                format!("the edge from {regulator} to {target} has two priors")
            })?;
        }
        Ok(Self(edges))
    }

    /// The edges both of whose ends have a new number.
    pub(super) fn renumbered(&self, numbers: &[Option<usize>]) -> Self {
        let renumber = |prior: &Prior| {
            Some(Prior { regulator: numbers[prior.regulator]?, target: numbers[prior.target]?, ..*prior })
        };
        Self(self.0.iter().filter_map(renumber).collect())
    }
}

impl Deref for Priors {
    type Target = [Prior];

    fn deref(&self) -> &[Prior] {
        &self.0
    }
}
