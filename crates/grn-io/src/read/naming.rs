//! Genes that a file names in several ways, such as by ID and by symbol.

use std::collections::HashSet;

use grn_core::names::{NameIndex, groups};
use grn_core::text::{count, examples};

use super::matrix::Matrix;

impl Matrix {
    /// Lets the genes go by the names that match most of those `listed`. Gives every other name with the gene's own.
    pub(super) fn choose_names(&mut self, listed: &[String]) -> Vec<(String, String)> {
        let first = self.expression.names().to_vec();
        let mut namings = [parts_of(&first), std::mem::take(&mut self.other_names)].concat();
        namings.retain(|names| names.len() == first.len() && *names != first);
        if namings.is_empty() {
            return Vec::new();
        }
        let matches = |names: &[String]| {
            let distinct: Vec<String> = names.iter().collect::<HashSet<_>>().into_iter().cloned().collect();
            NameIndex::new(&distinct).count(listed)
        };
        let best =
            namings.iter().rev().max_by_key(|names| matches(names)).filter(|best| matches(best) > matches(&first));
        if let Some(best) = best {
            let names = self.unambiguous(best, &first);
            self.notices.push(format!("named the genes as the lists do: {}", examples(names.iter().take(3))));
            self.expression.rename(names);
        }
        let own = self.expression.names();
        let pairs = namings.into_iter().chain([first]).flat_map(|names| names.into_iter().zip(own));
        pairs
            .filter(|(alias, name)| !alias.is_empty() && alias != *name)
            .map(|(alias, name)| (alias, name.clone()))
            .collect()
    }

    /// Two genes with one symbol are no repeats: that with the lowest ID keeps it, and the others go by their IDs.
    fn unambiguous(&mut self, symbols: &[String], ids: &[String]) -> Vec<String> {
        let (mut names, mut shared) = (ids.to_vec(), Vec::new());
        for rows in groups(symbols).into_iter().filter(|rows| is_name(&symbols[rows[0]])) {
            let lowest = rows.iter().map(|&row| &ids[row]).min().expect("a group has a row");
            for &row in &rows {
                if ids[row] == *lowest { names[row].clone_from(&symbols[row]) } else { shared.push(&symbols[row]) }
            }
        }
        if !shared.is_empty() {
            let genes = count(shared.len(), "gene");
            self.notices.push(format!("{genes} with the symbol of another go by their IDs: {}", examples(shared)));
        }
        names
    }
}

/// Annotation tools fill the gaps with these.
fn is_name(symbol: &str) -> bool {
    !["", "NA", "?", "-", "--", "---", "."].contains(&symbol)
}

/// Either side of `ID|symbol` or `ENSG01_symbol`, if most names have two.
fn parts_of(names: &[String]) -> Vec<Vec<String>> {
    fn sides(name: &str) -> Option<(&str, &str)> {
        name.split_once('|').or_else(|| name.split_once(['_', ':', ' ']).filter(|_| name.starts_with("ENS")))
    }
    if 2 * names.iter().filter_map(|name| sides(name)).count() <= names.len() {
        return Vec::new();
    }
    let both = names.iter().map(|name| sides(name).unwrap_or((name, "")));
    let (left, right) = both.map(|(left, right)| (left.to_owned(), right.to_owned())).unzip();
    vec![left, right]
}
