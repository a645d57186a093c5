//! Resolves enums, types and matchers: all that overloads refer to.

use super::attributes::Attributes;
use super::scope::{Locals, Resolver, declared_twice};
use super::*;
use crate::base::{Diagnostic, HashMap, Span};
use ast::MatcherOption;

impl Resolver<'_> {
    pub fn declare(
        &mut self,
        enums: Vec<ast::Enum>,
        types: Vec<ast::Type>,
        matchers: Vec<ast::Matcher>,
    ) {
        enums.into_iter().for_each(|decl| self.declare_enum(decl));
        // Matchers name types, and a type's template parameters may name matchers.
        types.into_iter().for_each(|decl| self.declare_type(decl));
        self.declare_matchers(matchers);
        (0..self.model.types.len()).for_each(|index| self.complete_type(index));
    }

    /// Whether the name was free.
    fn claim(&mut self, name: &Span, whole: &Span, target: Target) -> bool {
        if let Some((_, first)) = self.globals.get(name.text()) {
            self.errors.push(declared_twice(name, first));
            self.model.leave_out(whole);
            return false;
        }
        self.globals.insert(name.text().into(), (target, name.clone()));
        true
    }

    fn declare_enum(&mut self, decl: ast::Enum) {
        let mut attributes =
            Attributes::check(&decl.attributes, Bearer::Enum, self.vocabulary, &mut self.errors);
        let (namespace, attributes) = (attributes.namespace(), attributes.own());
        let entries = decl.entries.iter().map(|entry| {
            let mut attributes = Attributes::check(
                &entry.attributes,
                Bearer::Entry,
                self.vocabulary,
                &mut self.errors,
            );
            Entry {
                name: entry.name.text().into(),
                is_internal: attributes.flag("internal"),
                attributes: attributes.own(),
                span: entry.name.clone(),
            }
        });
        let mut entries: Vec<Entry> = entries.collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|later, first| {
            let is_repeat = later.name == first.name;
            self.errors.0.extend(is_repeat.then(|| declared_twice(&later.span, &first.span)));
            is_repeat
        });
        if self.claim(&decl.name, &decl.span, Target::Enum(EnumId(self.model.enums.len() as u32))) {
            self.model.enums.push(Enum {
                name: decl.name.text().into(),
                namespace,
                entries,
                attributes,
                decl,
            });
        }
    }

    fn declare_type(&mut self, decl: ast::Type) {
        let mut attributes =
            Attributes::check(&decl.attributes, Bearer::Type, self.vocabulary, &mut self.errors);
        let display = attributes.display(&decl, &mut self.model.uses);
        let precedence = attributes.precedence();
        let attributes = attributes.own();
        if self.claim(&decl.name, &decl.span, Target::Type(TypeId(self.model.types.len() as u32))) {
            let name = decl.name.text().into();
            self.model.types.push(Type {
                name,
                templates: Vec::new(),
                display,
                precedence,
                attributes,
                decl,
            });
        }
    }

    fn complete_type(&mut self, index: usize) {
        let written = self.model.types[index].decl.templates.clone();
        let locals = self.locals(written.iter().enumerate());
        if let Some(templates) = locals.and_then(|locals| locals.templates.into_iter().collect()) {
            self.model.types[index].templates = templates;
            self.complete_types.insert(TypeId(index as u32));
        } else {
            // Nothing may use a type whose template parameters are unknown.
            let span = self.model.types[index].decl.span.clone();
            self.broken_types.insert(TypeId(index as u32));
            self.model.leave_out(&span);
        }
    }

    /// In the order written, except that a matcher comes after those that it lists.
    fn declare_matchers(&mut self, matchers: Vec<ast::Matcher>) {
        let places: HashMap<String, usize> = matchers
            .iter()
            .enumerate()
            .map(|(at, decl)| (decl.name.text().to_owned(), at))
            .collect();
        let mut waiting: Vec<_> = matchers.into_iter().map(Some).collect();
        for first in 0..waiting.len() {
            // Each with how many of its options have been looked at.
            let mut open = Vec::from_iter(waiting[first].take().map(|decl| (decl, 0)));
            while let Some((decl, next)) = open.pop() {
                let Some(option) = decl.options.get(next) else {
                    self.declare_matcher(decl);
                    continue;
                };
                let mut inner = None;
                if let MatcherOption::Type(ty) = option
                    && let Some(&at) = places.get(ty.name.text())
                    && !self.globals.contains_key(ty.name.text())
                {
                    inner = waiting[at].take();
                    if inner.is_none() && self.poisoned.insert(ty.name.text().to_owned()) {
                        self.errors.push(
                            Diagnostic::error(format!("the matcher `{ty}` contains itself"))
                                .at(&ty.name),
                        );
                    }
                }
                open.push((decl, next + 1));
                open.extend(inner.map(|decl| (decl, 0)));
            }
        }
    }

    fn declare_matcher(&mut self, decl: ast::Matcher) {
        let name: Name = decl.name.text().into();
        let mut seen = HashMap::default();
        // Matchers that it lists may overlap.
        let mut options = indexmap::IndexSet::new();
        for option in &decl.options {
            let (MatcherOption::Type(ast::TypeName { name: at, .. })
            | MatcherOption::Member { member: at, .. }) = option;
            let Some(target) = self.option(option) else { continue };
            let members: Vec<Target> = match target {
                Target::TypeMatcher(id) => {
                    self.model[id].types.iter().copied().map(Target::Type).collect()
                }
                Target::EnumMatcher(id) => self.model[id]
                    .options
                    .iter()
                    .map(|&index| Target::Entry(self.model[id].enum_id, index))
                    .collect(),
                _ => vec![target],
            };
            let family =
                |target: &Target| if let Target::Entry(id, _) = target { Some(*id) } else { None };
            if options.first().is_some_and(|first| family(first) != family(&members[0])) {
                let message = format!("`{option}` does not belong with `{}`", decl.options[0]);
                let note = "a matcher lists either types, or entries of one enum";
                self.errors.push(Diagnostic::error(message).at(at).note(note));
            } else if let Some(first) = seen.insert(target, at) {
                let error = Diagnostic::error(format!("`{option}` is listed twice in `{name}`"));
                self.errors.push(error.at(at).also(first, "first listed here"));
            } else {
                options.extend(members);
            }
        }
        let indices = options.iter().filter_map(|target| match *target {
            Target::Entry(_, index) | Target::Type(TypeId(index)) => Some(index),
            _ => None,
        });
        match options.first() {
            None => {
                self.poisoned.insert(name.to_string());
                self.model.leave_out(&decl.span);
            }
            Some(&Target::Entry(enum_id, _)) => {
                if self.claim(
                    &decl.name,
                    &decl.span,
                    Target::EnumMatcher(EnumMatcherId(self.model.enum_matchers.len() as u32)),
                ) {
                    self.model.enum_matchers.push(EnumMatcher {
                        name,
                        enum_id,
                        options: indices.collect(),
                        decl,
                    });
                }
            }
            Some(_) => {
                if self.claim(
                    &decl.name,
                    &decl.span,
                    Target::TypeMatcher(TypeMatcherId(self.model.type_matchers.len() as u32)),
                ) {
                    self.model.type_matchers.push(TypeMatcher {
                        name,
                        types: indices.map(TypeId).collect(),
                        decl,
                    });
                }
            }
        }
    }

    /// A type, an enum entry or another matcher.
    fn option(&mut self, option: &MatcherOption) -> Option<Target> {
        match option {
            MatcherOption::Type(ty) => match self.lookup(&ty.name, &Locals::default(), "type")? {
                Target::Type(id)
                    if ty.arguments.is_empty() && self.model[id].decl.templates.is_empty() =>
                {
                    Some(Target::Type(id))
                }
                matcher @ (Target::TypeMatcher(_) | Target::EnumMatcher(_))
                    if ty.arguments.is_empty() =>
                {
                    Some(matcher)
                }
                _ => {
                    let error =
                        Diagnostic::error(format!("`{ty}` cannot be an option of a matcher"));
                    self.fail(
                        error
                            .at(&ty.name)
                            .note("options are types without template parameters, enum entries, or other matchers"),
                    )
                }
            },
            MatcherOption::Member { owner, member } => {
                let Target::Enum(id) = self.lookup(owner, &Locals::default(), "enum")? else {
                    return self.fail(
                        Diagnostic::error(format!("`{}` is not an enum", owner.text())).at(owner),
                    );
                };
                let entries = &self.model[id].entries;
                if let Some(index) = self.model[id].find(member.text()) {
                    self.model.uses.push(Use {
                        at: member.clone(),
                        declared_at: entries[index as usize].span.clone(),
                    });
                    return Some(Target::Entry(id, index));
                }
                let error = Diagnostic::error(format!(
                    "the enum `{}` has no entry `{}`",
                    owner.text(),
                    member.text()
                ));
                let error = error
                    .at(member)
                    .suggest(member.text(), entries.iter().map(|entry| &*entry.name));
                self.fail(error)
            }
        }
    }
}
