//! The frame of a report, and its figures.

use grn_core::text::{is_unprintable, shorten};
use maud::{DOCTYPE, Html, html};

const NARROWEST_CAPTION: f64 = 320.0;
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("script/elements.js"),
    include_str!("script/tables.js"),
    include_str!("script/figures.js"),
    include_str!("script/views.js"),
    include_str!("script/main.js"),
);

/// `head` goes below the title.
pub fn page(title: &str, head: Html, sections: Vec<(&str, Html)>) -> String {
    let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
                    link rel="icon" href="data:,";
                    title { (title) }
                    style { (Html::from_already_escaped_const(include_str!("report.css"))) }
                }
                body {
                    header { h1 { (title) } nav { @for (index, (name, _)) in sections.iter().enumerate() { a href={ "#part" (index) } { (name) } } } (head) }
    main #view hidden {}
    main #overview {
                    @for (index, (name, body)) in sections.iter().enumerate() { section id={ "part" (index) } { h2 { (name) } (body) } } }
                    script { (Html::from_already_escaped_const(SCRIPT)) }
                }
            }
        };
    // A figure that is saved is XML, in which one control character in a name is fatal.
    page.into_string().replace(|character| !matches!(character, ' '..='~' | '\n') && is_unprintable(character), " ")
}

/// A drawing that carries all its own styling, so that it can be saved as a file.
pub fn figure(name: &str, caption: &str, (width, height): (f64, f64), drawing: Html) -> Html {
    html! {
        figure style={ "width:" (width.ceil().max(NARROWEST_CAPTION)) "px" } {
            div.wide tabindex="0" { svg xmlns="http://www.w3.org/2000/svg" data-name=(name) role="img" aria-label=(caption) width=(width.ceil()) height=(height.ceil())
                viewBox={ "0 0 " (width.ceil()) " " (height.ceil()) } font-family="Helvetica, Arial, sans-serif" font-size="11" fill="#222" {
                rect width="100%" height="100%" fill="#fff" {}
                (drawing)
            } }
            figcaption { (caption) }
        }
    }
}

/// Text at a point. `anchor` is `start`, `middle` or `end`.
pub fn label(x: f64, y: f64, anchor: &str, text: &str) -> Html {
    html! { text x=(px(x)) y=(px(y)) text-anchor=(anchor) { (shorten(text)) } }
}

/// Text that reads upwards.
pub fn upright_label(x: f64, y: f64, anchor: &str, text: &str) -> Html {
    html! { g transform={ "translate(" (px(x)) " " (px(y)) ") rotate(-90)" } { (label(0.0, 0.0, anchor, text)) } }
}

/// A coordinate, with no more digits than can be seen.
pub fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// A message, with what it has in backticks as code.
pub fn prose(text: &str) -> Html {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! { @for (place, part) in text.split(|character| is_paired && character == '`').enumerate() { @if place % 2 == 1 { code { (part) } } @else { (part) } } }
}

/// The link to the view of a `gene`, `module` or `pathway`.
pub fn view(kind: &str, name: &str) -> String {
    let escaped =
        |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") };
    format!("#{kind}={}", name.bytes().map(escaped).collect::<String>())
}

/// About the most room that a label takes at the usual size of 11.
pub fn width_of(text: &str) -> f64 {
    let of_character = |character: char| match character {
        'M' | 'W' | 'm' | 'w' | '\u{2e80}'.. => 10.5,
        'a'..='z' | '0'..='9' | ' ' | '.' | ',' | '-' | 'I' => 6.0,
        _ => 7.8,
    };
    text.chars().map(of_character).sum()
}

/// The text, or as much of it as fits with an ellipsis.
pub fn fitted(text: &str, room: f64) -> String {
    if width_of(text) <= room {
        return text.into();
    }
    let fits = |&end: &usize| width_of(&text[..end]) + width_of("…") <= room;
    format!("{}…", &text[..text.char_indices().map(|(end, _)| end).take_while(fits).last().unwrap_or(0)])
}
