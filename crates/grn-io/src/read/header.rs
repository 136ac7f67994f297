use grn_core::text::count;

use super::text::{Row, Rows, is_number};
use super::words::key;
use crate::{Error, Result};

/// The names of a table's columns.
pub(crate) struct Header {
    pub line: usize,
    /// One name for each column. The corner that R leaves out is an empty name.
    pub names: Vec<String>,
    /// The first column that holds anything: a table may sit anywhere on a sheet.
    pub first: usize,
}

impl Header {
    /// Takes the header, and any title or comments above it, off `rows`.
    pub fn take(rows: &mut Rows) -> Result<Self> {
        rows.discard(title_rows(rows));
        let row = rows.ahead()[0].clone();
        rows.discard(1);
        if rows.ahead().is_empty() {
            return Err(
                rows.error(row.line, "there is one row only. A table needs a header, and rows of values below it")
            );
        }
        let mut names = row.texts(&rows.path)?;
        names[0] = names[0].trim_start_matches(['#', ' ']).into();
        names.truncate(row.span());
        let below = rows.ahead();
        let first = below.iter().chain([&row]).filter_map(|row| row.filled().next()).min().unwrap_or(0);
        if first >= names.len() {
            return Err(rows.error(row.line, "this row is no header"));
        }
        let most = |holds: &dyn Fn(&Row) -> bool| 2 * below.iter().filter(|row| holds(row)).count() > below.len();
        if !names[first].is_empty() && most(&|below| below.span() == row.span() + 1) {
            names.insert(first, String::new());
        }
        Ok(Self { line: row.line, names, first })
    }

    /// The column that has the first of these [`key`]s.
    pub fn find(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|wanted| self.names.iter().position(|name| key(name) == *wanted))
    }

    /// Refuses a row with too few cells, or with something past the last column.
    pub fn check_width(&self, row: &Row, path: &std::path::Path) -> Result<()> {
        let width = self.names.len();
        if row.len() >= width && row.span() <= width {
            return Ok(());
        }
        let found = count(if row.len() < width { row.len() } else { row.span() }, "cell");
        let problem = format!(
            "this row has {found}, and the header on line {} has {width}. Give each row one cell for each column, with NA for a missing value",
            self.line
        );
        Err(Error::at(path, row.line, problem))
    }
}

/// The number of rows above the first that is about as wide as the table.
pub(crate) fn title_rows(rows: &Rows) -> usize {
    let ahead = rows.ahead();
    let mut widths: Vec<usize> = ahead.iter().filter(|row| !row.is_comment()).map(|row| row.filled().count()).collect();
    widths.sort_unstable();
    let Some(&width) = widths.get(widths.len() * 2 / 3) else { return 0 };
    let has_number = |row: &Row| row.cells.iter().any(is_number);
    let starts_table = |index: usize| {
        let (row, filled) = (&ahead[index], ahead[index].filled().count());
        // Words that are followed by a full row of words, and then by numbers, are a title that holds a separator.
        let header_follows = match (ahead.get(index + 1), ahead.get(index + 2)) {
            (Some(next), Some(after)) => {
                !has_number(next)
                    && has_number(after)
                    && next.filled().count() + 1 >= width.max(3)
                    && next.filled().count() != filled
            }
            _ => false,
        };
        let wide = if row.is_comment() {
            filled == width
        } else {
            filled + 1 >= width || (filled > 2 && 4 * filled > 3 * width)
        };
        // Over two columns, a lone name with an empty corner, or with numbers below it, is a header and no title.
        let is_lone_name =
            width == 2 && (row.span() == 2 || ahead.get(index + 1).is_some_and(|next| is_number(next.cell(1))));
        wide && (filled >= width.min(2) || is_lone_name) && !header_follows
    };
    (0..ahead.len()).find(|&index| starts_table(index)).unwrap_or(0)
}
