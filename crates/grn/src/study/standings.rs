//! Sums up each learner's jobs, and ranks the learners.

use grn_core::Task;
use grn_core::standing::{Measure, Measured, Standing, Status};
use grn_core::stats::mean_and_sd;

use super::entrant::Entrant;
use crate::JobRecord;

/// A learner is ranked by the first of these that it has, among those that are ranked by the same.
const CONTESTS: [Measure; 3] =
    [Measure::Aupr, Measure::DensityGain(Task::Forecast), Measure::DensityGain(Task::FromRegulators)];

/// One for each data set and learner, in the order of the config.
pub fn summary(entrants: &[Entrant]) -> Vec<Standing> {
    entrants.iter().map(|entrant| standing(&entrant.dataset, &[entrant])).collect()
}

/// One for each group of data sets and learner, best first.
pub fn leaderboard(entrants: &[Entrant]) -> Vec<Standing> {
    let place = |entrant: &Entrant| entrants.iter().position(|other| other.group == entrant.group);
    let teams = grn_core::names::groups(entrants.iter().map(|entrant| (&entrant.group, &entrant.learner)));
    let entry = |team: &Vec<usize>| {
        let members: Vec<&Entrant> = team.iter().map(|&member| &entrants[member]).collect();
        let standing = standing(&members[0].group, &members);
        // A mean over fewer data sets cannot be compared.
        let is_complete = members.iter().all(|member| !member.records.is_empty());
        let contest = CONTESTS.iter().position(|&measure| is_complete && standing.mean(measure).is_some());
        let merit = contest.and_then(|contest| standing.mean(CONTESTS[contest]));
        Entry { contest: (place(members[0]), contest.unwrap_or(CONTESTS.len())), merit, standing }
    };
    let mut entries: Vec<Entry> = teams.iter().map(entry).collect();
    entries.sort_by(|a, b| a.contest.cmp(&b.contest).then(b.merit.unwrap_or(0.0).total_cmp(&a.merit.unwrap_or(0.0))));
    for contest in entries.chunk_by_mut(|a, b| a.contest == b.contest) {
        contest.iter_mut().zip(1..).for_each(|(entry, rank)| entry.standing.rank = entry.merit.map(|_| rank));
    }
    entries.into_iter().map(|entry| entry.standing).collect()
}

struct Entry {
    /// The place of its group in the config, and of its measure in [`CONTESTS`].
    contest: (Option<usize>, usize),
    merit: Option<f64>,
    standing: Standing,
}

/// One learner over the data sets of `members`.
fn standing(group: &str, members: &[&Entrant]) -> Standing {
    let setback = members.iter().map(|member| &member.status).find(|status| **status != Status::Done);
    Standing {
        group: group.into(),
        datasets: members.len(),
        rank: None,
        learner: members[0].learner.clone(),
        kind: members[0].kind.into(),
        status: setback.cloned().unwrap_or(Status::Done),
        seeds: members[0].records.len(),
        measures: Measure::all()
            .into_iter()
            .filter_map(|measure| Some((measure, over_seeds(members, measure)?)))
            .collect(),
    }
}

/// The mean over data sets, and how that mean spreads over seeds.
fn over_seeds(members: &[&Entrant], measure: Measure) -> Option<Measured> {
    let summed_up = |values: Vec<f64>| (!values.is_empty()).then(|| mean_and_sd(&values));
    let of_seed = |seed: usize| {
        summed_up(members.iter().filter_map(|member| value(measure, member, member.records.get(seed)?)).collect())
    };
    let seeds = members.iter().map(|member| member.records.len()).max()?;
    let (mean, sd) = summed_up((0..seeds).filter_map(of_seed).map(|(mean, _)| mean).collect())?;
    Some(Measured { mean, sd })
}

fn value(measure: Measure, entrant: &Entrant, record: &JobRecord) -> Option<f64> {
    let scores = record.scores.as_ref();
    let held_out =
        |task: Task| record.held_out.as_ref().filter(|held_out| held_out.task == task).map(|held_out| held_out.total());
    Some(match measure {
        Measure::Aupr => scores?.aupr,
        Measure::AveragePrecision => scores?.average_precision,
        Measure::Auroc => scores?.auroc,
        Measure::EarlyPrecision => scores?.early_precision,
        Measure::Random => scores?.random,
        Measure::RSquared(task) => held_out(task)?.r_squared(),
        Measure::Rmse(task) => held_out(task)?.rmse(),
        Measure::LogDensity(task) => held_out(task)?.mean_log_density(),
        Measure::DensityGain(task) => held_out(task)?.density_gain(),
        Measure::Selected => record.selected as f64,
        Measure::Seconds => record.cost.seconds,
        Measure::CpuSeconds => record.cost.cpu_seconds,
        Measure::MemoryMb => record.cost.peak_memory_mb?,
        Measure::Agreement => entrant.agreement?,
    })
}
