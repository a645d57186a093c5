//! What a run that generates is asked to do.

use crate::Options;
use crate::output::Licence;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Write,
    Check,
    CheckStale,
    Diff,
}

pub struct Job {
    pub options: Options,
    /// For `render`: the file, and its language if one was named.
    pub file: Option<(PathBuf, Option<String>)>,
    pub mode: Mode,
    pub licence: Licence,
    pub watch: bool,
    pub depfile: Option<PathBuf>,
    pub depfile_target: Option<PathBuf>,
}
