use std::collections::VecDeque;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use csv::ByteRecord;

use super::{dialect, source};
use crate::memory::Frame;
use crate::{Error, Result, spreadsheet};

/// The line of the first row of a table in memory, whose header is line 1.
pub(crate) const FIRST_BODY_LINE: usize = 2;
const IN_MEMORY: &str = "in-memory";

/// The rows of a table that are not blank, with a look ahead at the first ones.
pub(crate) struct Rows {
    pub path: PathBuf,
    /// How the cells were separated, in words.
    pub dialect: &'static str,
    /// A choice that was made in opening the file.
    pub notice: Option<String>,
    /// The table in memory that the rows spell out, if there is one.
    pub frame: Option<Arc<Frame>>,
    ahead: VecDeque<Row>,
    rest: Box<dyn Iterator<Item = Result<Row>> + Send>,
}

/// The cells of one line.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: usize,
    pub cells: ByteRecord,
}

impl Rows {
    /// Opens a text file and finds its separator.
    pub fn open(path: &Path) -> Result<Self> {
        let mut text = source::open(path).map_err(Error::cannot("open", path))?;
        let start = first_lines(&mut text).map_err(Error::cannot("read", path))?;
        let separator = dialect::separator(&start);
        let mut reader = dialect::reader(Cursor::new(start).chain(text), separator);
        let (owned_path, mut cells) = (path.to_owned(), ByteRecord::new());
        let rows = std::iter::from_fn(move || match reader.read_byte_record(&mut cells) {
            Ok(false) => None,
            Ok(true) => {
                let breaks_inside = memchr::memchr_iter(b'\n', cells.as_slice()).count();
                let line = (reader.position().line() as usize).saturating_sub(1 + breaks_inside).max(1);
                // Columns that are aligned with spaces have no empty cells.
                let cells = if separator == b' ' {
                    cells.iter().filter(|cell| !cell.is_empty()).collect()
                } else {
                    cells.clone()
                };
                Some(Ok(Row { line, cells }))
            }
            Err(error) => {
                Some(Err(Error::at(&owned_path, reader.position().line() as usize, format!("cannot read it: {error}"))))
            }
        });
        let dialect = match separator {
            b'\t' => "tab-separated",
            b',' => "comma-separated",
            b';' => "semicolon-separated",
            b'|' => "bar-separated",
            _ => "space-separated",
        };
        Self::new(path, dialect, rows)
    }

    /// A table in memory. A row is spelled out only when it is asked for.
    pub fn of_frame(path: &Path, frame: &Arc<Frame>) -> Result<Self> {
        let (own, width) = (frame.clone(), frame.headers().len());
        let body = (0..frame.rows())
            .map(move |row| Row::new(FIRST_BODY_LINE + row, (0..width).map(|column| own.text(row, column))));
        let rows = std::iter::once(Row::new(1, frame.headers().iter())).chain(body);
        Ok(Self { frame: Some(frame.clone()), ..Self::new(path, IN_MEMORY, rows.map(Ok))? })
    }

    /// Lines in memory.
    pub fn of_lines(path: &Path, lines: Arc<[Vec<String>]>) -> Result<Self> {
        Self::new(path, IN_MEMORY, (0..lines.len()).map(move |line| Ok(Row::new(line + 1, lines[line].iter()))))
    }

    /// Rows from any source. There is at least one.
    pub fn new(
        path: &Path,
        dialect: &'static str,
        rows: impl Iterator<Item = Result<Row>> + Send + 'static,
    ) -> Result<Self> {
        const MOST_ROWS: usize = 500;
        const MOST_CELLS: usize = 100_000;
        let mut rest = Box::new(rows.filter(|row| !row.as_ref().is_ok_and(|row| row.filled().next().is_none())));
        let (mut ahead, mut cells) = (VecDeque::new(), 0);
        while ahead.len() < MOST_ROWS && (cells < MOST_CELLS || ahead.len() < 12) {
            let Some(row) = rest.next().transpose()? else { break };
            cells += row.len();
            ahead.push_back(row);
        }
        if ahead.is_empty() {
            return Err(Error::at(path, 1, "the file is empty. Check that it was saved or copied whole"));
        }
        Ok(Self { path: path.into(), dialect, notice: None, frame: None, ahead, rest })
    }

    pub fn with_notice(self, notice: Option<String>) -> Self {
        Self { notice, ..self }
    }

    /// The next row, which a format must have.
    pub fn require(&mut self, what: &str) -> Result<Row> {
        self.next().unwrap_or_else(|| {
            Err(Error::new(&self.path, format!("the file ends before {what}. Check that it was copied whole")))
        })
    }

    /// The first rows that have not been taken yet.
    pub fn ahead(&self) -> &VecDeque<Row> {
        &self.ahead
    }

    /// Drops the first `count` rows of those ahead.
    pub fn discard(&mut self, count: usize) {
        self.ahead.drain(..count.min(self.ahead.len()));
    }

    /// A problem on a line of this file.
    pub fn error(&self, line: usize, problem: impl std::fmt::Display) -> Error {
        Error::at(&self.path, line, problem)
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.ahead.pop_front().map(Ok).or_else(|| self.rest.next())
    }
}

/// Enough of a file to show its separator, however long its lines.
fn first_lines(text: &mut impl Read) -> io::Result<Vec<u8>> {
    let (mut start, mut lines) = (Vec::new(), 0);
    while lines < 12 {
        let read = text.by_ref().take(1 << 16).read_to_end(&mut start)?;
        if read == 0 {
            break;
        }
        lines += memchr::memchr_iter(b'\n', &start[start.len() - read..]).count();
    }
    Ok(start)
}

impl Row {
    fn new(line: usize, cells: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let mut row = Self { line, cells: ByteRecord::new() };
        cells.for_each(|cell| row.cells.push_field(spreadsheet::protect(cell.as_ref()).as_bytes()));
        row
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Adds empty cells up to this width.
    pub fn pad(&mut self, width: usize) {
        (self.len()..width).for_each(|_| self.cells.push_field(b""));
    }

    /// A cell without the spaces around it; empty past the end of the row.
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default().trim_ascii()
    }

    /// The columns that hold something.
    pub fn filled(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len()).filter(|&column| !self.cell(column).is_empty())
    }

    /// The number of cells up to the last that holds something.
    pub fn span(&self) -> usize {
        self.filled().next_back().map_or(0, |last| last + 1)
    }

    /// Whether the row starts with `#`.
    pub fn is_comment(&self) -> bool {
        self.cell(0).starts_with(b"#")
    }

    /// A cell as a name or label.
    pub fn text(&self, column: usize, path: &Path) -> Result<String> {
        let text = str::from_utf8(self.cell(column)).map_err(|_| {
            Error::at(
                path,
                self.line,
                format!("column {} is not UTF-8 text. Save the file with the UTF-8 encoding", column + 1),
            )
        })?;
        if text.matches('\n').count() > 20 {
            return Err(Error::at(
                path,
                self.line,
                "a quotation mark opens here and is not closed. Remove or close it",
            ));
        }
        // A CSV reader takes a quote after a space for text.
        let text = text
            .strip_prefix('"')
            .and_then(|inner| inner.strip_suffix('"'))
            .filter(|inner| !inner.contains('"'))
            .unwrap_or(text);
        Ok(spreadsheet::restore(text.trim()).into())
    }

    /// Every cell as text.
    pub fn texts(&self, path: &Path) -> Result<Vec<String>> {
        (0..self.len()).map(|column| self.text(column, path)).collect()
    }
}
