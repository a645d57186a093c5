//! A project's files at a git revision. Names reach git on its standard input and never as
//! arguments, so none can be taken for an option.

use crate::base::inputs::{Disk, Store};
use crate::base::{Diagnostic, HashMap, Result, disk, limits, parallel, paths, program};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};

/// What git tells a hook about the hook's own repository. Each would mislead a run in another folder.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];
const SUBMODULE_MODE: &str = "160000";

/// One `git cat-file` that serves every revision.
pub struct Repository {
    top: PathBuf,
    /// Set where only the environment tells where the history is.
    git_dir: Option<PathBuf>,
    batch: Mutex<(Child, BufReader<ChildStdout>)>,
    /// By name. Several stages read one file, and two revisions share most of theirs.
    known: Mutex<HashMap<String, Arc<Object>>>,
}

pub struct Revision {
    repository: Arc<Repository>,
    /// The full id of the commit.
    pub commit: String,
    /// Those that were read so far, by their folder from the top.
    submodules: Mutex<HashMap<String, Option<Arc<Revision>>>>,
    folders: Mutex<HashMap<String, FileIds>>,
}

#[derive(Default)]
struct Object {
    id: String,
    /// `blob`, `tree` and so on; `symlink` for a link that leaves the repository; else empty.
    kind: String,
    /// `None` if it is larger than an input may be.
    bytes: Option<Vec<u8>>,
}

/// By name.
type FileIds = HashMap<Vec<u8>, Vec<u8>>;

impl Object {
    /// Of a tree, whose entries read `MODE NAME`, a zero byte, and an id in binary.
    fn regular_files(&self) -> FileIds {
        let mut rest = self.bytes.as_deref().filter(|_| self.kind == "tree").unwrap_or_default();
        let entries = std::iter::from_fn(|| {
            let head = rest.split_off(..=memchr::memchr(0, rest)?)?;
            Some((&head[..head.len() - 1], rest.split_off(..self.id.len() / 2)?))
        });
        let files = entries.filter_map(|(head, id)| {
            let name = head.strip_prefix(b"100644 ").or(head.strip_prefix(b"100755 "))?;
            Some((name.to_vec(), id.to_vec()))
        });
        files.collect()
    }
}

fn git(folder: &Path, git_dir: Option<&Path>) -> Command {
    let mut command = Command::new("git");
    for name in HOOK_VARIABLES {
        command.env_remove(name);
    }
    command.current_dir(folder).envs(git_dir.map(|git_dir| ("GIT_DIR", git_dir)));
    command
}

fn cannot_run(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot run `git`: {error}"))
}

impl Repository {
    /// The repository that holds `folder`.
    pub fn open(folder: &Path) -> Result<Arc<Self>> {
        let found = git(folder, None).args(["rev-parse", "--show-cdup"]).output();
        let found = found.map_err(cannot_run)?;
        let depth = String::from_utf8_lossy(&found.stdout).matches("..").count();
        let top = found.status.success().then(|| folder.ancestors().nth(depth).unwrap_or(folder));

        // A work tree without a `.git` of its own is known only from the environment.
        let variable = |name| std::path::absolute(std::env::var_os(name)?).ok();
        let named_top = variable("GIT_WORK_TREE")
            .or_else(|| top.is_none().then(|| std::env::current_dir().ok()).flatten())
            .and_then(|named| dunce::canonicalize(named).ok())
            .filter(|named| folder.starts_with(named))
            .filter(|named| top.is_none_or(|top| named.starts_with(top)));
        match (named_top.zip(variable("GIT_DIR")), top) {
            (Some((top, git_dir)), _) => Self::at(top, Some(git_dir)),
            (None, Some(top)) => Self::at(top.to_owned(), None),
            (None, None) => {
                let error = Diagnostic::error(format!(
                    "this compares revisions, but git finds no repository at `{}`",
                    paths::to_slash(folder)
                ));
                Err(error.note(String::from_utf8_lossy(&found.stderr).trim()).into())
            }
        }
    }

    fn at(top: PathBuf, git_dir: Option<PathBuf>) -> Result<Arc<Self>> {
        let mut batch = git(&top, git_dir.as_deref());
        batch.args(["cat-file", "--batch", "--follow-symlinks"]);
        batch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = batch.spawn().map_err(cannot_run)?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Arc::new(Self {
            top,
            git_dir,
            batch: Mutex::new((child, answers)),
            known: Mutex::default(),
        }))
    }

    pub fn revision(self: &Arc<Self>, name: &str) -> Result<Arc<Revision>> {
        // git ends on some names that it cannot resolve, such as an upstream that is not set.
        let find = |name: &str| self.object(name).ok().filter(|object| !object.id.is_empty());
        // In two steps, since a suffix would become part of a name such as `:/words`.
        let commit = find(name).and_then(|object| find(&format!("{}^{{commit}}", object.id)));
        let unknown =
            || Diagnostic::error(format!("git knows no commit `{}`", name.escape_debug()));
        Ok(Arc::new(Revision {
            repository: self.clone(),
            commit: commit.ok_or_else(unknown)?.id,
            submodules: Mutex::default(),
            folders: Mutex::default(),
        }))
    }

    /// The commit at which the histories of two revisions part.
    pub fn merge_base(self: &Arc<Self>, one: &str, other: &str) -> Result<Arc<Revision>> {
        let commits = [self.revision(one)?, self.revision(other)?];
        let found = self.ask(&["merge-base", &commits[0].commit, &commits[1].commit]);
        let unrelated = |_| Diagnostic::error(format!("`{one}` and `{other}` share no commit"));
        self.revision(found.map_err(unrelated)?.trim())
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        let printed = program::run(git(&self.top, self.git_dir.as_deref()).args(arguments), &[])?;
        Ok(String::from_utf8_lossy(&printed).into_owned())
    }

    fn object(&self, name: &str) -> io::Result<Object> {
        if name.contains(char::is_control) {
            return Ok(Object::default());
        }
        let (child, answers) = &mut *self.batch.lock().unwrap();
        child.stdin.as_mut().expect("it is piped").write_all(format!("{name}\n").as_bytes())?;
        let mut line = String::new();
        if answers.read_line(&mut line)? == 0 {
            return Err(io::Error::other("git ended without an answer"));
        }
        // `ID KIND SIZE`, or `PROBLEM SIZE` for a link that git cannot follow, or `NAME missing`.
        let Some((head, Ok(size))) =
            line.trim_end().rsplit_once(' ').map(|(head, size)| (head, size.parse::<u64>()))
        else {
            return Ok(Object::default());
        };
        let kept = size.min(limits::INPUT_BYTES);
        let (mut body, mut bytes) = (answers.take(size + 1), Vec::with_capacity(kept as usize));
        body.by_ref().take(kept).read_to_end(&mut bytes)?;
        io::copy(&mut body, &mut io::sink())?;
        let (id, kind) = head.split_once(' ').unwrap_or(("", head));
        let kind = if id.is_empty() && kind != "symlink" { "" } else { kind };
        Ok(Object { id: id.into(), kind: kind.into(), bytes: (kept == size).then_some(bytes) })
    }

    /// The path from the top, if it lies below it.
    fn inside(&self, path: &Path) -> Option<String> {
        paths::join("", &paths::display(&self.top, path))
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        if let Ok((child, _)) = self.batch.get_mut() {
            // Waiting closes its input, which ends it.
            _ = child.wait();
        }
    }
}

impl Revision {
    /// The files that `other`, or else the work tree, has otherwise or not at all, or has alone.
    /// Left out are what git ignores, the folders `skipped`, and edits in a submodule.
    /// A submodule at another commit is listed as its folder.
    pub fn differing(
        self: &Arc<Self>,
        other: Option<&Revision>,
        skipped: &[PathBuf],
    ) -> Result<Vec<PathBuf>> {
        let repository = &self.repository;
        let skipped = Vec::from_iter(skipped.iter().filter_map(|it| repository.inside(it)));
        let pathspecs = Vec::from_iter(skipped.iter().map(|it| format!(":(exclude,literal){it}")));
        let ask = |arguments: &[&str]| -> Result<Vec<PathBuf>> {
            let pathspecs = ["-z", "--", "."].into_iter().chain(pathspecs.iter().map(|it| &**it));
            let printed = repository.ask(&[arguments, &Vec::from_iter(pathspecs)].concat())?;
            Ok(printed.split_terminator('\0').map(|path| repository.top.join(path)).collect())
        };
        if let Some(other) = other {
            let trees = ["--ignore-submodules=none", &self.commit, &other.commit];
            return ask(&[&["diff-tree", "-r", "--name-only"][..], &trees].concat());
        }
        // Only this keeps git from walking a folder.
        let ignored = Vec::from_iter(skipped.iter().map(|folder| format!("--exclude=/{folder}/")));
        let others = ["ls-files", "--others", "--exclude-standard"].into_iter();
        let others = Vec::from_iter(others.chain(ignored.iter().map(|it| &**it)));
        let (tracked, untracked) = parallel::join(
            || ask(&["diff-index", "--name-only", "--ignore-submodules=dirty", &self.commit]),
            || ask(&others),
        );
        let mut found = [tracked?, untracked?].concat();
        // git lists a file whose time has changed, without looking into it.
        found.retain(|path| self.read(path).ok().is_none_or(|it| Disk.read(path).ok() != Some(it)));
        Ok(found)
    }

    /// The files that are edited in the work trees of the submodules from which something was read.
    pub fn edited_in_submodules(&self) -> Result<Vec<PathBuf>> {
        let open = Vec::from_iter(self.submodules.lock().unwrap().values().flatten().cloned());
        let edited = open
            .iter()
            .map(|it| Ok([it.differing(None, &[])?, it.edited_in_submodules()?].concat()));
        Ok(edited.collect::<Result<Vec<_>>>()?.concat())
    }

    fn object(&self, inside: &str) -> io::Result<Arc<Object>> {
        // git searches a folder from its start for each path, which is slow in a large one.
        let name = self.blob_id(inside)?.unwrap_or_else(|| format!("{}:{inside}", self.commit));
        if let Some(known) = self.repository.known.lock().unwrap().get(&name) {
            return Ok(known.clone());
        }
        let object = Arc::new(self.repository.object(&name)?);
        self.repository.known.lock().unwrap().insert(name, object.clone());
        Ok(object)
    }

    /// The id of a regular file.
    fn blob_id(&self, inside: &str) -> io::Result<Option<String>> {
        let folder = paths::parent(inside);
        let mut folders = self.folders.lock().unwrap();
        if !folders.contains_key(folder) {
            let tree = self.repository.object(&format!("{}:{folder}", self.commit))?;
            folders.insert(folder.to_owned(), tree.regular_files());
        }
        let id = folders[folder].get(paths::file_name(inside).as_bytes());
        Ok(id.map(|id| id.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// The submodule that holds `path`, at the commit that this revision records, and the path
    /// without links.
    fn submodule_around(&self, path: &Path) -> io::Result<Option<(Arc<Self>, PathBuf)>> {
        let real = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let Some(inside) = self.repository.inside(&real) else { return Ok(None) };
        let folders = std::iter::once(&*inside).chain(paths::ancestors(&inside));
        let is_repository = |folder: &&str| {
            !folder.is_empty() && self.repository.top.join(folder).join(".git").exists()
        };
        let Some(folder) = folders.filter(is_repository).last() else { return Ok(None) };
        let mut submodules = self.submodules.lock().unwrap();
        if !submodules.contains_key(folder) {
            let opened = self.open_submodule(folder).map_err(|errors| {
                io::Error::other(format!("in the submodule `{folder}`, {}", errors.0[0].message))
            });
            submodules.insert(folder.to_owned(), opened?);
        }
        Ok(submodules[folder].clone().map(|submodule| (submodule, real)))
    }

    fn open_submodule(&self, folder: &str) -> Result<Option<Arc<Self>>> {
        let entry = self.repository.ask(&["ls-tree", "-z", &self.commit, "--", folder])?;
        let [SUBMODULE_MODE, _, commit, ..] = entry.split([' ', '\t']).collect::<Vec<_>>()[..]
        else {
            return Ok(None);
        };
        Repository::at(self.repository.top.join(folder), None)?.revision(commit).map(Some)
    }
}

impl Store for Arc<Revision> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // A file outside the repository, reached through `-I` or a link, has no history.
        let Some(inside) = self.repository.inside(path) else { return Disk.read(path) };
        let object = self.object(&inside)?;
        match &*object.kind {
            "blob" => object.bytes.clone().ok_or(io::ErrorKind::FileTooLarge.into()),
            "tree" => Err(io::ErrorKind::IsADirectory.into()),
            "symlink" => Disk.read(path),
            _ => match self.submodule_around(path)? {
                Some((submodule, real)) => submodule.read(&real),
                None => Err(io::ErrorKind::NotFound.into()),
            },
        }
    }

    fn exists(&self, path: &Path) -> bool {
        self.read(path).err().is_none_or(|error| error.kind() != io::ErrorKind::NotFound)
    }

    fn list_inputs(&self, root: &Path, folder: &str) -> Result<Vec<String>> {
        self.files(root, folder, &|path| !disk::is_companion(paths::file_name(path)))
    }

    fn list(&self, root: &Path, folder: &str) -> Result<Vec<String>> {
        self.files(root, folder, &|_| true)
    }
}

impl Revision {
    /// The files below `root/folder`. Those that are not `wanted` may be left out.
    fn files(
        &self,
        root: &Path,
        folder: &str,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let whole = root.join(folder);
        let cannot_list = |error| Diagnostic::error(format!("cannot list `{folder}`: {error}"));
        let Some(inside) = self.repository.inside(&whole) else {
            return disk::walk(root, folder);
        };
        let tree = self.object(&inside).map_err(cannot_list)?;
        if tree.kind == "symlink" {
            return disk::walk(root, folder);
        }
        if tree.kind != "tree" {
            let around = self.submodule_around(&whole).map_err(cannot_list)?;
            let below = around.map(|(submodule, real)| submodule.list(&real, "")).transpose()?;
            return Ok(below.iter().flatten().map(|path| paths::child(folder, path)).collect());
        }
        let mut files = Vec::new();
        for entry in self.repository.ask(&["ls-tree", "-r", "-z", &tree.id])?.split_terminator('\0')
        {
            let below = entry.split_once('\t').unwrap_or_default().1;
            match entry.starts_with(SUBMODULE_MODE) {
                true => files.extend(self.files(root, &paths::child(folder, below), wanted)?),
                false => files.extend(wanted(below).then(|| paths::child(folder, below))),
            }
        }
        files.sort();
        Ok(files)
    }
}
