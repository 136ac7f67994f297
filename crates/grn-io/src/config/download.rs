//! Where a data set's files are published.

use std::path::{Component, Path, PathBuf};

use grn_core::SettingError;
use grn_core::settings::{self, Settings};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// A file that `grn download` can fetch.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Download {
    /// Where it goes, within the data folder.
    pub path: PathBuf,
    /// The address of the file, or of a zip archive that holds it.
    pub url: String,
    /// The SHA-256 of the file itself, not of the archive.
    pub sha256: String,
    /// Its path within the archive.
    pub member: Option<String>,
}

/// Replaces each `{ path, url, sha256, member }` in a data set's table by its path. The same keys at the top of the
/// table describe its expression file.
pub(super) fn take_downloads(table: &mut Settings, folder: &Path) -> Result<Vec<Download>, SettingError> {
    let mut downloads = Vec::new();
    let mut at_top: Settings =
        ["url", "sha256", "member"].iter().filter_map(|key| table.shift_remove_entry(*key)).collect();
    if !at_top.is_empty() {
        let path = table.get("expression").filter(|path| path.is_string());
        let problem = "goes with one `expression` file. Write other files as { path = ..., url = ..., sha256 = ... }";
        at_top.insert("path".into(), path.ok_or_else(|| SettingError::new("url", problem))?.clone());
        downloads.push(Download::new(at_top, folder)?);
    }
    for (key, value) in table.iter_mut().filter(|(key, _)| *key != "simulate") {
        let items = if let Value::Array(items) = value { items.as_mut_slice() } else { std::slice::from_mut(value) };
        for item in items {
            if let Value::Object(file) = item {
                downloads.push(Download::new(file.clone(), folder).map_err(|error| error.inside(key))?);
                *item = file["path"].take();
            }
        }
    }
    Ok(downloads)
}

impl Download {
    fn new(table: Settings, folder: &Path) -> Result<Self, SettingError> {
        let download: Self = settings::parse(table)?;
        if !["https://", "http://"].iter().any(|scheme| download.url.starts_with(scheme)) {
            return Err(SettingError::new("url", "must start with https:// or http://"));
        }
        if download.sha256.len() != 64 || !download.sha256.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(SettingError::new("sha256", "must be 64 hexadecimal digits"));
        }
        if !download.path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(SettingError::new(
                "url",
                "a downloaded file must lie within the data folder: give a relative path without `..`",
            ));
        }
        Ok(Self { path: folder.join(&download.path), sha256: download.sha256.to_lowercase(), ..download })
    }
}
