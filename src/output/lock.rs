//! Makes runs on one output root wait for each other.

use crate::base::{Diagnostic, Result, paths};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Held from before a run reads its inputs until it has written, so that the later run decides.
pub struct Lock {
    /// `None` where the disk has no locks. Each file is still checked again before it is replaced.
    _held: Option<File>,
    /// Outermost first.
    created: Vec<PathBuf>,
}

impl Lock {
    pub fn take(root: &Path) -> Result<Self> {
        let mut lock = Self { _held: None, created: Vec::new() };
        create_folders(root, &mut lock.created).map_err(|error| {
            Diagnostic::error(format!("cannot create `{}`: {error}", paths::to_slash(root)))
        })?;
        lock._held = handle(root).ok().filter(|file| file.lock().is_ok());
        // The run that was waited for may have failed, and removed the folder that it had made.
        if !root.exists() {
            drop(lock);
            return Self::take(root);
        }
        Ok(lock)
    }
}

/// Whether a run is at work with `folder` as its output root.
pub(super) fn is_held(folder: &Path) -> bool {
    handle(folder).is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
}

impl Drop for Lock {
    fn drop(&mut self) {
        remove_empty(&self.created);
    }
}

#[cfg(unix)]
fn handle(root: &Path) -> io::Result<File> {
    File::open(root)
}

/// Windows cannot lock a folder, and a file inside it would show in the user's tree.
#[cfg(not(unix))]
fn handle(root: &Path) -> io::Result<File> {
    use std::hash::BuildHasher;
    let name = foldhash::fast::FixedState::default().hash_one(root.canonicalize()?);
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(std::env::temp_dir().join(format!("defgen-{name:016x}.lock")))
}

/// Creates `folder`, and notes in `created` what did not exist, outermost first.
pub(super) fn create_folders(folder: &Path, created: &mut Vec<PathBuf>) -> io::Result<()> {
    let missing: Vec<_> =
        folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
    created.extend(missing.into_iter().rev());
    fs::create_dir_all(folder)
}

pub(super) fn remove_empty(created: &[PathBuf]) {
    created.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
}
