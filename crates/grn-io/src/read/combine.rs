//! Puts the samples of several files side by side.

use std::collections::HashSet;
use std::path::Path;

use grn_core::names::repeats;
use grn_core::text::{count, examples};
use grn_core::{Annotation, Expression, Measurements};

use super::matrix::Matrix;
use super::sheet::Sheet;
use crate::{Error, Result};

/// Joins files that have designs of their own by gene name.
pub(super) fn combine(
    mut parts: Vec<Measurements>,
    paths: &[&Path],
    notices: &mut Vec<String>,
) -> Result<Measurements> {
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let lacking = Lacking::find(&parts.iter().map(Measurements::genes).collect::<Vec<_>>(), paths)?;
    let whole = Measurements::side_by_side(parts, &file_labels(paths)).map_err(|cause| Error::new(paths[0], cause))?;
    notices.extend(lacking.describe(whole.expression()));
    Ok(whole)
}

/// Makes one matrix of files whose samples have one design between them, as those of a sheet do. Others stay apart.
pub(super) fn stack(parts: Vec<Matrix>, has_sheet: bool) -> Result<Vec<Matrix>> {
    let names =
        parts.iter().map(|part| part.samples.as_deref()).collect::<Option<Vec<_>>>().map(|names| names.concat());
    let share_design = has_sheet || parts.iter().all(|part| part.expression.samples() == 1);
    let Some(samples) = names.filter(|names| parts.len() > 1 && share_design && repeats(names).is_empty()) else {
        return Ok(parts);
    };
    let paths: Vec<&Path> = parts.iter().map(|part| part.sheet.path.as_path()).collect();
    let mut whole = Matrix::new(paths[0], parts[0].format.clone());
    whole.notices = parts.iter().flat_map(|part| part.notices.clone()).collect();
    let lacking = Lacking::find(&parts.iter().map(|part| part.expression.names()).collect::<Vec<_>>(), &paths)?;
    whole.sheet = Sheet { columns: stacked_columns(&parts), lines: Vec::new(), ..parts[0].sheet.clone() };
    whole.names_may_hold_times = parts.iter().all(|part| part.names_may_hold_times);
    let joined = Expression::side_by_side(parts.into_iter().map(|part| part.expression).collect());
    whole.expression = joined.map_err(|cause| Error::new(&whole.sheet.path, cause))?.0;
    whole.notices.extend(lacking.describe(&whole.expression));
    Ok(vec![Matrix { samples: Some(samples), ..whole }])
}

/// Each column of any part. It is empty in the parts that lack it.
fn stacked_columns(parts: &[Matrix]) -> Vec<Annotation> {
    let mut seen = HashSet::new();
    let names = parts.iter().flat_map(|part| &part.sheet.columns).map(|column| &column.name);
    let labels = |part: &Matrix, name: &str| match part.sheet.named(name) {
        Some(column) => column.labels.clone(),
        None => vec![String::new(); part.expression.samples()],
    };
    let column = |name: &String| Annotation {
        name: name.clone(),
        labels: parts.iter().flat_map(|part| labels(part, name)).collect(),
    };
    names.filter(|name| seen.insert(*name)).map(column).collect()
}

/// Each file that lacks genes of the others, and how many.
struct Lacking(Vec<(String, usize)>);

impl Lacking {
    /// Refuses a file that shares no gene with the first.
    fn find(genes: &[&[String]], paths: &[&Path]) -> Result<Self> {
        let mut all: HashSet<&String> = genes[0].iter().collect();
        let others = || genes.iter().zip(paths).filter(|(own, _)| **own != genes[0]);
        if let Some((own, path)) = others().find(|(own, _)| !own.iter().any(|gene| all.contains(gene))) {
            let sides = format!("It has {}, and that has {}", examples(*own), examples(genes[0]));
            return Err(Error::new(path, format!("it shares no gene with {}. {sides}", paths[0].display())));
        }
        all.extend(others().flat_map(|(own, _)| *own));
        let lacking = genes.iter().zip(paths).filter(|(own, _)| own.len() < all.len());
        Ok(Self(lacking.map(|(own, path)| (path.display().to_string(), all.len() - own.len())).collect()))
    }

    fn describe(self, whole: &Expression) -> impl Iterator<Item = String> + use<> {
        let fate = if matches!(whole, Expression::Streamed(_)) { "are left out" } else { "count as missing there" };
        self.0
            .into_iter()
            .map(move |(file, genes)| format!("{file} lacks {} of the other files, which {fate}", count(genes, "gene")))
    }
}

/// What tells these files apart: their names without what tools add, or else their folders, or else their positions.
pub(super) fn file_labels(paths: &[&Path]) -> Vec<String> {
    let text = |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
    let folder = |path: &Path, levels: usize| {
        text(std::path::absolute(path).unwrap_or_default().ancestors().nth(levels).and_then(Path::file_name))
    };
    let ways: [&dyn Fn(&Path) -> String; 5] = [
        &|path| without_tool_ending(path).unwrap_or_else(|| text(path.file_prefix())),
        &|path| without_tool_ending(path).unwrap_or_else(|| text(path.file_stem())),
        &|path| folder(path, 1),
        &|path| folder(path, 2),
        &|path| folder(path, 3),
    ];
    let mut tried = ways.iter().map(|way| paths.iter().map(|path| way(path)).collect::<Vec<String>>());
    let found = tried.find(|labels| repeats(labels).is_empty() && !labels.iter().any(String::is_empty));
    found.unwrap_or_else(|| (1..=paths.len()).map(|number| format!("file{number}")).collect())
}

fn without_tool_ending(path: &Path) -> Option<String> {
    const ENDINGS: [&str; 6] =
        ["ReadsPerGene.out.tab", "genes.results", "isoforms.results", "quant.sf", "quant.genes.sf", "abundance.tsv"];
    let name = path.file_name()?.to_str()?;
    let start = ENDINGS.iter().find_map(|ending| name.find(ending))?;
    Some(name[..start].trim_end_matches(['.', '_', '-']).into())
}
