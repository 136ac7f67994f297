//! A data set as files that grn, and other programs, can read.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use grn_core::{Column, Dataset, Measurements, Table};

use super::{Folder, h5ad, tsv};
use crate::Result;

/// Stages `expression.tsv`, and any `regulators.txt` and `pathways.gmt`. Data with a design get one row for each
/// sample, so that they need no sheet. Genes are in the order of their names. Streamed cells go into `cells.h5ad`.
pub fn dataset_files(folder: &mut Folder, data: &Measurements) -> Result<()> {
    let Some(cells) = data.streamed() else { return tables(folder, &data.unprepared()) };
    folder.write_at("cells.h5ad", |path| h5ad::cells(path, cells, data.design()))?;
    let listed = data.context().regulators.listed().unwrap_or_default();
    folder.write("regulators.txt", |out| {
        tsv::write_rows(out, [], listed.len(), |line, row| line.text(&data.genes()[listed[row]]))
    })
}

fn tables(folder: &mut Folder, data: &Dataset) -> Result<()> {
    let mut by_sample = design(data);
    let expression =
        data.expression.select(&by_name(data, 0..data.genes().len()), &(0..data.samples().len()).collect::<Vec<_>>());
    folder.write("expression.tsv", |out| {
        if by_sample.columns.is_empty() {
            return tsv::matrix(out, &expression, data.samples().iter());
        }
        by_sample.columns.extend(
            expression
                .names()
                .iter()
                .cloned()
                .zip(expression.rows().map(|row| Column::Numbers(row.iter().copied().map(Some).collect()))),
        );
        tsv::table(out, &by_sample)
    })?;
    if !data.pathways().is_empty() {
        let sets: Vec<_> = data
            .pathways()
            .iter()
            .map(|set| (set.name.as_str(), set.description.as_str(), set.members.as_slice()))
            .collect();
        folder.write("pathways.gmt", |out| tsv::gene_sets(out, &sets, data))?;
    }
    data.listed_regulators().map_or(Ok(()), |_| folder.write("regulators.txt", |out| regulators(out, data)))
}

/// Writes `expression.tsv` with genes in rows, `samples.tsv` and `regulators.txt`, for an external program.
pub fn plain_inputs(folder: &Path, data: &Dataset) -> io::Result<()> {
    let write = |name: &str, content: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let mut out = BufWriter::new(File::create(folder.join(name))?);
        content(&mut out).and_then(|()| out.flush())
    };
    // The names in a resample repeat.
    let samples: Vec<String> = (1..=data.samples().len()).map(|number| format!("sample{number}")).collect();
    let mut sheet = Table::new("samples").text("sample", &samples);
    sheet.columns.extend(design(data).columns);
    write("expression.tsv", &|out| tsv::matrix(out, &data.genes_and_extra(), samples.iter()))?;
    write("samples.tsv", &|out| tsv::table(out, &sheet))?;
    write("regulators.txt", &|out| regulators(out, data))
}

/// Those of the columns `replicate`, `time`, `knockout` and the inputs that the data need. Series go by number.
fn design(data: &Dataset) -> Table {
    let (mut points, mut knockouts) = (vec![None; data.samples().len()], vec![Vec::new(); data.samples().len()]);
    for (series, number) in data.series().iter().zip(1..) {
        series
            .samples
            .iter()
            .zip(&series.times)
            .for_each(|(&sample, &time)| points[sample] = Some((f64::from(number), time)));
    }
    data.design().interventions().iter().for_each(|hit| knockouts[hit.sample].push(data.genes()[hit.gene].as_str()));
    let mut table = Table::new("design");
    if !data.series().is_empty() || !data.design().interventions().is_empty() {
        table = table
            .numbers("replicate", points.iter().map(|point| point.map(|point| point.0)))
            .numbers("time", points.iter().map(|point| point.map(|point| point.1)));
    }
    if !data.design().interventions().is_empty() {
        table = table.text("knockout", knockouts.iter().map(|genes| genes.join(",")));
    }
    data.inputs()
        .names()
        .iter()
        .zip(data.inputs().rows())
        .fold(table, |table, (name, values)| table.numbers(name, values.iter().copied()))
}

fn regulators(out: &mut dyn Write, data: &Dataset) -> io::Result<()> {
    let regulators = by_name(data, data.all_regulators());
    tsv::write_rows(out, [], regulators.len(), |line, row| line.text(data.regulator_name(regulators[row])))
}

fn by_name(data: &Dataset, rows: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut rows: Vec<usize> = rows.into_iter().collect();
    rows.sort_by(|&a, &b| alphanumeric_sort::compare_str(data.regulator_name(a), data.regulator_name(b)));
    rows
}
