use crate::significance::Outcome;

/// Something that is known about samples, which activities are tested against.
#[derive(Clone, Debug, PartialEq)]
pub struct Trait {
    /// The name of its column.
    pub name: String,
    /// The independent units for which it is known, each as its samples: one, or a whole series.
    pub units: Vec<Vec<usize>>,
    /// Its value in each unit.
    pub values: TraitValues,
}

impl Trait {
    /// The mean of a unit's samples among `values`.
    #[inline]
    pub(super) fn mean_of(&self, unit: usize, values: &[f64]) -> f64 {
        self.units[unit].iter().map(|&sample| values[sample]).sum::<f64>() / self.units[unit].len() as f64
    }
}

/// The kinds of trait.
#[derive(Clone, Debug, PartialEq)]
pub enum TraitValues {
    /// Each level that is tested against the rest, with the positions of its units in ascending order.
    Levels(Vec<(String, Vec<usize>)>),
    /// A number for each unit.
    Numbers(Vec<f64>),
    /// A time for each unit, and whether it ended with the event.
    Survival(Vec<Outcome>),
}
