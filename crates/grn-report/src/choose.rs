//! Picks as much as a figure can hold.

/// The distinct items, in order of first appearance.
pub fn distinct(items: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(*item)).take(most).collect()
}

/// At most `most` of the items, evenly spread.
pub fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    (0..items.len().min(most)).map(|index| items[index * items.len() / items.len().min(most)]).collect()
}
