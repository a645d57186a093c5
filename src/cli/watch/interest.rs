//! Which changes on disk call for another run.

use crate::Options;
use crate::base::HashMap;
use crate::base::inputs::{Disk, Inputs, Store};
use crate::snapshot::is_template;
use crate::workspace::Workspace;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

/// All paths are absolute and free of links, as the system reports changes.
#[derive(Default)]
pub struct Interest {
    /// What a run read, or looked for in vain.
    files: BTreeSet<PathBuf>,
    /// What a run listed. A new file there may be a new input.
    folders: BTreeSet<PathBuf>,
    extensions: BTreeSet<OsString>,
    /// What the last run left at each path that it wrote or deleted.
    own: HashMap<PathBuf, Option<(SystemTime, u64)>>,
}

impl Interest {
    /// Adds what can be known without generating, and so even while generating fails. `single` is
    /// the file and language of a `render`.
    pub fn survey(
        &mut self,
        root: &Path,
        options: &Options,
        single: Option<(&Path, Option<&str>)>,
    ) {
        let attempts = Attempts::default();
        let inputs = Inputs::new(root, attempts.clone());
        let workspace = match single {
            Some((def, language)) => options.single(def, language, attempts.clone()),
            None => options.overrides().and_then(|overrides| Workspace::open(inputs, &overrides)),
        };
        let mut folders = Vec::new();
        if let Ok(workspace) = &workspace {
            workspace.settings.languages.iter().for_each(|entry| drop(workspace.load(entry)));
            let of_checkout =
                workspace.checkout.iter().flat_map(|it| it.sources.iter().chain(&it.tests));
            folders.extend(
                of_checkout.chain(&workspace.settings.templates).map(|folder| root.join(folder)),
            );
        }
        let mut files = std::mem::take(&mut *attempts.0.lock().unwrap());
        files.extend(single.is_none().then(|| root.join(crate::project::FILE_NAME)));
        self.add(files, folders);
    }

    pub fn add(&mut self, files: Vec<PathBuf>, folders: Vec<PathBuf>) {
        self.folders.extend(folders.iter().map(|folder| real(folder)));
        for file in files {
            self.extensions.extend(file.extension().map(Into::into));
            // A link changes when it is replaced, and when its target is.
            self.files.extend([real(&file), in_real_folder(&file)]);
        }
    }

    /// Remembers the files that a run has just written or deleted.
    pub fn note_own(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.own.clear();
        for path in paths {
            for each in in_real_folder(&path).ancestors() {
                if self.own.insert(each.to_owned(), stamp(each)).is_some() {
                    break;
                }
            }
        }
    }

    /// The folders to watch, each with whether to watch those below it too. Files are watched
    /// through their folders, because an editor may save by replacing them.
    pub fn places(&self) -> BTreeSet<(PathBuf, bool)> {
        let listed: Vec<_> = self.folders.iter().filter(|folder| folder.is_dir()).collect();
        let is_covered = |path: &Path| listed.iter().any(|folder| path.starts_with(folder));
        let around = self.files.iter().chain(&self.folders).filter(|path| !is_covered(path));
        let around =
            around.filter_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()));
        let outermost = listed.iter().filter(|folder| !folder.parent().is_some_and(is_covered));
        let deep = outermost.map(|&folder| (folder.clone(), true));
        around.map(|folder| (folder.to_owned(), false)).chain(deep).collect()
    }

    /// Whether a change at `path` may change the outputs.
    pub fn concerns(&self, path: &Path) -> bool {
        if self.own.get(path).is_some_and(|left| *left == stamp(path)) {
            return false;
        }
        let leads_to = |set: &BTreeSet<PathBuf>| {
            set.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
        };
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let may_be_input = || {
            is_template(path)
                || path.is_dir()
                || path.extension().is_some_and(|it| self.extensions.contains(it))
        };
        let is_listed = self.folders.iter().any(|folder| path.starts_with(folder));
        leads_to(&self.files)
            || leads_to(&self.folders)
            || (is_listed && !is_hidden && may_be_input())
    }
}

/// Tells versions of a file apart. A folder stays the same one whatever happens inside it.
fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    match metadata.is_dir() {
        true => Some((metadata.created().unwrap_or(SystemTime::UNIX_EPOCH), 0)),
        false => Some((metadata.modified().ok()?, metadata.len())),
    }
}

/// `path` without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| in_real_folder(path))
}

fn in_real_folder(path: &Path) -> PathBuf {
    let parts = path.parent().zip(path.file_name());
    parts.map_or_else(|| path.to_owned(), |(folder, name)| real(folder).join(name))
}

/// The disk, noting every path that is asked for.
#[derive(Clone, Default)]
struct Attempts(Arc<Mutex<Vec<PathBuf>>>);

impl Store for Attempts {
    fn exists(&self, path: &Path) -> bool {
        self.0.lock().unwrap().push(path.to_owned());
        Disk.exists(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().push(path.to_owned());
        Disk.read(path)
    }
}
