//! The one way to read a project's files. It records them, which yields the depfile.

use super::{Diagnostic, HashMap, Result, Source, Span, limits, paths};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use walkdir::WalkDir;

/// Where file contents come from: the disk, or a revision in git.
pub trait Store: Send + Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    fn exists(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }
}

pub struct Disk;

impl Store for Disk {
    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Asked before opening, since opening a pipe would block.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > limits::INPUT_BYTES {
            let limit = limits::INPUT_BYTES >> 20;
            return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        File::open(path)?.take(limits::INPUT_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// The files below a folder, as sorted paths from the root.
pub type Listing = Arc<Vec<String>>;

/// A project's files. Relative paths start at the root.
pub struct Inputs {
    root: PathBuf,
    store: Box<dyn Store>,
    read: Mutex<BTreeSet<PathBuf>>,
    listings: Mutex<HashMap<String, Listing>>,
    undecodable: Mutex<Vec<Span>>,
}

impl Inputs {
    pub fn new(root: impl Into<PathBuf>, store: impl Store + 'static) -> Self {
        Self {
            root: root.into(),
            store: Box::new(store),
            read: Mutex::default(),
            listings: Mutex::default(),
            undecodable: Mutex::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.store.exists(&self.root.join(path))
    }

    pub fn bytes(&self, path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        let path = self.root.join(path);
        let bytes = self.store.read(&path)?;
        self.read.lock().unwrap().insert(path);
        Ok(bytes)
    }

    /// A text file that must exist.
    pub fn source(&self, path: impl AsRef<Path>) -> Result<Arc<Source>> {
        let missing =
            || Diagnostic::error(format!("`{}` does not exist", self.name(path.as_ref())));
        Ok(self.optional(&path, None)?.ok_or_else(missing)?)
    }

    /// A text file, or `None` if there is none. A file that cannot be read is an error.
    pub fn optional(
        &self,
        path: impl AsRef<Path>,
        imported_at: Option<&Span>,
    ) -> Result<Option<Arc<Source>>> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let name = self.name(path.as_ref());
        let bytes = match self.bytes(path) {
            Ok(bytes) => bytes,
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
            Err(error) => {
                let error = Diagnostic::error(format!("cannot read `{name}`: {error}"));
                return Err(Diagnostic { place: imported_at.cloned(), ..error }.into());
            }
        };
        let (text, _, undecodable) = encoding_rs::UTF_8.decode(&bytes);
        let source = Source::imported(name, text, imported_at.cloned());
        if undecodable && let Some(at) = source.text.find(char::REPLACEMENT_CHARACTER) {
            self.undecodable.lock().unwrap().push(source.span(at..at + 1));
        }
        Ok(Some(source))
    }

    fn name(&self, path: &Path) -> String {
        paths::display(&self.root, path)
    }

    /// The files below `folder` on disk. Each folder is walked once a run.
    pub fn list(&self, folder: &str) -> Result<Listing> {
        if let Some(listing) = self.listings.lock().unwrap().get(folder) {
            return Ok(listing.clone());
        }
        let listing = Arc::new(walk(&self.root, folder)?);
        self.listings.lock().unwrap().insert(folder.to_owned(), listing.clone());
        Ok(listing)
    }

    /// Every file read so far, sorted.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.read.lock().unwrap().iter().cloned().collect()
    }

    /// Every folder listed so far, sorted.
    pub fn folders_listed(&self) -> Vec<PathBuf> {
        let listings = self.listings.lock().unwrap();
        let sorted: BTreeSet<_> = listings.keys().map(|folder| self.root.join(folder)).collect();
        sorted.into_iter().collect()
    }

    /// The first byte that is not UTF-8 in each file that has one.
    pub fn undecodable(&self) -> Vec<Span> {
        self.undecodable.lock().unwrap().clone()
    }
}

/// The files below `root/folder`, as sorted paths from `root`. A missing folder has none.
/// Links count as files and are not followed.
pub fn walk(root: &Path, folder: &str) -> Result<Vec<String>> {
    if root.join(folder).is_dir() { walk_folder(root, folder) } else { Ok(Vec::new()) }
}

/// One level at a time, so that subfolders are walked in parallel and only short names are sorted.
fn walk_folder(root: &Path, folder: &str) -> Result<Vec<String>> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let mut entries = Vec::new();
    for entry in WalkDir::new(root.join(folder)).min_depth(1).max_depth(1) {
        let entry =
            entry.map_err(|error| Diagnostic::error(format!("cannot list `{folder}`: {error}")))?;
        // With its `/`, a folder sorts where its files belong.
        let ending = if entry.file_type().is_dir() { "/" } else { "" };
        entries.push([&prefix, &*entry.file_name().to_string_lossy(), ending].concat());
    }
    entries.retain(|path| &path[prefix.len()..] != ".git/");
    entries
        .sort_unstable_by(|a, b| a.as_bytes()[prefix.len()..].cmp(&b.as_bytes()[prefix.len()..]));

    let folders: Vec<_> = entries.iter().filter_map(|path| path.strip_suffix('/')).collect();
    let nested: Vec<_> =
        folders.par_iter().map(|folder| walk_folder(root, folder)).collect::<Result<_>>()?;
    let mut files = Vec::with_capacity(entries.len() + nested.iter().map(Vec::len).sum::<usize>());
    let mut nested = nested.into_iter();
    for path in entries {
        if path.ends_with('/') {
            files.extend(nested.next().unwrap_or_default())
        } else {
            files.push(path)
        }
    }
    Ok(files)
}
