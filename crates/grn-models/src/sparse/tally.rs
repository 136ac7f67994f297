//! What the chains count.

/// Sums over the sweeps after the burn-in.
#[derive(Clone, Default)]
pub struct Tally {
    pub sweeps: f32,
    /// Targets x drivers.
    pub edges: Vec<EdgeTally>,
    /// For each column, the number of its edges.
    pub columns: Vec<f32>,
    /// For each target, the log of its rate of decay.
    pub log_decay: Vec<f64>,
}

#[derive(Clone, Copy, Default)]
pub struct EdgeTally {
    pub probability: f32,
    /// The effect, times that probability.
    pub weighted_effect: f32,
}

impl Tally {
    pub fn new(targets: usize, drivers: usize, columns: usize) -> Self {
        let edges = vec![EdgeTally::default(); targets * drivers];
        Self { sweeps: 0.0, edges, columns: vec![0.0; columns], log_decay: vec![0.0; targets] }
    }

    pub fn add(mut self, other: Self) -> Self {
        self.sweeps += other.sweeps;
        for (total, other) in self.edges.iter_mut().zip(other.edges) {
            total.probability += other.probability;
            total.weighted_effect += other.weighted_effect;
        }
        self.columns.iter_mut().zip(other.columns).for_each(|(total, other)| *total += other);
        self.log_decay.iter_mut().zip(other.log_decay).for_each(|(total, other)| *total += other);
        self
    }

    /// The mean of one sweep.
    pub fn mean(mut self) -> Self {
        let sweeps = std::mem::replace(&mut self.sweeps, 1.0);
        for edge in &mut self.edges {
            edge.probability = (edge.probability / sweeps).min(1.0);
            edge.weighted_effect /= sweeps;
        }
        self.columns.iter_mut().for_each(|count| *count /= sweeps);
        self.log_decay.iter_mut().for_each(|decay| *decay /= f64::from(sweeps));
        self
    }
}
