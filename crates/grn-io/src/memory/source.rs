use std::path::{Path, PathBuf};
use std::sync::Arc;

use grn_core::Invalid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::array::{Array, Numbers, Order};
use super::frame::Frame;

/// A file, or values in memory that are read as one. A config can only name files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Source {
    path: PathBuf,
    #[serde(skip)]
    pub(crate) content: Option<Content>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Table(Arc<Frame>),
    Array(Arc<Array>),
    /// The cells of each line, with no header.
    Lines(Arc<[Vec<String>]>),
    /// The same, for the lines of a GMT.
    Sets(Arc<[Vec<String>]>),
}

impl Source {
    /// A matrix with one row for each gene, and its values row after row.
    pub fn matrix(
        genes: impl IntoIterator<Item = impl Into<String>>,
        samples: impl IntoIterator<Item = impl Into<String>>,
        values: Vec<f64>,
    ) -> Result<Self, Invalid> {
        let (genes, samples) = (texts(genes), texts(samples));
        let block = Numbers::dense((genes.len(), samples.len()), Order::Rows, values)?;
        Ok(Frame::new(samples, block)?.with_text(0, "gene", genes)?.into())
    }

    /// A list of genes.
    pub fn names(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::lines(names.into_iter().map(|name| vec![name.into()]))
    }

    /// A list of edges, each as (regulator, target).
    pub fn edges<S: Into<String>>(edges: impl IntoIterator<Item = (S, S)>) -> Self {
        let rows = edges.into_iter().map(|(regulator, target)| texts([regulator, target]));
        Self::lines(std::iter::once(texts(["regulator", "target"])).chain(rows))
    }

    /// Gene sets, each with its name and its members.
    pub fn gene_sets<S: Into<String>>(sets: impl IntoIterator<Item = (S, Vec<S>)>) -> Self {
        let lines = sets.into_iter().map(|(name, members)| [vec![name.into(), String::new()], texts(members)].concat());
        Self::holding(Content::Sets(lines.collect()))
    }

    /// The file, or what messages call the values.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a file.
    pub fn is_file(&self) -> bool {
        self.content.is_none()
    }

    /// The same, where messages call values in memory `<name>`. A file keeps its path.
    #[must_use]
    pub fn called(self, name: &str) -> Self {
        if self.is_file() { self } else { Self { path: format!("<{name}>").into(), ..self } }
    }

    fn lines(lines: impl Iterator<Item = Vec<String>>) -> Self {
        Self::holding(Content::Lines(lines.collect()))
    }

    fn holding(content: Content) -> Self {
        Self { path: "<data>".into(), content: Some(content) }
    }
}

fn texts(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().into(), content: None }
    }
}

impl From<Frame> for Source {
    fn from(frame: Frame) -> Self {
        Self::holding(Content::Table(frame.into()))
    }
}

impl From<Array> for Source {
    fn from(array: Array) -> Self {
        Self::holding(Content::Array(array.into()))
    }
}

impl JsonSchema for Source {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        PathBuf::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        PathBuf::json_schema(generator)
    }
}
