//! Tests of one row of values against groups, a number, or a time of survival.

mod cox;
mod linear;

pub use cox::{Cox, Outcome};
pub use linear::{Correlation, Whole};

/// The result of a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tested {
    /// The size and direction of the effect.
    pub effect: f64,
    /// The two-sided p-value.
    pub p: f64,
}

impl Tested {
    /// For values that do not vary.
    const NOTHING: Self = Self { effect: 0.0, p: 1.0 };
}
