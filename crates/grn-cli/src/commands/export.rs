use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use grn_io::export::{FORMATS, Network};
use grn_io::saved::read_edges;

use super::Session;
use crate::Result;

/// Write a network in another tool's format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn export out/first --format graphml > network.graphml")]
pub struct Args {
    /// The folder of a fit
    dir: PathBuf,
    /// The first four are graphs of the selected edges; the others rank all edges
    #[arg(long, value_parser = FORMATS.map(|format| format.name))]
    format: String,
    /// Write the best N edges, selected or not
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// A new file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<()> {
        let format = FORMATS.into_iter().find(|format| format.name == self.format).expect("clap has checked the name");
        if self.dir.join("summary.json").exists() && !self.dir.join("edges.tsv").exists() {
            return Err(grn_io::Error::new(
                &self.dir,
                "it holds a whole run. Name one job's folder in it: <dataset>/<learner>",
            )
            .into());
        }
        let mut names = Vec::new();
        let edges = read_edges(&self.dir.join("edges.tsv"), &mut names, self.top.unwrap_or(usize::MAX))?;
        let chosen: Vec<usize> = (0..edges.ranked.len())
            .filter(|&rank| format.is_ranking || self.top.is_some() || edges.ranked[rank].selected)
            .collect();
        if chosen.is_empty() {
            session.observer.notice("no edge is selected, so the network is empty. --top N takes the best N".into());
        }
        let mut text = Vec::new();
        (format.write)(&Network { names: &names, edges: &edges, chosen }, &mut text)
            .map_err(grn_io::Error::cannot("export", &self.dir))?;
        let Some(path) = self.out else { return session.print(String::from_utf8_lossy(&text).trim_end_matches('\n')) };
        let mut file = File::create_new(&path).map_err(grn_io::Error::cannot("create", &path))?;
        let written = file.write_all(&text).inspect_err(|_| drop(std::fs::remove_file(&path)));
        Ok(written.map_err(grn_io::Error::cannot("write", &path))?)
    }
}
