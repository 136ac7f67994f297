//! Reads an expression table with genes in rows or in columns.

use crate::config::GenesIn;
use grn_core::text::{count, examples};
use grn_core::{Annotation, Profiles};

use super::long::Long;
use crate::read::alterations;
use crate::read::clues::Clues;
use crate::read::grid::{Columns, Grid};
use crate::read::header::Header;
use crate::read::layout::{Layout, orient};
use crate::read::matrix::Matrix;
use crate::read::sheet::Sheet;
use crate::read::text::{Decimal, Row, Rows, is_number};
use crate::read::time::Time;
use crate::read::words::{Role, key, role};
use crate::{Error, Result};
use grn_core::names::groups;

pub(super) fn read(mut rows: Rows, clues: &Clues) -> Result<Matrix> {
    let header = one_sample(&rows).map_or_else(|| Header::take(&mut rows), Ok)?;
    if let Some(format) = alterations::format_of(&header) {
        return Err(
            rows.error(header.line, format!("this is {format}, and no matrix of values. Give it with --alterations"))
        );
    }
    if let Some(long) = Long::of(&header, &rows) {
        return long.read(rows, &header, clues);
    }
    // PCL has rows of weights below its header.
    let weights = rows.ahead().iter().take_while(|row| [&b"EWEIGHT"[..], b"EORDER"].contains(&row.cell(0))).count();
    rows.discard(weights);
    let layout = Layout::of(&header, &rows, clues)?;
    read_body(rows, &header, &layout, clues)
}

/// htseq-count writes a name and a count on each line, and no header. The file's name is then the sample's.
fn one_sample(rows: &Rows) -> Option<Header> {
    let is_count = |row: &Row| row.span() == 2 && !is_number(row.cell(0)) && row.cell(1).iter().all(u8::is_ascii_digit);
    let corner = rows.ahead()[0].text(0, &rows.path).ok().filter(|corner| !corner.is_empty() && role(corner).is_none());
    let sample = rows.path.file_prefix().filter(|_| corner.is_some() && rows.ahead().iter().all(is_count))?;
    Some(Header { line: 1, names: vec!["gene".into(), sample.to_string_lossy().into()], first: 0 })
}

/// Reads the rows below a header whose layout is known.
pub(super) fn read_body(rows: Rows, header: &Header, layout: &Layout, clues: &Clues) -> Result<Matrix> {
    let (path, dialect, notice) = (rows.path.clone(), rows.dialect, rows.notice.clone());
    let column_names: Vec<String> = layout.numbers.iter().map(|&column| header.names[column].clone()).collect();
    let corner = layout.names.map(|column| header.names[column].as_str());
    let is_labelled = corner.is_some_and(|corner| role(corner).is_some() || ["", "id"].contains(&key(corner).as_str()));
    if !is_labelled && holds_measurements(&column_names, corner.is_some()) {
        return Err(
            rows.error(header.line, "the first row holds values, not names. Add a header or, if these are names, write `gene` in the corner cell")
        );
    }
    let cells = rows.ahead().iter().flat_map(|row| layout.numbers.iter().map(|&column| row.cell(column)));
    let decimal = clues.config.decimal.detect(cells.clone());
    if decimal == Decimal::Auto && rows.frame.is_none() && Decimal::may_group_by_points(cells) {
        return Err(rows.error(header.line + 1, "the points in these numbers may separate thousands. Say which mark is the decimal one, with `decimal`: comma or point"));
    }
    let by_rows = matches!(layout.genes_in, Some((GenesIn::Rows, _)));
    let labels = layout.names.iter().chain(layout.details.iter().filter(|_| !by_rows)).copied().collect();
    let Grid { mut labels, values, lines, summaries } =
        Grid::read(rows, header, &Columns { labels, numbers: layout.numbers.clone(), decimal })?;
    let row_names = layout.names.map(|_| labels.remove(0).labels);
    let (genes_in, reason) =
        layout.genes_in.unwrap_or_else(|| orient(row_names.as_deref().unwrap_or_default(), &column_names, clues));

    let mut matrix = Matrix::new(&path, format!("{dialect} table"));
    matrix.sheet.decimal = decimal;
    matrix.notices.extend(notice);
    if !summaries.is_empty() {
        matrix.notices.push(format!(
            "skipped {} of totals or counters: {}",
            count(summaries.len(), "row"),
            examples(&summaries)
        ));
    }
    if lines.is_empty() {
        return Err(Error::at(&path, header.line, "no row of values follows this header"));
    }
    if let Some(row) = row_names.iter().flatten().position(String::is_empty) {
        return Err(Error::at(&path, lines[row], "this row has values but no name. Name it or remove it"));
    }
    if genes_in == GenesIn::Rows {
        if !layout.details.is_empty() {
            let names = layout.details.iter().map(|&column| &header.names[column]);
            matrix.notices.push(format!(
                "skipped {} without expression values: {}",
                count(names.len(), "column"),
                examples(names)
            ));
        }
        matrix.orientation = format!("genes in rows, by {reason}");
        matrix.sheet.columns = design_in_names(&column_names, decimal);
        matrix.sheet.is_incidental = true;
        matrix.expression = Profiles::new(row_names.unwrap_or_default(), column_names.len(), values).into();
        (matrix.samples, matrix.gene_lines) = (Some(column_names), lines);
    } else {
        let genes = column_names.len();
        matrix.orientation = format!("genes in columns, by {reason}");
        matrix.expression =
            Profiles::from_fn(column_names, lines.len(), |gene, sample| values[sample * genes + gene]).into();
        matrix.sheet = Sheet { columns: labels, lines, ..matrix.sheet };
        matrix.samples = row_names.or_else(|| matrix.sheet.with_role(Role::Sample).map(|column| column.labels.clone()));
        (matrix.stacked, matrix.gene_lines) = (true, vec![header.line; genes]);
    }
    Ok(matrix)
}

/// Whether names look like a row of measurements. Numbers that rise are times or positions. Others are values if the
/// corner holds a name like a gene's, or if most are fractions.
fn holds_measurements(names: &[String], has_corner: bool) -> bool {
    let values: Option<Vec<f64>> = names.iter().map(|name| Decimal::Auto.parse(name.as_bytes()).ok()).collect();
    values.is_some_and(|values| {
        let rise = values.is_sorted_by(|a, b| a < b) && (!has_corner || values[0] <= 1.0);
        !rise && (has_corner || 2 * values.iter().filter(|value| value.fract() != 0.0).count() > values.len())
    })
}

/// A time column if every sample's name is a time, and a replicate column too if they are like `2h_rep1`.
fn design_in_names(names: &[String], decimal: Decimal) -> Vec<Annotation> {
    let column = |name: &str, labels: Vec<String>| Annotation { name: name.into(), labels };
    if let Some(times) = names.iter().map(|name| Time::parse(name, decimal)).collect::<Option<Vec<Time>>>() {
        // Bare numbers are more often IDs or positions, unless they rise from zero in steps other than 1.
        let rise_from_zero = times[0].value == 0.0 && times.is_sorted_by(|a, b| a.value <= b.value);
        let are_positions = times.iter().zip(0..).all(|(time, position)| time.value == f64::from(position));
        // 1D and 2H are wells or patients, unless they count from zero.
        let are_codes = names
            .iter()
            .all(|name| name.trim_start_matches(|c: char| c.is_ascii_digit()).chars().all(|c| c.is_ascii_uppercase()))
            && times.iter().all(|time| time.value != 0.0);
        let are_times =
            (times.iter().any(|time| time.unit.is_some()) && !are_codes) || (rise_from_zero && !are_positions);
        return if are_times { vec![column("time", names.to_vec())] } else { Vec::new() };
    }
    let split = |name: &String| {
        let mut words: Vec<&str> = name.split(['_', '-', ' ']).collect();
        let time = words
            .remove(words.iter().position(|word| Time::parse(word, decimal).is_some_and(|time| time.unit.is_some()))?);
        Some((time.to_owned(), words.join("_")))
    };
    let Some((times, rest)) = names.iter().map(split).collect::<Option<(Vec<String>, Vec<String>)>>() else {
        return Vec::new();
    };
    let names_series = groups(&rest).iter().all(|series| series.len() > 1);
    if names_series { vec![column("time", times), column("replicate", rest)] } else { Vec::new() }
}
