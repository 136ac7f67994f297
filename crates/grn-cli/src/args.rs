//! The options that describe a data set.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use grn_core::settings::{Settings, properties};
use grn_io::config::{DatasetEntry, Override};
use serde_json::Value;

/// The expression files, and one option for each other key of a `[[dataset]]`.
pub struct DataArgs(pub Settings);

/// The keys that have an option, each with its schema.
fn option_keys() -> Vec<(String, Value)> {
    let schema = DatasetEntry::schema();
    let keys = properties(&schema).filter(|(key, _)| {
        !["name", "group", "url", "sha256", "member", "expression", "simulate"].contains(&key.as_str())
    });
    keys.map(|(key, schema)| (key.clone(), schema.clone())).collect()
}

fn is_list(schema: &Value) -> bool {
    schema["default"].is_array()
}

impl Args for DataArgs {
    fn augment_args(command: Command) -> Command {
        let files = Arg::new("expression").value_name("DATA").required(true).num_args(1..).help("Expression files");
        let options = option_keys().into_iter().map(|(key, schema)| {
            let key_takes_several = key == "alterations";
            let option = Arg::new(key.clone())
                .long(key.replace('_', "-"))
                .help(crate::reference::describe(&schema))
                .help_heading("Data");
            let option = if key.contains('_') { option.alias(key) } else { option };
            if key_takes_several {
                option.action(ArgAction::Append).num_args(1..)
            } else if is_list(&schema) {
                option.action(ArgAction::Append).value_delimiter((schema["x-file"] != true).then_some(','))
            } else {
                option
            }
        });
        command.arg(files).args(options)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for DataArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let texts = |key: &str| matches.get_many::<String>(key).map(|texts| texts.cloned().collect::<Value>());
        let mut settings = Settings::from_iter([("expression".into(), texts("expression").into())]);
        for (key, schema) in option_keys() {
            let Some(texts) = texts(&key) else { continue };
            let is_typed = ["number", "integer", "boolean"]
                .iter()
                .any(|kind| schema["type"] == *kind || schema["type"][0] == *kind);
            let value = match texts[0].as_str() {
                Some(text) if is_typed => {
                    format!("{key}={text}").parse::<Override>().map_or(text.into(), |given| given.value)
                }
                Some(text) if !is_list(&schema) => text.into(),
                _ => texts,
            };
            settings.insert(key, value);
        }
        Ok(Self(settings))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}
