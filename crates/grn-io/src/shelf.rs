//! Where the values of many cells wait between passes.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use grn_core::{Invalid, Shelf};
use tempfile::SpooledTempFile;

/// Up to this many bytes stay in memory.
const IN_MEMORY: usize = 32 << 20;

/// A shelf that moves into a temporary file as it grows. The file has no name, so nothing is left however the process ends.
#[derive(Debug)]
pub struct TemporaryShelf(Mutex<Content>);

#[derive(Debug)]
struct Content {
    file: SpooledTempFile,
    /// Where each piece starts, and where the last one ends.
    bounds: Vec<u64>,
}

impl TemporaryShelf {
    /// An empty one.
    pub fn empty() -> Arc<dyn Shelf> {
        Arc::new(Self(Mutex::new(Content { file: tempfile::spooled_tempfile(IN_MEMORY), bounds: vec![0] })))
    }

    fn content(&self) -> MutexGuard<'_, Content> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Content {
    fn write(&mut self, number: usize, piece: &[u8]) -> Result<(), Invalid> {
        let written = self.file.seek(SeekFrom::Start(self.bounds[number])).and_then(|_| self.file.write_all(piece));
        written.map_err(|cause| {
            let folder = std::env::temp_dir();
            Invalid(format!(
                "cannot keep the cells in {}: {cause}. Set TMPDIR to a folder with more room",
                folder.display()
            ))
        })
    }

    fn read(&mut self, number: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        let before = bytes.len();
        bytes.resize(before + (self.bounds[number + 1] - self.bounds[number]) as usize, 0);
        self.file.seek(SeekFrom::Start(self.bounds[number]))?;
        self.file.read_exact(&mut bytes[before..])
    }
}

impl Shelf for TemporaryShelf {
    fn put(&self, piece: &[u8]) -> Result<usize, Invalid> {
        let mut content = self.content();
        let number = content.bounds.len() - 1;
        content.write(number, piece)?;
        let end = content.bounds[number] + piece.len() as u64;
        content.bounds.push(end);
        Ok(number)
    }

    fn get(&self, number: usize, bytes: &mut Vec<u8>) {
        self.content().read(number, bytes).expect("a temporary file gives back what was written to it");
    }

    fn replace(&self, number: usize, piece: &[u8]) -> Result<(), Invalid> {
        self.content().write(number, piece)
    }

    fn another(&self) -> Arc<dyn Shelf> {
        Self::empty()
    }
}
