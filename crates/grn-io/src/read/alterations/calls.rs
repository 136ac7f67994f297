use std::path::PathBuf;

/// The alterations of one file, whatever its format.
#[derive(Default)]
pub struct Calls {
    pub path: PathBuf,
    /// The format and what counts in it, in words.
    pub format: String,
    pub samples: Vec<String>,
    pub rows: Vec<Call>,
    /// Whether it covers every gene, so that a mutation which it does not list is absent.
    pub lists_all_mutations: bool,
}

/// One alteration. Samples are positions in [`Calls::samples`].
#[derive(Default)]
pub struct Call {
    pub name: String,
    pub altered: Vec<usize>,
    pub unknown: Vec<usize>,
}

impl Calls {
    /// The file without its folder, for notices, which a report repeats.
    pub fn name(&self) -> impl std::fmt::Display {
        self.path.file_name().unwrap_or_default().display()
    }
}

impl Call {
    /// From a value for each sample, which may be missing.
    pub fn of_values(name: String, values: &[f64], is_altered: impl Fn(f64) -> bool) -> Self {
        let samples = |holds: &dyn Fn(f64) -> bool| (0..values.len()).filter(|&sample| holds(values[sample])).collect();
        Self { name, altered: samples(&is_altered), unknown: samples(&f64::is_nan) }
    }
}
