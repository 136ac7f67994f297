//! Keeps names from becoming formulas when a table opens in a spreadsheet.

use std::borrow::Cow;

/// Puts an apostrophe before text that a spreadsheet would run.
pub(crate) fn protect(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`protect`].
pub(crate) fn restore(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

/// Apostrophes in front are looked through, so that a name that already has one also comes back whole.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['=', '@', '\t', '\r'])
        || (text.starts_with(['+', '-']) && text.len() > 1 && text.parse::<f64>().is_err())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_guarded_and_come_back() {
        for (name, written) in
            [("=A1", "'=A1"), ("@x", "'@x"), ("-a", "'-a"), ("'=A1", "''=A1"), ("+", "+"), ("-2", "-2"), ("'a", "'a")]
        {
            assert_eq!((protect(name).as_ref(), restore(written)), (written, name));
        }
    }
}
