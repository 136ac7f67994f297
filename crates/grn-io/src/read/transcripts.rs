//! Sums the transcripts of each gene.

use std::path::PathBuf;

use grn_core::names::{NameIndex, groups};
use grn_core::text::{count, examples, thousands};

use super::list::no_match;
use super::matrix::Matrix;
use super::sheet::Sheet;
use super::text::Rows;
use crate::config::Repeated;
use crate::{Error, Result};

/// A table with a row for each transcript, with or without a header.
pub(super) struct Transcripts {
    path: PathBuf,
    columns: Vec<Vec<String>>,
}

impl Transcripts {
    pub fn read(rows: Rows) -> Result<Self> {
        let Sheet { path, mut columns, .. } = Sheet::read(rows)?;
        columns.retain(|column| column.labels.iter().any(|label| !label.is_empty()));
        if columns.len() < 2 {
            return Err(Error::new(&path, "it needs a column of transcripts and one of their genes"));
        }
        // A header does no harm as a row, since no transcript has its name.
        let whole = |column: grn_core::Annotation| [vec![column.name], column.labels].concat();
        Ok(Self { path, columns: columns.into_iter().map(whole).collect() })
    }

    /// The column that has the transcripts shows against the data. The next names the genes, and a third their symbols.
    pub fn sum(&self, matrix: &mut Matrix) -> Result<()> {
        let names = matrix.expression.names();
        // GENCODE's FASTA gives each transcript a list of names, of which its ID is the first.
        let ids: Vec<String> = names.iter().map(|name| name.split('|').next().unwrap_or(name).into()).collect();
        let index = NameIndex::new(&ids);
        let own = (0..self.columns.len()).rev().max_by_key(|&column| index.count(&self.columns[column])).unwrap_or(0);
        let mut listed = vec![None; ids.len()];
        let mut of_genes = self.columns.iter().enumerate().filter(|(column, _)| *column != own).map(|(_, names)| names);
        let genes = of_genes.next().expect("there are two columns");
        for (line, transcript) in self.columns[own].iter().enumerate().filter(|(line, _)| !genes[*line].is_empty()) {
            index.find(transcript).into_iter().for_each(|row| listed[row] = Some(line));
        }
        let (rows, lines): (Vec<usize>, Vec<usize>) =
            listed.iter().enumerate().filter_map(|(row, line)| Some((row, (*line)?))).unzip();
        if rows.is_empty() {
            return Err(no_match(&self.path, "transcript", &self.columns[own], names));
        }
        let members = groups(lines.iter().map(|&line| &genes[line]));
        let summed = format!("summed {} into {}", count(rows.len(), "transcript"), count(members.len(), "gene"));
        let absent = names.iter().zip(&listed).filter(|(_, line)| line.is_none()).map(|(name, _)| name);
        matrix.notices.push(match names.len() - rows.len() {
            0 => summed,
            lost => format!("{summed}, and left out {} that the table lacks: {}", thousands(lost), examples(absent)),
        });
        let named = |column: &Vec<String>| members.iter().map(|members| column[lines[members[0]]].clone()).collect();
        let groups: Vec<Vec<usize>> =
            members.iter().map(|members| members.iter().map(|&member| rows[member]).collect()).collect();
        matrix.merge_genes(named(genes), &groups, Repeated::Sum);
        (matrix.other_names, matrix.gene_lines) = (of_genes.take(1).map(named).collect(), Vec::new());
        Ok(())
    }
}
