//! Asks a project's templates about tests, in memory, with the text that the editor has.

use super::editor::{Overlay, Texts};
use super::protocol;
use super::session::Session;
use super::unit::Unit;
use crate::base::inputs::Disk;
use crate::base::{Result, Span, paths};
use crate::explain::{self, Explanation};
use crate::snapshot::Snapshot;
use crate::{project, workspace};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The unit's project, with `texts` for files and without the declarations that have mistakes.
pub fn snapshot(unit: &Unit, mut texts: Texts) -> Result<Snapshot> {
    let root = &unit.home.root;
    texts.extend(without_mistakes(unit));
    // Outside a project, a file has the tests that `defgen render` would write.
    if let (Some(_), [only], false) =
        (&unit.home.lone, &unit.languages[..], workspace::is_root(root))
    {
        let [name, def] = [&only.entry.name, &only.entry.def].map(|it| toml::Value::from(&**it));
        let settings = format!("languages.{name} = {{ def = {def}, out = \"\" }}");
        texts.insert(root.join(project::FILE_NAME), settings.into());
    }
    Snapshot::with_store(root, Overlay::new(texts, Disk), &unit.overrides)
}

/// The files that have mistakes, with spaces in place of those declarations, so that no place moves.
fn without_mistakes(unit: &Unit) -> Texts {
    let mut files = BTreeMap::<_, (&Span, Vec<u8>)>::new();
    for analysed in unit.languages.iter().filter(|it| !it.errors.0.is_empty()) {
        let model = &analysed.language.model;
        let start = |span: &Span| (Arc::as_ptr(span.source()), span.range().start);
        let places = analysed.errors.iter().filter_map(|error| error.place.as_ref());
        let places: BTreeSet<_> = places.map(start).collect();
        let is_faulty = |span: &&Span| {
            places.range(start(span)..(start(span).0, span.range().end)).next().is_some()
        };
        for span in model.declarations().filter(is_faulty).chain(&model.left_out) {
            let original = || (span, span.source().text.clone().into_bytes());
            let (_, text) = files.entry(&span.source().path).or_insert_with(original);
            crate::snapshot::blank(&mut text[span.range()]);
        }
    }
    let texts = files.into_values().filter_map(|(span, text)| {
        Some((unit.home.path_of(span)?, String::from_utf8_lossy(&text).into()))
    });
    texts.collect()
}

/// The name of the overload that a generated test is about, and its file.
pub fn origin(session: &Session, test: &Path) -> Option<(PathBuf, Span)> {
    let root = session.project_of(test)?;
    let name = Some(paths::display(&root, test)).filter(|name| explain::is_test(name))?;
    let unit = session.units().find(|unit| unit.home.root == root && unit.home.lone.is_none())?;
    let found = snapshot(unit, session.editor.texts()).and_then(|snapshot| {
        let Explanation::Files(files) = explain::explain(&snapshot, &name)? else {
            return Ok(None);
        };
        let origin = files.iter().find_map(|file| file.origin.as_ref());
        Ok(origin.map(|it| it.language.model[it.permutation.overload].decl.name.clone()))
    });
    let Ok(Some(declared_at)) = found else {
        let why = found.err().map_or("none declares it any more".into(), |it| it.to_string());
        protocol::warn(&format!("Cannot find the overload of {name}: {}", why.trim_end()));
        return None;
    };
    // The snapshot's text may have spaces for other characters, which editors count differently.
    let path = unit.home.path_of(&declared_at)?;
    let name = session.readings(path.clone()).next()?.source.span(declared_at.range());
    Some((path, name))
}
