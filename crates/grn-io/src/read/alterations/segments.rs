//! SEG: each tumour's genome in segments, with the log2 ratio of their copy number. A BED file places the genes in them.

use std::collections::{BTreeMap, HashMap};

use grn_core::alteration::Change;
use grn_core::stats::median;
use grn_core::text::examples;
use rayon::prelude::*;

use super::calls::{Call, Calls};
use crate::memory::Source;
use crate::read::formats;
use crate::read::header::Header;
use crate::read::text::{Decimal, Row, Rows, is_number};
use crate::{Error, Result};

/// The log2 ratio beyond which a gene is amplified or deleted. It is GISTIC's threshold for a high gain.
const THRESHOLD: f64 = 0.9;

pub struct Segments {
    sample: usize,
    /// The chromosome, the start and the end.
    place: [usize; 3],
    ratio: usize,
}

#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

/// By chromosome.
type Genome = HashMap<String, Vec<(Span, f64)>>;

impl Segments {
    pub fn of(header: &Header) -> Option<Self> {
        let chromosome = header.find(&["chrom", "chromosome", "chr"])?;
        let start = header.find(&["locstart", "start", "startposition", "startpos"])?;
        let end = header.find(&["locend", "end", "endposition", "endpos"])?;
        let ratio = header.find(&["segmean", "segmentmean", "segcn", "log2ratio", "log2"])?;
        (chromosome > header.first).then_some(Self { sample: header.first, place: [chromosome, start, end], ratio })
    }

    pub fn read(&self, rows: Rows, positions: Option<&Source>) -> Result<Calls> {
        let path = rows.path.clone();
        let problem =
            "a SEG file has segments, and no genes. Give a BED file of the same genome build with --gene-positions";
        let positions = positions.ok_or_else(|| Error::new(&path, problem))?;
        let (genes, genomes) = (read_bed(positions)?, self.genomes(rows)?);
        let usual = median(genomes.values().flat_map(HashMap::values).flatten().map(|segment| segment.1));
        if usual.abs() > THRESHOLD {
            return Err(Error::new(
                &path,
                format!("its median segment has the value {usual}. Give log2 ratios, which are about 0"),
            ));
        }
        let calls = |(gene, (chromosome, span)): (&String, &(String, Span))| {
            let ratios: Vec<f64> = genomes.values().map(|genome| mean_ratio(genome.get(chromosome), *span)).collect();
            [
                Call::of_values(Change::Amplification.name(gene), &ratios, |ratio| ratio >= THRESHOLD),
                Call::of_values(Change::Deletion.name(gene), &ratios, |ratio| ratio <= -THRESHOLD),
            ]
        };
        let rows: Vec<Call> =
            genes.par_iter().flat_map_iter(calls).filter(|call| call.unknown.len() < genomes.len()).collect();
        if rows.is_empty() {
            let problem = format!(
                "none of its genes ({}) lies in a segment of {}. Use one genome build",
                examples(genes.keys()),
                path.display()
            );
            return Err(Error::new(positions.path(), problem));
        }
        let format = format!("segments, of which those beyond a log2 ratio of {THRESHOLD} count");
        Ok(Calls { path, format, samples: genomes.into_keys().collect(), rows, ..Calls::default() })
    }

    fn genomes(&self, rows: Rows) -> Result<BTreeMap<String, Genome>> {
        let (path, mut genomes) = (rows.path.clone(), BTreeMap::<String, Genome>::new());
        let decimal = Decimal::Auto.detect(rows.ahead().iter().map(|row| row.cell(self.ratio)));
        for row in rows {
            let row = row?;
            let refuse = |problem: &str| Error::at(&path, row.line, problem);
            let (chromosome, span) = place(&row, self.place).map_err(refuse)?;
            let ratio =
                decimal.parse(row.cell(self.ratio)).map_err(|problem| refuse(&format!("its log2 ratio {problem}")))?;
            let segments = genomes.entry(row.text(self.sample, &path)?).or_default().entry(chromosome).or_default();
            segments.extend((!ratio.is_nan()).then_some((span, ratio)));
        }
        Ok(genomes)
    }
}

/// Each gene's chromosome and span. Further rows of a gene on the same chromosome, such as its exons, widen it.
fn read_bed(source: &Source) -> Result<BTreeMap<String, (String, Span)>> {
    let (path, mut genes) = (source.path(), BTreeMap::<String, (String, Span)>::new());
    let is_above = |row: &Result<Row>| row.as_ref().is_ok_and(|row| !is_number(row.cell(1)));
    for row in formats::rows(source)?.skip_while(is_above) {
        let row = row?;
        let (chromosome, span) = place(&row, [0, 1, 2]).map_err(|problem| Error::at(path, row.line, problem))?;
        if row.cell(3).is_empty() {
            return Err(Error::at(
                path,
                row.line,
                "this row names no gene. A BED file needs the name in its fourth column",
            ));
        }
        let (home, known) = genes.entry(row.text(3, path)?).or_insert((chromosome.clone(), span));
        if *home == chromosome {
            *known = Span { start: known.start.min(span.start), end: known.end.max(span.end) };
        }
    }
    if genes.is_empty() {
        return Err(Error::new(
            path,
            "it places no gene. Each row of a BED file has a chromosome, a start, an end and a name",
        ));
    }
    Ok(genes)
}

fn place(row: &Row, [chromosome, start, end]: [usize; 3]) -> std::result::Result<(String, Span), &'static str> {
    let position = |column: usize| Decimal::Point.parse(row.cell(column)).ok().filter(|position| !position.is_nan());
    let span = position(start).zip(position(end)).filter(|(start, end)| start <= end);
    let (start, end) = span.ok_or("this row needs a start and an end, as numbers in that order")?;
    let name = String::from_utf8_lossy(row.cell(chromosome)).to_lowercase();
    let name = match name.trim_start_matches("chr") {
        "x" => "23",
        "y" => "24",
        number => number,
    };
    Ok((name.into(), Span { start, end }))
}

/// The mean over the segments that overlap a gene, by length; missing if none does.
fn mean_ratio(segments: Option<&Vec<(Span, f64)>>, gene: Span) -> f64 {
    let (mut sum, mut length) = (0.0, 0.0);
    for (span, ratio) in segments.into_iter().flatten() {
        let overlap = (span.end.min(gene.end) - span.start.max(gene.start) + 1.0).max(0.0);
        (sum, length) = (sum + overlap * ratio, length + overlap);
    }
    sum / length
}
