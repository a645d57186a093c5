//! What a run means to generate. Stages only add to the plan; none of them touches an output file.

use super::header::Header;
use super::ownership::{Owners, Run, Territory};
use crate::base::disk::Reader;
use crate::base::{Diagnostic, Result, Span, limits, paths};
use globset::GlobSet;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

/// One generated file.
#[derive(Debug)]
pub struct Output {
    /// From the output root, with `/` and without `..`.
    pub path: String,
    pub header: Arc<Header>,
    pub body: String,
    pub subject: Option<Subject>,
}

impl Output {
    /// What the disk holds at its path.
    pub fn read<'r>(&self, reader: &'r mut Reader) -> io::Result<&'r [u8]> {
        reader.start_of(&self.path, self.header.length() + self.body.len(), limits::OUTPUT_BYTES)
    }
}

/// An output, and whether the disk is known to hold it. If so, its body is gone.
pub struct Screened {
    pub output: Output,
    pub is_on_disk: bool,
}

impl From<Output> for Screened {
    fn from(output: Output) -> Self {
        Self { output, is_on_disk: false }
    }
}

/// The permutation that a test is about.
#[derive(Clone, Debug)]
pub struct Subject {
    pub signature: Arc<str>,
    pub declared_at: Span,
}

/// Something the user should know that is no mistake.
#[derive(Debug)]
pub struct Remark {
    pub summary: String,
    /// Whether even the summary waits for `-v`.
    pub is_minor: bool,
    /// Shown with `-v`.
    pub details: Vec<String>,
}

/// Lets a plan compare outputs with the disk as they come.
pub struct Screen {
    pub root: PathBuf,
    /// Whether the output at a path will stay as its stage has planned it.
    pub is_final: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

/// Collects the outputs of all stages, from any thread.
pub struct Plan {
    only: Option<GlobSet>,
    bytes: AtomicUsize,
    screen: Option<Screen>,
    outputs: Mutex<Vec<Screened>>,
    /// All but the outputs.
    contents: Mutex<Contents>,
}

#[derive(Default)]
pub struct Contents {
    pub outputs: Vec<Output>,
    /// The paths of further outputs, which the disk is already known to hold.
    pub current: Vec<String>,
    pub owners: Owners,
    pub remarks: Vec<Remark>,
}

impl Plan {
    pub fn new(only: Option<GlobSet>) -> Self {
        Self {
            only,
            bytes: 0.into(),
            screen: None,
            outputs: Mutex::default(),
            contents: Mutex::default(),
        }
    }

    /// A plan that need not keep the body of an output that the disk already holds.
    pub fn screened(only: Option<GlobSet>, screen: Screen) -> Self {
        Self { screen: Some(screen), ..Self::new(only) }
    }

    /// Whether `--only` lets this path through, so that a stage can skip costly work for it.
    pub fn wants(&self, path: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.is_match(path))
    }

    /// Where `path`, as a template wrote it, lies from the output root. The error is one line.
    pub fn locate(folder: &str, path: &str) -> Result<String, String> {
        let joined = paths::join(folder, path)
            .ok_or_else(|| format!("the output path `{path}` leaves the output root"))?;
        let is_file_name = !matches!(paths::file_name(path), "" | "." | "..");
        let is_plain =
            joined.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
        if !is_file_name || (!is_plain && joined.contains(char::is_control)) {
            return Err(format!("the output path {path:?} does not name a file"));
        }
        // Few paths have a part that starts with a dot, and those are quicker to find than parts.
        let has_hidden_part = joined.starts_with('.') || joined.contains("/.");
        if has_hidden_part && paths::parts(&joined).any(|part| part.eq_ignore_ascii_case(".git")) {
            return Err(format!("the output path `{path}` lies in git's own folder"));
        }
        if cfg!(windows)
            && let Some(reason) = paths::unfit_for_windows(&joined)
        {
            return Err(format!("cannot write `{joined}`: {reason}"));
        }
        Ok(joined)
    }

    /// Adds a file, unless `--only` excludes it. The error is one line.
    pub fn add(&self, output: Output) -> Result<(), String> {
        self.reserve(&output).map(|()| self.insert([output.into()]))
    }

    /// The first half of `add`: counts the file towards the limit.
    pub fn reserve(&self, output: &Output) -> Result<(), String> {
        /// Counts for the header too, and so bounds the number of tiny files.
        const BYTES_PER_FILE: usize = 1024;
        let size = output.body.len() + BYTES_PER_FILE;
        if self.bytes.fetch_add(size, Ordering::Relaxed) + size > limits::OUTPUT_BYTES {
            return Err(format!(
                "the output passes the limit of {} MiB",
                limits::OUTPUT_BYTES >> 20
            ));
        }
        Ok(())
    }

    /// Compares outputs with the disk while they are fresh. Most tests are current, and holding them all
    /// would cost more memory than everything else.
    pub fn screen(&self, outputs: &mut [Screened]) {
        let Some(Screen { root, is_final }) = &self.screen else { return };
        // A template may write to several folders in turn.
        let (mut outputs, mut reader) = (Vec::from_iter(outputs), Reader::new(root));
        outputs.sort_unstable_by(|a, b| a.output.path.cmp(&b.output.path));
        for Screened { output, is_on_disk } in outputs {
            let Output { path, header, body, .. } = &*output;
            // Other text is kept, since it may have come from a file that could not be decoded.
            *is_on_disk = body.is_ascii()
                && self.wants(path)
                && is_final(path)
                && output.read(&mut reader).is_ok_and(|file| header.is_around(body, file));
            if *is_on_disk {
                output.body = String::new();
            }
        }
    }

    /// The second half of `add`, for a stage that renders in parallel but must add in order.
    pub fn insert(&self, outputs: impl IntoIterator<Item = Screened>) {
        let mut outputs = Vec::from_iter(outputs);
        outputs.retain(|it| self.wants(&it.output.path));
        // While other threads have work, so that the last sort only has to merge.
        sort(&mut outputs);
        self.outputs.lock().unwrap().append(&mut outputs);
    }

    pub fn claim(&self, territory: Territory) {
        self.contents.lock().unwrap().owners.territories.push(territory);
    }

    /// Says that the templates below `templates` write only below `folder`, and only paths of a shape,
    /// even if their stage is not running.
    pub fn reserve_for_shapes(&self, folder: String, templates: &'static str) {
        self.contents.lock().unwrap().owners.reserved.push((folder, templates));
    }

    pub fn note_run(&self, run: Run) {
        self.contents.lock().unwrap().owners.runs.push(run);
    }

    /// Keeps the tests with these hashes, although nothing writes them.
    pub fn spare(&self, hashes: impl IntoIterator<Item = Arc<str>>) {
        self.contents.lock().unwrap().owners.spared.extend(hashes);
    }

    pub fn remark(&self, remark: Remark) {
        self.contents.lock().unwrap().remarks.push(remark);
    }

    /// Takes everything out, sorted by path, and refuses two outputs on one path.
    pub fn finish(&self) -> Result<Contents> {
        let mut contents = std::mem::take(&mut *self.contents.lock().unwrap());
        contents.remarks.sort_by(|a, b| a.summary.cmp(&b.summary));
        let mut outputs = std::mem::take(&mut *self.outputs.lock().unwrap());
        sort(&mut outputs);
        let mut errors = crate::base::Diagnostics::default();
        outputs.dedup_by(|later, kept| {
            let same_path = later.output.path == kept.output.path;
            if same_path {
                errors
                    .absorb(check_shared_path(&kept.output, &later.output).map_err(|error| *error));
                std::mem::swap(later, kept);
            }
            same_path
        });
        check_case_and_folders(&outputs, &mut errors);
        for Screened { output, is_on_disk } in outputs {
            match is_on_disk {
                true => contents.current.push(output.path),
                false => contents.outputs.push(output),
            }
        }
        errors.or(contents)
    }
}

/// Outputs of one template on one path keep their order.
fn sort(outputs: &mut [Screened]) {
    outputs.sort_by(|Screened { output: a, .. }, Screened { output: b, .. }| {
        a.path.cmp(&b.path).then_with(|| a.header.template.cmp(&b.header.template))
    });
}

/// Overloads may overlap, and then both give the same test: as in Dawn, the later one writes it.
/// Any other meeting on one path would lose a file.
fn check_shared_path(first: &Output, second: &Output) -> Result<(), Box<Diagnostic>> {
    let path = &first.path;
    let (a, b) = (&first.header.template, &second.header.template);
    let error = match (&first.subject, &second.subject) {
        (Some(one), Some(other)) if a == b && one.signature == other.signature => return Ok(()),
        (Some(one), Some(other)) if a == b => Diagnostic::error(format!(
            "two overloads have the same hash, and both tests would be `{path}`"
        ))
        .at(&other.declared_at)
        .also(&one.declared_at, "the other overload")
        .note(format!("one is `{}`", one.signature))
        .note(format!("the other is `{}`", other.signature))
        .help("rename a parameter of one of them, which changes its hash"),
        _ if a == b => Diagnostic::error(format!("`{path}` is written twice by `{a}`")),
        _ => Diagnostic::error(format!("`{path}` is written by both `{a}` and `{b}`")),
    };
    Err(Box::new(error))
}

/// Paths that differ only in case are one file on macOS and Windows, so they are refused everywhere.
fn check_case_and_folders(outputs: &[Screened], errors: &mut crate::base::Diagnostics) {
    let mut folded = crate::base::HashMap::default();
    folded.reserve(outputs.len());
    for Screened { output, .. } in outputs {
        if let Some(other) = folded.insert(output.path.to_lowercase(), output) {
            let error = Diagnostic::error(format!(
                "`{}` and `{}` are one file on a disk that ignores case",
                other.path, output.path
            ));
            errors.push(error.note(format!(
                "they come from `{}` and `{}`",
                other.header.template, output.header.template
            )));
        }
    }
    let are_siblings =
        |a: &Screened, b: &Screened| paths::parent(&a.output.path) == paths::parent(&b.output.path);
    for siblings in outputs.chunk_by(are_siblings) {
        let path = &siblings[0].output.path;
        if let Some(file) =
            paths::ancestors(&path.to_lowercase()).find_map(|folder| folded.get(folder))
        {
            errors.push(Diagnostic::error(format!(
                "`{}` is written as a file, and as the folder of `{path}`",
                file.path
            )));
        }
    }
}
