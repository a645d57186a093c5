//! The one way to read a project's files. It records them, which yields the depfile.

use super::disk::{self, Reader, walk, walk_inputs};
use super::{Diagnostic, Diagnostics, HashMap, HashSet, Result, Source, Span, parallel, paths};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

/// Where file contents come from: the disk, or a revision in git.
pub trait Store: Send + Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// As `read`, for one of many files below `root`, at which `reader` starts.
    fn read_next<'r>(
        &self,
        root: &Path,
        path: &str,
        _reader: &'r mut Reader,
    ) -> io::Result<Cow<'r, [u8]>> {
        self.read(&root.join(path)).map(Cow::Owned)
    }

    fn exists(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }

    /// The files below `root/folder`, as sorted paths from `root`.
    fn list(&self, root: &Path, folder: &str) -> Result<Vec<String>> {
        walk(root, folder)
    }

    /// As `list`, but it may leave out [companions](disk::is_companion).
    fn list_inputs(&self, root: &Path, folder: &str) -> Result<Vec<String>> {
        self.list(root, folder)
    }
}

pub struct Disk;

impl Store for Disk {
    fn list_inputs(&self, root: &Path, folder: &str) -> Result<Vec<String>> {
        walk_inputs(root, folder)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        disk::input(path)
    }

    fn read_next<'r>(
        &self,
        _: &Path,
        path: &str,
        reader: &'r mut Reader,
    ) -> io::Result<Cow<'r, [u8]>> {
        reader.input(path).map(Cow::Borrowed)
    }
}

/// The files below a folder, as sorted paths from the root.
pub type Listing = Arc<Vec<String>>;

/// A project's files. Relative paths start at the root.
pub struct Inputs {
    root: PathBuf,
    store: Box<dyn Store>,
    read: Mutex<HashSet<OsString>>,
    /// What was looked for in vain, and would have been read.
    missed: Mutex<HashSet<OsString>>,
    /// By folder, and by whether they have its companions.
    listings: Mutex<HashMap<(String, bool), Listing>>,
    hidden: OnceLock<HashSet<String>>,
    undecodable: Mutex<Vec<Span>>,
    sieve: OnceLock<Sieve>,
}

/// A question about each text that is read, and the files for which the answer was yes.
struct Sieve {
    passes: Box<dyn Fn(&str) -> bool + Send + Sync>,
    passed: Mutex<HashSet<String>>,
}

impl Inputs {
    pub fn new(root: impl Into<PathBuf>, store: impl Store + 'static) -> Self {
        Self {
            root: root.into(),
            store: Box::new(store),
            read: Mutex::default(),
            missed: Mutex::default(),
            listings: Mutex::default(),
            hidden: OnceLock::new(),
            undecodable: Mutex::default(),
            sieve: OnceLock::new(),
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
        let bytes = self.store.read(&path);
        self.note(path, bytes.is_ok());
        bytes
    }

    fn note(&self, path: PathBuf, was_read: bool) {
        if was_read { &self.read } else { &self.missed }.lock().unwrap().insert(path.into());
    }

    /// What `work` makes of each of many text files that a listing has named, and of `None` for one that has gone.
    pub fn read_each<T: Send, R: Send>(
        &self,
        files: impl IntoIterator<Item = (String, T)>,
        work: impl Fn(Result<Option<Arc<Source>>>, T) -> R + Sync,
    ) -> Vec<R> {
        parallel::map_with(
            files,
            || Reader::new(&self.root),
            |reader, (path, item)| {
                let bytes = self.store.read_next(&self.root, &path, reader);
                self.note(self.root.join(&path), bytes.is_ok());
                work(self.decode(path, bytes, None), item)
            },
        )
    }

    /// A text file that must exist.
    pub fn source(&self, path: impl AsRef<Path>) -> Result<Arc<Source>> {
        self.optional(&path, None)?.ok_or_else(|| missing(&self.name(path.as_ref())))
    }

    /// A text file, or `None` if there is none. A file that cannot be read is an error.
    pub fn optional(
        &self,
        path: impl AsRef<Path>,
        imported_at: Option<&Span>,
    ) -> Result<Option<Arc<Source>>> {
        self.decode(self.name(path.as_ref()), self.bytes(path).map(Cow::Owned), imported_at)
    }

    fn decode(
        &self,
        name: String,
        bytes: io::Result<Cow<[u8]>>,
        imported_at: Option<&Span>,
    ) -> Result<Option<Arc<Source>>> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let bytes = match bytes {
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
        if let Some(sieve) = self.sieve.get().filter(|sieve| (sieve.passes)(&source.text)) {
            sieve.passed.lock().unwrap().insert(source.path.clone());
        }
        Ok(Some(source))
    }

    /// Asks `passes` of each text that is read from now on, so that nobody need open the file again for it.
    pub fn sift(&self, passes: impl Fn(&str) -> bool + Send + Sync + 'static) {
        self.sieve.get_or_init(|| Sieve { passes: Box::new(passes), passed: Mutex::default() });
    }

    /// Whether a file has been read, and has passed the test of [`Self::sift`].
    pub fn has_passed(&self, path: &str) -> bool {
        self.sieve.get().is_some_and(|sieve| sieve.passed.lock().unwrap().contains(path))
    }

    fn name(&self, path: &Path) -> String {
        paths::display(&self.root, path)
    }

    /// The files below `folder` that are not hidden.
    pub fn list(&self, folder: &str) -> Result<Listing> {
        self.list_all(folder).map(|all| self.unhidden(all))
    }

    /// As `list`, but it may leave out [companions](disk::is_companion), which are most files among tests.
    pub fn list_inputs(&self, folder: &str) -> Result<Listing> {
        self.listing(folder, false).map(|all| self.unhidden(all))
    }

    fn unhidden(&self, all: Listing) -> Listing {
        match self.hidden.get() {
            Some(hidden) => {
                Arc::new(all.iter().filter(|path| !hidden.contains(*path)).cloned().collect())
            }
            None => all,
        }
    }

    /// Leaves files that are about to be deleted out of listings.
    pub fn hide(&self, doomed: HashSet<String>) {
        if !doomed.is_empty() {
            self.hidden.get_or_init(|| doomed);
        }
    }

    /// The files below `folder`, hidden or not.
    pub fn list_all(&self, folder: &str) -> Result<Listing> {
        self.listing(folder, true)
    }

    /// Each folder is walked once a run.
    pub fn listing(&self, folder: &str, with_companions: bool) -> Result<Listing> {
        let key = (folder.to_owned(), with_companions);
        let known = |key: &(String, bool)| self.listings.lock().unwrap().get(key).cloned();
        // One that has the companions serves either question.
        if let Some(listing) = known(&key).or_else(|| known(&(key.0.clone(), true))) {
            return Ok(listing);
        }
        let list = if with_companions { Store::list } else { Store::list_inputs };
        let listing = Arc::new(list(&*self.store, &self.root, folder)?);
        self.listings.lock().unwrap().insert(key, listing.clone());
        Ok(listing)
    }

    /// Every file read so far, sorted.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let files: BTreeSet<_> = self.read.lock().unwrap().iter().map(PathBuf::from).collect();
        files.into_iter().collect()
    }

    /// The folders in which a new file could be a new input, sorted.
    pub fn folders_searched(&self) -> Vec<PathBuf> {
        let (listings, missed) = (self.listings.lock().unwrap(), self.missed.lock().unwrap());
        let listed = listings.iter().flat_map(|((top, _), files)| {
            files
                .iter()
                .flat_map(|file| {
                    paths::ancestors(file).take_while(|folder| folder.len() > top.len())
                })
                .chain([top.as_str()])
        });
        let listed: BTreeSet<&str> = listed.collect();
        let folders = listed
            .into_iter()
            .map(|folder| self.root.join(folder))
            .chain(missed.iter().map(PathBuf::from));
        let existing =
            folders.filter_map(|path| Some(path.ancestors().find(|it| it.is_dir())?.to_owned()));
        existing.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The first byte that is not UTF-8 in each file that has one.
    pub fn undecodable(&self) -> Vec<Span> {
        self.undecodable.lock().unwrap().clone()
    }
}

/// The error for a file that must exist.
pub fn missing(name: &str) -> Diagnostics {
    Diagnostic::error(format!("`{name}` does not exist")).into()
}
