//! What a cell beside an edge can say.

use grn_core::Sign;

use crate::read::text::{Decimal, is_missing, is_number};

/// A number, or 1 and 0 for yes and no.
pub fn value(cell: &[u8], decimal: Decimal) -> Result<f64, &'static str> {
    match (decimal.parse(cell), answer(cell)) {
        (Ok(value), _) if !value.is_nan() => Ok(value),
        (_, Some(answer)) => Ok(answer.into()),
        _ if sign_word(cell).is_some() => Ok(1.0),
        _ => Err("is not a finite number. Give each edge a value, or leave the column out"),
    }
}

pub fn answer(cell: &[u8]) -> Option<bool> {
    let words = [("true", true), ("yes", true), ("false", false), ("no", false)];
    words.into_iter().find(|(word, _)| cell.eq_ignore_ascii_case(word.as_bytes())).map(|(_, answer)| answer)
}

/// The sign in a cell such as `+` or `Repression`.
pub fn sign_word(cell: &[u8]) -> Option<Sign> {
    match cell.to_ascii_lowercase().as_slice() {
        b"+" | b"activation" | b"activator" | b"activates" => Some(Sign::Plus),
        b"-" | b"repression" | b"repressor" | b"represses" | b"inhibition" | b"inhibits" => Some(Sign::Minus),
        b"?" | b"+-" | b"-+" | b"+/-" | b"unknown" | b"dual" => Some(Sign::Unknown),
        _ => None,
    }
}

/// The sign in a column of signs, where a number has one too.
pub fn sign(cell: &[u8]) -> Sign {
    sign_word(cell).unwrap_or_else(|| Decimal::Auto.parse(cell).map_or(Sign::Unknown, Sign::of))
}

/// DoRothEA's levels of confidence, from A to E, as decoupler weighs them: 1, 1/2 and so on.
pub fn confidence(cell: &[u8]) -> Option<f64> {
    match cell {
        [level @ b'A'..=b'E'] => Some(f64::from(level - b'A' + 1).recip()),
        _ => None,
    }
}

/// Whether a cell is text that says nothing about an edge's value.
pub fn is_word(cell: &[u8]) -> bool {
    !is_missing(cell) && !is_number(cell) && value(cell, Decimal::Point).is_err()
}
