//! Checks variables and fields.

use super::kinds::Kinds;
use super::outline::{Outline, Path, TOP, Word};
use super::{File, Files, IF_OPTIONAL, Names, advise};
use crate::base::{Diagnostic, Diagnostics, HashSet, paths};
use crate::project::bundled;

struct Checker<'a> {
    files: &'a Files<'a>,
    names: &'a Names,
    fields: HashSet<&'a str>,
    kinds: Kinds<'a>,
    tested: HashSet<(&'a str, bool)>,
    grouped: HashSet<&'a str>,
}

impl Files<'_> {
    pub fn unknown_names(&self, names: &Names) -> Diagnostics {
        let given = names.fields.iter().map(String::as_str);
        let mut checker = Checker {
            files: self,
            names,
            kinds: Kinds::of(self, names),
            fields: given.chain(self.all(|each| &each.fields).copied()).collect(),
            tested: self.all(|each| &each.tested).copied().collect(),
            grouped: self.all(|each| &each.grouped).copied().collect(),
        };
        while let Some((alias, _)) = self.all(|each| &each.aliases).find(|(alias, original)| {
            checker.grouped.contains(original) && !checker.grouped.contains(alias)
        }) {
            checker.grouped.insert(alias);
        }
        let mut errors = Diagnostics::default();
        for (position, file) in self.own() {
            let paths = file.outline.paths.iter();
            errors.0.extend(paths.filter_map(|path| {
                checker.path(position, path).or_else(|| checker.misplaced(file, path))
            }));
        }
        errors
    }
}

impl<'a> Checker<'a> {
    /// The first name of `path` that means nothing. What lies below an optional one is not known.
    fn path(&self, position: usize, path: &Path) -> Option<Diagnostic> {
        let (file, mut owner) = (&self.files.0[position], "");
        for (index, (word, is_optional)) in path.links.iter().enumerate() {
            let scope = path.scope.filter(|_| index == 0);
            let is_known = match scope {
                Some(scope) => self.visible(position, scope)?.contains(&word.text),
                None => {
                    word.text.is_empty()
                        || self.grouped.contains(owner)
                        || self.fields.contains(word.text)
                        || is_inherited(file, word.text)
                }
            };
            match scope {
                _ if is_known => owner = word.text,
                _ if *is_optional || self.tested.contains(&(word.text, scope.is_some())) => {
                    return None;
                }
                Some(scope) => return Some(self.unknown_variable(position, scope, word)),
                None => return Some(self.unknown_field(file, word)),
            }
        }
        None
    }

    /// The first field of `path` that only values of other kinds have.
    fn misplaced(&self, file: &File, path: &Path) -> Option<Diagnostic> {
        let mut steps = self.kinds.along(path).zip(path.links.iter().skip(1));
        steps.find_map(|(owner, (word, is_optional))| {
            let is_allowed_for = *is_optional || self.tested.contains(&(word.text, false));
            let fields = self
                .kinds
                .fields_of(owner.filter(|_| !is_allowed_for && !word.text.is_empty())?)?;
            (!fields.contains(&word.text)).then(|| {
                let error =
                    file.refuse(word, format!("this value never has the field `{}`", word.text));
                advise(error, word.text, fields)
            })
        })
    }

    /// The variables that a scope of a file can see; `None` in a partial that nothing includes.
    fn visible(&self, position: usize, scope: usize) -> Option<Vec<&'a str>> {
        let (mut variables, mut is_run) = (Vec::new(), false);
        let (mut pending, mut seen) = (vec![(position, scope)], HashSet::default());
        while let Some((position, scope)) = pending.pop() {
            if !seen.insert((position, scope)) {
                continue;
            }
            let File { name, outline, .. } = &self.files.0[position];
            variables.extend(&outline.scopes[scope].variables);
            if let Some(outer) = outline.scopes[scope].outer {
                pending.push((position, outer));
                continue;
            }
            is_run |= scope != TOP || position == 0;
            if scope != TOP {
                continue;
            }
            if position == 0 {
                variables.extend(self.names.variables.iter().map(String::as_str));
            }
            for (other, file) in self.files.0.iter().enumerate() {
                let sites = file.outline.links.iter().filter(|link| link.name.text == *name);
                pending.extend(sites.map(|link| (other, link.scope)));
                if outline.links.iter().any(|link| link.extends && link.name.text == file.name) {
                    pending.push((other, TOP));
                }
            }
        }
        is_run.then_some(variables)
    }

    fn unknown_variable(&self, position: usize, scope: usize, word: &Word) -> Diagnostic {
        let (file, name) = (&self.files.0[position], word.text);
        let error = file.refuse(word, format!("there is no variable `{name}`"));
        let is_in_component = file.outline.around(scope).last() != Some(TOP);
        if is_in_component && self.visible(position, TOP).is_some_and(|top| top.contains(&name)) {
            return error
                .help(format!("a component sees only its parameters; add `@{name}` to them"));
        }
        let is_bound = file.outline.scopes.iter().any(|scope| scope.variables.contains(&name));
        let error = advise(error, name, self.visible(position, scope).into_iter().flatten());
        match is_bound {
            true => error.note("a variable ends with its loop, unless `set_global` sets it"),
            false => error,
        }
    }

    fn unknown_field(&self, file: &File, word: &Word) -> Diagnostic {
        file.refuse(word, format!("nothing has a field `{}`", word.text))
            .help(IF_OPTIONAL)
            .suggest(word.text, self.fields.iter().copied())
    }
}

/// Whether a built-in template of the same folder uses `field`. Then `file` may well be a copy of it.
fn is_inherited(file: &File, field: &str) -> bool {
    let mut originals = bundled::templates().iter().filter(|(name, source)| {
        paths::parent(name) == paths::parent(file.name) && source.text.contains(field)
    });
    originals.any(|(_, source)| {
        let uses = |path: &Path| path.links.iter().skip(1).any(|(word, _)| word.text == field);
        Outline::of(&source.text).paths.iter().any(uses)
    })
}
