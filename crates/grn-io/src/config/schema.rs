//! The config's keys as JSON Schemas, which come from its structs.

use grn_core::Registry;
use grn_core::settings::schema;
use schemars::Schema;
use serde_json::{Value, json};

use super::learner::{Common, with_common_keys};
use super::outline::Outline;
use super::{DatasetEntry, Download, Evaluate};

/// Each part of a config, other than the learners' own settings, with its heading.
pub fn sections() -> [(&'static str, Schema); 4] {
    [
        ("Top level", schema::<Outline>()),
        ("`[[dataset]]`", DatasetEntry::schema()),
        ("`[evaluate]`", schema::<Evaluate>()),
        ("`[[learner]]`", schema::<Common>()),
    ]
}

/// One schema for a whole config, for editors.
pub fn json_schema(registry: &Registry) -> Value {
    let mut dataset = closed(&DatasetEntry::schema());
    let download = closed(&schema::<Download>());
    for setting in dataset["properties"]
        .as_object_mut()
        .into_iter()
        .flat_map(|keys| keys.values_mut())
        .filter(|setting| setting["x-file"] == true)
    {
        let file = json!({ "anyOf": [{ "type": "string" }, download] });
        let list = setting["default"].is_array().then(|| json!({ "type": "array", "items": file }));
        *setting = json!({ "description": setting["description"], "anyOf": std::iter::once(file).chain(list).collect::<Vec<_>>() });
    }
    let learner = |entry: &grn_core::Entry| {
        let mut learner = closed(&with_common_keys((entry.schema)()));
        learner["properties"]["kind"] = json!({ "const": entry.kind });
        learner["required"] = json!(["kind"]);
        learner
    };
    let mut config = closed(&schema::<Outline>());
    config["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    config["properties"]["dataset"] = json!({ "type": "array", "items": dataset });
    config["properties"]["learner"] =
        json!({ "type": "array", "items": { "oneOf": registry.entries().iter().map(learner).collect::<Vec<_>>() } });
    config["properties"]["evaluate"] = closed(&schema::<Evaluate>());
    config
}

/// A table that has these keys and no others.
fn closed(schema: &Schema) -> Value {
    json!({ "type": "object", "description": schema.get("description"), "properties": schema.get("properties"), "additionalProperties": false })
}
