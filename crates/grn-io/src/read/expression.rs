//! Reads the expression files and knockout screens of a data set, and puts them side by side.

use std::collections::HashSet;
use std::path::Path;

use grn_core::names::Aliases;
use grn_core::{Context, Measurements, Profiles};

use super::assemble::ColumnUse;
use super::clues::Clues;
use super::combine::{combine, file_labels, stack};
use super::formats::{matrix, rows};
use super::interventions;
use super::matrix::{FileFacts, Matrix};
use super::transcripts::Transcripts;
use crate::config::DatasetConfig;
use crate::memory::Source;
use crate::{Error, Result};

/// The values and their design, with an account of how they were read.
pub(super) struct Joined {
    pub data: Measurements,
    pub files: Vec<FileFacts>,
    pub columns: ColumnUse,
    /// Whether every file is known to hold counts.
    pub are_counts: bool,
}

pub(super) fn read(clues: &Clues, notices: &mut Vec<String>) -> Result<Joined> {
    let config = clues.config;
    let transcripts = config.tx2gene.as_ref().map(|source| Transcripts::read(rows(source)?)).transpose()?;
    let mut reader = Reader { transcripts, files: Vec::new(), aliases: HashSet::new() };
    let mut matrices =
        config.expression.iter().map(|source| reader.matrix(source, clues)).collect::<Result<Vec<_>>>()?;
    name_lone_samples(&mut matrices);
    let are_counts = config.knockouts.is_empty() && matrices.iter().all(|matrix| matrix.are_counts);

    let matrices = stack(matrices, clues.sheet.is_some())?;
    let mut paths: Vec<_> = matrices.iter().map(|matrix| matrix.sheet.path.clone()).collect();
    let (aliases, mut columns) = (reader.aliases(), ColumnUse::default());
    let part = |matrix: Matrix| matrix.into_measurements(clues, &aliases, &mut columns, notices);
    let mut parts = matrices.into_iter().map(part).collect::<Result<Vec<_>>>()?;
    for source in config.knockouts.iter() {
        parts.push(reader.screen(source, config, parts[0].genes(), notices)?);
        paths.push(source.path().into());
    }
    let data = combine(parts, &paths.iter().map(AsRef::as_ref).collect::<Vec<&Path>>(), notices)?;
    let context = Context { aliases, ..data.context().clone() };
    let data = data.with_context(context).map_err(|cause| Error::new(&paths[0], cause))?;
    Ok(Joined { data, files: reader.files, columns, are_counts })
}

struct Reader {
    transcripts: Option<Transcripts>,
    files: Vec<FileFacts>,
    aliases: HashSet<(String, String)>,
}

impl Reader {
    /// One file, with one row for each gene.
    fn matrix(&mut self, source: &Source, clues: &Clues) -> Result<Matrix> {
        let mut matrix = matrix(source, clues)?;
        if let Some(transcripts) = &self.transcripts {
            transcripts.sum(&mut matrix)?;
        }
        self.aliases.extend(matrix.choose_names(clues.genes.unwrap_or_default()));
        self.files.push(matrix.facts());
        matrix.tidy_genes(clues.config.repeated);
        Ok(matrix)
    }

    fn aliases(&self) -> Aliases {
        self.aliases.iter().cloned().collect()
    }

    /// A file of knockouts, in which every known input is 0.
    fn screen(
        &mut self,
        source: &Source,
        whole: &DatasetConfig,
        genes: &[String],
        notices: &mut Vec<String>,
    ) -> Result<Measurements> {
        let config = DatasetConfig { decimal: whole.decimal, repeated: whole.repeated, ..DatasetConfig::default() };
        let clues = Clues { genes: Some(genes), ..Clues::of(&config) };
        let matrix = self.matrix(source, &clues)?;
        let (is_named, aliases) = (matrix.samples.is_some(), self.aliases());
        let part = matrix.into_measurements(&clues, &aliases, &mut ColumnUse::default(), notices)?;
        let hits = interventions::of_screen(&part, is_named, &aliases, source.path())?;
        let inputs = Profiles::from_fn(whole.inputs.to_vec(), part.expression().samples(), |_, _| 0.0);
        let design = part.design().clone().with_interventions(hits).and_then(|design| design.with_inputs(inputs));
        design.and_then(|design| part.with_context(design.into())).map_err(|cause| Error::new(source.path(), cause))
    }
}

/// The file of one sample gives it its own name, or that of its folder.
fn name_lone_samples(matrices: &mut [Matrix]) {
    let lone: Vec<&mut Matrix> = matrices.iter_mut().filter(|matrix| matrix.is_one_sample).collect();
    let names = file_labels(&lone.iter().map(|matrix| matrix.sheet.path.as_path()).collect::<Vec<_>>());
    lone.into_iter().zip(names).for_each(|(matrix, name)| matrix.samples = Some(vec![name]));
}
