//! Samples with times, sorted into time courses.

use std::collections::HashSet;

use grn_core::Annotation;
use grn_core::names::groups;
use grn_core::stats::range;

use crate::read::labels::usual_spellings;
use crate::read::words::key;

/// The first samples of such a group are where the other groups start from.
const UNTREATED: [&str; 8] = ["control", "ctrl", "untreated", "unstimulated", "mock", "vehicle", "baseline", "none"];

/// A sample in a time course. One at the first time may be in several.
#[derive(Clone)]
pub(super) struct Member {
    pub row: usize,
    pub time: f64,
    pub course: String,
}

#[derive(Clone)]
pub(super) struct Grouping(pub Vec<Member>);

impl Grouping {
    /// The members of each course.
    pub fn courses(&self) -> Vec<Vec<&Member>> {
        self.grouped_by(|member| &member.course)
    }

    /// The members at each time of each course.
    pub fn points(&self) -> Vec<Vec<&Member>> {
        self.grouped_by(|member| (&member.course, member.time.to_bits()))
    }

    /// The number of members that share their time and course with an earlier one.
    pub fn repeats(&self) -> usize {
        self.0.len() - self.points().len()
    }

    /// The share of the members whose course has more than one time.
    pub fn share_followed(&self) -> f64 {
        let followed = self.courses().into_iter().filter(|course| is_followed(course));
        followed.map(|course| course.len()).sum::<usize>() as f64 / self.0.len().max(1) as f64
    }

    /// Each course split by the values of a column. Arms that start late share the samples that came before treatment.
    pub fn split(&self, column: &Annotation) -> Self {
        let labels = usual_spellings(&column.labels);
        let in_arm = |member: &Member, arm: &str| Member { course: format!("{arm}_{}", member.course), ..*member };
        let (start, _) = range(self.0.iter().map(|member| member.time)).unwrap_or_default();
        let arms = self.grouped_by(|member| labels[member.row]);
        let (early, late): (Vec<_>, Vec<_>) =
            arms.iter().partition(|arm| arm.iter().any(|member| member.time == start));
        let is_untreated = |arm: &[&Member]| !is_followed(arm) || UNTREATED.contains(&key(labels[arm[0].row]).as_str());
        let own_arm = |member: &Member| in_arm(member, labels[member.row]);
        let baseline = match early[..] {
            [only] if is_untreated(only) && late.iter().any(|arm| is_followed(arm)) => only,
            _ => return Self(self.0.iter().map(own_arm).collect()),
        };
        let mut members: Vec<Member> =
            baseline.iter().filter(|_| is_followed(baseline)).map(|member| own_arm(member)).collect();
        for arm in late {
            let courses: HashSet<&String> = arm.iter().map(|member| &member.course).collect();
            let shared = baseline.iter().filter(|member| member.time == start && courses.contains(&member.course));
            members.extend(shared.chain(arm).map(|member| in_arm(member, labels[arm[0].row])));
        }
        Self(members)
    }

    fn grouped_by<'a, K: Eq + std::hash::Hash>(&'a self, key: impl Fn(&'a Member) -> K) -> Vec<Vec<&'a Member>> {
        let members = |places: Vec<usize>| places.into_iter().map(|place| &self.0[place]).collect();
        groups(self.0.iter().map(key)).into_iter().map(members).collect()
    }
}

/// Whether these members have more than one time.
pub(super) fn is_followed(members: &[&Member]) -> bool {
    members.iter().any(|member| member.time != members[0].time)
}
