//! Times as people write them: `0`, `15min`, `1.5 h`, `T30`, `day 2`, `01:30:00`.

use crate::read::text::Decimal;
use crate::read::words::seconds;

/// A number, with the length of its unit in seconds if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Time {
    pub value: f64,
    pub unit: Option<f64>,
}

impl Time {
    pub fn parse(text: &str, decimal: Decimal) -> Option<Self> {
        let text = text.trim();
        if let [hours, minutes, seconds] =
            text.split(':').map(|part| part.parse::<u32>().ok().map(f64::from)).collect::<Vec<_>>()[..]
        {
            return Some(Self { value: 60.0 * hours? + minutes? + seconds? / 60.0, unit: Some(60.0) });
        }
        let is_word = |character: char| character.is_alphabetic() || character == '_' || character == ' ';
        let rest = text.trim_start_matches(is_word);
        let number = rest.trim_end_matches(is_word);
        let value = decimal.parse(number.as_bytes()).ok().filter(|value| !value.is_nan())?;
        let word = |part: &str| part.trim_matches(['_', ' ']).to_lowercase();
        let (before, after) = (word(&text[..text.len() - rest.len()]), word(&rest[number.len()..]));
        // R puts an X before a name that starts with a digit.
        let unit = match (["", "t", "x", "tp", "time", "zt", "ct"].contains(&before.as_str()), after.is_empty()) {
            (true, true) => None,
            (true, false) => Some(seconds(&after)?),
            // S1, M2 and W3 are far more often labels than times.
            (false, true) => Some(seconds(&before).filter(|_| before.len() > 1 || before == "d")?),
            (false, false) => return None,
        };
        Some(Self { value, unit })
    }

    /// The unit in which to count `times`: that of their column, else the shortest among them.
    pub fn common_unit(times: impl Iterator<Item = Self>, of_column: Option<f64>) -> Option<f64> {
        of_column.or_else(|| times.filter_map(|time| time.unit).min_by(f64::total_cmp))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_units_before_and_after() {
        let parse = |text| Time::parse(text, Decimal::Auto).map(|time| (time.value, time.unit));
        assert_eq!(parse("15min"), Some((15.0, Some(60.0))));
        assert_eq!(parse("1,5 Hours"), Some((1.5, Some(3600.0))));
        assert_eq!(parse("day 2"), Some((2.0, Some(86_400.0))));
        assert_eq!(parse("T30"), Some((30.0, None)));
        assert_eq!(parse("-1e1"), Some((-10.0, None)));
        assert_eq!(parse("01:30:00"), Some((90.0, Some(60.0))));
        assert_eq!([parse("S1"), parse("early"), parse("3 mM"), parse("")], [None; 4]);
    }
}
