use std::io::Read;

use super::is_number;

/// A CSV reader for text whose lines end in LF.
pub(super) fn reader<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .terminator(csv::Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text)
}

/// Finds the separator from the start of a file.
pub(super) fn separator(start: &[u8]) -> u8 {
    // Text holds commas and spaces for many reasons, but tabs for one only.
    if merit(start, b'\t').is_some() {
        return b'\t';
    }
    let ranked = b"|,;".iter().copied().filter_map(|separator| Some((merit(start, separator)?, separator)));
    ranked.max_by_key(|(merit, _)| *merit).map_or(b' ', |(_, separator)| separator)
}

/// For a separator that splits most rows: the numbers that it sets free, and the rows as wide as the one before.
fn merit(start: &[u8], separator: u8) -> Option<(usize, usize)> {
    let (mut rows, mut split, mut numbers, mut steady, mut width) = (0, 0, 0, 0, 0);
    for record in reader(start, separator).into_byte_records().map_while(Result::ok).take(200) {
        if record.len() == 1 && (record[0].trim_ascii().is_empty() || record[0].starts_with(b"#")) {
            continue;
        }
        rows += 1;
        split += usize::from(record.len() > 1);
        numbers += record.iter().take(50).filter(|cell| is_number(cell)).count();
        steady += usize::from(record.len() == std::mem::replace(&mut width, record.len()));
    }
    (split > 0 && 2 * split >= rows).then_some((numbers, steady))
}
