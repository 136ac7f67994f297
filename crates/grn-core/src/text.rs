//! Phrases that messages share.

/// A number with its noun: `1 gene`, `2,355 genes`, `3 series`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 || noun.ends_with('s') { "" } else { "s" };
    format!("{} {noun}{ending}", thousands(number))
}

/// A number with commas between its thousands.
pub fn thousands(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1000), number % 1000) }
}

/// A number rounded to at least this many significant digits.
pub fn significant(value: f64, digits: i32) -> String {
    if value != 0.0 && !(1e-4..1e9).contains(&value.abs()) {
        return format!("{value:.0$e}", digits as usize - 1);
    }
    let decimals = if value == 0.0 { 0 } else { digits - 1 - value.abs().log10().floor() as i32 };
    format!("{value:.0$}", decimals.max(0) as usize)
}

/// The first few names, and how many more there are.
pub fn examples(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(|name| shorten(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), thousands(more)),
    }
}

/// Text from a file, cut to a length that fits a message, and without characters that steer a terminal.
pub fn shorten(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let head: String = characters.by_ref().take(LONGEST).collect();
    if characters.next().is_some() { head + "..." } else { head }
}

/// Text with spaces for the characters that XML and line-based formats cannot hold.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, " ")
}

/// Whether XML and line-based formats cannot hold a character.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// The candidate that is spelled most like `name`.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |candidate: &str| strsim::normalized_damerau_levenshtein(&name, &candidate.to_lowercase());
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1)
}

/// Says that there is no `what` called `name`, and what there is.
pub fn unknown(what: &str, name: &str, valid: &[&str]) -> String {
    match nearest(name, valid.iter().copied()) {
        Some(nearest) => {
            format!("unknown {what} `{name}`. Did you mean `{nearest}`? The choices are {}", valid.join(", "))
        }
        None => format!("unknown {what} `{name}`: there is none to choose"),
    }
}
