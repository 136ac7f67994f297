//! What the page holds for its scripts: gzip in base64, which no text of a user's can break out of.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Html, html};
use serde::Serialize;

pub fn bytes(bytes: &[u8]) -> String {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    BASE64_STANDARD
        .encode(packed.write_all(bytes).and_then(|()| packed.finish()).expect("memory takes all that is written"))
}

pub fn json(value: &impl Serialize) -> String {
    bytes(&serde_json::to_vec(value).expect("all keys are text"))
}

/// A part of the view of a `module` or of an `activity`, drawn in advance.
pub fn part(kind: &str, name: &str, content: Html) -> Html {
    html! { template data-part=(kind) data-name=(name) data-packed=(bytes(content.into_string().as_bytes())) {} }
}
