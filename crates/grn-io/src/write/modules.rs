//! The files that describe modules and their trees.

use grn_core::text::count;
use grn_core::{Dataset, Module, Table};

use super::{Folder, tsv};
use crate::Result;

/// Stages `modules.gmt` and `rules.txt`.
pub(super) fn write_texts(folder: &mut Folder, modules: &[Module], data: &Dataset) -> Result<()> {
    let sets: Vec<_> = modules.iter().map(|module| (module.name.as_str(), "module", module.genes.as_slice())).collect();
    folder.write("modules.gmt", |out| tsv::gene_sets(out, &sets, data))?;
    folder.write("rules.txt", |out| {
        modules.iter().try_for_each(|module| {
            let fit = module.held_out_r2.map_or(String::new(), |r2| format!(", held-out R^2 {r2:.2}"));
            writeln!(out, "{}: {}{fit}", module.name, count(module.genes.len(), "gene"))?;
            module.rules(data).iter().try_for_each(|line| writeln!(out, "  {line}"))?;
            writeln!(out)
        })
    })
}

/// `modules`, `splits`, `leaves`, `sample_leaves` and `module_rules`.
pub fn tables(modules: &[Module], data: &Dataset) -> [Table; 5] {
    let members = || modules.iter().flat_map(|module| module.genes.iter().map(move |&gene| (module, gene)));
    let nodes = || modules.iter().flat_map(|module| module.nodes.iter().map(move |node| (module, node)));
    let splits = || nodes().filter_map(|(module, node)| Some((module, node, node.split.as_ref()?)));
    let conditions = || {
        splits().flat_map(|(module, node, split)| {
            split
                .conditions
                .iter()
                .enumerate()
                .map(move |(place, condition)| (module, node, split, condition, split.members.get(place)))
        })
    };
    let leaves = || nodes().filter(|(_, node)| node.split.is_none());
    let placed = || leaves().flat_map(|(module, leaf)| leaf.samples.iter().map(move |&sample| (module, leaf, sample)));
    [
        Table::new("modules")
            .text("gene", members().map(|row| &data.genes()[row.1]))
            .text("module", members().map(|row| &row.0.name)),
        Table::new("splits")
            .text("module", conditions().map(|row| &row.0.name))
            .numbers("node", conditions().map(|row| row.1.number as f64))
            .text("pathway", conditions().map(|row| row.2.pathway.map_or("", |pathway| &data.pathways()[pathway].name)))
            .text("regulator", conditions().map(|row| data.name_in_rules(row.3.regulator)))
            .text("op", conditions().map(|row| row.3.op()))
            .numbers("threshold", conditions().map(|row| row.3.threshold))
            .numbers("gain", conditions().map(|row| row.2.gain))
            .numbers("p", conditions().map(|row| Some(row.2.significance?.p)))
            .numbers("q", conditions().map(|row| Some(row.2.significance?.q)))
            .numbers("stability", conditions().map(|row| row.4?.stability))
            .numbers("own_samples", conditions().map(|row| Some(row.4?.own_samples as f64)))
            .numbers("added_gain", conditions().map(|row| Some(row.4?.added_gain))),
        Table::new("leaves")
            .text("module", leaves().map(|row| &row.0.name))
            .numbers("node", leaves().map(|row| row.1.number as f64))
            .numbers("samples", leaves().map(|row| row.1.samples.len() as f64))
            .numbers("mean", leaves().map(|row| row.1.mean))
            .numbers("sd", leaves().map(|row| row.1.sd)),
        Table::new("sample_leaves")
            .text("module", placed().map(|row| &row.0.name))
            .numbers("node", placed().map(|row| row.1.number as f64))
            .text("sample", placed().map(|row| &data.samples()[row.2])),
        Table::new("module_rules")
            .text("module", modules.iter().map(|module| &module.name))
            .numbers("genes", modules.iter().map(|module| module.genes.len() as f64))
            .text("rule", modules.iter().map(|module| module.rule(1, data).unwrap_or_default()))
            .numbers("held_out_r2", modules.iter().map(|module| module.held_out_r2)),
    ]
}
