//! Gives the pairs of a file their meaning: a gold standard, or a learner's edges.

use std::collections::HashSet;

use grn_core::names::NameIndex;
use grn_core::score::Gold;
use grn_core::text::{count, examples};
use grn_core::{Dataset, Edge, Edges};

use super::Pairs;
use crate::{Error, Result};

impl Pairs {
    /// The pairs as a gold standard, in which a value of 0 is a negative. Its genes start with those of `index`.
    pub fn gold(&self, index: &NameIndex, notices: &mut Vec<String>) -> Result<Gold> {
        let known = index.names();
        let mut gold = Gold { genes: known.to_vec(), ..Gold::default() };
        let mut number = |name: &String| {
            index.find(name).unwrap_or_else(|| {
                gold.genes.push(name.clone());
                gold.genes.len() - 1
            })
        };
        let numbers: Vec<usize> = self.genes.iter().map(&mut number).collect();
        for row in &self.rows {
            let pairs = if row.value == 0.0 { &mut gold.negatives } else { &mut gold.positives };
            pairs.insert((numbers[row.regulator], numbers[row.target]));
        }
        if gold.positives.iter().all(|pair| pair.0 == pair.1) {
            return Err(Error::new(
                &self.path,
                "it has no true edge. List `regulator target`, with 1 or nothing after each true one",
            ));
        }
        if numbers.iter().all(|&number| number >= known.len()) {
            return Err(super::list::no_match(&self.path, "gene of the gold standard", &self.genes, known));
        }
        notices.extend(self.notices.iter().cloned());
        let in_edges: HashSet<usize> = gold.positives.iter().flat_map(|pair| [pair.0, pair.1]).collect();
        let absent: Vec<&String> = (known.len()..gold.genes.len())
            .filter(|gene| in_edges.contains(gene))
            .map(|gene| &gold.genes[gene])
            .collect();
        if !absent.is_empty() {
            notices.push(format!(
                "the gold standard has {} that cannot be ranked; their edges count as unlisted: {}",
                count(absent.len(), "gene"),
                examples(absent)
            ));
        }
        Ok(gold)
    }

    /// Ranked pairs as edges of `data`. Those from a gene that is no regulator are dropped, and so are repeats.
    pub fn edges(&self, data: &Dataset) -> Result<Edges> {
        let names = data.names();
        let (index, regulators) = (NameIndex::new(&names), data.all_regulators());
        let rows: Vec<Option<usize>> = self.genes.iter().map(|name| index.find(name)).collect();
        let mut seen = HashSet::new();
        let mut edges = Vec::new();
        for row in &self.rows {
            let (Some(regulator), Some(target)) =
                (rows[row.regulator], rows[row.target].filter(|&row| row < data.genes().len()))
            else {
                let pair = examples([&self.genes[row.regulator], &self.genes[row.target]]);
                return Err(Error::at(
                    &self.path,
                    row.line,
                    format!("{pair} is not a pair of genes in the data, which have {}", examples(&names)),
                ));
            };
            if regulators.binary_search(&regulator).is_ok() && seen.insert((regulator, target)) {
                edges.push(Edge { regulator, target, score: row.value, sign: row.sign, selected: false });
            }
        }
        Ok(Edges::collect(1, |_| edges.iter().copied()))
    }
}
