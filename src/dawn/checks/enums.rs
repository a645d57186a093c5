//! The C++ enums that come from `.def` files, and which of them a list in hand-written code means.

use super::knowledge::KNOWN;
use super::lists::{Kind, List};
use crate::base::{HashMap, HashSet, Span, names, paths};
use crate::def::{Group, Name};
use crate::derive::Language;

pub struct Enum<'a> {
    /// The language whose namespace it is in.
    pub owner: &'a str,
    /// Its name in C++.
    pub ty: String,
    pub entries: Vec<Entry<'a>>,
    by_key: HashMap<String, usize>,
}

pub struct Entry<'a> {
    pub name: &'a Name,
    /// Its name in C++.
    pub constant: String,
    pub is_internal: bool,
    pub at: &'a Span,
    pub scope: &'a Span,
}

/// How closely a list is tied to an enum.
#[derive(Clone, Copy, PartialEq)]
pub enum Tie {
    /// It names the enum itself.
    Itself,
    /// It names the enum's counterpart in a `.proto` file.
    Proto,
    /// It names another enum that has much the same name and entries.
    Copy,
}

/// Each enum once, though several languages may import it.
pub fn of<'a>(languages: &[&'a Language]) -> Vec<Enum<'a>> {
    let (mut enums, mut seen) = (Vec::new(), HashSet::default());
    for Language { name, model, .. } in languages.iter().copied() {
        let builtins = model.group(Group::Builtins).map(|builtin| {
            let first = &model[builtin.overloads[0]].decl;
            Entry::new(&builtin.name, false, &first.name, &first.span)
        });
        enums.push(Enum::new(name, KNOWN.cases.builtins_enum.clone(), builtins.collect()));
        for each in &model.enums {
            let file = &each.decl.name.source().path;
            if seen.insert((file, &each.name)) {
                let entries = each.entries.iter();
                let entries =
                    entries.map(|it| Entry::new(&it.name, it.is_internal, &it.span, &it.span));
                let owner = language_of(file).unwrap_or(name);
                enums.push(Enum::new(owner, names::pascal_case(&each.name), entries.collect()));
            }
        }
    }
    enums
}

fn language_of(file: &str) -> Option<&str> {
    paths::below(&KNOWN.cases.languages_folder, file)?.split('/').next()
}

/// What `r16_unorm`, `kR16Unorm` and `R16 unorm` have in common.
pub fn key(name: &str) -> String {
    let rest = name.strip_prefix('k').filter(|rest| !rest.starts_with(char::is_lowercase));
    let letters = rest.unwrap_or(name).chars().filter(|it| it.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

pub fn is_sentinel(name: &str) -> bool {
    KNOWN.cases.sentinels.iter().any(|glob| names::matches(glob, name))
}

impl<'a> Entry<'a> {
    fn new(name: &'a Name, is_internal: bool, at: &'a Span, scope: &'a Span) -> Self {
        Self { name, constant: format!("k{}", names::pascal_case(name)), is_internal, at, scope }
    }
}

impl<'a> Enum<'a> {
    fn new(owner: &'a str, ty: String, entries: Vec<Entry<'a>>) -> Self {
        let keys = entries.iter().enumerate().map(|(index, entry)| (key(&entry.constant), index));
        Self { owner, ty, by_key: keys.collect(), entries }
    }

    /// As C++ names it from another language.
    pub fn full_name(&self) -> String {
        format!("{}::{}", self.owner, self.ty)
    }

    /// The index of the entry that `name` stands for. Only a copy may spell it in its own way.
    pub fn find(&self, name: &str, tie: Tie) -> Option<usize> {
        let index = *self.by_key.get(&key(name))?;
        if tie != Tie::Itself || self.entries[index].constant == name {
            return Some(index);
        }
        // Two entries may differ in case alone.
        self.entries.iter().position(|entry| entry.constant == name)
    }

    /// Whether most of the names in the list are entries.
    fn resembles(&self, list: &List) -> bool {
        let names = list.names.iter().filter(|(name, _)| !is_sentinel(name));
        let (ours, others): (Vec<_>, Vec<_>) =
            names.partition(|(name, _)| self.find(name, Tie::Copy).is_some());
        !ours.is_empty() && ours.len() >= others.len()
    }
}

/// The index of the enum that a list is about. It `is_shadowed` if its own code declares the name that it uses.
pub fn identify(enums: &[Enum], list: &List, is_shadowed: bool) -> Option<(usize, Tie)> {
    let file = &list.at.source().path;
    let (scopes, ty) = list.ty.rsplit_once("::").unwrap_or(("", &list.ty));
    let scopes: Vec<_> = scopes.split("::").filter(|it| !matches!(*it, "" | "tint")).collect();
    let is_proto = file.ends_with(".proto") || scopes.contains(&&*KNOWN.cases.proto_namespace);
    let namespace = scopes.first().copied().filter(|it| enums.iter().any(|each| each.owner == *it));

    let default = &*KNOWN.cases.default_language;
    let nearest = if is_proto { Some(default) } else { namespace.or(language_of(file)) };
    let related = enums.iter().enumerate().filter(|(_, each)| ty.contains(&each.ty));
    let (index, found) = related.max_by_key(|(_, each)| {
        (each.ty.len(), Some(each.owner) == nearest, each.owner == default)
    })?;

    let is_named = found.ty == ty && list.kind != Kind::Declaration;
    let is_in_class = scopes.iter().any(|scope| scope.starts_with(char::is_uppercase));
    if is_named && !is_in_class && !is_proto && namespace == Some(found.owner) {
        return Some((index, Tie::Itself));
    }
    let is_own = is_named && !is_shadowed && scopes.is_empty() && nearest == Some(found.owner);
    let tie = match (is_proto, is_own) {
        (true, _) => Tie::Proto,
        (false, true) => Tie::Itself,
        (false, false) => Tie::Copy,
    };
    // A mention is sought only for a name that is gone, so it cannot resemble the enum.
    (found.resembles(list) || list.kind == Kind::Mention).then_some((index, tie))
}
