//! Keeps two processes from writing one folder at once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const NAME: &str = ".grn-lock";

/// A locked file in the folder. NFS locks only what is open for writing, which a folder cannot be.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Creates the folder, and waits for any other grn that is writing there. None if nothing can be written
    /// there. Where files cannot be locked, it goes on without.
    pub fn take(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(NAME);
        loop {
            fs::create_dir_all(folder)?;
            let file = match File::options().write(true).create(true).truncate(false).open(&path) {
                Ok(file) => file,
                Err(_) if !folder.exists() => continue,
                Err(_) => return Ok(None),
            };
            // The process before may have removed the file while this one waited for it.
            if file.lock().is_err() || is_at(&file, &path) {
                return Ok(Some(Self { path, _file: file }));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|held| fs::metadata(path).is_ok_and(|named| held.ino() == named.ino()))
}

#[cfg(not(unix))]
fn is_at(_file: &File, path: &Path) -> bool {
    path.exists()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn one_holds_it_at_a_time_and_none_leaves_it_behind() {
        let (folder, inside) = (tempfile::tempdir().unwrap(), AtomicUsize::new(0));
        let work = || {
            for _ in 0..200 {
                let _lock = Lock::take(folder.path()).unwrap().unwrap();
                assert_eq!(inside.fetch_add(1, SeqCst), 0);
                std::thread::yield_now();
                inside.fetch_sub(1, SeqCst);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
