//! Changes the disk. Every file is first written in full beside its place; only then is any renamed
//! into place. So a full disk changes nothing, and a kill leaves each file either old or new.

use super::{Comparison, Orphan, Update, Was};
use crate::base::{Diagnostic, Diagnostics, HashMap, Result, paths};
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::{PathPersistError, TempPath};

const TEMPORARY_PREFIX: &str = ".defgen-";
const TEMPORARY_SUFFIX: &str = ".tmp";

pub(super) fn is_temporary(path: &str) -> bool {
    path.ends_with(TEMPORARY_SUFFIX) && paths::file_name(path).starts_with(TEMPORARY_PREFIX)
}

/// Writes the updates. Without `force`, a hand-written file in the way stops all of them.
pub fn write(comparison: &Comparison, force: bool) -> Result<()> {
    let Comparison { root, updates, debris, .. } = comparison;
    if updates.is_empty() && debris.is_empty() {
        return Ok(());
    }
    let in_the_way =
        updates.iter().filter(|update| update.was == Was::HandWritten && !force).map(|update| {
            Diagnostic::error(format!(
                "`{}` has no generated-file banner, so it may be hand-written",
                update.path
            ))
            .help("move it away, or pass `--force` to overwrite it")
        });
    Diagnostics(in_the_way.collect()).or(())?;

    let mut folders = Folders::default();
    let written = folders.create(root).map_err(cannot("create", &paths::to_slash(root))).and_then(
        |real_root| {
            let _lock = lock(&real_root);
            // Whoever else writes here holds the lock until their temporary files are gone.
            debris.iter().for_each(|path| drop(fs::remove_file(root.join(path))));
            let places = updates
                .iter()
                .map(|update| folders.place(&real_root, update))
                .collect::<Result<Vec<_>>>()?;
            let staged = updates.par_iter().zip(&places).map(|(update, place)| {
                stage(place, update.new.as_bytes(), update.was != Was::Missing)
                    .map_err(cannot("write", &update.path))
            });
            let staged = staged.collect::<Result<Vec<_>>>()?;
            staged.into_par_iter().zip(&places).zip(updates).try_for_each(
                |((temporary, place), update)| {
                    temporary
                        .persist(place)
                        .map_err(|failure| cannot("replace", &update.path)(failure.error))
                },
            )
        },
    );
    if written.is_err() {
        folders.created.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
    written
}

/// Deletes the orphans, their companions, and the folders that this leaves empty.
pub fn prune(comparison: &Comparison) -> Result<()> {
    let Comparison { root, orphans, .. } = comparison;
    let _lock = lock(root);
    let by_folder = orphans.chunk_by(|a, b| paths::parent(&a.path) == paths::parent(&b.path));
    let one_per_folder: Vec<&str> = by_folder.map(|siblings| &*siblings[0].path).collect();
    if let Ok(real_root) = root.canonicalize() {
        for path in &one_per_folder {
            if let Ok(real) = root.join(paths::parent(path)).canonicalize() {
                stays_inside(&real_root, real, path)?;
            }
        }
    }
    for path in orphans.iter().flat_map(Orphan::files) {
        match fs::remove_file(root.join(path)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(cannot("delete", path)(error));
            }
            _ => {}
        }
    }
    for path in one_per_folder {
        _ = paths::ancestors(path).try_for_each(|folder| fs::remove_dir(root.join(folder)));
    }
    Ok(())
}

/// Replaces one file atomically.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    write_one(path, text, |temporary, place| temporary.persist(place))
}

/// Writes one file atomically, unless it exists.
pub fn create(path: &Path, text: &str) -> Result<()> {
    write_one(path, text, |temporary, place| temporary.persist_noclobber(place))
}

fn write_one(
    path: &Path,
    text: &str,
    persist: fn(TempPath, &Path) -> Result<(), PathPersistError>,
) -> Result<()> {
    let name = paths::to_slash(path);
    let written = std::path::absolute(path).and_then(|place| {
        place.parent().map(fs::create_dir_all).transpose()?;
        Ok(persist(stage(&place, text.as_bytes(), place.exists())?, &place)?)
    });
    written.map_err(cannot("write", &name))
}

fn cannot(verb: &str, path: &str) -> impl Fn(io::Error) -> Diagnostics {
    move |error| Diagnostic::error(format!("cannot {verb} `{path}`: {error}")).into()
}

/// Makes other runs wait. Where a folder cannot be locked, the renames still keep every file whole.
fn lock(root: &Path) -> Option<File> {
    File::open(root).ok().filter(|folder| folder.lock().is_ok())
}

/// Writes a temporary file beside `place`, which is deleted unless it is persisted.
fn stage(place: &Path, bytes: &[u8], replaces: bool) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
    let mut temporary =
        builder.make_in(place.parent().unwrap_or(place), |path| File::create_new(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    if replaces {
        temporary.as_file().set_permissions(place.metadata()?.permissions())?;
    }
    Ok(temporary.into_temp_path())
}

/// The folders that outputs go to, with links resolved.
#[derive(Default)]
struct Folders<'a> {
    real: HashMap<&'a str, PathBuf>,
    /// Outermost first.
    created: Vec<PathBuf>,
}

impl<'a> Folders<'a> {
    fn create(&mut self, folder: &Path) -> io::Result<PathBuf> {
        let missing: Vec<_> =
            folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        self.created.extend(missing.into_iter().rev());
        fs::create_dir_all(folder)?;
        folder.canonicalize()
    }

    /// The real path to write. A link is followed, not replaced.
    fn place(&mut self, root: &Path, update: &'a Update) -> Result<PathBuf> {
        let (path, folder) = (&update.path, paths::parent(&update.path));
        if !self.real.contains_key(folder) {
            let wanted = root.join(folder);
            let existing = wanted.ancestors().find_map(|folder| folder.canonicalize().ok());
            stays_inside(root, existing.unwrap_or_default(), path)?;
            let real = self.create(&wanted).map_err(cannot("create the folder of", path))?;
            self.real.insert(folder, real);
        }
        let place = self.real[folder].join(paths::file_name(path));
        if !place.is_symlink() {
            return Ok(place);
        }
        stays_inside(root, place.canonicalize().map_err(cannot("follow the link", path))?, path)
    }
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
