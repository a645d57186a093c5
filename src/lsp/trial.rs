//! Asks a project's templates about tests, in memory, with the text that the editor has.

use super::editor::{Overlay, Texts};
use super::protocol;
use super::session::Session;
use super::symbols::Places;
use super::unit::Unit;
use crate::base::inputs::Disk;
use crate::base::{Result, Span, paths};
use crate::explain;
use crate::project;
use crate::snapshot::{Snapshot, blank};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The unit's project, with `texts` for files and without the declarations that have mistakes.
pub fn snapshot(unit: &Unit, mut texts: Texts) -> Result<Snapshot> {
    let root = &unit.home.root;
    texts.extend(without_mistakes(unit));
    // Outside a project, a file has the tests that `defgen render` would write.
    if let [only] = &unit.languages[..]
        && !unit.home.is_in_project()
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
        let places = Places::new(analysed.errors.iter().filter_map(|error| error.place.as_ref()));
        for span in model.declarations().filter(|it| places.any_in(it)).chain(&model.left_out) {
            let original = || (span, span.source().text.clone().into_bytes());
            let (_, text) = files.entry(&span.source().path).or_insert_with(original);
            blank(&mut text[span.range()]);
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
        let files = explain::tests(&snapshot, &name)?;
        let origin = files.iter().find_map(|file| file.origin.as_ref());
        Ok(origin.map(|it| it.overload.decl.name.clone()))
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
