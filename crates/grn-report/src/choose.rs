//! Picks as much as a figure can hold.

/// The distinct items, in order of first appearance.
pub fn distinct(items: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(*item)).take(most).collect()
}
