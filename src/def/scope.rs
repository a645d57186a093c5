//! Looks names up, and checks that each stands where its kind may.

use super::*;
use crate::base::{Diagnostic, HashMap, HashSet, Span, limits, names};

/// Names in a constraint, once those of the template parameters in it are written out. Constraints
/// that mention each other could otherwise double a type at each step.
const NAMES_IN_A_CONSTRAINT: usize = 256;

pub struct Resolver<'v> {
    pub vocabulary: &'v Vocabulary,
    pub model: Model,
    pub errors: Diagnostics,
    pub globals: HashMap<Name, (Target, Span)>,
    pub intrinsics: HashMap<(Group, Name), IntrinsicId>,
    /// Names whose declaration is broken. Using one is no further mistake.
    pub poisoned: HashSet<String>,
    /// Types whose template parameters are known, so that their arguments can be checked.
    pub complete_types: HashSet<TypeId>,
    /// Types with a mistake in their template parameters.
    pub broken_types: HashSet<TypeId>,
    /// A missing import may have declared any name.
    lost_an_import: bool,
}

/// The template parameters in scope, by index. `None` is broken or not declared yet.
#[derive(Default)]
pub struct Locals {
    names: Vec<(Span, u32)>,
    pub templates: Vec<Option<Template>>,
}

/// What kind of thing a name gives, or a position takes.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Type,
    Number,
    EntryOf(EnumId),
    Enum,
}

impl Sort {
    fn of(template: &Template) -> Self {
        match template.kind {
            TemplateKind::Type(_) => Self::Type,
            TemplateKind::Number => Self::Number,
            TemplateKind::Enum(id, _) => Self::EntryOf(id),
        }
    }
}

impl<'v> Resolver<'v> {
    pub fn new(file: &mut ast::File, vocabulary: &'v Vocabulary, errors: Diagnostics) -> Self {
        let mut model = Model::new(std::mem::take(&mut file.texts));
        model.imports = std::mem::take(&mut file.imports);
        file.broken.iter().for_each(|text| model.leave_out(text));
        let poisoned: HashSet<String> =
            file.broken.iter().flat_map(|text| words(text.text())).map(str::to_owned).collect();
        let is_import = |decl: &ast::Declaration| matches!(decl, ast::Declaration::Import(_));
        Self {
            lost_an_import: poisoned.contains("import") || file.declarations.iter().any(is_import),
            vocabulary,
            poisoned,
            errors,
            model,
            globals: HashMap::default(),
            intrinsics: HashMap::default(),
            complete_types: HashSet::default(),
            broken_types: HashSet::default(),
        }
    }

    /// Reports `error` and gives up on the current item.
    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.errors.push(error);
        None
    }

    pub fn lookup(&mut self, name: &Span, locals: &Locals, what: &str) -> Option<Target> {
        let word = name.text();
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let Ok(number) = word.parse::<u16>() else {
                return self.fail(
                    Diagnostic::error(format!("`{word}` is past the limit of {}", u16::MAX))
                        .at(name),
                );
            };
            self.model.literals.insert(number.into());
            return Some(Target::Number(number.into()));
        }
        if let Some((declared_at, index)) =
            locals.names.iter().find(|(local, _)| local.text() == word)
        {
            let index = *index;
            self.model.uses.push(Use { at: name.clone(), declared_at: declared_at.clone() });
            return locals.templates[index as usize].as_ref().map(|_| Target::Template(index));
        }
        if let Some((target, declared_at)) = self.globals.get(word) {
            self.model.uses.push(Use { at: name.clone(), declared_at: declared_at.clone() });
            return Some(*target);
        }
        if self.lost_an_import || self.poisoned.contains(word) {
            return None;
        }
        let mut error = Diagnostic::error(format!("unknown {what} `{word}`")).at(name);
        if word.starts_with(char::is_uppercase) && what == "type" {
            error = error.help(format!(
                "if it is a template parameter, declare it first: `implicit({word})`"
            ));
        }
        // Each suggestion scans every name; past a screenful of errors nobody reads them.
        if self.errors.0.len() < 100 {
            let local_names = locals.names.iter().map(|(local, _)| local.text());
            error = error.suggest(word, self.globals.keys().map(|name| &**name).chain(local_names));
        }
        self.fail(error)
    }

    /// Declares template parameters in the order given, each at its index.
    pub fn locals<'a>(
        &mut self,
        templates: impl Iterator<Item = (usize, &'a ast::Template)> + Clone,
    ) -> Option<Locals> {
        if let Some((_, extra)) = templates.clone().nth(limits::PARAMETERS) {
            let message =
                format!("more template parameters than the limit of {}", limits::PARAMETERS);
            return self.fail(Diagnostic::error(message).at(&extra.name));
        }
        let mut locals =
            Locals { names: Vec::new(), templates: templates.clone().map(|_| None).collect() };
        let mut sizes = vec![1; locals.templates.len()];
        for (index, decl) in templates {
            let word = decl.name.text();
            let local = locals.names.iter().map(|(name, _)| name).find(|name| name.text() == word);
            if let Some(first) = local.or(self.globals.get(word).map(|(_, span)| span)) {
                self.errors.push(declared_twice(&decl.name, first));
            }
            let mut kind = self.template_kind(decl, &locals);
            if let Some(TemplateKind::Type(Some(constraint))) = &kind
                && !constraint.arguments.is_empty()
            {
                let size = |part: &Ty| match part.target {
                    Target::Template(inner) => sizes[inner as usize],
                    _ => 1,
                };
                sizes[index] = constraint.walk().map(size).sum();
                if sizes[index] > NAMES_IN_A_CONSTRAINT {
                    let message = format!(
                        "`{word}` stands for a type of more names than the limit of {NAMES_IN_A_CONSTRAINT}"
                    );
                    kind = self.fail(Diagnostic::error(message).at(&decl.name));
                }
            }
            locals.templates[index] =
                kind.map(|kind| Template { name: word.into(), span: decl.name.clone(), kind });
            locals.names.push((decl.name.clone(), index as u32));
        }
        Some(locals)
    }

    fn template_kind(&mut self, decl: &ast::Template, locals: &Locals) -> Option<TemplateKind> {
        let Some(constraint) = &decl.constraint else { return Some(TemplateKind::Type(None)) };
        if constraint.name.text() == "num" && constraint.arguments.is_empty() {
            return Some(TemplateKind::Number);
        }
        let ty = self.name_with_arguments(constraint, locals, "constraint")?;
        match ty.target {
            Target::Enum(id) => Some(TemplateKind::Enum(id, None)),
            Target::EnumMatcher(id) => Some(TemplateKind::Enum(self.model[id].enum_id, Some(id))),
            Target::Type(_) | Target::TypeMatcher(_) => Some(TemplateKind::Type(Some(ty))),
            _ => {
                let message = format!("the template parameter `{ty}` cannot be a constraint");
                self.fail(Diagnostic::error(message).at(&constraint.name))
            }
        }
    }

    /// Resolves a name that must stand for a type.
    pub fn type_name(&mut self, decl: &ast::TypeName, locals: &Locals) -> Option<Ty> {
        let ty = self.name_with_arguments(decl, locals, "type")?;
        self.expect(Sort::Type, &ty, &decl.name, locals).map(|()| ty)
    }

    fn name_with_arguments(
        &mut self,
        decl: &ast::TypeName,
        locals: &Locals,
        what: &str,
    ) -> Option<Ty> {
        let target = self.lookup(&decl.name, locals, what);
        let resolved = |argument| self.name_with_arguments(argument, locals, "type");
        let arguments: Vec<_> = decl.arguments.iter().map(resolved).collect();
        let (target, name) = (target?, decl.name.text());
        let (wanted, declared_at) = match target {
            Target::Type(id) => {
                (self.model[id].decl.templates.len(), Some(&self.model[id].decl.name))
            }
            _ => (0, None),
        };
        if arguments.len() != wanted {
            let takes = names::count(wanted, "template argument");
            let mut error =
                Diagnostic::error(format!("`{name}` takes {takes}, not {}", arguments.len()));
            error.related.extend(declared_at.map(|at| (at.clone(), "declared here".to_owned())));
            return self.fail(error.at(&decl.name));
        }
        let mut fits = !matches!(target, Target::Type(id) if self.broken_types.contains(&id));
        if let Target::Type(id) = target
            && self.complete_types.contains(&id)
        {
            for (index, (argument, written)) in arguments.iter().zip(&decl.arguments).enumerate() {
                fits &= argument.as_ref().is_some_and(|ty| {
                    self.check_argument(id, index, ty, &written.name, locals).is_some()
                });
            }
        }
        let arguments = arguments.into_iter().collect::<Option<Vec<_>>>().filter(|_| fits)?;
        Some(match target {
            Target::Number(number) => self.model.pool.number(number),
            _ => self.model.pool.get(name, target, &arguments),
        })
    }

    fn check_argument(
        &mut self,
        owner: TypeId,
        index: usize,
        ty: &Ty,
        at: &Span,
        locals: &Locals,
    ) -> Option<()> {
        self.expect(Sort::of(&self.model[owner].templates[index]), ty, at, locals)?;
        let template = &self.model[owner].templates[index];
        let Some(constraint) = template.constraint() else { return Some(()) };
        let given = match ty.target {
            Target::Template(local) => locals.templates[local as usize].as_ref()?.constraint(),
            _ => Some(ty),
        };
        let members = |target| match target {
            Target::TypeMatcher(id) => {
                self.model[id].types.iter().copied().map(Target::Type).collect()
            }
            _ => vec![target],
        };
        let allowed = members(constraint.target);
        if given.is_some_and(|given| {
            members(given.target).iter().all(|member| allowed.contains(member))
        }) {
            return Some(());
        }
        let error =
            Diagnostic::error(format!("`{ty}` does not satisfy the constraint `{constraint}`"));
        self.fail(error.at(at).also(&template.span, "required here"))
    }

    fn expect(&mut self, wanted: Sort, ty: &Ty, at: &Span, locals: &Locals) -> Option<()> {
        let found = match ty.target {
            Target::Type(_) | Target::TypeMatcher(_) => Sort::Type,
            Target::Enum(_) => Sort::Enum,
            Target::EnumMatcher(id) => Sort::EntryOf(self.model[id].enum_id),
            Target::Entry(id, _) => Sort::EntryOf(id),
            Target::Number(_) => Sort::Number,
            Target::Template(index) => Sort::of(locals.templates[index as usize].as_ref()?),
        };
        if found == wanted {
            return Some(());
        }
        let describe = |sort| match sort {
            Sort::Type => "a type".to_owned(),
            Sort::Number => "a number".to_owned(),
            Sort::EntryOf(id) => format!("an entry of `{}`", self.model[id].name),
            Sort::Enum => "an enum".to_owned(),
        };
        let message =
            format!("`{ty}` is {}, but {} is needed here", describe(found), describe(wanted));
        self.fail(Diagnostic::error(message).at(at))
    }
}

pub fn declared_twice(name: &Span, first: &Span) -> Diagnostic {
    Diagnostic::error(format!("`{}` is declared twice", name.text()))
        .at(name)
        .also(first, "first declared here")
}
