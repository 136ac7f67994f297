//! Gene sets in GMT: a name, a description and the members on each line.

use grn_core::text::{count, examples, shorten, thousands};
use grn_core::{Pathway, Regulators};

use super::formats::rows;
use super::list::no_match;
use crate::memory::Source;
use crate::{Error, Result};
use grn_core::names::{NameIndex, repeats};

/// Reads a GMT, with those members of its sets that are among `genes` or the extra `regulators`.
pub fn gene_sets(
    source: &Source,
    genes: &[String],
    regulators: &Regulators,
    notices: &mut Vec<String>,
) -> Result<Vec<Pathway>> {
    let (path, rows) = (source.path(), rows(source)?);
    let (of_genes, of_extra) = (NameIndex::new(genes), NameIndex::new(regulators.own_names()));
    let find = |name: &str| of_genes.find(name).into_iter().chain(of_extra.find(name).map(|row| genes.len() + row));
    let (mut pathways, mut lines, mut listed) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        let row = row?;
        // A title has no third cell, and nor has a set without members.
        if row.is_comment() || row.span() < 3 {
            continue;
        }
        let mut cells = row.texts(path)?.into_iter();
        let (name, description) = (cells.next().unwrap_or_default(), cells.next().unwrap_or_default());
        let names: Vec<String> = cells.filter(|cell| !cell.is_empty()).collect();
        let mut members: Vec<usize> = names.iter().flat_map(|name| find(name)).collect();
        members.sort_unstable();
        members.dedup();
        pathways.push(Pathway { name, description, members });
        lines.push(row.line);
        listed.extend(names);
    }
    if pathways.is_empty() {
        return Err(Error::new(
            path,
            "it holds no gene set. Each line of a GMT has a name, a description and the genes, with tabs between",
        ));
    }
    let names: Vec<String> = pathways.iter().map(|pathway| pathway.name.clone()).collect();
    if let Some(twice) =
        repeats(&names).iter().find(|twice| twice.iter().any(|&other| pathways[other] != pathways[twice[0]]))
    {
        notices.push(format!(
            "set `{}` is on lines {} and {} with different content; both are kept",
            shorten(&names[twice[0]]),
            lines[twice[0]],
            lines[twice[1]]
        ));
    }
    if pathways.iter().all(|pathway| pathway.members.is_empty()) {
        return Err(no_match(path, "pathway member", &listed, genes));
    }
    listed.sort_unstable();
    listed.dedup();
    let absent: Vec<&String> = listed.iter().filter(|name| find(name).next().is_none()).collect();
    if !absent.is_empty() {
        let found = thousands(listed.len() - absent.len());
        notices.push(format!(
            "{found} of {} are in the data. Not found: {}",
            count(listed.len(), "pathway member"),
            examples(absent)
        ));
    }
    pathways.sort_by(|a, b| (&a.name, &a.description).cmp(&(&b.name, &b.description)));
    pathways.dedup();
    Ok(pathways)
}
