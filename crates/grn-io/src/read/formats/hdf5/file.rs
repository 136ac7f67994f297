//! The parts of an HDF5 file. This is the only module that knows the library.

use std::path::Path;

use hdf5_pure::{DType, Dataset, File, FormatError, make_f32_type, make_f64_type, make_i32_type, make_i64_type};

use crate::read::limits;

pub type Outcome<T> = std::result::Result<T, String>;

/// The values that are read at once.
const WINDOW: u64 = 1 << 20;

pub struct Hdf5(File);

impl Hdf5 {
    pub fn open(path: &Path) -> Outcome<Self> {
        File::open_streaming(path).map(Self).map_err(damaged)
    }

    /// The size of a data set; none for a group.
    pub fn shape(&self, name: &str) -> Option<Vec<u64>> {
        self.0.dataset(name).ok()?.shape().ok()
    }

    /// Calls `each(major, minor, value)` for the values that are not zero, a window at a time.
    pub fn entries(&self, name: &str, shape: [usize; 2], mut each: impl FnMut(usize, usize, f64)) -> Outcome<()> {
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
    pub fn labels(&self, name: &str) -> Outcome<Vec<String>> {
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

    pub fn has(&self, name: &str) -> bool {
        self.0.dataset(name).is_ok() || self.0.group(name).is_ok()
    }

    pub fn members(&self, group: &str) -> Vec<String> {
        let group = if group == "/" { Some(self.0.root()) } else { self.0.group(group).ok() };
        let mut names: Vec<String> =
            group.iter().flat_map(|group| [group.datasets(), group.groups()]).flatten().flatten().collect();
        names.sort();
        names
    }

    pub fn attribute(&self, group: &str, name: &str) -> Option<String> {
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
    use hdf5_pure::Error::Format;
    match cause {
        Format(FormatError::UnsupportedFilter(filter)) => format!(
            "it is compressed with HDF5 filter {filter}, such as zstd or blosc, and grn reads gzip and lzf. Write it again with `compression=\"gzip\"`"
        ),
        Format(FormatError::UnsupportedFloatingPointLayout { .. }) => {
            "its values are neither float32 nor float64. Write it again after `.astype(\"float32\")`".into()
        }
        Format(FormatError::InvalidLayoutVersion(version)) if version > 4 => {
            "it has the newest layout of HDF5, which grn does not read. Write it again without `libver=\"latest\"`, or convert it with `h5repack --high=2`".into()
        }
        _ => format!("cannot read it as HDF5: {cause}. Check that it was copied whole"),
    }
}
