//! Finds the partials that a template needs, so that no other is parsed or can get in its way.
//! It reads words and not syntax, and so may keep a partial too many.

use super::Sources;
use crate::base::Source;

/// The first of `sources`, and those of the rest that it includes or whose components it calls.
pub fn reachable(mut sources: Sources) -> Sources {
    let mut rest = sources.split_off(sources.len().min(1));
    // A project's component hides a built-in one of the same name.
    rest.sort_by_key(|(_, source)| source.is_built_in());
    let mut next = 0;
    while let Some((_, user)) = sources.get(next).cloned() {
        next += 1;
        let mut index = 0;
        while let Some((name, partial)) = rest.get(index) {
            let is_defined = |component| {
                sources.iter().any(|(_, source)| components(source).any(|own| own == component))
            };
            let gives = |component| {
                user.text.contains(&format!("<{component}"))
                    && !(partial.is_built_in() && is_defined(component))
            };
            if user.text.contains(name.as_str()) || components(partial).any(gives) {
                sources.push(rest.remove(index));
            } else {
                index += 1;
            }
        }
    }
    sources
}

/// The names of the components that `source` defines.
pub fn components(source: &Source) -> impl Iterator<Item = &str> {
    let starts = memchr::memmem::find_iter(source.text.as_bytes(), "component");
    starts.filter_map(|start| {
        let (before, after) = source.text.split_at(start);
        let is_tag = before.trim_end().trim_end_matches('-').ends_with("{%");
        is_tag.then(|| Some(after["component".len()..].split_once('(')?.0.trim()))?
    })
}

/// Whether `variable` stands as a word of its own in `source`.
pub fn mentions(source: &Source, variable: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    source.text.match_indices(variable).any(|(start, _)| {
        let (before, after) = (&source.text[..start], &source.text[start + variable.len()..]);
        !before.ends_with(is_word) && !after.starts_with(is_word)
    })
}
