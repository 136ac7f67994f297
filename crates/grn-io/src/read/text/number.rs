use grn_core::prepare::LARGEST_VALUE;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decimal {
    /// Whatever the file's numbers show.
    #[default]
    Auto,
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// Whether a value cell says that there is no value.
pub(crate) fn is_missing(cell: &[u8]) -> bool {
    const SPELLINGS: [&str; 13] =
        ["", "na", "n/a", "nan", "-nan", "null", "none", "#n/a", "<na>", "-", ".", "?", "missing"];
    let cell = cell.trim_ascii();
    SPELLINGS.iter().any(|spelling| cell.eq_ignore_ascii_case(spelling.as_bytes()))
}

/// Whether a cell is a number with either decimal mark.
pub(crate) fn is_number(cell: &[u8]) -> bool {
    plain(cell).is_some() || Decimal::Point.spelled(cell).is_some() || Decimal::Comma.spelled(cell).is_some()
}

impl Decimal {
    /// The mark that more of the cells need. Stays `Auto` if they all read either way.
    pub(crate) fn detect<'a>(self, cells: impl Iterator<Item = &'a [u8]>) -> Self {
        if self != Self::Auto {
            return self;
        }
        let (mut point, mut comma) = (0, 0);
        for cell in cells.filter(|cell| memchr::memchr2(b'.', b',', cell).is_some()).take(2000) {
            let (as_point, as_comma) = (Self::Point.spelled(cell).is_some(), Self::Comma.spelled(cell).is_some());
            point += usize::from(as_point && !as_comma);
            comma += usize::from(as_comma && !as_point);
        }
        match point.cmp(&comma) {
            std::cmp::Ordering::Greater => Self::Point,
            std::cmp::Ordering::Less => Self::Comma,
            std::cmp::Ordering::Equal => Self::Auto,
        }
    }

    /// Whether cells that read either way look like counts with points between their thousands: many with three digits
    /// after a point, beside some with no point at all.
    pub(crate) fn may_group_by_points<'a>(cells: impl Iterator<Item = &'a [u8]>) -> bool {
        let (pointed, whole): (Vec<&[u8]>, Vec<&[u8]>) =
            cells.filter(|cell| is_number(cell)).take(2000).partition(|cell| cell.contains(&b'.'));
        pointed.len() >= 20 && whole.iter().any(|cell| *cell != b"0")
    }

    /// The value of a cell, NaN if it is missing, or what is wrong with it.
    #[inline]
    pub(crate) fn parse(self, cell: &[u8]) -> Result<f64, &'static str> {
        // Most cells of a table of counts.
        if let [digit @ b'0'..=b'9'] = cell {
            return Ok((digit - b'0').into());
        }
        match plain(cell) {
            Some(value) if self != Self::Comma && value.abs() <= LARGEST_VALUE => Ok(value),
            _ => self.parse_slowly(cell),
        }
    }

    fn parse_slowly(self, cell: &[u8]) -> Result<f64, &'static str> {
        if is_missing(cell) {
            return Ok(f64::NAN);
        }
        let value = match (self, Self::Point.spelled(cell), Self::Comma.spelled(cell)) {
            (Self::Auto, Some(_), Some(_)) if cell.contains(&b',') => {
                return Err(
                    "may have a decimal comma or a thousands separator. Say which, with `decimal`: comma or point",
                );
            }
            (Self::Auto | Self::Point, Some(value), _) | (Self::Auto | Self::Comma, _, Some(value)) => value,
            (_, None, None) => return Err("is not a number. Correct it, or write NA for a missing value"),
            _ => return Err("has another decimal mark than the other numbers. Use one mark throughout"),
        };
        if value.abs() <= LARGEST_VALUE {
            Ok(value)
        } else {
            Err("is infinite or too large. Correct it, or write NA for a missing value")
        }
    }

    /// Reads a number as spreadsheets show it: with this mark, digits grouped in threes, or a typographic minus.
    fn spelled(self, cell: &[u8]) -> Option<f64> {
        let (mark, grouping) = if self == Self::Comma { (',', '.') } else { ('.', ',') };
        let text = str::from_utf8(cell).ok()?.trim();
        let unsigned = text.strip_prefix(['-', '\u{2212}']);
        let digits = unsigned.unwrap_or(text);
        let (whole, rest) = digits.split_at(digits.find([mark, 'e', 'E']).unwrap_or(digits.len()));
        let mut groups = whole.split([grouping, ' ', '\'', '\u{2019}', '\u{a0}', '\u{202f}']);
        let first = groups.next()?;
        let mut number = String::from(first);
        for group in groups {
            if group.len() != 3 || !(1..=3).contains(&first.len()) || first.starts_with('0') {
                return None;
            }
            number.push_str(group);
        }
        number.extend(rest.chars().map(|character| if character == mark { '.' } else { character }));
        let value = plain(number.as_bytes()).filter(|_| !rest.contains(grouping) && !number.starts_with('-'))?;
        Some(if unsigned.is_some() { -value } else { value })
    }
}

#[inline]
fn plain(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell).ok().filter(|value: &f64| !value.is_nan())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(cells: &[&str]) -> Result<Vec<f64>, &'static str> {
        let decimal = Decimal::Auto.detect(cells.iter().map(|cell| cell.as_bytes()));
        cells.iter().map(|cell| decimal.parse(cell.as_bytes())).collect()
    }

    #[test]
    fn the_other_cells_settle_a_comma() {
        assert_eq!(column(&["1,234", "0,5", "1.000,25", "-1,5e-2"]), Ok(vec![1.234, 0.5, 1000.25, -0.015]));
        assert_eq!(column(&["1,234", "0.5", " \u{2212}1 000.25"]), Ok(vec![1234.0, 0.5, -1000.25]));
        assert_eq!(column(&["1.234", "12"]), Ok(vec![1.234, 12.0]));
        assert!(column(&["1,234", "12"]).unwrap_err().contains("Say which"));
        assert!(column(&["1.5", "2.5", "1,5"]).unwrap_err().contains("another decimal mark"));
    }

    #[test]
    fn words_and_infinities_are_refused() {
        for cell in ["high", "Inf", "-inf", "1e300", "1.2.3", "--1", "1 2"] {
            assert!(column(&[cell]).is_err(), "{cell}");
        }
    }
}
