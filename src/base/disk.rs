//! Listing folders and reading many files, with as little as possible asked of the system.

use super::{Diagnostic, Result, limits, parallel, paths};
use memchr::memmem::Finder;
use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use walkdir::OpenOptions;
use walkdir::cursor::{Dir, ReadDirBuffer};

/// A file `X.expected.Y` is what a compiler made of the test `X`.
pub const COMPANION: &str = ".expected.";

/// Reads one file after another below a root. It keeps the latest folder open, so that the system
/// need not follow each path from the top. More would run a machine with many threads out of handles.
pub struct Reader<'a> {
    root: &'a Path,
    folder: Option<(String, Dir)>,
    buffer: Vec<u8>,
    /// Linux records the first read of each file in a new checkout, and that read takes a third longer.
    spares_access_times: bool,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, folder: None, buffer: Vec::new(), spares_access_times: true }
    }

    /// The first `most` bytes of a file. If it has the `expected` length, that takes one read.
    pub fn start_of(&mut self, path: &str, expected: usize, most: usize) -> io::Result<&[u8]> {
        let length = read_start(self.open(path)?, expected, most, &mut self.buffer)?;
        Ok(&self.buffer[..length])
    }

    /// What one read of `most` bytes gives.
    pub fn head(&mut self, path: &str, most: usize) -> io::Result<&[u8]> {
        let length = read_once(&mut self.open(path)?, most, &mut self.buffer)?;
        Ok(&self.buffer[..length])
    }

    /// All of an input file.
    pub fn input(&mut self, path: &str) -> io::Result<&[u8]> {
        let metadata = self.folder(paths::parent(path))?.metadata(paths::file_name(path))?;
        self.start_of(
            path,
            input_size(metadata.is_file(), metadata.len())?,
            limits::INPUT_BYTES as usize,
        )
    }

    fn open(&mut self, path: &str) -> io::Result<File> {
        use io::ErrorKind::{PermissionDenied, WouldBlock};
        let (name, spares) = (paths::file_name(path), self.spares_access_times);
        let folder = self.folder(paths::parent(path))?;
        match folder.open_file_with(name, &options(spares)) {
            // Only a file's owner may spare its access time.
            Err(error) if error.kind() == PermissionDenied && spares => {
                self.spares_access_times = false;
                self.open(path)
            }
            // A file server holds a lease on it, which is worth waiting for.
            Err(error) if error.kind() == WouldBlock => folder.open_file(name),
            opened => opened,
        }
    }

    fn folder(&mut self, folder: &str) -> io::Result<&Dir> {
        let open = match self.folder.take().filter(|(open, _)| open == folder) {
            Some(open) => open,
            None => (folder.to_owned(), Dir::open(self.root.join(folder))?),
        };
        Ok(&self.folder.insert(open).1)
    }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn options(spares_access_times: bool) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true);
    #[cfg(unix)]
    {
        // Otherwise a pipe that lies among the files would wait for a writer.
        let flags = libc::O_NONBLOCK;
        #[cfg(target_os = "linux")]
        let flags = flags | if spares_access_times { libc::O_NOATIME } else { 0 };
        walkdir::os::unix::OpenOptionsExt::custom_flags(&mut options, flags);
    }
    options
}

/// All of one input file.
pub fn input(path: &Path) -> io::Result<Vec<u8>> {
    let (metadata, mut bytes) = (path.metadata()?, Vec::new());
    let size = input_size(metadata.is_file(), metadata.len())?;
    let length = read_start(File::open(path)?, size, limits::INPUT_BYTES as usize, &mut bytes)?;
    bytes.truncate(length);
    Ok(bytes)
}

/// Refuses what cannot be an input. It is asked before opening, since opening a pipe would block.
pub fn input_size(is_file: bool, bytes: u64) -> io::Result<usize> {
    if !is_file {
        return Err(io::Error::other("it is not a regular file"));
    }
    if bytes > limits::INPUT_BYTES {
        let limit = limits::INPUT_BYTES >> 20;
        return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
    }
    Ok(bytes as usize)
}

/// Puts the start of `file` at the start of `buffer`, and returns its length.
fn read_start(
    mut file: File,
    expected: usize,
    most: usize,
    buffer: &mut Vec<u8>,
) -> io::Result<usize> {
    let length = read_once(&mut file, (expected + 1).min(most), buffer)?;
    if length == expected {
        return Ok(length);
    }
    buffer.truncate(length);
    Ok(length + file.take((most - length) as u64).read_to_end(buffer)?)
}

fn read_once(file: &mut File, most: usize, buffer: &mut Vec<u8>) -> io::Result<usize> {
    buffer.resize(most.max(buffer.len()), 0);
    file.read(&mut buffer[..most])
}

/// The files below `root/folder`, as sorted paths from `root`. A missing folder has none.
/// Linked folders are followed, unless that would go in a circle.
pub fn walk(root: &Path, folder: &str) -> Result<Vec<String>> {
    Walk { root, with_companions: true }.folder(folder, &[], &mut ReadDirBuffer::new())
}

/// As `walk`, without companions.
pub fn walk_inputs(root: &Path, folder: &str) -> Result<Vec<String>> {
    Walk { root, with_companions: false }.folder(folder, &[], &mut ReadDirBuffer::new())
}

/// Whether a file of this name is what a compiler made of a test, and not a template of such a file.
pub fn is_companion(name: impl AsRef<OsStr>) -> bool {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(COMPANION));
    FINDER.find(name.as_ref().as_encoded_bytes()).is_some() && !paths::is_template(name)
}

/// Git's folder, and the lock, backup and sidecar files of editors and of macOS.
pub fn is_never_input(name: &str) -> bool {
    match name.as_bytes() {
        [b'.', b'#' | b'_' | b'~', ..] | [b'~', b'$', ..] | [b'#', .., b'#'] | [.., b'~'] => true,
        [b'.', .., b'.', b's', b'w', _] => true,
        _ => matches!(name, ".git" | ".DS_Store" | ".AppleDouble" | "__MACOSX"),
    }
}

struct Walk<'a> {
    root: &'a Path,
    with_companions: bool,
}

impl Walk<'_> {
    /// One level at a time, so that subfolders are walked in parallel and only short names are sorted.
    /// `left` are the real folders in which a link was followed on the way here.
    fn folder(
        &self,
        folder: &str,
        left: &[PathBuf],
        buffer: &mut ReadDirBuffer,
    ) -> Result<Vec<String>> {
        let mut left = Cow::Borrowed(left);
        let entries = (self.entries(folder, &mut left, buffer))
            .map_err(|error| Diagnostic::error(format!("cannot list `{folder}`: {error}")))?;
        let folders = entries.iter().filter_map(|path| path.strip_suffix('/'));
        let nested = parallel::map_with(folders, ReadDirBuffer::new, |buffer, folder| {
            self.folder(folder, &left, buffer)
        });
        if nested.is_empty() {
            return Ok(entries);
        }
        let (mut files, mut nested) = (Vec::new(), nested.into_iter());
        for path in entries {
            match path.ends_with('/').then(|| nested.next()).flatten() {
                Some(inside) => files.extend(inside?),
                None => files.push(path),
            }
        }
        Ok(files)
    }

    /// The sorted paths of what lies right in `folder`. With its `/`, a folder sorts where its files belong.
    fn entries(
        &self,
        folder: &str,
        left: &mut Cow<[PathBuf]>,
        buffer: &mut ReadDirBuffer,
    ) -> io::Result<Vec<String>> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let (place, mut entries) = (self.root.join(folder), Vec::new());
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut listing = match Dir::open(&place) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(entries),
            opened => opened?.read_dir(buffer)?,
        };
        while let Some(entry) = listing.next().transpose()? {
            let (name, kind) = (entry.file_name(), entry.file_type());
            if kind.is_file() && !self.with_companions && is_companion(name) {
                continue;
            }
            let text = paths::text(name);
            if is_never_input(&text) {
                continue;
            }
            let is_linked_folder = kind.is_symlink() && place.join(name).is_dir();
            if is_linked_folder {
                left.to_mut().extend(place.canonicalize());
                let leads_back =
                    |target: PathBuf| left.iter().any(|passed| passed.starts_with(&target));
                if place.join(name).canonicalize().map_or(true, leads_back) {
                    continue;
                }
            }
            let ending = if kind.is_dir() || is_linked_folder { "/" } else { "" };
            entries.push([&prefix, &*text, ending].concat());
        }
        let name = prefix.len()..;
        entries
            .sort_unstable_by(|a, b| a.as_bytes()[name.clone()].cmp(&b.as_bytes()[name.clone()]));
        Ok(entries)
    }
}
