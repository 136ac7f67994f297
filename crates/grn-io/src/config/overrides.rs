use std::str::FromStr;

use grn_core::SettingError;
use grn_core::settings::Settings;
use serde_json::Value;

/// One `--set KEY=VALUE`. The value is read as TOML, or else as plain text.
#[derive(Clone, Debug)]
pub struct Override {
    /// The key, with dots between its levels.
    pub key: String,
    /// The value.
    pub value: Value,
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as hidden=7")?;
        let (key, value) = (key.trim(), value.trim());
        let value = match value.parse::<toml::Value>() {
            Ok(value) => to_json(key, value).map_err(|error| error.to_string())?,
            Err(_) => value.into(),
        };
        Ok(Self { key: key.into(), value })
    }
}

impl Override {
    /// The table that these overrides make of an empty one.
    pub fn table(overrides: &[Self]) -> Result<Settings, SettingError> {
        let mut table = Settings::new();
        overrides.iter().try_for_each(|given| given.apply(&mut table).map(drop))?;
        Ok(table)
    }

    /// Changes `tree`, and returns the paths of what it set. In a list of tables, a level is the name or position of
    /// one table; any other level goes to all of them, as in `learner.hidden=7`.
    pub fn apply(&self, tree: &mut Settings) -> Result<Vec<String>, SettingError> {
        let mut paths = Vec::new();
        self.set(tree, &self.key.split('.').collect::<Vec<_>>(), "", &mut paths)?;
        Ok(paths)
    }

    fn set(
        &self,
        table: &mut Settings,
        levels: &[&str],
        above: &str,
        paths: &mut Vec<String>,
    ) -> Result<(), SettingError> {
        let (here, below) = (format!("{above}{}", levels[0]), &levels[1..]);
        if below.is_empty() {
            table.insert(levels[0].into(), self.value.clone());
            paths.push(here);
            return Ok(());
        }
        let child = table.entry(levels[0]).or_insert_with(|| {
            paths.push(here.clone());
            Settings::new().into()
        });
        match child {
            Value::Object(child) => self.set(child, below, &format!("{here}."), paths),
            Value::Array(items) => {
                let called = |item: &Value| item.get("name").or(item.get("kind")).is_some_and(|name| name == below[0]);
                let chosen = items
                    .iter()
                    .position(called)
                    .or(below[0].parse().ok().filter(|&index| index < items.len()))
                    .filter(|_| below.len() > 1);
                for (index, item) in
                    items.iter_mut().enumerate().filter(|(index, _)| chosen.is_none_or(|chosen| chosen == *index))
                {
                    if let Value::Object(item) = item {
                        self.set(item, &below[usize::from(chosen.is_some())..], &format!("{here}.{index}."), paths)?;
                    }
                }
                Ok(())
            }
            _ => Err(SettingError::new(&self.key, format!("`{here}` has no settings of its own"))),
        }
    }
}

/// A TOML value as JSON, which has no room for `nan` or `inf`.
pub(super) fn to_json(key: &str, value: toml::Value) -> std::result::Result<Value, SettingError> {
    use toml::Value as Toml;
    Ok(match value {
        Toml::String(text) => text.into(),
        Toml::Integer(number) => number.into(),
        Toml::Float(number) if number.is_finite() => number.into(),
        Toml::Float(number) => return Err(SettingError::new(key, format!("must be a finite number, not {number}"))),
        Toml::Boolean(flag) => flag.into(),
        Toml::Datetime(date) => date.to_string().into(),
        Toml::Array(items) => items
            .into_iter()
            .enumerate()
            .map(|(index, item)| to_json(&format!("{key}.{index}"), item))
            .collect::<std::result::Result<_, _>>()?,
        Toml::Table(table) => {
            let entries =
                table.into_iter().map(|(name, item)| Ok((name.clone(), to_json(&format!("{key}.{name}"), item)?)));
            Value::Object(entries.collect::<std::result::Result<_, _>>()?)
        }
    })
}
