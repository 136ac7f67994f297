//! Each test here takes the larger of two p-values: a classical one, and one that a few far values cannot make small.

use statrs::function::beta::beta_reg;

use super::Tested;
use crate::simd::dot;
use crate::stats::{Scale, ranks, varies};

/// Values, groups of which are tested against the rest.
pub struct Whole<'a> {
    values: &'a [f64],
    /// None if they do not vary.
    all: Option<Group>,
}

impl<'a> Whole<'a> {
    /// Prepares the values.
    pub fn of(values: &'a [f64]) -> Self {
        Self { values, all: varies(values).then(|| Group::of(values)) }
    }

    /// The difference between the mean of the `members` and that of the rest, by Student's and Welch's t tests. Each side
    /// needs two values.
    pub fn test_against_rest(&self, members: &[usize]) -> Tested {
        let Some(all) = self.all else { return Tested::NOTHING };
        let inside = Group::of(&members.iter().map(|&member| self.values[member]).collect::<Vec<_>>());
        let outside = all.without(inside);
        let (effect, freedom) = (inside.mean - outside.mean, inside.count + outside.count - 2.0);
        let pooled = (inside.scatter + outside.scatter) / freedom * (inside.count.recip() + outside.count.recip());
        let apart = inside.variance_of_mean() + outside.variance_of_mean();
        let shares = [inside, outside].map(|group| (group.variance_of_mean() / apart).powi(2) / (group.count - 1.0));
        let student = t_test(effect * effect, pooled, freedom);
        let welch = if apart > 0.0 { t_test(effect * effect, apart, (shares[0] + shares[1]).recip()) } else { 0.0 };
        Tested { effect, p: student.max(welch) }
    }
}

#[derive(Clone, Copy)]
struct Group {
    count: f64,
    mean: f64,
    scatter: f64,
}

impl Group {
    fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        Self { count, mean, scatter: values.iter().map(|value| (value - mean).powi(2)).sum() }
    }

    fn without(self, part: Self) -> Self {
        let count = self.count - part.count;
        let mean = self.mean + (self.mean - part.mean) * part.count / count;
        let between = (part.mean - mean).powi(2) * part.count * count / self.count;
        Self { count, mean, scatter: (self.scatter - part.scatter - between).max(0.0) }
    }

    fn variance_of_mean(&self) -> f64 {
        self.scatter / (self.count - 1.0) / self.count
    }
}

/// Pearson's correlation with some numbers, by its own t test and Spearman's. It needs three of them.
pub struct Correlation {
    numbers: Vec<f64>,
    ranks: Vec<f64>,
}

impl Correlation {
    /// Prepares the numbers.
    pub fn with(numbers: &[f64]) -> Self {
        Self { numbers: standardised(numbers), ranks: standardised(&ranks(numbers)) }
    }

    /// Tests one value for each number.
    pub fn test(&self, values: &[f64]) -> Tested {
        if !varies(values) {
            return Tested::NOTHING;
        }
        let count = values.len() as f64;
        let pearson = dot(&self.numbers, &standardised(values)) / count;
        let spearman = dot(&self.ranks, &standardised(&ranks(values))) / count;
        let weaker = pearson.abs().min(spearman.abs()).min(1.0).powi(2);
        Tested { effect: pearson, p: t_test(weaker, (1.0 - weaker) / (count - 2.0), count - 2.0) }
    }
}

fn standardised(values: &[f64]) -> Vec<f64> {
    let scale = Scale::of(values);
    values.iter().map(|&value| scale.standardise(value)).collect()
}

/// The two-sided p-value of t^2 = `squared_effect` / `variance`.
fn t_test(squared_effect: f64, variance: f64, freedom: f64) -> f64 {
    let unexplained = freedom * variance / (freedom * variance + squared_effect);
    if unexplained.is_nan() { 1.0 } else { beta_reg(freedom / 2.0, 0.5, unexplained.clamp(0.0, 1.0)) }
}
