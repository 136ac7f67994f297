//! What the chains count.

/// Sums over the sweeps after the burn-in.
#[derive(Clone, Default)]
pub struct Tally {
    pub sweeps: f32,
    /// For each target, one for each driver of its window.
    pub edges: Vec<Vec<EdgeTally>>,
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
    /// The log odds of the edge given the other parents, if it is there when a chain ends.
    pub last_log_odds: f32,
}

impl Tally {
    /// `drivers` gives the number of each target's.
    pub fn new(drivers: impl Iterator<Item = usize>, columns: usize) -> Self {
        let edges: Vec<_> = drivers.map(|drivers| vec![EdgeTally::default(); drivers]).collect();
        Self { sweeps: 0.0, log_decay: vec![0.0; edges.len()], edges, columns: vec![0.0; columns] }
    }

    pub fn add(mut self, other: Self) -> Self {
        self.sweeps += other.sweeps;
        for (total, other) in self.edges.iter_mut().flatten().zip(other.edges.iter().flatten()) {
            total.probability += other.probability;
            total.weighted_effect += other.weighted_effect;
            total.last_log_odds += other.last_log_odds;
        }
        self.columns.iter_mut().zip(other.columns).for_each(|(total, other)| *total += other);
        self.log_decay.iter_mut().zip(other.log_decay).for_each(|(total, other)| *total += other);
        self
    }

    /// The mean of one sweep, over so many chains.
    pub fn mean(mut self, chains: usize) -> Self {
        let sweeps = std::mem::replace(&mut self.sweeps, 1.0);
        for edge in self.edges.iter_mut().flatten() {
            edge.probability = (edge.probability / sweeps).min(1.0);
            edge.weighted_effect /= sweeps;
            edge.last_log_odds /= chains as f32;
        }
        self.columns.iter_mut().for_each(|count| *count /= sweeps);
        self.log_decay.iter_mut().for_each(|decay| *decay /= f64::from(sweeps));
        self
    }
}
