//! AnnData files, written without holding their values.

use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use grn_core::activity::Activities;
use grn_core::names::groups;
use grn_core::{Annotation, Design, StreamedProfiles};
use hdf5_pure::{
    AttrValue, File, FileAccessProperties, FileBuilder, Group, Layout, MaxExtent, SyncPolicy, make_f32_type,
};

type Written = Result<(), hdf5_pure::Error>;

/// The samples whose activities are fetched at once.
const SAMPLES_AT_ONCE: usize = 2048;
/// The values in a chunk of a sparse matrix.
const CHUNK: u64 = 1 << 18;

/// Writes a dense `X` with a row for each sample.
pub fn activities(path: &Path, activities: &Activities) -> io::Result<()> {
    // The library takes a dense matrix only whole. Untouched zeros take no memory, and the values then go in their place.
    let (mut builder, shape) = (FileBuilder::new(), [activities.samples.len(), activities.names().len()]);
    let zeros = vec![0; size_of::<f32>() * shape[0] * shape[1]];
    let matrix = builder.create_dataset("X").with_shape(&shape.map(|size| size as u64));
    matrix.with_raw_data(make_f32_type(), zeros, (shape[0] * shape[1]) as u64);
    encoding("array", "0.2.0").into_iter().for_each(|(name, value)| _ = matrix.set_attr(name, value));
    builder.write(path).map_err(io::Error::other)?;

    let mut address = None;
    edit(path, |file| {
        if let Layout::Contiguous { address: start, .. } = file.dataset("X")?.layout()? {
            address = start;
        }
        describe(file, &activities.samples, &[], activities.names())
    })?;
    let mut file = std::fs::File::options().write(true).open(path)?;
    file.seek(SeekFrom::Start(address.ok_or_else(|| io::Error::other("its matrix is not in one piece"))?))?;
    for first in (0..shape[0]).step_by(SAMPLES_AT_ONCE) {
        let values = activities.of_samples(first..shape[0].min(first + SAMPLES_AT_ONCE));
        file.write_all(values.into_iter().map(f32::to_le_bytes).collect::<Vec<_>>().as_flattened())?;
    }
    Ok(())
}

/// Writes cells, in their order, as a CSR matrix in single precision.
pub fn cells(path: &Path, cells: &StreamedProfiles, design: &Design) -> io::Result<()> {
    let mut builder = FileBuilder::new();
    let mut matrix = builder.create_group("X");
    matrix.create_dataset("data").with_f32_data(&[]).with_maxshape(&[MaxExtent::Unlimited]).with_chunks(&[CHUNK]);
    matrix.create_dataset("indices").with_i32_data(&[]).with_maxshape(&[MaxExtent::Unlimited]).with_chunks(&[CHUNK]);
    matrix.set_attr("shape", AttrValue::I64Array(vec![cells.samples() as i64, cells.names().len() as i64]));
    builder.add_group(matrix.finish());
    builder.write(path).map_err(io::Error::other)?;
    edit(path, |file| {
        let (mut starts, mut outcome) = (vec![0], Ok(()));
        let mut append = |block: grn_core::Block| {
            let before = starts[starts.len() - 1];
            starts.extend(block.starts[1..].iter().map(|&start| before + start as i64));
            let data: Vec<u8> = block.values.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect();
            file.dataset("X/data")?.append_raw(&data)?;
            file.dataset("X/indices")?
                .append_raw(&block.genes.iter().flat_map(|gene| gene.to_le_bytes()).collect::<Vec<u8>>())
        };
        cells.scan(std::convert::identity, |block| {
            if outcome.is_ok() {
                outcome = append(block);
            }
        });
        outcome?;
        let matrix = file.group("X")?;
        // SciPy wants them of one type with the indices, wherever they fit.
        let narrow: Result<Vec<i32>, _> = starts.iter().map(|&start| i32::try_from(start)).collect();
        matrix.create_dataset("indptr", |dataset| match &narrow {
            Ok(narrow) => _ = dataset.with_i32_data(narrow),
            Err(_) => _ = dataset.with_i64_data(&starts),
        })?;
        encode(|name, value| matrix.set_attr(name, value), "csr_matrix", "0.1.0")?;
        describe(file, design.samples(), design.annotations(), cells.names())
    })
}

fn edit(path: &Path, change: impl FnOnce(&File) -> Written) -> io::Result<()> {
    let whole = || {
        let file = File::open_rw_with_options(path, FileAccessProperties::new().with_sync_policy(SyncPolicy::OnClose))?;
        change(&file)?;
        file.commit()?;
        file.close()
    };
    whole().map_err(io::Error::other)
}

/// Adds `obs` and `var`.
fn describe(file: &File, samples: &[String], columns: &[Annotation], variables: &[String]) -> Written {
    let root = file.root();
    encode(|name, value| root.set_attr(name, value), "anndata", "0.1.0")?;
    for (name, index, columns) in [("obs", samples, columns), ("var", variables, &[])] {
        let frame = root.create_group(name)?;
        encode(|name, value| frame.set_attr(name, value), "dataframe", "0.2.0")?;
        frame.set_attr("_index", AttrValue::VarLenString("_index".into()))?;
        let order = columns.iter().map(|column| column.name.clone()).collect();
        frame.set_attr(
            "column-order",
            if columns.is_empty() { AttrValue::F64Array(Vec::new()) } else { AttrValue::VarLenStringArray(order) },
        )?;
        strings(&frame, "_index", index.iter())?;
        columns.iter().try_for_each(|column| categories(&frame, column))?;
    }
    Ok(())
}

fn categories(frame: &Group, Annotation { name, labels }: &Annotation) -> Written {
    let (column, levels, mut codes) = (frame.create_group(name)?, groups(labels), vec![0; labels.len()]);
    for (members, code) in levels.iter().zip(0..) {
        members.iter().for_each(|&member| codes[member] = code);
    }
    encode(|name, value| column.set_attr(name, value), "categorical", "0.2.0")?;
    column.set_attr("ordered", AttrValue::I8(0))?;
    column.create_dataset("codes", |dataset| {
        dataset.with_i32_data(&codes);
        encoding("array", "0.2.0").into_iter().for_each(|(name, value)| _ = dataset.set_attr(name, value));
    })?;
    strings(&column, "categories", levels.iter().map(|members| &labels[members[0]]))
}

fn strings<'a>(group: &Group, name: &str, texts: impl Iterator<Item = &'a String>) -> Written {
    let texts: Vec<&str> = texts.map(String::as_str).collect();
    let created = group.create_dataset(name, |dataset| {
        dataset.with_vlen_strings(&texts);
        encoding("string-array", "0.2.0").into_iter().for_each(|(name, value)| _ = dataset.set_attr(name, value));
    });
    created.map(drop)
}

fn encoding(kind: &str, version: &str) -> [(&'static str, AttrValue); 2] {
    [("encoding-type", kind), ("encoding-version", version)]
        .map(|(name, text)| (name, AttrValue::VarLenString(text.into())))
}

fn encode(mut set: impl FnMut(&str, AttrValue) -> Written, kind: &str, version: &str) -> Written {
    encoding(kind, version).into_iter().try_for_each(|(name, value)| set(name, value))
}
