//! Finds imported files and puts their declarations in place, each file once.

use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, HashMap, HashSet, Result, Source, Span, limits, paths};
use crate::def::syntax::{self, ast};
use std::path::PathBuf;
use std::sync::Arc;

/// A folder in which imports are found, written `[PREFIX=]DIR`. With a prefix, it stands in for
/// that leading part of an import's path.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(from = "String")]
pub struct ImportPath {
    pub prefix: String,
    pub folder: PathBuf,
}

impl From<String> for ImportPath {
    fn from(text: String) -> Self {
        let (prefix, folder) = text.split_once('=').unwrap_or(("", &text));
        Self { prefix: prefix.trim_end_matches('/').to_owned(), folder: folder.into() }
    }
}

/// The usual front end, with the places where it finds imports after the root.
pub struct Importing {
    pub paths: Vec<ImportPath>,
    /// The built-in file for a path that is found nowhere else.
    pub bundled: fn(&str) -> Option<Arc<Source>>,
}

/// The declarations of `source` with those of its imports. An import that failed stays in the list.
pub fn expand(
    inputs: &Inputs,
    source: &Arc<Source>,
    places: &Importing,
    errors: &mut Diagnostics,
) -> ast::File {
    let mut importer = Importer {
        inputs,
        places,
        seen: HashSet::default(),
        found: HashMap::default(),
        open: Vec::new(),
        followed: Vec::new(),
    };
    let mut whole = ast::File::default();
    importer.add(source, &mut whole, errors);
    ast::File { imports: importer.followed, ..whole }
}

struct Importer<'a> {
    inputs: &'a Inputs,
    places: &'a Importing,
    seen: HashSet<PathBuf>,
    /// The file that an import's path led to, from a built-in file or not, so that it is read once.
    found: HashMap<(bool, String), (PathBuf, String)>,
    /// The files whose imports are being followed, outermost first.
    open: Vec<PathBuf>,
    followed: Vec<(Span, String)>,
}

impl Importer<'_> {
    fn add(&mut self, source: &Arc<Source>, whole: &mut ast::File, errors: &mut Diagnostics) {
        let identity = self.identity(source);
        self.seen.insert(identity.clone());
        self.open.push(identity);
        let file = syntax::parse(source, errors);
        whole.broken.extend(file.broken);
        whole.texts.extend(file.texts);
        for declaration in file.declarations {
            if let ast::Declaration::Import(path) = &declaration
                && let Some(unseen) = errors.absorb(self.follow(path))
            {
                unseen.iter().for_each(|imported| self.add(imported, whole, errors));
            } else {
                whole.declarations.push(declaration);
            }
        }
        self.open.pop();
    }

    /// The imported file, unless its declarations are in place already.
    fn follow(&mut self, import: &Span) -> Result<Option<Arc<Source>>> {
        let key = (import.source().is_built_in(), import.text().to_owned());
        let mut source = None;
        if !self.found.contains_key(&key) {
            let loaded = source.insert(self.load(import)?);
            self.found.insert(key.clone(), (self.identity(loaded), loaded.path.clone()));
        }
        let (identity, path) = &self.found[&key];
        self.followed.push((import.clone(), path.clone()));
        if self.open.contains(identity) {
            let (importer, path) = (&import.source().path, import.text());
            let message =
                format!("import cycle: `{importer}` imports `{path}`, which leads back to it");
            return Err(Diagnostic::error(message).at(import).into());
        }
        Ok(source.filter(|_| !self.seen.contains(identity)))
    }

    /// One file may be reached under several names, and a project may hold a copy of a built-in one.
    fn identity(&self, source: &Source) -> PathBuf {
        let original = paths::join("", &source.path).and_then(|path| (self.places.bundled)(&path));
        let original = original.filter(|original| original.text == source.text);
        let path = self.inputs.root().join(&original.as_deref().unwrap_or(source).path);
        path.canonicalize().unwrap_or(path)
    }

    fn load(&self, import: &Span) -> Result<Arc<Source>> {
        let path = import.text().replace('\\', "/");
        let refuse = |message: String| Diagnostic::error(message).at(import);
        if self.open.len() >= limits::IMPORT_DEPTH {
            return Err(refuse(format!(
                "imports nest deeper than the limit of {}",
                limits::IMPORT_DEPTH
            ))
            .into());
        }
        let elsewhere = self.places.paths.iter().filter_map(|ImportPath { prefix, folder }| {
            Some(folder.join(paths::below(prefix, &path)?))
        });
        let candidates: Vec<PathBuf> =
            std::iter::once(PathBuf::from(&path)).chain(elsewhere).collect();
        let bundled = || {
            (self.places.bundled)(&path)
                .map(|file| Source::imported(&file.path, &file.text, Some(import.clone())))
        };
        // What a built-in file imports does not depend on the project around it.
        if import.source().is_built_in()
            && let Some(source) = bundled()
        {
            return Ok(source);
        }
        for candidate in &candidates {
            if self.inputs.root().join(candidate).is_dir() {
                continue;
            }
            if let Some(source) = self.inputs.optional(candidate, Some(import))? {
                return Ok(source);
            }
        }
        if !path.contains('/')
            && let Some(source) = bundled()
        {
            return Ok(source);
        }
        let looked: Vec<_> =
            candidates.iter().map(|path| paths::display(self.inputs.root(), path)).collect();
        let error = refuse(format!("cannot find the imported file `{path}`"))
            .note(format!("looked for {}", looked.join(", ")))
            .help("imports start at the project's root; `-I [PREFIX=]DIR` adds another place");
        Err(error.into())
    }
}
