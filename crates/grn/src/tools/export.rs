//! A saved network in another tool's format.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use grn_core::SettingError;
use grn_core::text::unknown;
use grn_io::saved::{EDGES_FILE, alterations_of, read_edges};
use grn_io::write::export::{FORMATS, Network};

use crate::study::record::SUMMARY;
use crate::{Engine, Result};

impl Engine {
    /// The network in a job's folder as the text of a format: its best `top` edges, or those that the format takes.
    pub fn export(&self, folder: &Path, format: &str, top: Option<usize>) -> Result<String> {
        let no_such_format =
            || SettingError::new("format", unknown("format", format, &FORMATS.map(|known| known.name)));
        let format = FORMATS.into_iter().find(|known| known.name == format).ok_or_else(no_such_format)?;
        if folder.join(SUMMARY).exists() && !folder.join(EDGES_FILE).exists() {
            let problem = "it holds a whole run. Name one job's folder in it: <dataset>/<learner>";
            return Err(grn_io::Error::new(folder, problem).into());
        }
        let mut names = Vec::new();
        let edges = read_edges(&folder.join(EDGES_FILE), &mut names, top.unwrap_or(usize::MAX))?;
        let takes_all = format.is_ranking || top.is_some();
        let chosen: Vec<usize> =
            (0..edges.ranked.len()).filter(|&rank| takes_all || edges.ranked[rank].selected).collect();
        if chosen.is_empty() {
            self.observer.notice("no edge is selected, so the network is empty. --top N takes the best N".into());
        }
        // A folder with edges.tsv alone can be exported too.
        let alterations = alterations_of(folder).unwrap_or_default();
        self.work(|| {
            let mut text = Vec::new();
            let network = Network { names: &names, alterations, edges: &edges, chosen };
            (format.write)(&network, &mut text).map_err(grn_io::Error::cannot("export", folder))?;
            Ok(String::from_utf8(text).map_err(grn_io::Error::cannot("export", folder))?)
        })
    }

    /// The same, into a file that does not exist yet.
    pub fn export_into(&self, folder: &Path, format: &str, top: Option<usize>, path: &Path) -> Result<()> {
        let text = self.export(folder, format, top)?;
        let mut file = File::create_new(path).map_err(grn_io::Error::cannot("create", path))?;
        let written = file.write_all(text.as_bytes()).inspect_err(|_| drop(std::fs::remove_file(path)));
        Ok(written.map_err(grn_io::Error::cannot("write", path))?)
    }
}
