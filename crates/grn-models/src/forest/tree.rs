//! Fully grown regression trees on bootstrap samples. They are never stored: only their totals are.

use grn_core::Stream;
use rand::RngExt;

use super::cut::{Case, Cutter, Table};

/// One gene's forest in the making.
pub struct Grower<'a> {
    /// For each column, the squared error that its splits have removed.
    pub importance: Vec<f64>,
    table: &'a Table,
    /// The cases whose output is known.
    known: Vec<Case>,
    /// The columns that a split may use.
    columns: Vec<u32>,
    tried: usize,
    stream: Stream,
    cutter: Cutter,
    /// For each case, the sum and number of the predictions of trees that did not draw it.
    votes: Vec<(f64, u32)>,
}

impl<'a> Grower<'a> {
    pub fn new(table: &'a Table, outputs: &[f64], barred: Option<usize>, tried: usize, stream: Stream) -> Self {
        let known = outputs.iter().zip(0..).filter(|(output, _)| !output.is_nan()).map(|(&output, row)| Case {
            row,
            weight: 0.0,
            output: output as f32,
        });
        let columns: Vec<u32> = (0..table.columns as u32).filter(|&column| barred != Some(column as usize)).collect();
        let (importance, votes) = (vec![0.0; table.columns], vec![(0.0, 0); table.rows]);
        Self {
            importance,
            table,
            known: known.collect(),
            tried: tried.min(columns.len()),
            columns,
            stream,
            cutter: Cutter::new(table.rows),
            votes,
        }
    }

    pub fn add_tree(&mut self, predicts: bool) {
        let mut cases = self.known.clone();
        for _ in 0..cases.len() {
            cases[self.stream.random_range(0..self.known.len() as u32) as usize].weight += 1.0;
        }
        cases.retain(|case| case.weight > 0.0);
        let is_unseen = |row: &u32| cases.binary_search_by_key(row, |case| case.row).is_err();
        let mut passengers: Vec<u32> =
            (0..if predicts { self.table.rows as u32 } else { 0 }).filter(is_unseen).collect();
        self.draw_columns(self.columns.len());
        let mut pending = vec![(&mut cases[..], &mut passengers[..])];
        while let Some((cases, passengers)) = pending.pop() {
            let Some((column, threshold)) = self.split(cases) else {
                self.vote(cases, passengers);
                continue;
            };
            let is_low = |row: u32| self.table.value(row, column) <= threshold;
            let (cases, passengers) =
                (partition(cases, |case| is_low(case.row)), partition(passengers, |&row| is_low(row)));
            pending.extend([(cases.0, passengers.0), (cases.1, passengers.1)]);
        }
    }

    /// For each case, the mean prediction of the trees that did not draw it.
    pub fn predictions(&self) -> Vec<f64> {
        self.votes.iter().map(|&(sum, count)| sum / f64::from(count.max(1))).collect()
    }

    fn split(&mut self, cases: &[Case]) -> Option<(u32, f32)> {
        if self.tried == 0 || cases.iter().all(|case| case.output == cases[0].output) {
            return None;
        }
        // The first of equally good columns wins, and small nodes have many, so their order must be random.
        if self.tried < self.columns.len() {
            self.draw_columns(self.tried);
        } else {
            let first = self.stream.random_range(0..self.tried as u32);
            self.columns.rotate_left(first as usize);
        }
        // As in scikit-learn, further columns are tried if all of these are constant here.
        let cut = self.columns.chunks(self.tried).find_map(|columns| self.cutter.best(self.table, cases, columns))?;
        self.importance[cut.column as usize] += f64::from(cut.gain);
        Some((cut.column, cut.threshold))
    }

    /// Moves a random choice of columns to the front.
    fn draw_columns(&mut self, count: usize) {
        for place in 0..count {
            let other = self.stream.random_range(place as u32..self.columns.len() as u32);
            self.columns.swap(place, other as usize);
        }
    }

    fn vote(&mut self, leaf: &[Case], passengers: &[u32]) {
        if !passengers.is_empty() && !leaf.is_empty() {
            let mean = f64::from(Case::totals(leaf).1);
            passengers.iter().for_each(|&row| {
                self.votes[row as usize] = (self.votes[row as usize].0 + mean, self.votes[row as usize].1 + 1)
            });
        }
    }
}

/// The items that pass, and the others.
fn partition<T>(items: &mut [T], passes: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut passed = 0;
    for index in 0..items.len() {
        items.swap(passed, index);
        passed += usize::from(passes(&items[passed]));
    }
    items.split_at_mut(passed)
}
