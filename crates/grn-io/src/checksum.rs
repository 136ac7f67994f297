use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// The SHA-256 of a file, in hexadecimal.
pub fn checksum(path: &Path) -> Result<String> {
    let failed = Error::cannot("read", path);
    let mut file = BufReader::with_capacity(1 << 18, File::open(path).map_err(&failed)?);
    let mut hasher = Sha256::new();
    loop {
        let block = file.fill_buf().map_err(&failed)?;
        if block.is_empty() {
            return Ok(hex(hasher));
        }
        hasher.update(block);
        let length = block.len();
        file.consume(length);
    }
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn checksum_of(bytes: &[u8]) -> String {
    hex(Sha256::new_with_prefix(bytes))
}

fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
