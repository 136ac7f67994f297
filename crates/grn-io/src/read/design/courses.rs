//! Finds the time series in a sheet that has a column of times.

use grn_core::names::groups;
use grn_core::stats::range;
use grn_core::text::{count, examples, shorten};
use grn_core::{Annotation, Cohort, Series};

use super::Courses;
use super::grouping::{Grouping, Member, is_followed};
use super::timeline::{Timed, Timeline};
use crate::Result;
use crate::config::DatasetConfig;
use crate::read::labels::usual_spellings;
use crate::read::sheet::Sheet;
use crate::read::words::{Role, is_batch, is_condition, is_subject, role};

/// A condition splits a series if it leaves this share of the samples in time courses. The rest may be slips of the pen.
const MOSTLY: f64 = 0.75;

/// The courses of a sheet, as they are narrowed down column by column.
struct Search<'a> {
    sheet: &'a Sheet,
    time: &'a Annotation,
    grouping: Grouping,
    /// The column that pairs samples through time, if one does.
    pairing: Option<&'a Annotation>,
    used: Vec<&'a Annotation>,
    notices: Vec<String>,
}

pub(super) fn by_times(sheet: &Sheet, time: &Annotation, config: &DatasetConfig) -> Result<Courses> {
    let timeline = Timeline::of(sheet, time)?;
    let mut search = Search::paired(sheet, time, &timeline.rows, config.replicate.as_deref())?;
    for name in config.condition.iter() {
        let column = sheet.required(name, "condition")?;
        search.grouping = search.grouping.split(column);
        search.used.push(column);
    }
    search.split_by_known_columns();
    if !sheet.is_incidental {
        search.split_by_other_columns();
    }
    let mut courses = Courses { time_unit: timeline.unit, ..search.finish()? };
    for Series { times, .. } in courses.series.iter_mut().filter(|_| timeline.is_dated) {
        *times = times.iter().map(|time| time - times[0]).collect();
    }
    Ok(courses)
}

impl<'a> Search<'a> {
    /// Starts from the column that was `named`, or else from the first that follows a subject through time.
    fn paired(sheet: &'a Sheet, time: &'a Annotation, timed: &[Timed], named: Option<&str>) -> Result<Self> {
        let labelled = |courses: Vec<String>| {
            Grouping(timed.iter().zip(courses).map(|(&(row, time), course)| Member { row, time, course }).collect())
        };
        let by_column = |column: &Annotation| {
            let labels = usual_spellings(&column.labels);
            labelled(timed.iter().map(|point| labels[point.0].into()).collect())
        };
        let mut subjects: Vec<&Annotation> = sheet.columns.iter().filter(|column| is_subject(&column.name)).collect();
        subjects.sort_by_key(|column| role(&column.name).is_none());
        let pairs = |column: &&Annotation| by_column(column).share_followed() > 0.0 && tells_apart(column);
        let named = named.map(|name| sheet.required(name, "replicate")).transpose()?;
        let pairing = named.or_else(|| subjects.into_iter().find(pairs));
        let grouping = match pairing {
            Some(column) => {
                if let Some(&(row, _)) = timed.iter().find(|(row, _)| column.labels[*row].is_empty()) {
                    let problem = format!("column `{}` is empty. Say which series this sample belongs to", column.name);
                    return Err(sheet.error(row, problem));
                }
                by_column(column)
            }
            None if sheet.is_stacked => labelled(restarts(timed)),
            None => labelled(vec!["1".into(); timed.len()]),
        };
        Ok(Self {
            sheet,
            time,
            grouping,
            pairing,
            used: [time].into_iter().chain(pairing).collect(),
            notices: Vec::new(),
        })
    }

    /// Where times repeat, conditions that have time courses of their own split the series.
    fn split_by_known_columns(&mut self) {
        for column in self.unused().into_iter().filter(|column| is_condition(&column.name) || is_subject(&column.name))
        {
            let finer = self.grouping.split(column);
            if finer.points().len() > self.grouping.points().len() && finer.share_followed() >= MOSTLY {
                self.grouping = finer;
                self.used.push(column);
            }
        }
    }

    /// Columns of any name split the series if they leave whole time courses in which no time repeats.
    fn split_by_other_columns(&mut self) {
        let (mut grouping, mut taken) = (self.grouping.clone(), Vec::new());
        for column in self.unused().into_iter().filter(|column| !is_batch(&column.name)) {
            let finer = grouping.split(column);
            let is_whole = || 2 * finer.0.len() > finer.courses().len() * self.times();
            if finer.repeats() < grouping.repeats() && finer.share_followed() == 1.0 && is_whole() {
                grouping = finer;
                taken.push(column);
            }
        }
        if !taken.is_empty() && grouping.repeats() == 0 {
            let names = examples(taken.iter().map(|column| &column.name));
            self.notices
                .push(format!("told the time series apart by {names}; `replicate` and `condition` change that"));
            self.grouping = grouping;
            self.used.extend(taken);
        }
    }

    fn finish(mut self) -> Result<Courses> {
        let courses = self.grouping.courses();
        let lone: Vec<&String> =
            courses.iter().filter(|course| !is_followed(course)).map(|course| &course[0].course).collect();
        if !lone.is_empty() && lone.len() < courses.len() {
            self.notices.push(format!(
                "found {} with one time point only: {}",
                count(lone.len(), "series"),
                examples(lone)
            ));
        }
        let mut found =
            Courses { columns: self.used.iter().map(|column| column.name.clone()).collect(), ..Courses::default() };
        if self.are_unpaired() {
            let cohort = |course: &Vec<&Member>| Cohort {
                name: course[0].course.clone(),
                members: course.iter().map(|member| (member.row, member.time)).collect(),
            };
            found.cohorts = courses.iter().map(cohort).collect();
        } else {
            found.series = courses.into_iter().map(|course| self.series(course)).collect::<Result<_>>()?;
        }
        Ok(Courses { notices: self.notices, ..found })
    }

    /// Where no column pairs them, samples of one time are replicates. In a table, a few repeats are more likely a slip.
    fn are_unpaired(&self) -> bool {
        let points = self.grouping.points();
        let repeated = points.iter().filter(|samples| samples.len() > 1).count();
        let is_slip = self.sheet.is_stacked && 2 * repeated < points.len();
        // A cell line or a strain may have been sampled several times at once, and a replicate may not.
        let must_pair =
            self.pairing.is_some_and(|column| role(&column.name) == Some(Role::Series) || !is_subject(&column.name));
        repeated > 0 && (self.sheet.is_incidental || !(must_pair || is_slip))
    }

    fn series(&self, mut course: Vec<&Member>) -> Result<Series> {
        course.sort_by(|a, b| a.time.total_cmp(&b.time));
        let name = course[0].course.clone();
        if let Some(pair) = course.windows(2).find(|pair| pair[0].time == pair[1].time) {
            let [earlier, later] = [pair[0].row, pair[1].row];
            let other =
                self.sheet.lines.get(earlier).map_or(String::new(), |line| format!(", here and on line {line}"));
            let differs = |column: &&Annotation| column.labels[earlier] != column.labels[later] && tells_apart(column);
            let remedy = match self.unused().into_iter().find(differs) {
                Some(Annotation { name, .. }) => {
                    format!("If column `{name}` tells the series apart, give --condition {name}")
                }
                None => "Correct the time, or tell the samples apart in a `replicate` column".into(),
            };
            let (time, name) = (shorten(&self.time.labels[later]), shorten(&name));
            return Err(self.sheet.error(later, format!("time {time} is repeated in series {name}{other}. {remedy}")));
        }
        let (samples, times) = course.iter().map(|member| (member.row, member.time)).unzip();
        Ok(Series { name, samples, times })
    }

    fn unused(&self) -> Vec<&'a Annotation> {
        self.sheet.columns.iter().filter(|column| self.used.iter().all(|used| used.name != column.name)).collect()
    }

    /// The number of times in the longest course.
    fn times(&self) -> usize {
        let times = |course: Vec<&Member>| groups(course.iter().map(|member| member.time.to_bits())).len();
        self.grouping.courses().into_iter().map(times).max().unwrap_or(0)
    }
}

/// Whether a column sorts samples into groups. A `replicate` column does so even if there is only one.
fn tells_apart(column: &Annotation) -> bool {
    let labels = groups(&column.labels).len();
    labels < column.labels.len() && (labels > 1 || role(&column.name) == Some(Role::Series))
}

/// Numbers the series of a table in which they follow each other. If most pieces do not start at the earliest
/// time, the rows are merely out of order.
fn restarts(timed: &[Timed]) -> Vec<String> {
    let pieces: Vec<&[Timed]> = timed.chunk_by(|a, b| a.1 <= b.1).collect();
    let (earliest, _) = range(timed.iter().map(|point| point.1)).unwrap_or_default();
    let start_alike = 2 * pieces.iter().filter(|piece| piece[0].1 == earliest).count() > pieces.len();
    let numbered = pieces
        .iter()
        .zip(1..)
        .flat_map(|(piece, number)| piece.iter().map(move |_| if start_alike { number } else { 1 }));
    numbered.map(|number| number.to_string()).collect()
}
