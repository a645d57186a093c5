//! What the editor has open, and the disk as seen through it. Every path here is free of links.

use super::protocol::{self, Document, InDocument, Range};
use crate::base::inputs::Store;
use crate::base::{Result, Span, paths, source};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub struct Editor {
    pub buffers: BTreeMap<PathBuf, Buffer>,
    /// Each folder of the editor's workspace, with the way in which the editor spells it.
    pub folders: BTreeMap<PathBuf, PathBuf>,
    capabilities: Value,
}

pub struct Buffer {
    pub uri: String,
    pub version: Option<i64>,
    /// With `\n` line ends, which moves no position.
    pub text: Arc<str>,
    pub line_end: &'static str,
    pub is_def: bool,
}

/// Texts that stand in for files.
pub type Texts = BTreeMap<PathBuf, Arc<str>>;

impl Editor {
    /// `params` are those of the request to initialize.
    pub fn new(params: &Value) -> Self {
        let (buffers, folders) = Default::default();
        let mut editor = Self { buffers, folders, capabilities: params["capabilities"].clone() };
        editor.change_folders(&json!({ "added": [{ "uri": params["rootUri"] }] }));
        editor.change_folders(&json!({ "added": params["workspaceFolders"] }));
        editor
    }

    /// Whether the editor has the capability at a JSON pointer.
    pub fn supports(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability) == Some(&Value::Bool(true))
    }

    pub fn change_folders(&mut self, event: &Value) {
        let listed = |key| {
            let folders = event[key].as_array().into_iter().flatten();
            let folders = folders.filter_map(|folder| protocol::path(folder["uri"].as_str()?));
            folders.map(|folder| (paths::real(&folder), folder))
        };
        listed("removed").for_each(|(folder, _)| _ = self.folders.remove(&folder));
        self.folders.extend(listed("added"));
    }

    /// The innermost of the editor's folders that holds `path`, and its spelling.
    pub fn folder_of(&self, path: &Path) -> Option<(&PathBuf, &PathBuf)> {
        self.folders.iter().rfind(|(folder, _)| path.starts_with(folder))
    }

    /// A buffer that was never saved gets a name in the server's own folder, where no file has it.
    pub fn path(&self, document: &Document) -> PathBuf {
        let unsaved = || document.uri.replace(['/', '\\', ':', '.'], "-").into();
        let path = protocol::path(&document.uri).unwrap_or_else(unsaved);
        paths::real(&paths::absolute(&path).unwrap_or(path))
    }

    /// Opens or changes a buffer, and returns its path.
    pub fn update(&mut self, params: InDocument) -> PathBuf {
        let path = self.path(&params.text_document);
        let Document { uri, version, text, language } = params.text_document;
        let is_def = language.as_deref() == Some("defgen") || has_def_ending(&path);
        let empty = Buffer { uri: uri.clone(), version, text: "".into(), line_end: "\n", is_def };
        let buffer = self.buffers.entry(path.clone()).or_insert(empty);
        (buffer.uri, buffer.version) = (uri, version);
        let whole = text.map(|text| protocol::Change { range: None, text });
        for protocol::Change { range, text } in whole.into_iter().chain(params.content_changes) {
            let new = source::with_newlines(&text);
            if let Some(Range { start, end }) = range {
                let old = &buffer.text;
                let (before, after) = (&old[..start.byte(old)], &old[end.max(start).byte(old)..]);
                buffer.text = [before, &new, after].concat().into();
            } else {
                buffer.text = new.as_ref().into();
                buffer.line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
            }
        }
        path
    }

    pub fn texts(&self) -> Texts {
        self.buffers.iter().map(|(path, buffer)| (path.clone(), buffer.text.clone())).collect()
    }

    /// The editor's own name for a file, so that it does not open the file twice.
    pub fn uri(&self, path: &Path) -> String {
        if let Some(buffer) = self.buffers.get(path) {
            return buffer.uri.clone();
        }
        match self.folder_of(path) {
            Some((folder, spelled)) => protocol::uri(&spelled.join(paths::relative(folder, path))),
            None => protocol::uri(path),
        }
    }

    pub fn location(&self, path: &Path, span: &Span) -> Value {
        json!({ "uri": self.uri(path), "range": Range::of(span) })
    }

    /// A `WorkspaceEdit`. Where it can, it names versions, so that no edit lands in newer text.
    pub fn edit(&self, files: impl Iterator<Item = (PathBuf, Vec<Value>)>) -> Value {
        if !self.supports("/workspace/workspaceEdit/documentChanges") {
            let changes = files.map(|(path, edits)| (self.uri(&path), edits));
            return json!({ "changes": Value::from_iter(changes) });
        }
        let changes = files.map(|(path, edits)| {
            let version = self.buffers.get(&path).and_then(|buffer| buffer.version);
            json!({ "textDocument": { "uri": self.uri(&path), "version": version }, "edits": edits })
        });
        json!({ "documentChanges": Value::from_iter(changes) })
    }
}

pub fn has_def_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "def")
}

/// A store, but for some texts. It notes every path that it is asked for.
#[derive(Clone)]
pub struct Overlay<S> {
    pub texts: Texts,
    pub disk: S,
    pub asked: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl<S> Overlay<S> {
    pub fn new(texts: Texts, disk: S) -> Self {
        Self { texts, disk, asked: Arc::default() }
    }

    fn text(&self, path: &Path) -> Option<&Arc<str>> {
        let path = paths::real(path);
        let text = self.texts.get(&path);
        self.asked.lock().unwrap().insert(path);
        text
    }
}

impl<S: Store> Store for Overlay<S> {
    fn exists(&self, path: &Path) -> bool {
        self.text(path).is_some() || self.disk.exists(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let Some(text) = self.text(path) else { return self.disk.read(path) };
        crate::base::disk::input_size(true, text.len() as u64)?;
        // Decoding drops one byte order mark, and the editor counts the one that it sent.
        let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        Ok([mark, text].concat().into_bytes())
    }

    fn list(&self, root: &Path, folder: &str) -> Result<Vec<String>> {
        self.disk.list(root, folder)
    }
}
