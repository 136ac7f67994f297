use std::borrow::Cow;
use std::path::Path;

use grn_core::enrichment::Enriched;
use grn_core::{Sign, Table};
use grn_io::read::FileFacts;

use super::files;
use crate::{Engine, Fitted, JobRecord, Result, TestedActivities};

/// One learner's result on one data set, in memory.
pub struct FitResult {
    /// The network and all else that the learner found, with the prepared data.
    pub fitted: Fitted,
    /// Settings, findings, notices, scores and time: the content of `run.json`.
    pub record: JobRecord,
    /// The data's files, or what stands in for them.
    pub origin: String,
    /// What each expression file turned out to be.
    pub files: Vec<FileFacts>,
    pub(crate) engine: Engine,
}

/// An edge with the names of its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NamedEdge<'a> {
    /// The regulator.
    pub regulator: &'a str,
    /// The target.
    pub target: &'a str,
    /// The evidence for the edge; larger is better.
    pub score: f64,
    /// The direction of the effect.
    pub sign: Sign,
    /// Whether it passes the learner's threshold.
    pub selected: bool,
}

impl FitResult {
    /// The edges, best first. The learner's own columns are in `fitted.fit.edges`.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = NamedEdge<'_>> {
        self.fitted.fit.edges.ranked.iter().map(|edge| {
            let (regulator, target) = edge.names(&self.fitted.data);
            NamedEdge { regulator, target, score: edge.score, sign: edge.sign, selected: edge.selected }
        })
    }

    /// The tables that [`save`](Self::save) writes beside the edges and the activities.
    pub fn tables(&self) -> Vec<Cow<'_, Table>> {
        let Fitted { data, fit, activities, .. } = &self.fitted;
        let mut tables = self.fitted.as_result().tables();
        tables.extend(activities.iter().filter_map(TestedActivities::table).map(Cow::Owned));
        let enrichment = self.engine.work(|| Ok(files::enrichment_in(data.pathways(), fit, data)));
        tables.extend(enrichment.into_iter().flatten().map(|rows| Cow::Owned(Enriched::table(&rows))));
        tables
    }

    /// Writes the files of `grn fit`, the report among them. No file is replaced but grn's own.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        self.engine.work(|| {
            files::save(
                &self.fitted,
                &self.record,
                files::claim(folder, self.record.inputs.keys())?,
                &*self.engine.observer,
            )
        })
    }
}
