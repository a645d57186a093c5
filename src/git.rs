//! A project's files at a git revision. Names reach git on its standard input and never as
//! arguments, so none can be taken for an option.

use crate::base::inputs::{Disk, Store};
use crate::base::{Diagnostic, Result, limits, paths};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};

/// One `git cat-file` that serves every revision.
pub struct Repository {
    top: PathBuf,
    batch: Mutex<(Child, BufReader<ChildStdout>)>,
}

pub struct Revision {
    repository: Arc<Repository>,
    /// The full id of the commit.
    pub commit: String,
}

struct Object {
    id: String,
    kind: String,
    /// `None` if it is larger than an input may be.
    bytes: Option<Vec<u8>>,
}

impl Repository {
    /// The repository that holds `folder`.
    pub fn open(folder: &Path) -> Result<Arc<Self>> {
        let cannot_run = |error| Diagnostic::error(format!("cannot run `git`: {error}"));
        let git = |arguments: &[&str]| {
            let mut command = Command::new("git");
            command.current_dir(folder).args(arguments);
            command
        };
        let found = git(&["rev-parse", "--show-cdup"]).output().map_err(cannot_run)?;
        if !found.status.success() {
            let error = Diagnostic::error(format!(
                "`diff` compares git revisions, but git finds no repository at `{}`",
                paths::to_slash(folder)
            ));
            return Err(error.note(String::from_utf8_lossy(&found.stderr).trim()).into());
        }
        let depth = String::from_utf8_lossy(&found.stdout).matches("..").count();
        let top = folder.ancestors().nth(depth).unwrap_or(folder).to_owned();

        let mut batch = git(&["cat-file", "--batch", "--follow-symlinks"]);
        batch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = batch.spawn().map_err(cannot_run)?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Arc::new(Self { top, batch: Mutex::new((child, answers)) }))
    }

    pub fn revision(self: &Arc<Self>, name: &str) -> Result<Revision> {
        // git ends on some names that it cannot resolve, such as an upstream that is not set.
        let find = |name: &str| self.object(name).ok().flatten();
        // In two steps, since a suffix would become part of a name such as `:/words`.
        let commit = find(name).and_then(|object| find(&format!("{}^{{commit}}", object.id)));
        let unknown = || {
            let error = Diagnostic::error(format!("git knows no commit `{}`", name.escape_debug()));
            match name.contains("..") {
                true => error.help("give the two revisions apart: `defgen diff OLD NEW`"),
                false => error,
            }
        };
        Ok(Revision { repository: self.clone(), commit: commit.ok_or_else(unknown)?.id })
    }

    fn object(&self, name: &str) -> io::Result<Option<Object>> {
        if name.contains(char::is_control) {
            return Ok(None);
        }
        let (child, answers) = &mut *self.batch.lock().unwrap();
        child.stdin.as_mut().expect("it is piped").write_all(format!("{name}\n").as_bytes())?;
        let mut line = String::new();
        if answers.read_line(&mut line)? == 0 {
            return Err(io::Error::other("git ended without an answer"));
        }
        // `ID KIND SIZE`, or `PROBLEM SIZE` for a link that leads nowhere, or `NAME missing`.
        let Some((head, Ok(size))) =
            line.trim_end().rsplit_once(' ').map(|(head, size)| (head, size.parse::<u64>()))
        else {
            return Ok(None);
        };
        let (mut body, mut bytes) = (answers.take(size + 1), Vec::new());
        body.by_ref().take(size.min(limits::INPUT_BYTES)).read_to_end(&mut bytes)?;
        io::copy(&mut body, &mut io::sink())?;
        Ok(head.split_once(' ').map(|(id, kind)| Object {
            id: id.to_owned(),
            kind: kind.to_owned(),
            bytes: (bytes.len() as u64 == size).then_some(bytes),
        }))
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

impl Store for Revision {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // A file outside the repository, reached through `-I`, has no history.
        let Some(inside) = paths::join("", &paths::display(&self.repository.top, path)) else {
            return Disk.read(path);
        };
        match self.repository.object(&format!("{}:{inside}", self.commit))? {
            None => Err(io::ErrorKind::NotFound.into()),
            Some(object) if object.kind != "blob" => Err(io::ErrorKind::IsADirectory.into()),
            Some(object) => object.bytes.ok_or(io::ErrorKind::FileTooLarge.into()),
        }
    }
}
