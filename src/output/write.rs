//! Changes the disk, wholly or not at all. Every new file is first written in full beside its place, and
//! every doomed one is only renamed; a failure undoes each step. A kill leaves each file old or new.

use super::lock::{self, Lock, create_folders, remove_empty};
use super::moves;
use super::{Comparison, Licence, Orphan, Update, Was};
use crate::base::{Diagnostic, Diagnostics, HashMap, Result, parallel, paths};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;
use tempfile::TempPath;

const TEMPORARY_PREFIX: &str = ".defgen-";
const TEMPORARY_SUFFIX: &str = ".tmp";

pub(super) fn is_temporary(path: &str) -> bool {
    path.ends_with(TEMPORARY_SUFFIX) && paths::file_name(path).starts_with(TEMPORARY_PREFIX)
}

/// Writes `updates`, and deletes what `licence` dooms.
pub fn apply(
    comparison: &Comparison,
    updates: &[Update],
    licence: Licence,
    _: &Lock,
) -> Result<()> {
    let root = &comparison.root;
    let real_root = root.canonicalize().map_err(cannot("use", &paths::to_slash(root)))?;
    sweep(&real_root, &comparison.debris);
    let mut journal = Journal {
        root: &real_root,
        real_folders: HashMap::default(),
        created: Vec::new(),
        set_aside: Vec::new(),
        written: Vec::new(),
    };
    if let Err(errors) = journal.run(updates, comparison.doomed(licence)) {
        return Err(journal.undo(errors));
    }
    journal.set_aside.into_iter().for_each(|(_, aside)| moves::discard(aside));
    let mut emptied: Vec<&str> =
        comparison.doomed(licence).map(|orphan| orphan.path.as_str()).collect();
    emptied.dedup_by_key(|path| paths::parent(path));
    for path in &emptied {
        _ = paths::ancestors(path).try_for_each(|folder| fs::remove_dir(root.join(folder)));
    }
    respell_folders(comparison, &emptied);
    Ok(())
}

/// Deletes the temporary files of runs that were killed. A run whose output root lies above or below
/// `root` has another lock, and may still need its own.
fn sweep(root: &Path, debris: &[String]) {
    for siblings in debris.chunk_by(|a, b| paths::parent(a) == paths::parent(b)) {
        let folder = root.join(paths::parent(&siblings[0]));
        if !folder.ancestors().any(|other| other != root && lock::is_held(other)) {
            siblings.iter().for_each(|path| drop(fs::remove_file(root.join(path))));
        }
    }
}

/// On a disk that ignores case, the tests of `dPdx` land in the folder that `dpdx` left. Committed
/// from there they would be missing on other disks, so the folder takes the new spelling.
fn respell_folders(comparison: &Comparison, deleted: &[&str]) {
    let folders = deleted.iter().flat_map(|path| paths::ancestors(path));
    let mut old: HashMap<_, _> = folders.map(|folder| (folder.to_lowercase(), folder)).collect();
    if old.is_empty() {
        return;
    }
    let outputs = comparison.updates.iter().map(|update| &update.path).chain(&comparison.current);
    for wanted in outputs.flat_map(|path| paths::ancestors(path)) {
        if let Some(found) = old.remove(&wanted.to_lowercase()).filter(|found| *found != wanted) {
            let [from, to] = [found, wanted].map(|folder| comparison.root.join(folder));
            if !from.is_symlink() && same_file::is_same_file(&from, &to).unwrap_or(false) {
                _ = moves::respell(&from, &to);
            }
        }
    }
}

/// What has been done so far.
struct Journal<'a> {
    root: &'a Path,
    /// The folders of outputs, with links resolved.
    real_folders: HashMap<&'a str, PathBuf>,
    created: Vec<PathBuf>,
    set_aside: Vec<(PathBuf, TempPath)>,
    /// Each with the time of the file that it replaced.
    written: Vec<(&'a Update, PathBuf, Option<SystemTime>)>,
}

impl<'a> Journal<'a> {
    fn run(
        &mut self,
        updates: &'a [Update],
        mut doomed: impl Iterator<Item = &'a Orphan>,
    ) -> Result<()> {
        let folders = updates.iter().map(|update| self.real_folder(&update.path));
        let folders = folders.collect::<Result<Vec<_>>>()?;
        let places = parallel::map(updates.iter().zip(folders), |(update, folder)| {
            place(self.root, &folder, &update.path)
        });
        let places = places.into_iter().collect::<Result<Vec<_>>>()?;
        // The first failure stops the rest, each of which might fill the disk or wait for a file in use.
        let failure = OnceLock::new();
        let staged = parallel::map(updates.iter().zip(places), |(update, place)| {
            let attempt =
                failure.get().is_none().then(|| stage(&place, update.new.text().as_bytes()))?;
            let temporary =
                attempt.map_err(|error| failure.set(cannot("write", &update.path)(error)));
            Some((update, place, temporary.ok()?))
        });
        failure.get().cloned().map_or(Ok(()), Err)?;
        doomed.try_for_each(|orphan| self.set_aside(orphan))?;
        let written = parallel::map(staged.into_iter().flatten(), |(update, place, temporary)| {
            let attempt =
                failure.get().is_none().then(|| put_in_place(temporary, &place, update))?;
            let modified =
                attempt.map_err(|error| failure.set(cannot("replace", &update.path)(error)));
            Some((update, place, modified.ok()?))
        });
        self.written = written.into_iter().flatten().collect();
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn set_aside(&mut self, orphan: &'a Orphan) -> Result<()> {
        let folder = self.real_folder(&orphan.path)?;
        let now = folder.join(paths::file_name(&orphan.path)).metadata();
        if now.is_ok_and(|now| now.modified().ok() != orphan.modified) {
            return Err(cannot("delete", &orphan.path)(changed_meanwhile()));
        }
        for path in orphan.files() {
            let place = folder.join(paths::file_name(path));
            match temporary_name().make_in(&folder, |aside| moves::rename(&place, aside)) {
                Ok(aside) => self.set_aside.push((place, aside.into_temp_path())),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(cannot("delete", path)(error)),
            }
        }
        Ok(())
    }

    /// Puts everything back, and adds to `errors` what cannot be.
    fn undo(self, mut errors: Diagnostics) -> Diagnostics {
        for (update, place, modified) in self.written {
            let restore = || match modified {
                None => fs::remove_file(&place),
                Some(time) => {
                    moves::replace(stage(&place, &update.old)?, &place)?;
                    _ = File::options()
                        .write(true)
                        .open(&place)
                        .and_then(|file| file.set_modified(time));
                    Ok(())
                }
            };
            errors.absorb(restore().map_err(cannot("restore", &update.path)));
        }
        for (place, mut aside) in self.set_aside {
            aside.disable_cleanup(true);
            let name = format!(
                "{}` from `{}",
                paths::display(self.root, &place),
                paths::display(self.root, &aside)
            );
            errors.absorb(moves::rename(&aside, &place).map_err(cannot("restore", &name)));
        }
        remove_empty(&self.created);
        errors
    }

    /// The folder of `path` with links resolved, which is created if need be.
    fn real_folder(&mut self, path: &'a str) -> Result<PathBuf> {
        let folder = paths::parent(path);
        if !self.real_folders.contains_key(folder) {
            let wanted: PathBuf = self.root.iter().chain(Path::new(folder)).collect();
            let existing = wanted.ancestors().find_map(|folder| folder.canonicalize().ok());
            stays_inside(self.root, existing.unwrap_or_default(), path)?;
            let real =
                create_folders(&wanted, &mut self.created).and_then(|()| wanted.canonicalize());
            self.real_folders.insert(folder, real.map_err(cannot("create the folder of", path))?);
        }
        Ok(self.real_folders[folder].clone())
    }
}

/// The real path to write, given the real folder of `path`. A link is followed, not replaced.
fn place(root: &Path, folder: &Path, path: &str) -> Result<PathBuf> {
    let place = folder.join(paths::file_name(path));
    if !place.is_symlink() {
        return Ok(place);
    }
    stays_inside(root, place.canonicalize().map_err(cannot("follow the link", path))?, path)
}

/// Replaces only the very bytes that were compared. Gives the time of the file that was there.
fn put_in_place(
    temporary: TempPath,
    place: &Path,
    update: &Update,
) -> io::Result<Option<SystemTime>> {
    if update.was == Was::Missing {
        return match moves::create(temporary, place) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(changed_meanwhile()),
            other => other.map(|()| None),
        };
    }
    let modified = place.metadata()?.modified()?;
    if fs::read(place)? != update.old {
        return Err(changed_meanwhile());
    }
    moves::replace(temporary, place)?;
    Ok(Some(modified))
}

fn changed_meanwhile() -> io::Error {
    io::Error::other("it has changed since defgen looked at it")
}

fn temporary_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX).rand_bytes(12);
    builder
}

/// Replaces one file atomically, unless it has this text already.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    // Renaming would put a file in the place of a device or a pipe.
    if path.exists() && !path.is_file() {
        let error = io::Error::other("it is not a regular file");
        return Err(cannot("write", &paths::to_slash(path))(error));
    }
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    write_one(path, text, moves::replace)
}

/// Writes one file atomically, unless it exists.
pub fn create(path: &Path, text: &str) -> Result<()> {
    write_one(path, text, moves::create)
}

fn write_one(
    path: &Path,
    text: &str,
    persist: fn(TempPath, &Path) -> io::Result<()>,
) -> Result<()> {
    let name = paths::to_slash(path);
    let written = std::path::absolute(path).and_then(|place| {
        place.parent().map(fs::create_dir_all).transpose()?;
        persist(stage(&place, text.as_bytes())?, &place)
    });
    written.map_err(cannot("write", &name))
}

fn cannot(verb: &str, path: &str) -> impl Fn(io::Error) -> Diagnostics {
    move |error| Diagnostic::error(format!("cannot {verb} `{path}`: {error}")).into()
}

/// Writes a temporary file beside `place`, which is deleted unless it is persisted.
fn stage(place: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let mut temporary =
        temporary_name().make_in(place.parent().unwrap_or(place), |path| File::create_new(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    Ok(temporary.into_temp_path())
}

fn stays_inside(root: &Path, real: PathBuf, path: &str) -> Result<PathBuf> {
    if real.starts_with(root) {
        return Ok(real);
    }
    let error = Diagnostic::error(format!(
        "the output `{path}` leaves the output root through a symbolic link"
    ));
    Err(error.note(format!("it leads to `{}`", paths::to_slash(&real))).into())
}
