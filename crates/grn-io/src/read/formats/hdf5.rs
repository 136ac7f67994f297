//! The HDF5 formats: h5ad, loom and 10x. This is the only module that knows HDF5.

use std::path::Path;

use grn_core::Annotation;
use grn_core::text::unknown;
use hdf5_pure::{DType, Dataset, File, make_f32_type, make_f64_type, make_i32_type, make_i64_type};

use super::cells::{Cells, Visit};
use crate::read::clues::Clues;
use crate::read::limits;
use crate::read::matrix::Matrix;
use crate::{Error, Result};

type Outcome<T> = std::result::Result<T, String>;

/// The values that are read at once.
const WINDOW: u64 = 1 << 22;

/// Where a file has its parts.
#[derive(Default)]
struct Parts {
    format: &'static str,
    /// A dense data set, or a group with `data`, `indices` and `indptr`.
    matrix: String,
    /// Whether the rows of the dense matrix, or the runs of the sparse one, are genes.
    by_gene: bool,
    genes: String,
    cells: String,
    /// The group whose members describe cells.
    sheet: Option<&'static str>,
    ids: Option<String>,
    kinds: Option<&'static str>,
}

struct Hdf5(File);

pub(super) fn read(path: &Path, clues: &Clues) -> Result<Matrix> {
    let refuse = |problem: String| Error::new(path, problem);
    let file = Hdf5(File::open_streaming(path).map_err(damaged).map_err(refuse)?);
    let parts = file.parts(clues.config.layer.as_deref()).map_err(refuse)?;
    let (genes, cells) = (file.labels(&parts.genes).map_err(refuse)?, file.labels(&parts.cells).map_err(refuse)?);
    let optional = |name: Option<&str>| name.and_then(|name| file.labels(name).ok()).unwrap_or_default();
    // A column of a kind that cannot be read is no reason to refuse the values.
    let column =
        |group: &str, name: String| Some(Annotation { labels: file.labels(&format!("{group}/{name}")).ok()?, name });
    let columns = parts
        .sheet
        .iter()
        .flat_map(|group| file.members(group).into_iter().filter_map(|name| column(group, name)))
        .collect();
    let shape = if parts.by_gene { [genes.len(), cells.len()] } else { [cells.len(), genes.len()] };
    let source = |visit: Visit| {
        file.entries(&parts.matrix, shape, |major, minor, value| {
            if parts.by_gene { visit(major, minor, value) } else { visit(minor, major, value) }
        })
    };
    let (ids, kinds) = (optional(parts.ids.as_deref()), optional(parts.kinds));
    Cells { format: parts.format, genes, cells, columns, ids, kinds, source: &source }.into_matrix(path)
}

impl Hdf5 {
    fn parts(&self, layer: Option<&str>) -> Outcome<Parts> {
        let layers = self.members("layers");
        let layer_or = |main: &str| match layer {
            Some(layer) if layers.iter().any(|name| name == layer) => Ok(format!("layers/{layer}")),
            Some(layer) => Err(unknown("layer", layer, &layers.iter().map(String::as_str).collect::<Vec<_>>())),
            None if self.has(main) => Ok(main.to_owned()),
            None if layers.is_empty() => {
                Err(format!("it has no `{main}`, and no layers either, so it holds no expression values"))
            }
            None => {
                Err(format!("it has no `{main}`. Pick one of its layers with `layer` (--layer): {}", layers.join(", ")))
            }
        };
        if self.has("obs") && self.has("var") {
            let matrix = layer_or("X")?;
            let index = |group: &str| format!("{group}/{}", self.attribute(group, "_index").unwrap_or("_index".into()));
            if self.0.dataset("obs").is_ok() {
                return Err("it is from anndata 0.6 or older. Read it and write it again with a current anndata".into());
            }
            let by_gene = self.attribute(&matrix, "encoding-type").is_some_and(|encoding| encoding == "csc_matrix");
            return Ok(Parts {
                format: "h5ad",
                matrix,
                by_gene,
                genes: index("var"),
                cells: index("obs"),
                sheet: Some("obs"),
                ids: Some("var/gene_ids".into()),
                kinds: None,
            });
        }
        if self.has("row_attrs") {
            let first = |group: &str, names: &[&str]| {
                let found = names.iter().map(|name| format!("{group}/{name}")).find(|name| self.has(name));
                found.ok_or_else(|| {
                    format!("its `{group}` have none of {}, but {}", names.join(", "), self.members(group).join(", "))
                })
            };
            let (genes, cells) = (
                first("row_attrs", &["Gene", "var_names", "gene_names", "Accession"])?,
                first("col_attrs", &["CellID", "obs_names", "cell_names", "cell_id"])?,
            );
            return Ok(Parts {
                format: "loom",
                matrix: layer_or("matrix")?,
                by_gene: true,
                genes,
                cells,
                sheet: Some("col_attrs"),
                ids: Some("row_attrs/Accession".into()),
                kinds: None,
            });
        }
        let found: Vec<String> =
            self.members("/").into_iter().filter(|group| self.has(&format!("{group}/barcodes"))).collect();
        let [group] = &found[..] else {
            return Err("it is HDF5, but not h5ad, loom, or a 10x matrix of one genome".into());
        };
        let [genes, ids] = if self.has(&format!("{group}/features")) {
            ["features/name", "features/id"]
        } else {
            ["gene_names", "genes"]
        }
        .map(|name| format!("{group}/{name}"));
        Ok(Parts {
            format: "10x HDF5",
            matrix: group.clone(),
            genes,
            cells: format!("{group}/barcodes"),
            ids: Some(ids),
            kinds: Some("matrix/features/feature_type"),
            ..Parts::default()
        })
    }

    /// Calls `each(major, minor, value)` for the values that are not zero, a window at a time.
    fn entries(&self, name: &str, shape: [usize; 2], mut each: impl FnMut(usize, usize, f64)) -> Outcome<()> {
        let mismatch = || {
            format!("the size of `{name}` does not match its {} x {} names, so the file is damaged", shape[0], shape[1])
        };
        if let Ok(dense) = self.0.dataset(name) {
            if dense.shape().map_err(damaged)? != shape.map(|size| size as u64) {
                return Err(mismatch());
            }
            // Whole chunks, so that none is unpacked twice.
            let chunk = dense
                .chunk_shape()
                .map_err(damaged)?
                .and_then(|chunk| chunk.first().copied())
                .unwrap_or(1)
                .clamp(1, 4096);
            let rows = WINDOW.div_ceil(shape[1] as u64).next_multiple_of(chunk);
            for first in (0..shape[0]).step_by(rows as usize) {
                let values = numbers(&dense, first as u64, rows.min((shape[0] - first) as u64))?;
                for (row, values) in values.chunks(shape[1]).enumerate() {
                    values
                        .iter()
                        .enumerate()
                        .filter(|(_, value)| **value != 0.0)
                        .for_each(|(column, &value)| each(first + row, column, value));
                }
            }
            return Ok(());
        }
        let part = |part: &str| self.0.dataset(&format!("{name}/{part}")).map_err(damaged);
        let (data, indices, starts) = (part("data")?, part("indices")?, part("indptr")?);
        let size = length(&data)?;
        if length(&starts)? != shape[0] as u64 + 1
            || length(&indices)? != size
            || size > shape[0] as u64 * shape[1] as u64
        {
            return Err(mismatch());
        }
        let (starts, mut major) = (starts.read_u64().map_err(damaged)?, 0);
        if !starts.is_sorted() || starts.first() != Some(&0) || starts.last() != Some(&size) {
            return Err(mismatch());
        }
        for first in (0..size).step_by(WINDOW as usize) {
            let count = WINDOW.min(size - first);
            let (values, minors) = rayon::join(|| numbers(&data, first, count), || numbers(&indices, first, count));
            for ((value, minor), place) in values?.into_iter().zip(minors?).zip(first..size) {
                while starts[major + 1] <= place {
                    major += 1;
                }
                each(major, if minor < 0.0 { usize::MAX } else { minor as usize }, value);
            }
        }
        Ok(())
    }

    /// A column of any of anndata's encodings, as text.
    fn labels(&self, name: &str) -> Outcome<Vec<String>> {
        let is_leaf = |part: &str| self.0.dataset(&format!("{name}/{part}")).is_ok();
        // anndata 0.7 keeps categories in a group beside the codes.
        let beside = name
            .rsplit_once('/')
            .map(|(group, own)| format!("{group}/__categories/{own}"))
            .filter(|path| self.0.dataset(path).is_ok());
        let coded = if is_leaf("codes") {
            Some((format!("{name}/codes"), format!("{name}/categories")))
        } else {
            beside.map(|categories| (name.into(), categories))
        };
        if let Some((codes, categories)) = coded {
            let categories =
                self.plain(&if self.0.dataset(&categories).is_ok() { categories } else { categories + "/values" })?;
            let label = |code: &String| {
                code.parse::<usize>().ok().and_then(|code| categories.get(code)).cloned().unwrap_or_default()
            };
            return Ok(self.plain(&codes)?.iter().map(label).collect());
        }
        if !is_leaf("values") {
            return self.plain(name);
        }
        let masked =
            self.plain(&format!("{name}/mask")).unwrap_or_default().into_iter().chain(std::iter::repeat(String::new()));
        Ok(self
            .plain(&format!("{name}/values"))?
            .into_iter()
            .zip(masked)
            .map(|(label, mask)| if mask == "1" { String::new() } else { label })
            .collect())
    }

    fn plain(&self, name: &str) -> Outcome<Vec<String>> {
        let dataset = self.0.dataset(name).map_err(damaged)?;
        limits::check(length(&dataset)? as usize, limits::SAMPLES, "names")?;
        match dataset.dtype().map_err(damaged)? {
            DType::String | DType::VariableLengthString => dataset.read_string(),
            DType::F32 => dataset.read_f32().map(|values| values.iter().map(f32::to_string).collect()),
            DType::Enum(_) => dataset.read_raw().map(|values| values.iter().map(u8::to_string).collect()),
            _ => dataset.read_f64().map(|values| values.iter().map(f64::to_string).collect()),
        }
        .map_err(damaged)
    }

    fn has(&self, name: &str) -> bool {
        self.0.dataset(name).is_ok() || self.0.group(name).is_ok()
    }

    fn members(&self, group: &str) -> Vec<String> {
        let group = if group == "/" { Some(self.0.root()) } else { self.0.group(group).ok() };
        let mut names: Vec<String> =
            group.iter().flat_map(|group| [group.datasets(), group.groups()]).flatten().flatten().collect();
        names.sort();
        names
    }

    fn attribute(&self, group: &str, name: &str) -> Option<String> {
        Some(self.0.group(group).ok()?.attrs().ok()?.get(name)?.as_str()?.into())
    }
}

/// Some rows as doubles. The library is built without optimisation, which saves a sixth of the build, so the usual
/// types are decoded here.
fn numbers(dataset: &Dataset, first: u64, count: u64) -> Outcome<Vec<f64>> {
    fn decode<const SIZE: usize>(bytes: Vec<u8>, number: impl Fn([u8; SIZE]) -> f64) -> Vec<f64> {
        bytes.as_chunks().0.iter().map(|&bytes| number(bytes)).collect()
    }
    let bytes = || dataset.read_raw_rows(first, count).map_err(damaged);
    Ok(match dataset.datatype().map_err(damaged)? {
        kind if kind == make_f32_type() => decode(bytes()?, |bytes| f32::from_le_bytes(bytes).into()),
        kind if kind == make_f64_type() => decode(bytes()?, f64::from_le_bytes),
        kind if kind == make_i32_type() => decode(bytes()?, |bytes| i32::from_le_bytes(bytes).into()),
        kind if kind == make_i64_type() => decode(bytes()?, |bytes| i64::from_le_bytes(bytes) as f64),
        _ => dataset.read_f64_rows(first, count).map_err(damaged)?,
    })
}

fn length(dataset: &Dataset) -> Outcome<u64> {
    match dataset.shape().map_err(damaged)?[..] {
        [length] => Ok(length),
        _ => Err("a list in it has more than one dimension".into()),
    }
}

fn damaged(cause: hdf5_pure::Error) -> String {
    format!("cannot read it as HDF5: {cause}. Check that it was copied whole")
}
