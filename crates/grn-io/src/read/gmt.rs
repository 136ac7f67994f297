//! Gene sets in GMT: a name, a description and the members on each line.

use std::collections::HashMap;

use grn_core::alteration::Change;
use grn_core::text::{count, examples, shorten, thousands};
use grn_core::{Context, Pathway};

use super::formats::rows;
use super::list::no_match;
use super::text::{Row, Rows, is_number};
use crate::memory::{Content, Source};
use crate::{Error, Result};
use grn_core::names::{groups, repeats};

/// Reads a GMT, with those members of its sets that are among `genes` or the extra regulators.
pub fn gene_sets(
    source: &Source,
    genes: &[String],
    context: &Context,
    notices: &mut Vec<String>,
) -> Result<Vec<Pathway>> {
    let path = source.path();
    let (of_genes, mut of_extra) = (context.index(genes), HashMap::<String, Vec<usize>>::new());
    for (name, row) in context.regulators.own_names().iter().zip(genes.len()..) {
        // A gene's name stands for all its alterations too.
        for key in [name, Change::gene(name)] {
            of_extra.entry(key.to_lowercase()).or_default().push(row);
        }
    }
    let find = |name: &str| {
        of_genes.find(name).into_iter().chain(of_extra.get(&name.to_lowercase()).into_iter().flatten().copied())
    };
    let (mut pathways, mut lines, mut listed) = (Vec::new(), Vec::new(), Vec::new());
    for ListedSet { name, description, members: names, line } in listed_sets(rows(source)?)? {
        let mut members: Vec<usize> = names.iter().flat_map(|name| find(name)).collect();
        members.sort_unstable();
        members.dedup();
        pathways.push(Pathway { name, description, members });
        lines.push(line);
        listed.extend(names);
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

/// One line of a GMT.
pub(super) struct ListedSet {
    pub name: String,
    pub description: String,
    pub members: Vec<String>,
    pub line: usize,
}

pub(super) fn listed_sets(rows: Rows) -> Result<Vec<ListedSet>> {
    let (path, mut sets) = (rows.path.clone(), Vec::new());
    for row in rows {
        let row = row?;
        // A title has no third cell, and nor has a set without members.
        if row.is_comment() || row.span() < 3 {
            continue;
        }
        let mut cells = row.texts(&path)?.into_iter();
        let (name, description) = (cells.next().unwrap_or_default(), cells.next().unwrap_or_default());
        sets.push(ListedSet {
            name,
            description,
            members: cells.filter(|cell| !cell.is_empty()).collect(),
            line: row.line,
        });
    }
    if sets.is_empty() {
        let problem =
            "it holds no gene set. Each line of a GMT has a name, a description and the genes, with tabs between";
        return Err(Error::new(&path, problem));
    }
    Ok(sets)
}

/// Whether a network is a GMT: by its name, or by long rows of names that differ in length and never start alike.
pub(super) fn holds_sets(source: &Source, rows: &Rows) -> bool {
    const WIDEST_LIST: usize = 4;
    let name = source.path().file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ahead = rows.ahead();
    let is_set = |row: &&Row| row.span() > WIDEST_LIST && !is_number(row.cell(WIDEST_LIST));
    let look_like_sets = 2 * ahead.iter().filter(is_set).count() > ahead.len()
        && groups(ahead.iter().map(|row| row.cell(0))).len() == ahead.len()
        && groups(ahead.iter().map(Row::span)).len() > 1;
    matches!(source.content, Some(Content::Sets(_)))
        || name.split('.').skip(1).any(|part| part == "gmt")
        || look_like_sets
}
