use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use grn_core::SettingError;
use grn_core::settings::Settings;
use toml::de::{DeTable, DeValue};

use super::overrides::{Override, to_json};
use crate::{Error, Result};

/// The most bytes of a config.
const LARGEST: u64 = 16 << 20;

/// The text of a config, kept so that errors can show their line.
pub struct ConfigFile {
    path: PathBuf,
    text: String,
    /// The paths of the keys that overrides have set.
    overridden: Vec<String>,
}

impl ConfigFile {
    /// Reads the file.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::cannot("open", path))?;
        let mut text = String::new();
        DecodeReaderBytes::new(file).take(LARGEST).read_to_string(&mut text).map_err(Error::cannot("read", path))?;
        if text.len() as u64 == LARGEST {
            return Err(Error::new(path, format!("it is larger than {} MB, so it is hardly a config", LARGEST >> 20)));
        }
        Ok(Self { path: path.into(), text, overridden: Vec::new() })
    }

    /// Its keys and values, after `overrides`.
    pub fn tree(&mut self, overrides: &[Override]) -> Result<Settings> {
        let table: toml::Table = self.text.parse().map_err(|error: toml::de::Error| {
            self.error(error.span(), format!("this is not valid TOML: {}", error.message()))
        })?;
        let entries = table
            .into_iter()
            .map(|(key, value)| Ok((key.clone(), to_json(&key, value).map_err(|error| self.locate(&error))?)));
        let mut tree = entries.collect::<Result<Settings>>()?;
        for given in overrides {
            let paths = given.apply(&mut tree).map_err(|error| Error::new(&self.path, format!("--set {error}")))?;
            self.overridden.extend(paths);
        }
        Ok(tree)
    }

    /// Adds the file, the line number and the line itself to an error whose key is a path from the top.
    pub fn locate(&self, error: &SettingError) -> Error {
        let parts: Vec<&str> = error.key.split(['.', '[', ']']).filter(|part| !part.is_empty()).collect();
        let name = parts.iter().rfind(|part| part.parse::<usize>().is_err()).unwrap_or(&"");
        if self.overridden.contains(&error.key) {
            return Error::new(&self.path, format!("--set `{name}`: {}", error.problem));
        }
        self.error(self.span(&parts), format!("`{name}`: {}", error.problem))
    }

    /// The place of the deepest of `parts` that the file has.
    fn span(&self, parts: &[&str]) -> Option<Range<usize>> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let (mut node, mut span) = (&root, None);
        for part in parts {
            let Some(child) = part.parse::<usize>().ok().and_then(|index| node.get(index)).or_else(|| node.get(*part))
            else {
                break;
            };
            (node, span) = (child.get_ref(), Some(child.span()));
        }
        span
    }

    fn error(&self, span: Option<Range<usize>>, problem: String) -> Error {
        let Some(span) = span else { return Error::new(&self.path, problem) };
        let line = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let shown: String = self.text.lines().nth(line).unwrap_or_default().trim().chars().take(200).collect();
        Error::at(&self.path, line + 1, format!("{problem}\n  {} | {shown}", line + 1))
    }
}
