//! One colour for each thing, throughout a report.

use std::collections::BTreeSet;

use grn_core::Annotation;

use crate::Report;

/// Okabe and Ito's, which colour-blind readers can tell apart.
const PLAIN: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"];
pub const BLUE: usize = 0;
pub const RED: usize = 1;
pub const BLACK: usize = 6;
pub const GREY: usize = 7;
/// Those of labels follow: Tableau's ten, and then the darker ones of ColorBrewer.
const OF_LABELS: [&str; 18] = [
    "#4e79a7", "#f28e2c", "#e15759", "#76b7b2", "#59a14f", "#edc949", "#af7aa1", "#ff9da7", "#9c755f", "#bab0ab",
    "#1b9e77", "#d95f02", "#7570b3", "#e7298a", "#66a61e", "#a6761d", "#1f2f6b", "#666666",
];
/// A column with more labels gets no colours.
const MOST_LABELS: usize = 12;

pub fn colour(index: usize) -> &'static str {
    PLAIN.get(index).unwrap_or_else(|| &OF_LABELS[(index - PLAIN.len()) % OF_LABELS.len()])
}

/// The labels of samples. One that several columns have, as a subtype that was called in several ways, has one colour.
pub struct Labels(Vec<String>);

impl Labels {
    pub fn new(report: &Report) -> Self {
        let levels = report.digest.iter().flat_map(|digest| &digest.traits).flat_map(|tested| &tested.levels);
        let of_columns = report.data.design().annotations().iter().filter_map(categories).flatten();
        let mut seen = BTreeSet::new();
        let all = levels.map(|level| &level.0).chain(of_columns).map(|label| label.to_lowercase());
        Self(all.filter(|label| seen.insert(label.clone())).collect())
    }

    pub fn colour_of(&self, label: &str) -> Option<usize> {
        let label = label.to_lowercase();
        self.0.iter().position(|known| *known == label).map(|place| PLAIN.len() + place)
    }
}

/// The labels of a column, if they are few enough for a colour each.
pub fn categories(column: &Annotation) -> Option<Vec<&String>> {
    let kinds: BTreeSet<&String> = column.labels.iter().filter(|label| !label.is_empty() && *label != "NA").collect();
    let is_grouping = (2..=MOST_LABELS).contains(&kinds.len()) && kinds.len() < column.labels.len();
    is_grouping.then(|| kinds.into_iter().collect())
}
