//! The normal-gamma score of a leaf.

use std::f64::consts::TAU;
use std::ops::{Add, Sub};

use statrs::function::gamma::ln_gamma;

/// The number n, sum S and sum of squares Q of some values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    pub count: f64,
    pub sum: f64,
    pub squares: f64,
}

/// A normal-gamma distribution over a leaf's mean and precision.
#[derive(Clone, Copy, Debug)]
pub struct NormalGamma {
    /// m
    pub mean: f64,
    /// l: how many values the mean is worth.
    pub weight: f64,
    /// a
    pub shape: f64,
    /// b
    pub rate: f64,
}

impl Moments {
    pub fn of(value: f64) -> Self {
        Self { count: 1.0, sum: value, squares: value * value }
    }

    /// The total over some samples.
    pub fn over(by_sample: &[Self], samples: &[usize]) -> Self {
        samples.iter().fold(Self::default(), |total, &sample| total + by_sample[sample])
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }
}

impl Sub for Moments {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { count: self.count - other.count, sum: self.sum - other.sum, squares: self.squares - other.squares }
    }
}

impl NormalGamma {
    pub fn posterior(&self, values: Moments) -> Self {
        let weight = self.weight + values.count;
        let pulled = values.sum + self.weight * self.mean;
        let scatter = values.squares + self.weight * self.mean * self.mean - pulled * pulled / weight;
        Self { mean: pulled / weight, weight, shape: self.shape + values.count / 2.0, rate: self.rate + scatter / 2.0 }
    }

    /// L: the log marginal likelihood of the values.
    pub fn score(&self, values: Moments) -> f64 {
        let posterior = self.posterior(values);
        self.score_of_count(values.count) - posterior.shape * posterior.rate.ln()
    }

    /// What is gained by giving two groups of values a leaf each.
    pub fn gain(&self, one: Moments, other: Moments) -> f64 {
        self.score(one) + self.score(other) - self.score(one + other)
    }

    /// The terms of L that depend on the number of values alone.
    pub fn score_of_count(&self, count: f64) -> f64 {
        ln_gamma(self.shape + count / 2.0) - ln_gamma(self.shape)
            + self.shape * self.rate.ln()
            + (self.weight / (self.weight + count)).ln() / 2.0
            - count / 2.0 * TAU.ln()
    }

    /// The expected precision.
    pub fn precision(&self) -> f64 {
        self.shape / self.rate
    }

    /// The squared scale of a new value.
    pub fn predictive_variance(&self) -> f64 {
        (1.0 + 1.0 / self.weight) / self.precision()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_reference_values() {
        let values = [0.5, -1.2, 0.3, 2.0, 0.9].map(Moments::of).into_iter().fold(Moments::default(), Add::add);
        let score = |mean, weight, shape, rate| NormalGamma { mean, weight, shape, rate }.score(values);
        assert!((score(0.0, 0.1, 0.1, 0.1) + 11.34664523819186).abs() < 1e-12);
        assert!((score(0.5, 1.0, 2.0, 1.0) + 8.8876983090941).abs() < 1e-12);
    }
}
