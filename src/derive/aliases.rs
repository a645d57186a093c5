//! The `[aliases]` and `[families]` of the rules, with their names looked up in the definitions.

use super::permute::TYPE_NAMES;
use crate::base::{Diagnostic, Diagnostics, HashMap, Span, limits, names};
use crate::def::{EnumId, Model, Name, Target, Template, TemplateKind, Ty, TypeId};
use crate::rules::{Rule, Rules, Term};
use indexmap::IndexMap;

/// What may stand as a template argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Type,
    Number,
    Entry(EnumId),
}

impl Sort {
    pub fn of(template: &Template) -> Self {
        match template.kind {
            TemplateKind::Type(_) => Self::Type,
            TemplateKind::Number => Self::Number,
            TemplateKind::Enum(id, _) => Self::Entry(id),
        }
    }

    pub fn noun(self, model: &Model) -> String {
        match self {
            Self::Type => "a type".into(),
            Self::Number => "a number".into(),
            Self::Entry(id) => format!("an entry of `{}`", model[id].name),
        }
    }
}

/// What an alias stands for, or one member of a family.
#[derive(Clone)]
pub struct Meaning {
    /// Free of aliases. [`Target::Template`] indexes `parameters`.
    pub ty: Ty,
    /// Those of the key, and for a family then the names that only this member has.
    pub parameters: Vec<(Name, Sort)>,
}

#[derive(Default)]
pub struct Aliases {
    pub by_name: IndexMap<Name, Meaning>,
    pub families: HashMap<TypeId, Vec<Meaning>>,
    /// The rules that do not fit the definitions. They are left out.
    pub errors: Diagnostics,
    types: HashMap<Name, TypeId>,
}

impl Aliases {
    pub fn new(model: &Model, rules: &Rules) -> Self {
        let types = (0..).map(TypeId).zip(&model.types).map(|(id, each)| (each.name.clone(), id));
        let mut pending = IndexMap::new();
        for rule in &rules.aliases {
            let Some((name, parameters)) = Term::heading(&rule.id) else { continue };
            pending.entry(name).or_insert((parameters, rule));
        }
        let found = Self { types: types.collect(), ..Self::default() };
        let mut binder = Binder { model, pending, started: Vec::new(), found };
        for name in Vec::from_iter(binder.pending.keys().cloned()) {
            binder.alias(&name);
        }
        for rule in &rules.families {
            let Some((name, parameters)) = Term::heading(&rule.id) else { continue };
            let Some(id) = binder.found.declared(&name) else {
                // Rules may serve definitions that lack the type, so only a slip is a mistake.
                if names::closest(&name, model.types.iter().map(|each| &*each.name)).is_some() {
                    binder.found.keep::<()>(Err(unknown_type(&name, model)), &rule.at);
                }
                continue;
            };
            let members = rule.body.iter().filter_map(|term| {
                let meaning = binder.meaning(&name, &parameters, term, true);
                binder.found.keep(meaning, &rule.at)
            });
            let members = members.collect();
            binder.found.families.insert(id, members);
        }
        binder.found
    }

    /// The type that the definitions declare with this name.
    pub fn declared(&self, name: &str) -> Option<TypeId> {
        self.types.get(name).copied()
    }

    /// A type that would grow past the limit stays as it is.
    pub fn expand(&self, ty: &Ty) -> Ty {
        let is_alias =
            |ty: &Ty| matches!(ty.target, Target::Type(_)) && self.by_name.contains_key(&ty.name);
        if !ty.any(&is_alias) {
            return ty.clone();
        }
        let arguments: Vec<_> = ty.arguments.iter().map(|each| self.expand(each)).collect();
        let expanded = match self.by_name.get(&ty.name) {
            Some(meaning) => substitute(&meaning.ty, &arguments),
            None => Some(Ty::new(ty.name.clone(), ty.target, arguments)),
        };
        expanded.unwrap_or_else(|| ty.clone())
    }

    fn keep<T>(&mut self, result: Result<T, Diagnostic>, at: &Span) -> Option<T> {
        keep(result, at, &mut self.errors)
    }
}

/// Bundled rules serve several sets of definitions, so what does not fit there is no mistake.
pub fn keep<T>(result: Result<T, Diagnostic>, at: &Span, errors: &mut Diagnostics) -> Option<T> {
    match result {
        Err(error) if !at.source().is_built_in() => errors.absorb(Err(error.at(at))),
        result => result.ok(),
    }
}

/// `None` if it grows past the limit.
pub(super) fn substitute(ty: &Ty, arguments: &[Ty]) -> Option<Ty> {
    if let Target::Template(index) = ty.target {
        return Some(arguments[index as usize].clone());
    }
    let inner = ty.arguments.iter().map(|each| substitute(each, arguments));
    let ty = Ty::new(ty.name.clone(), ty.target, inner.collect::<Option<_>>()?);
    let is_small = ty.walk().nth(TYPE_NAMES).is_none();
    is_small.then_some(ty)
}

struct Binder<'a> {
    model: &'a Model,
    /// The aliases that have not been looked at.
    pending: IndexMap<String, (Vec<String>, &'a Rule<Term>)>,
    /// The chain of aliases that is being looked at.
    started: Vec<String>,
    found: Aliases,
}

/// The parameters of one key, each with its sort once that is known.
struct Scope {
    parameters: Vec<(Name, Option<Sort>)>,
    takes_new_names: bool,
}

impl Binder<'_> {
    fn alias(&mut self, name: &str) {
        let Some((parameters, rule)) = self.pending.swap_remove(name) else { return };
        self.started.push(name.into());
        let meaning = self.meaning(name, &parameters, &rule.body, false);
        self.started.pop();
        let meaning = self.found.keep(meaning, &rule.at);
        self.found.by_name.extend(meaning.map(|meaning| (name.into(), meaning)));
    }

    fn meaning(
        &mut self,
        name: &str,
        parameters: &[String],
        term: &Term,
        takes_new_names: bool,
    ) -> Result<Meaning, Diagnostic> {
        let declared = self.found.declared(name).map(|id| &self.model[id].templates);
        if let Some(templates) = declared {
            check_count(name, templates.len(), parameters.len())?;
        }
        let sort = |index: usize| declared.map(|templates| Sort::of(&templates[index]));
        let parameters =
            parameters.iter().enumerate().map(|(index, name)| (name.as_str().into(), sort(index)));
        let mut scope = Scope { parameters: parameters.collect(), takes_new_names };
        let ty = self.term(term, Sort::Type, &mut scope)?;
        let parameters =
            scope.parameters.into_iter().map(|(name, sort)| (name, sort.unwrap_or(Sort::Type)));
        Ok(Meaning { ty, parameters: parameters.collect() })
    }

    fn term(&mut self, term: &Term, sort: Sort, scope: &mut Scope) -> Result<Ty, Diagnostic> {
        let (model, name) = (self.model, term.name.as_str());
        let unfit = || Diagnostic::error(format!("`{name}` is not {}", sort.noun(model)));
        if let Some(index) = scope.parameters.iter().position(|(each, _)| **each == *name) {
            check_count(name, 0, term.arguments.len())?;
            let fits = *scope.parameters[index].1.get_or_insert(sort) == sort;
            return fits
                .then(|| Ty::new(name.into(), Target::Template(index as u32), Vec::new()))
                .ok_or_else(unfit);
        }
        let plain = match sort {
            Sort::Number => name.parse::<u16>().ok().map(|number| Ty::number(number.into())),
            Sort::Entry(id) => model[id].find(name).map(|index| model.entry(id, index)),
            Sort::Type => return self.type_term(term, scope),
        };
        check_count(name, 0, term.arguments.len())?;
        plain.map_or_else(|| self.new_name(term, sort, scope).ok_or_else(unfit), Ok)
    }

    fn type_term(&mut self, term: &Term, scope: &mut Scope) -> Result<Ty, Diagnostic> {
        let (model, name) = (self.model, term.name.as_str());
        if self.started.iter().any(|each| each == name) || self.started.len() > limits::NESTING {
            let message =
                format!("the alias `{name}` leads back to itself, or through too many others");
            return Err(Diagnostic::error(message));
        }
        self.alias(name);
        let meaning = self.found.by_name.get(name).cloned();
        let declared = self.found.declared(name);
        let sorts: Vec<_> = match (&meaning, declared) {
            (Some(meaning), _) => meaning.parameters.iter().map(|(_, sort)| *sort).collect(),
            (None, Some(id)) => model[id].templates.iter().map(Sort::of).collect(),
            (None, None) => {
                return self
                    .new_name(term, Sort::Type, scope)
                    .ok_or_else(|| unknown_type(name, model));
            }
        };
        check_count(name, sorts.len(), term.arguments.len())?;
        let arguments =
            term.arguments.iter().zip(sorts).map(|(each, sort)| self.term(each, sort, scope));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let ty = match meaning {
            Some(meaning) => substitute(&meaning.ty, &arguments),
            None => declared.map(|id| Ty::new(name.into(), Target::Type(id), arguments)),
        };
        ty.ok_or_else(|| {
            Diagnostic::error(format!("`{name}` stands for over {TYPE_NAMES} names here"))
        })
    }

    /// In a family, a capitalised name that means nothing else stands for anything.
    fn new_name(&mut self, term: &Term, sort: Sort, scope: &mut Scope) -> Option<Ty> {
        if !(scope.takes_new_names && term.name.starts_with(char::is_uppercase)) {
            return None;
        }
        scope.parameters.push((term.name.as_str().into(), Some(sort)));
        self.term(term, sort, scope).ok()
    }
}

pub fn unknown_type(name: &str, model: &Model) -> Diagnostic {
    let error = Diagnostic::error(format!("the definitions have no type `{name}`"));
    error.suggest(name, model.types.iter().map(|each| &*each.name))
}

fn check_count(name: &str, wanted: usize, given: usize) -> Result<(), Diagnostic> {
    let takes =
        || format!("`{name}` takes {}, not {given}", names::count(wanted, "template argument"));
    if wanted == given { Ok(()) } else { Err(Diagnostic::error(takes())) }
}
