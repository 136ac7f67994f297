use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression::decompressed;
use crate::read::limits::{LINE_BYTES, TEXT_BYTES};

/// Opens a file, plain or compressed, as UTF-8 text whose every line ends in LF.
pub(crate) fn open(path: &Path) -> io::Result<impl Read + Send + use<>> {
    let bytes = decompressed(BufReader::with_capacity(1 << 16, File::open(path)?))?;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Lines { text, after_cr: false, line_bytes: 0, total_bytes: 0 }.chain(&b"\n"[..]))
}

/// Turns CR and CRLF into LF, so that lines are counted as an editor does, and enforces the limits on size.
struct Lines<R> {
    text: R,
    after_cr: bool,
    line_bytes: usize,
    total_bytes: u64,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.text.read(buffer)?;
            let kept = self.unify_endings(&mut buffer[..read]);
            self.check(&buffer[..kept])?;
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

impl<R> Lines<R> {
    fn unify_endings(&mut self, block: &mut [u8]) -> usize {
        let (mut next, mut kept) = (0, 0);
        while next < block.len() {
            next += usize::from(std::mem::take(&mut self.after_cr) && block[next] == b'\n');
            let mut end = block.len();
            if let Some(offset) = memchr::memchr(b'\r', &block[next..]) {
                block[next + offset] = b'\n';
                (end, self.after_cr) = (next + offset + 1, true);
            }
            if next != kept {
                block.copy_within(next..end, kept);
            }
            (next, kept) = (end, kept + end - next);
        }
        kept
    }

    fn check(&mut self, block: &[u8]) -> io::Result<()> {
        self.total_bytes += block.len() as u64;
        self.line_bytes = memchr::memrchr(b'\n', block).map_or(self.line_bytes + block.len(), |end| block.len() - end);
        let problem = if memchr::memchr(0, block).is_some() {
            "it is not text. Save it as TSV or CSV, in UTF-8".into()
        } else if self.line_bytes > LINE_BYTES {
            format!("a line is longer than {} MB, which is grn's limit", LINE_BYTES >> 20)
        } else if self.total_bytes > TEXT_BYTES {
            format!("it holds more than {} GB of text, which is grn's limit", TEXT_BYTES >> 30)
        } else {
            return Ok(());
        };
        Err(io::Error::other(problem))
    }
}
