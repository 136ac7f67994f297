//! Puts the samples of several files side by side.

use std::collections::HashSet;
use std::path::Path;

use grn_core::Measurements;
use grn_core::names::repeats;
use grn_core::text::{count, examples};

use crate::{Error, Result};

/// Joins files by gene name. A gene that a file lacks is missing in its samples.
pub(super) fn combine(
    mut parts: Vec<Measurements>,
    paths: &[&Path],
    notices: &mut Vec<String>,
) -> Result<Measurements> {
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let of_first: HashSet<&String> = parts[0].genes().iter().collect();
    for (part, path) in parts.iter().zip(paths) {
        if !part.genes().iter().any(|gene| of_first.contains(gene)) {
            let sides = format!("It has {}, and that has {}", examples(part.genes()), examples(parts[0].genes()));
            return Err(Error::new(path, format!("it shares no gene with {}. {sides}", paths[0].display())));
        }
    }
    let sizes: Vec<usize> = parts.iter().map(|part| part.genes().len()).collect();
    let whole = Measurements::side_by_side(parts, &file_labels(paths)).map_err(|cause| Error::new(paths[0], cause))?;
    for (size, path) in sizes.iter().zip(paths).filter(|(size, _)| **size < whole.genes().len()) {
        let absent = count(whole.genes().len() - size, "gene");
        notices.push(format!("{} lacks {absent} of the other files, which count as missing there", path.display()));
    }
    Ok(whole)
}

/// The name of each file, or its position if names repeat.
fn file_labels(paths: &[&Path]) -> Vec<String> {
    let stems: Vec<String> =
        paths.iter().map(|path| path.file_stem().unwrap_or_default().to_string_lossy().into()).collect();
    if repeats(&stems).is_empty() { stems } else { (1..=paths.len()).map(|number| format!("file{number}")).collect() }
}
