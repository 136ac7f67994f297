//! Unpacks gzip, bzip2, xz and zstd. Parallel compressors write several streams in a row, and all are read.
//!
//! niffler does not serve here: it takes a list that starts with the gene BZW1 for bzip2, and reads one xz stream only.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The endings that compressors add to a file's name.
pub(crate) const ENDINGS: [&str; 4] = [".gz", ".bz2", ".xz", ".zst"];

/// The bytes of a file, unpacked if its first ones name a compression.
pub(super) fn decompressed(mut file: impl BufRead + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    Ok(match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Box::new(lzma_rust2::XzReader::new(file, true)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(Zstd { file, frame: FrameDecoder::new() })
        }
        _ => Box::new(file),
    })
}

/// Every frame of a zstd file. The library's own reader stops after one.
struct Zstd<R> {
    file: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                self.frame
                    .decode_blocks(&mut self.file, BlockDecodingStrategy::UptoBlocks(1))
                    .map_err(io::Error::other)?;
                continue;
            }
            if self.frame.get_checksum_from_data().is_some_and(|sum| Some(sum) != self.frame.get_calculated_checksum())
            {
                return Err(io::Error::other("its checksum is wrong, so it is damaged"));
            }
            if self.file.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match self.frame.reset(&mut self.file) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                    io::copy(&mut self.file.by_ref().take(length.into()), &mut io::sink())?;
                }
                started => started.map_err(io::Error::other)?,
            }
        }
        self.frame.read(buffer)
    }
}
