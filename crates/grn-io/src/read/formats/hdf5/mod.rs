//! The HDF5 formats: h5ad, loom and 10x.

mod file;

use std::path::Path;

use grn_core::Annotation;
use grn_core::text::unknown;

use self::file::{Hdf5, Outcome};
use super::cells::{self, Cells, Visit};
use crate::read::clues::Clues;
use crate::read::limits;
use crate::read::matrix::Matrix;
use crate::read::words::{key, may_give_design};
use crate::{Error, Result};

/// AnnData keeps the values from before scaling and the choice of genes under this name.
const RAW: &str = "raw";

/// An atlas has dozens of columns about each cell. Of more cells than this, only those that may be used are read.
const MOST_DESCRIBED: usize = 20_000;

/// Where a file has its parts.
#[derive(Default)]
struct Parts {
    format: &'static str,
    /// A dense data set, or a group with `data`, `indices` and `indptr`.
    matrix: String,
    /// Whether the rows of the dense matrix, or the runs of the sparse one, are genes.
    by_gene: bool,
    genes: String,
    /// None where the cells have no names.
    cells: Option<String>,
    /// The group whose members describe cells.
    sheet: Option<&'static str>,
    /// Each column that describes features, with its path.
    features: Vec<(String, String)>,
    notice: Option<String>,
}

pub(super) fn read(path: &Path, clues: &Clues) -> Result<Matrix> {
    let refuse = |problem: String| Error::new(path, problem);
    let file = Hdf5::open(path).map_err(refuse)?;
    let parts = Parts::of(&file, clues.config.layer.as_deref()).map_err(refuse)?;
    let (genes, cells) = (file.labels(&parts.genes).map_err(refuse)?, parts.cell_names(&file).map_err(refuse)?);
    // A column of a kind that cannot be read is no reason to refuse the values.
    let column =
        |(name, path): &(String, String)| Some(Annotation { name: name.clone(), labels: file.labels(path).ok()? });
    let (mut described, named) =
        (parts.sheet.map(|group| members(&file, group)).unwrap_or_default(), clues.named_columns());
    described.retain(|(name, _)| cells.len() <= MOST_DESCRIBED || named.contains(&key(name)) || may_give_design(name));
    let columns = described.iter().filter_map(column).collect();
    let features = parts.features.iter().filter(|(name, _)| cells::is_used(name)).filter_map(column).collect();
    let shape = if parts.by_gene { [genes.len(), cells.len()] } else { [cells.len(), genes.len()] };
    let source = |visit: Visit| {
        file.entries(&parts.matrix, shape, |major, minor, value| {
            if parts.by_gene { visit(major, minor, value) } else { visit(minor, major, value) }
        })
    };
    let mut matrix =
        Cells { format: parts.format, genes, cells, columns, features, source: &source }.into_matrix(path, clues)?;
    matrix.notices.extend(parts.notice);
    Ok(matrix)
}

impl Parts {
    fn of(file: &Hdf5, layer: Option<&str>) -> Outcome<Self> {
        if file.has("obs") && file.has("var") {
            Self::of_anndata(file, layer)
        } else if file.has("row_attrs") {
            Self::of_loom(file, layer)
        } else {
            Self::of_10x(file, layer)
        }
    }

    fn of_anndata(file: &Hdf5, layer: Option<&str>) -> Outcome<Self> {
        if file.shape("obs").is_some() {
            return Err("it is from anndata 0.6 or older. Read it and write it again with a current anndata".into());
        }
        let has_raw = file.has("raw/X") && !file.has("layers/raw");
        let (matrix, var) = match layer {
            Some(RAW) if has_raw => ("raw/X".into(), "raw/var"),
            _ => (layer_or(file, layer, "X", has_raw)?, "var"),
        };
        let index = |group: &str| format!("{group}/{}", file.attribute(group, "_index").unwrap_or("_index".into()));
        Ok(Self {
            format: "h5ad",
            by_gene: file.attribute(&matrix, "encoding-type").is_some_and(|encoding| encoding == "csc_matrix"),
            matrix,
            genes: index(var),
            cells: Some(index("obs")),
            sheet: Some("obs"),
            features: members(file, var),
            notice: (has_raw && layer.is_none()).then(|| "read `X`; --layer raw reads the file's raw values".into()),
        })
    }

    fn of_loom(file: &Hdf5, layer: Option<&str>) -> Outcome<Self> {
        const GENES: [&str; 9] =
            ["Gene", "var_names", "gene_names", "Symbol", "GeneName", "gene_name", "Name", "index", "Accession"];
        const CELLS: [&str; 6] = ["CellID", "obs_names", "cell_names", "cell_id", "Barcode", "index"];
        let first = |group: &str, names: &[&str]| {
            let found = members(file, group);
            names.iter().find_map(|name| {
                found.iter().find(|member| member.0.eq_ignore_ascii_case(name)).map(|member| member.1.clone())
            })
        };
        let unnamed = || {
            format!("its `row_attrs` have none of {}, but {}", GENES.join(", "), file.members("row_attrs").join(", "))
        };
        Ok(Self {
            format: "loom",
            matrix: layer_or(file, layer, "matrix", false)?,
            by_gene: true,
            genes: first("row_attrs", &GENES).ok_or_else(unnamed)?,
            cells: first("col_attrs", &CELLS),
            sheet: Some("col_attrs"),
            features: members(file, "row_attrs"),
            notice: None,
        })
    }

    /// An old file has a group for each genome, of which the fullest is the default.
    fn of_10x(file: &Hdf5, genome: Option<&str>) -> Outcome<Self> {
        let mut genomes = file.members("/");
        genomes.retain(|group| file.has(&format!("{group}/barcodes")));
        let fullest = genomes.iter().rev().max_by_key(|group| file.shape(&format!("{group}/data")));
        let fullest = fullest.ok_or("it is HDF5, but not h5ad, loom or a 10x matrix")?;
        let choices: Vec<&str> = genomes.iter().map(String::as_str).collect();
        let group = match genome.filter(|_| genomes.len() > 1) {
            Some(genome) if !choices.contains(&genome) => return Err(unknown("genome", genome, &choices)),
            chosen => chosen.unwrap_or(fullest),
        };
        let part = |name: &str| format!("{group}/{name}");
        let (genes, features) = match file.has(&part("features")) {
            true => (part("features/name"), members(file, &part("features"))),
            false => (part("gene_names"), vec![("id".into(), part("genes"))]),
        };
        let notice = (genomes.len() > 1 && genome.is_none())
            .then(|| format!("read the genome `{group}` of {}; `layer` picks another", choices.join(", ")));
        Ok(Self {
            format: "10x HDF5",
            matrix: group.into(),
            genes,
            cells: Some(part("barcodes")),
            features,
            notice,
            ..Self::default()
        })
    }

    fn cell_names(&self, file: &Hdf5) -> Outcome<Vec<String>> {
        if let Some(names) = &self.cells {
            return file.labels(names);
        }
        let cells = file.shape(&self.matrix).and_then(|shape| shape.get(1).copied()).unwrap_or(0) as usize;
        limits::check(cells, limits::SAMPLES, "cells")?;
        Ok((1..=cells).map(|number| format!("cell{number}")).collect())
    }
}

/// The path of the layer that was asked for, or else of the `main` matrix.
fn layer_or(file: &Hdf5, layer: Option<&str>, main: &str, has_raw: bool) -> Outcome<String> {
    let layers = file.members("layers");
    let choices: Vec<&str> = layers.iter().map(String::as_str).chain(has_raw.then_some(RAW)).collect();
    match layer {
        Some(layer) if choices.contains(&layer) => Ok(format!("layers/{layer}")),
        Some(layer) => Err(unknown("layer", layer, &choices)),
        None if file.has(main) => Ok(main.to_owned()),
        None if choices.is_empty() => {
            Err(format!("it has no `{main}`, and no layers either, so it holds no expression values"))
        }
        None => {
            Err(format!("it has no `{main}`. Pick one of its layers with `layer` (--layer): {}", choices.join(", ")))
        }
    }
}

/// The name and path of each member of a group.
fn members(file: &Hdf5, group: &str) -> Vec<(String, String)> {
    file.members(group).into_iter().map(|name| (name.clone(), format!("{group}/{name}"))).collect()
}
