use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How the number of hidden states is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Hidden {
    /// By the singular values of a block-Hankel matrix.
    Hankel,
    /// By fitting 0, 1, 2 and so on, until the bound stops rising.
    Evidence,
    /// By the user.
    Number(usize),
}

impl TryFrom<Value> for Hidden {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match (value.as_str(), value.as_u64().and_then(|number| number.try_into().ok())) {
            (Some("hankel"), _) => Ok(Self::Hankel),
            (Some("evidence"), _) => Ok(Self::Evidence),
            (_, Some(number)) => Ok(Self::Number(number)),
            _ => Err(format!("must be \"hankel\", \"evidence\" or a whole number, 0 or more, not {value}")),
        }
    }
}

impl From<Hidden> for Value {
    fn from(hidden: Hidden) -> Self {
        match hidden {
            Hidden::Hankel => "hankel".into(),
            Hidden::Evidence => "evidence".into(),
            Hidden::Number(number) => number.into(),
        }
    }
}

impl JsonSchema for Hidden {
    fn schema_name() -> Cow<'static, str> {
        "Hidden".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "string", "enum": ["hankel", "evidence"] }, { "type": "integer", "minimum": 0 }] })
    }
}
