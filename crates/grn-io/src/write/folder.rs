use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lock::Lock;
use crate::saved::{EDGES_FILE, FORMAT_VERSION, MODEL_FILE};
use crate::{Error, Result, checksum};

/// An output folder. Files are staged out of sight, and [`commit`](Self::commit) swaps them for the earlier results.
///
/// One JSON file, the record, lists the checksums of the others. A file is grn's own, and so may be replaced, only
/// while it matches its record. Dropping the folder before the commit leaves everything as it was.
pub struct Folder {
    path: PathBuf,
    record: &'static str,
    staging: PathBuf,
    staged: Vec<String>,
    /// The folders that did not exist before, innermost first.
    created: Vec<PathBuf>,
    lock: Option<Lock>,
}

#[derive(Serialize, Deserialize)]
struct Record<T> {
    program: String,
    format_version: u32,
    #[serde(flatten)]
    details: T,
    files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct NoDetails {}

const PROGRAM: &str = "grn";

impl Folder {
    /// Makes sure, before any long work, that results can be written here and that the `expected` files are free.
    pub fn open(path: &Path, record: &'static str, expected: &[&str]) -> Result<Self> {
        let created = path
            .ancestors()
            .take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists())
            .map(Path::to_owned)
            .collect();
        let lock = Lock::take(path).map_err(Error::cannot("create", path))?;
        let staging = path.join(format!(".grn-staging-{record}"));
        // A killed run may have left one.
        let _ = fs::remove_dir_all(&staging);
        let folder = Self { path: path.into(), record, staging, staged: Vec::new(), created, lock };
        fs::create_dir(&folder.staging).map_err(|cause| {
            Error::new(path, format!("cannot write here: {cause}. Choose another folder with --out"))
        })?;
        folder.check_free(expected.iter().copied(), &folder.own_files(|name| expected.contains(&name))?)?;
        Ok(folder)
    }

    /// Makes sure that none of the earlier results, which will be replaced, is among the `inputs` of the new ones.
    pub fn sparing(self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let earlier =
            read_record::<NoDetails>(&self.path.join(self.record)).map(|record| record.files).unwrap_or_default();
        let earlier: Vec<PathBuf> =
            earlier.keys().filter_map(|name| self.path.join(name).canonicalize().ok()).collect();
        for input in inputs {
            // The folder of a fit stands for its network.
            let files = [input.as_ref().into(), input.as_ref().join(EDGES_FILE), input.as_ref().join(MODEL_FILE)];
            if let Some(file) = files.iter().find(|file| file.canonicalize().is_ok_and(|file| earlier.contains(&file)))
            {
                let problem =
                    "it is an input, and also a result that this run would replace. Choose another folder with --out";
                return Err(Error::new(file, problem));
            }
        }
        Ok(self)
    }

    /// The details in a folder's record, if every file that it lists is there and unchanged.
    pub fn finished<T: serde::de::DeserializeOwned>(path: &Path, record: &str) -> Option<T> {
        let record = read_record(&path.join(record))?;
        record.files.iter().all(|(name, sum)| is_intact(path, name, sum)).then_some(record.details)
    }

    /// Copies the results in `source` to another folder.
    pub fn copy(source: &Path, destination: &Path, record: &'static str) -> Result<()> {
        let path = source.join(record);
        let Record::<serde_json::Map<_, _>> { details, files, .. } =
            read_record(&path).ok_or_else(|| not_ours(&path))?;
        let inputs =
            details.get("inputs").and_then(serde_json::Value::as_object).into_iter().flat_map(|inputs| inputs.keys());
        let mut folder = Self::open(destination, record, &[])?.sparing(inputs)?;
        for name in files.keys() {
            folder.write(name, |out| io::copy(&mut File::open(source.join(name))?, out).map(drop))?;
        }
        folder.commit(&details)
    }

    /// The details in a folder's record.
    pub fn details<T: serde::de::DeserializeOwned>(path: &Path, record: &str) -> Option<T> {
        read_record(&path.join(record)).map(|record| record.details)
    }

    /// Makes sure that these files are as grn wrote them, before they are trusted.
    pub fn check_intact(path: &Path, record: &str, names: &[&str]) -> Result<()> {
        let record = read_record::<NoDetails>(&path.join(record));
        let files = record
            .ok_or_else(|| Error::new(path, "it holds no result of grn. Name the --out folder of a fit or a run"))?
            .files;
        let changed = names.iter().find(|name| !files.get(**name).is_some_and(|sum| is_intact(path, name, sum)));
        changed.map_or(Ok(()), |name| {
            Err(Error::new(&path.join(name), "it is missing, or has been changed since the fit. Fit again"))
        })
    }

    /// Whether a record beside this file lists it with another content.
    pub fn is_changed(file: &Path, record: &str) -> bool {
        let (Some(folder), Some(name)) = (file.parent(), file.file_name().and_then(|name| name.to_str())) else {
            return false;
        };
        let record = read_record::<NoDetails>(&folder.join(record));
        record.is_some_and(|record| record.files.get(name).is_some_and(|sum| !is_intact(folder, name, sum)))
    }

    /// Removes a record of grn's that lists no files.
    pub fn withdraw(path: &Path, record: &str) {
        if read_record::<NoDetails>(&path.join(record)).is_some_and(|record| record.files.is_empty()) {
            let _ = fs::remove_file(path.join(record));
        }
    }

    /// Stages a file.
    pub fn write(&mut self, name: &str, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write_at(name, |path| {
            let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
            content(&mut out)?;
            out.flush()
        })
    }

    /// Stages a file that `create` makes at the path that it is given.
    pub fn write_at(&mut self, name: &str, create: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.path.join(name);
        if !is_plain_name(name) || self.staged.iter().any(|staged| staged == name) {
            return Err(Error::new(&path, "a result cannot have this name: it is taken, or not a plain file name"));
        }
        let written = create(&self.staging.join(name));
        self.staged.push(name.into());
        written.map_err(Error::cannot("write", &path))
    }

    /// Stages a table as `<name>.tsv`.
    pub fn write_table(&mut self, table: &grn_core::Table) -> Result<()> {
        self.write(&format!("{}.tsv", table.name), |out| super::tsv::table(out, table))
    }

    /// The names of the staged files.
    pub fn staged(&self) -> &[String] {
        &self.staged
    }

    /// Puts the staged files in place of the earlier results, with `details` in the record.
    pub fn commit(self, details: &impl Serialize) -> Result<()> {
        self.swap(details, BTreeMap::new())
    }

    /// Puts the staged files in place of those of the same names, and keeps the other results and the record's details.
    pub fn amend(self) -> Result<()> {
        let path = self.path.join(self.record);
        let Record::<serde_json::Map<_, _>> { details, mut files, .. } =
            read_record(&path).ok_or_else(|| not_ours(&path))?;
        files.retain(|name, _| !self.staged.contains(name));
        self.swap(&details, files)
    }

    fn swap(mut self, details: &impl Serialize, mut files: BTreeMap<String, String>) -> Result<()> {
        let own = self.own_files(|name| !files.contains_key(name))?;
        self.check_free(self.staged.iter().map(String::as_str), &own)?;
        let names = self.staged.clone();
        files.extend(
            names
                .par_iter()
                .map(|name| Ok((name.clone(), checksum(&self.staging.join(name))?)))
                .collect::<Result<Vec<_>>>()?,
        );
        let record = Record { program: PROGRAM.into(), format_version: FORMAT_VERSION, details, files };
        self.write(self.record, |out| writeln!(out, "{}", serde_json::to_string_pretty(&record)?))?;
        // In this order, the record on disk vouches for every file of grn's, whenever the process is killed.
        for path in own.iter().map(|name| self.path.join(name)) {
            fs::remove_file(&path).map_err(Error::cannot("replace", &path))?;
        }
        for name in std::iter::once(self.record).chain(names.iter().map(String::as_str)) {
            let path = self.path.join(name);
            fs::rename(self.staging.join(name), &path).map_err(Error::cannot("write", &path))?;
        }
        Ok(())
    }

    /// The files that matter among those that the record lists, if they are unchanged.
    fn own_files(&self, matters: impl Fn(&str) -> bool + Sync) -> Result<Vec<String>> {
        let path = self.path.join(self.record);
        if path.symlink_metadata().is_err() {
            return Ok(Vec::new());
        }
        let record = read_record::<NoDetails>(&path).ok_or_else(|| not_ours(&path))?;
        Ok(record
            .files
            .into_par_iter()
            .filter(|(name, sum)| matters(name) && is_intact(&self.path, name, sum))
            .map(|(name, _)| name)
            .collect())
    }

    fn check_free<'a>(&self, names: impl Iterator<Item = &'a str>, own: &[String]) -> Result<()> {
        let mut others = names.filter(|name| !own.iter().any(|own| own == name)).map(|name| self.path.join(name));
        others.find(|path| path.symlink_metadata().is_ok()).map_or(Ok(()), |path| Err(not_ours(&path)))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.staging);
        drop(self.lock.take());
        for folder in &self.created {
            // This fails, as it should, for a folder with anything in it.
            let _ = fs::remove_dir(folder);
        }
    }
}

fn read_record<T: serde::de::DeserializeOwned>(path: &Path) -> Option<Record<T>> {
    serde_json::from_slice(&fs::read(path).ok()?).ok().filter(|record: &Record<T>| record.program == PROGRAM)
}

fn is_intact(folder: &Path, name: &str, sum: &str) -> bool {
    is_plain_name(name) && checksum(&folder.join(name)).is_ok_and(|found| found == sum)
}

fn is_plain_name(name: &str) -> bool {
    matches!(Path::new(name).components().collect::<Vec<_>>()[..], [Component::Normal(_)])
}

fn not_ours(path: &Path) -> Error {
    Error::new(
        path,
        "grn did not write this file, or it has been changed since, so it is left alone. Move it, or choose another folder with --out",
    )
}
