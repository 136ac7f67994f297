//! Describes settings from their JSON Schema, which comes from the doc comments of their structs.

use grn_core::settings::properties;
use schemars::Schema;
use serde_json::Value;

/// The first paragraph of a schema's description, on one line.
pub fn headline(schema: &Schema) -> String {
    about(schema).split("\n\n").next().unwrap_or_default().replace('\n', " ")
}

/// A schema's whole description.
pub fn about(schema: &Schema) -> &str {
    schema.get("description").and_then(Value::as_str).unwrap_or_default()
}

/// One setting on one line, with the words that it accepts.
pub fn describe(setting: &Value) -> String {
    let description = setting["description"].as_str().unwrap_or_default().replace('\n', " ");
    let choices = setting["oneOf"].as_array().into_iter().flatten().filter_map(|choice| {
        Some(format!(" `{}`: {}", choice["const"].as_str()?, choice["description"].as_str()?.replace('\n', " ")))
    });
    description + &choices.collect::<String>()
}

/// Every setting as TOML, with its description above it and its default as the value.
pub fn template(schema: &Schema) -> String {
    let entry = |(key, setting): (&String, &Value)| {
        let comment = textwrap::fill(
            &describe(setting),
            textwrap::Options::new(100).initial_indent("# ").subsequent_indent("# "),
        );
        match &setting["default"] {
            Value::Null => format!("\n{comment}\n# {key} =\n"),
            default => format!("\n{comment}\n{key} = {}\n", as_toml(default)),
        }
    };
    properties(schema).map(entry).collect()
}

/// A value as a config would spell it.
pub fn as_toml(value: &Value) -> String {
    toml::Value::try_from(value).map_or_else(|_| value.to_string(), |value| value.to_string())
}
