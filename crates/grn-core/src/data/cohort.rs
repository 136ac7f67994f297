use serde::{Deserialize, Serialize};

/// Samples that have times, but that nothing pairs through time: unpaired replicates, or cells binned by pseudotime.
/// They count as steady states, unless they are averaged into a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    /// The name of the series that they form.
    pub name: String,
    /// Each sample with its time. Times repeat, and come in any order.
    pub members: Vec<(usize, f64)>,
}

impl Cohort {
    /// Each time, earliest first, with its samples.
    pub fn time_points(&self) -> Vec<(f64, Vec<usize>)> {
        let mut members = self.members.clone();
        members.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        members
            .chunk_by(|a, b| a.1 == b.1)
            .map(|tied| (tied[0].1, tied.iter().map(|member| member.0).collect()))
            .collect()
    }
}
