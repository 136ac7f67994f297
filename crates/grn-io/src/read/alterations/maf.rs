//! MAF: one row for each variant of each tumour.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use grn_core::alteration::Change;
use grn_core::text::{count, examples, thousands};

use super::calls::{Call, Calls};
use crate::read::header::Header;
use crate::read::text::Rows;
use crate::read::words::key;
use crate::{Error, Result};

/// A class of variant changes the protein if its name has one of these, in MAF's terms or in the Sequence Ontology's.
const NON_SILENT: [&str; 14] = [
    "missense",
    "nonsense",
    "nonstop",
    "frameshift",
    "inframe",
    "splicesite",
    "spliceacceptor",
    "splicedonor",
    "translationstart",
    "stopgained",
    "stoplost",
    "startlost",
    "startcodon",
    "stopcodon",
];

pub struct Maf {
    gene: usize,
    sample: usize,
    class: Option<usize>,
}

impl Maf {
    pub fn of(header: &Header) -> Option<Self> {
        let class = header.find(&["variantclassification", "mutationtype"]);
        let sample = header
            .find(&["tumorsamplebarcode"])
            .or(header.find(&["sampleid", "sample"]).filter(|_| class.is_some()))?;
        Some(Self { gene: header.find(&["hugosymbol", "gene", "genesymbol", "symbol"])?, sample, class })
    }

    /// `variants` are the classes that count.
    pub fn read(&self, rows: Rows, variants: &[String]) -> Result<Calls> {
        let (path, wanted) = (rows.path.clone(), variants.iter().map(|class| key(class)).collect::<Vec<_>>());
        let counts = |class: &str| match &wanted[..] {
            [] => self.class.is_none() || NON_SILENT.iter().any(|word| key(class).contains(word)),
            wanted => wanted.iter().any(|word| word == "all" || *word == key(class)),
        };
        let (mut samples, mut classes) = (HashMap::new(), BTreeMap::new());
        let (mut genes, mut all, mut kept) = (BTreeMap::<String, BTreeSet<usize>>::new(), 0, 0);
        for row in rows {
            let row = row?;
            if row.is_comment() {
                continue;
            } else if row.cell(self.sample).is_empty() {
                return Err(Error::at(&path, row.line, "this variant has no sample. Name it, or remove the row"));
            }
            // A tumour with only silent variants was sequenced too.
            let next = samples.len();
            let sample = *samples.entry(row.text(self.sample, &path)?).or_insert(next);
            let class = self.class.map(|column| row.text(column, &path)).transpose()?.unwrap_or_default();
            let gene = row.text(self.gene, &path)?;
            all += 1;
            if *classes.entry(class).or_insert_with_key(|class| counts(class))
                && !["", ".", "Unknown"].contains(&gene.as_str())
            {
                genes.entry(gene).or_default().insert(sample);
                kept += 1;
            }
        }
        if kept == 0 {
            let problem = format!(
                "none of its variants counts. It has the classes {}. Name some with --variants",
                examples(classes.keys())
            );
            return Err(Error::new(&path, problem));
        }
        let mut names = vec![String::new(); samples.len()];
        samples.into_iter().for_each(|(name, sample)| names[sample] = name);
        let call = |(gene, samples): (String, BTreeSet<usize>)| Call {
            name: Change::Mutation.name(&gene),
            altered: samples.into_iter().collect(),
            unknown: Vec::new(),
        };
        Ok(Calls {
            path,
            format: format!("a MAF, in which {} of {} count", thousands(kept), count(all, "variant")),
            samples: names,
            rows: genes.into_iter().map(call).collect(),
            lists_all_mutations: true,
        })
    }
}
