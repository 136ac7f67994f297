use std::fmt::Debug;
use std::sync::{Arc, PoisonError, RwLock};

use crate::Invalid;

/// Keeps pieces of data that may be too large for memory. Calls come from any thread.
pub trait Shelf: Debug + Send + Sync {
    /// Keeps a piece, and gives its number.
    fn put(&self, piece: &[u8]) -> Result<usize, Invalid>;

    /// Adds a piece to the end of `bytes`.
    fn get(&self, number: usize, bytes: &mut Vec<u8>);

    /// Puts as many other bytes in the place of a piece.
    fn replace(&self, number: usize, piece: &[u8]) -> Result<(), Invalid>;

    /// An empty shelf of the same kind.
    fn another(&self) -> Arc<dyn Shelf>;
}

/// A shelf that keeps everything in memory.
#[derive(Debug, Default)]
pub struct MemoryShelf(RwLock<Vec<Vec<u8>>>);

impl Shelf for MemoryShelf {
    fn put(&self, piece: &[u8]) -> Result<usize, Invalid> {
        let mut pieces = self.0.write().unwrap_or_else(PoisonError::into_inner);
        pieces.push(piece.into());
        Ok(pieces.len() - 1)
    }

    fn get(&self, number: usize, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.0.read().unwrap_or_else(PoisonError::into_inner)[number]);
    }

    fn replace(&self, number: usize, piece: &[u8]) -> Result<(), Invalid> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)[number].copy_from_slice(piece);
        Ok(())
    }

    fn another(&self) -> Arc<dyn Shelf> {
        Arc::new(Self::default())
    }
}
