//! A network in the formats of other tools.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};

use grn_core::text::printable;
use grn_core::{Edge, EdgeColumn, Edges, Sign};
use maud::html;
use serde_json::Value;

use super::tsv::write_rows;

/// Cytoscape has a column `selected` of its own, for what the user has clicked.
const SELECTED: &str = "is_selected";

/// A format, by its name in `grn export --format`.
#[derive(Clone, Copy)]
pub struct Format {
    /// Its name.
    pub name: &'static str,
    /// Whether it is a ranking of all edges, rather than a graph of the selected ones.
    pub is_ranking: bool,
    /// Writes a network.
    pub write: fn(&Network, &mut dyn Write) -> io::Result<()>,
}

/// Every format.
pub const FORMATS: [Format; 7] = [
    Format { name: "graphml", is_ranking: false, write: graphml },
    Format { name: "sif", is_ranking: false, write: sif },
    Format { name: "cytoscape", is_ranking: false, write: cytoscape },
    Format { name: "dot", is_ranking: false, write: dot },
    Format { name: "pyscenic", is_ranking: true, write: pyscenic },
    Format {
        name: "beeline",
        is_ranking: true,
        write: |network, out| ranking(network, &["Gene1", "Gene2", "EdgeWeight"], usize::MAX, out),
    },
    Format { name: "dream", is_ranking: true, write: |network, out| ranking(network, &[], 100_000, out) },
];

/// The edges to write.
pub struct Network<'a> {
    /// The name of each gene.
    pub names: &'a [String],
    /// Those of the names that are alterations.
    pub alterations: HashSet<String>,
    /// All edges.
    pub edges: &'a Edges,
    /// The ranks of those to write.
    pub chosen: Vec<usize>,
}

impl Network<'_> {
    fn chosen(&self) -> impl Iterator<Item = (usize, &Edge)> {
        self.chosen.iter().map(|&rank| (rank, &self.edges.ranked[rank]))
    }

    fn nodes(&self) -> BTreeSet<&String> {
        self.chosen().flat_map(|(_, edge)| [&self.names[edge.regulator], &self.names[edge.target]]).collect()
    }
}

fn interaction(network: &Network, edge: &Edge) -> &'static str {
    // A mutation that raises a gene may well do so by breaking its repressor.
    let is_alteration = network.alterations.contains(&network.names[edge.regulator]);
    match edge.sign {
        Sign::Plus if is_alteration => "raises",
        Sign::Minus if is_alteration => "lowers",
        Sign::Plus => "activates",
        Sign::Minus => "represses",
        Sign::Unknown => "regulates",
    }
}

fn cell(column: &EdgeColumn, rank: usize) -> String {
    let value = column.values[rank];
    if column.is_flag() { (value > 0.0).to_string() } else { format!("{value:?}") }
}

fn graphml(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    let columns = &network.edges.columns;
    let keys = [("score", "double"), ("sign", "string"), (SELECTED, "boolean")].into_iter().chain(
        columns.iter().map(|column| (column.name.as_str(), if column.is_flag() { "boolean" } else { "double" })),
    );
    let markup = html! {
            graphml xmlns="http://graphml.graphdrawing.org/xmlns" {
                key id="name" for="node" "attr.name"="name" "attr.type"="string" {} "\n"
            @for (name, kind) in keys { key id=(name) for="edge" "attr.name"=(name) "attr.type"=(kind) {} "\n" }
                graph edgedefault="directed" {
                    @for name in network.nodes() { node id=(printable(name)) { data key="name" { (printable(name)) } } "\n" }
                    @for (rank, link) in network.chosen() {
                        edge source=(printable(&network.names[link.regulator])) target=(printable(&network.names[link.target])) {
                            data key="score" { (link.score) } data key="sign" { (link.sign.symbol()) } data key=(SELECTED) { (link.selected) }
                            @for column in columns { data key=(column.name) {
    @if column.is_flag() { (cell(column, rank)) } @else { (column.values[rank]) }
    } }
                        } "\n"
                    }
                }
            }
        };
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", markup.into_string())
}

fn sif(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    let name = |gene: usize| printable(&network.names[gene]);
    network.chosen().try_for_each(|(_, edge)| {
        writeln!(out, "{}\t{}\t{}", name(edge.regulator), interaction(network, edge), name(edge.target))
    })
}

/// Written edge by edge, since a tree of a million JSON objects would take gigabytes.
fn cytoscape(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    let quoted = |text: &str| Value::from(text).to_string().replace('<', "\\u003c");
    let nodes: Vec<String> = network
        .nodes()
        .iter()
        .map(|name| format!(r#"{{"data":{{"id":{0},"name":{0},"value":{0}}}}}"#, quoted(name)))
        .collect();
    write!(
        out,
        r#"{{"data":{{}},"directed":true,"multigraph":false,"elements":{{"nodes":[{}],"edges":["#,
        nodes.join(",")
    )?;
    let names: Vec<String> = network.names.iter().map(|name| quoted(name)).collect();
    let headers: Vec<String> = network.edges.columns.iter().map(|column| quoted(&column.name)).collect();
    for (place, (rank, edge)) in network.chosen().enumerate() {
        let Edge { regulator, target, score, sign, selected } = *edge;
        write!(
            out,
            r#"{}{{"data":{{"source":{},"target":{},"#,
            if place > 0 { ",\n" } else { "" },
            names[regulator],
            names[target]
        )?;
        write!(
            out,
            r#""interaction":"{}","score":{score:?},"sign":"{}","{SELECTED}":{selected}"#,
            interaction(network, edge),
            sign.symbol()
        )?;
        headers
            .iter()
            .zip(&network.edges.columns)
            .try_for_each(|(header, column)| write!(out, ",{header}:{}", cell(column, rank)))?;
        write!(out, "}}}}")?;
    }
    writeln!(out, "]}}}}")
}

fn dot(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    let name = |gene: usize| printable(&network.names[gene]).replace('\\', "\\\\").replace('"', "\\\"");
    writeln!(out, "digraph network {{")?;
    for (_, edge) in network.chosen() {
        let head = if edge.sign == Sign::Minus { "tee" } else { "normal" };
        writeln!(
            out,
            "  \"{}\" -> \"{}\" [arrowhead={head}, score=\"{}\"];",
            name(edge.regulator),
            name(edge.target),
            edge.score
        )?;
    }
    writeln!(out, "}}")
}

/// pySCENIC takes each regulator's best targets, however weak, so edges without evidence are left out.
fn pyscenic(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    let supported = network.chosen().take_while(|(_, edge)| edge.score > 0.0).count();
    ranking(network, &["TF", "target", "importance"], supported, out)
}

/// DREAM's form has no header, and wants scores from 0 to 1.
fn ranking(network: &Network, header: &[&str], limit: usize, out: &mut dyn Write) -> io::Result<()> {
    let scale = network.chosen().next().filter(|_| header.is_empty()).map_or(1.0, |(_, best)| best.score.max(1.0));
    write_rows(out, header.iter().copied(), network.chosen.len().min(limit), |line, row| {
        let edge = &network.edges.ranked[network.chosen[row]];
        line.unguarded(&network.names[edge.regulator]);
        line.unguarded(&network.names[edge.target]);
        line.number(edge.score / scale);
    })
}
