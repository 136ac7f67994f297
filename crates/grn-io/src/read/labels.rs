//! The spellings of one label in a column of the sheet.

use grn_core::names::groups;

use super::text::Decimal;

/// What the spellings of one label have in common.
pub(crate) fn spelling(label: &str) -> String {
    let letters: Vec<char> = label.chars().collect();
    // `A`, `a`, `Aa` and `AA` are different alleles and genotypes.
    let is_genotype = letters.len() <= 2 && letters.iter().all(|letter| letter.eq_ignore_ascii_case(&letters[0]));
    match Decimal::Point.parse(label.as_bytes()) {
        Ok(number) if !number.is_nan() => number.to_string(),
        _ if is_genotype => label.into(),
        _ => label.to_lowercase(),
    }
}

/// Each label in the spelling that most of its like have.
pub(crate) fn usual_spellings(labels: &[impl AsRef<str>]) -> Vec<&str> {
    let given: Vec<&str> = labels.iter().map(AsRef::as_ref).collect();
    let mut written = groups(&given);
    written.sort_by_key(|same| std::cmp::Reverse((same.len(), given[same[0]])));
    let mut usual = given.clone();
    for alike in groups(written.iter().map(|same| spelling(given[same[0]]))) {
        let commonest = given[written[alike[0]][0]];
        alike.iter().flat_map(|&way| &written[way]).for_each(|&place| usual[place] = commonest);
    }
    usual
}
