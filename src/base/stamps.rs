//! What a run looked at, as it was just before. Asking the disk again shows whether to run again;
//! unlike the system's notifications, that works on any disk, and through links that change.

use crate::base::Result;
use crate::base::inputs::{Disk, Store};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

/// Tells the versions of a file or folder apart; `None` where there is none.
type Stamp = Option<(Option<SystemTime>, u64, Identity)>;

#[cfg(unix)]
type Identity = (u64, i64, i64);
#[cfg(not(unix))]
type Identity = Option<SystemTime>;

/// The disk, noting every path that is asked for.
#[derive(Clone, Default)]
pub struct Stamps(Arc<Mutex<Seen>>);

#[derive(Clone, Default, PartialEq)]
pub struct Seen {
    files: BTreeMap<PathBuf, Stamp>,
    folders: BTreeMap<PathBuf, Stamp>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = metadata.created().ok();
    Some((metadata.modified().ok(), metadata.len(), identity))
}

impl Stamps {
    fn note(&self, path: &Path) {
        let stamp = stamp(path);
        self.0.lock().unwrap().files.entry(path.to_owned()).or_insert(stamp);
    }

    /// Whether a file has changed since it was noted.
    pub fn are_outdated(&self) -> bool {
        self.0.lock().unwrap().files.iter().any(|(path, noted)| stamp(path) != *noted)
    }

    /// All that was noted, but for the files that the run itself has since written or deleted.
    pub fn finish(&self, own: impl Iterator<Item = PathBuf>) -> Seen {
        let mut seen = std::mem::take(&mut *self.0.lock().unwrap());
        for path in own {
            seen.files.entry(path.clone()).and_modify(|old| *old = stamp(&path));
        }
        seen
    }
}

impl Store for Stamps {
    fn exists(&self, path: &Path) -> bool {
        self.note(path);
        Disk.exists(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.note(path);
        Disk.read(path)
    }

    fn list(&self, root: &Path, folder: &str) -> Result<Vec<String>> {
        let top = root.join(folder);
        let is_input_folder = |entry: &walkdir::DirEntry| {
            entry.file_type().is_dir()
                && !super::disk::is_never_input(&entry.file_name().to_string_lossy())
        };
        let below = walkdir::WalkDir::new(&top)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_input_folder);
        let folders = below.flatten().map(walkdir::DirEntry::into_path).chain([top]);
        let stamps: Vec<_> = folders.map(|folder| (folder.clone(), stamp(&folder))).collect();
        self.0.lock().unwrap().folders.extend(stamps);
        Disk.list(root, folder)
    }
}

impl Seen {
    /// The same paths, as they are now.
    pub fn again(&self) -> Self {
        let again = |all: &BTreeMap<PathBuf, Stamp>| {
            all.keys().map(|path| (path.clone(), stamp(path))).collect()
        };
        Self { files: again(&self.files), folders: again(&self.folders) }
    }

    /// Adds the files of `further`, and those of `earlier` as they are now.
    pub fn add(&mut self, further: Self, earlier: Option<&Self>) {
        let earlier = earlier.into_iter().flat_map(|earlier| earlier.files.keys());
        for (path, seen) in
            further.files.into_iter().chain(earlier.map(|path| (path.clone(), stamp(path))))
        {
            self.files.entry(path).or_insert(seen);
        }
    }

    /// A file that is new or has changed since `earlier`.
    pub fn changed_since<'a>(&'a self, earlier: &Self) -> Option<&'a Path> {
        let mut files = self.files.iter();
        files
            .find(|(path, now)| earlier.files.get(*path).unwrap_or(&None) != *now)
            .map(|(path, _)| path.as_path())
    }
}
