//! Works out which struct of the schema a name holds, where a template leaves no doubt about it.

use super::outline::{Binding, Path};
use super::{Files, Names};
use crate::base::HashMap;
use crate::def::words;
use crate::view::outline::{Field, Struct};

/// A struct, inside so many lists.
#[derive(Clone, Copy)]
pub struct Kind {
    of: &'static Struct,
    lists: usize,
}

impl Kind {
    fn element(self) -> Option<Self> {
        Some(Self { lists: self.lists.checked_sub(1)?, ..self })
    }

    fn is(self, other: Self) -> bool {
        (self.of.name, self.lists) == (other.of.name, other.lists)
    }
}

pub struct Kinds<'a> {
    structs: &'a [&'static Struct],
    /// A name counts as one variable wherever it stands, and has a kind if all its bindings agree.
    variables: HashMap<&'a str, Kind>,
}

impl<'a> Kinds<'a> {
    pub fn of(files: &'a Files<'a>, names: &'a Names) -> Self {
        let mut kinds = Self { structs: &names.structs, variables: HashMap::default() };
        // For each name, the kind of its first binding, and how many bindings are not known to agree.
        let mut open = HashMap::<&str, (Option<Kind>, usize)>::default();
        let bound = files.all(|each| &each.scopes).flat_map(|scope| &scope.variables).copied();
        for name in bound.chain(names.variables.iter().map(String::as_str)) {
            open.entry(name).or_default().1 += 1;
        }
        let mut waiting = HashMap::<&str, Vec<(&Binding, &Path)>>::default();
        for outline in files.0.iter().map(|file| &file.outline) {
            for binding in &outline.bindings {
                let path = &outline.paths[binding.path];
                waiting.entry(path.links[0].0.text).or_default().push((binding, path));
            }
        }
        let given =
            names.types.iter().filter(|(name, _)| names.variables.iter().any(|it| it == name));
        let mut found =
            Vec::from_iter(given.filter_map(|&(name, ty)| Some((name, kinds.parse(ty)?))));
        while let Some((name, kind)) = found.pop() {
            let Some((first, left)) = open.get_mut(name) else { continue };
            *left -= usize::from(first.get_or_insert(kind).is(kind));
            if *left > 0 {
                continue;
            }
            kinds.variables.insert(name, kind);
            for (binding, path) in waiting.remove(name).unwrap_or_default() {
                let whole = kinds.along(path).last().flatten();
                let kind = if binding.is_loop { whole.and_then(Kind::element) } else { whole };
                found.extend(kind.map(|kind| (binding.variable, kind)));
            }
        }
        kinds
    }

    /// The kind after each link of `path`.
    pub fn along(&self, path: &Path) -> impl Iterator<Item = Option<Kind>> {
        let mut kind = None;
        path.links.iter().enumerate().map(move |(at, (word, _))| {
            kind = match (at, word.text) {
                (0, name) => path.scope.and(self.variables.get(name).copied()),
                (_, "") => kind.and_then(Kind::element),
                (_, name) => (kind.filter(|owner: &Kind| owner.lists == 0))
                    .and_then(|owner| owner.of.fields.iter().find(|it| it.name() == name))
                    .and_then(|field| self.parse(field.ty)),
            };
            kind
        })
    }

    /// Every field that a value of this kind can have, unless rules have a say in that.
    pub fn fields_of(&self, Kind { of, lists }: Kind) -> Option<Vec<&'static str>> {
        let extends = |field: &Field| field.is_flattened() && field.ty == of.name;
        let wider = self.structs.iter().filter(|it| it.fields.iter().any(extends));
        let fields =
            of.fields.iter().chain(wider.flat_map(|it| it.fields).filter(|it| !extends(it)));
        (lists == 0 && !of.fields.iter().any(Field::is_flattened))
            .then(|| fields.map(Field::name).collect())
    }

    fn parse(&self, ty: &str) -> Option<Kind> {
        let words =
            Vec::from_iter(words(ty).filter(|word| !matches!(*word, "" | "Option" | "Shared")));
        let lists = words.iter().take_while(|word| **word == "Vec").count();
        let [name] = words[lists..] else { return None };
        Some(Kind { of: self.structs.iter().find(|it| it.name == name)?, lists })
    }
}
