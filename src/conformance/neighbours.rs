//! The types that differ from a type in one place. Not all of them are legal; the rules say which.

use crate::base::HashMap;
use crate::def::{EnumId, Target, TemplateKind, Ty, TypeId};
use crate::derive::{Language, spell};
use crate::rules::CODE;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// `i32` for `f32`, or `vec<2, i32>` for `vec<2, f32>`.
    Element,
    /// Another number.
    Size,
    /// Another entry of this enum.
    Entry(EnumId),
    /// An element for its container, or a container for its element.
    Nesting,
    /// Another container.
    Container,
    /// Another of a set of types that the rules call alike.
    Alike,
}

impl Change {
    pub fn reshapes(self) -> bool {
        matches!(self, Self::Nesting | Self::Container | Self::Alike)
    }
}

pub struct Neighbour {
    pub ty: Ty,
    pub change: Change,
    /// The part of `ty` that is new.
    pub part: Ty,
}

pub struct Neighbours<'a> {
    language: &'a Language,
    /// The declared types, each with the index of the set of `alike` that it is in.
    types: Vec<(TypeId, Option<usize>)>,
    numbers: Vec<Ty>,
    known: RefCell<HashMap<Ty, Rc<[Neighbour]>>>,
    spelled: RefCell<HashMap<Ty, bool>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(language: &'a Language) -> Self {
        let Language { model, rules, .. } = language;
        let is_placeholder =
            |id: TypeId| rules.expand.iter().any(|rule| rule.id == *model[id].name);
        let ids = (0..model.types.len() as u32).map(TypeId).filter(|&id| !is_placeholder(id));
        let set_of = |id| {
            let mut sets = rules.conformance.alike.iter().flatten();
            sets.position(|set| set.matches(&model.plain_type(id), rules))
        };
        let usual = rules.numbers.iter().find(|rule| rule.id == "default");
        Self {
            language,
            types: ids.map(|id| (id, set_of(id))).collect(),
            numbers: usual
                .iter()
                .flat_map(|rule| &rule.body.values)
                .map(|&n| Ty::number(n))
                .collect(),
            known: RefCell::default(),
            spelled: RefCell::default(),
        }
    }

    /// Whether the rules give `ty` a spelling.
    pub fn can_spell(&self, ty: &Ty) -> bool {
        let spell = || spell::property(&self.language.rules, ty, 1.0, CODE).is_some();
        *self.spelled.borrow_mut().entry(ty.clone()).or_insert_with(spell)
    }

    pub fn of(&self, ty: &Ty) -> Rc<[Neighbour]> {
        let mut known = self.known.borrow_mut();
        known.entry(ty.clone()).or_insert_with(|| self.find(ty, true).into()).clone()
    }

    /// Only a whole value, or what a wrapper such as a pointer holds, may change its shape.
    fn find(&self, ty: &Ty, may_reshape: bool) -> Vec<Neighbour> {
        let mut found = Vec::new();
        for (change, part) in self.replacements(ty) {
            if part != *ty && (may_reshape || !change.reshapes()) {
                found.push(Neighbour { ty: part.clone(), change, part });
            }
        }
        let wrapper = self.language.rules.wrappers.iter().find(|rule| rule.id == *ty.name);
        for (index, argument) in ty.arguments.iter().enumerate() {
            let is_wrapped = wrapper.is_some_and(|rule| rule.body == index);
            for inner in self.find(argument, may_reshape && is_wrapped) {
                let mut arguments = ty.arguments.clone();
                arguments[index] = inner.ty;
                found.push(Neighbour {
                    ty: Ty::new(ty.name.clone(), ty.target, arguments),
                    ..inner
                });
            }
        }
        found
    }

    /// What can stand in the place of the whole of `ty`.
    fn replacements(&self, ty: &Ty) -> Vec<(Change, Ty)> {
        let own = match ty.target {
            Target::Number(_) => {
                return self.numbers.iter().map(|n| (Change::Size, n.clone())).collect();
            }
            Target::Entry(id, _) => {
                return self.entries(id).map(|each| (Change::Entry(id), each)).collect();
            }
            Target::Type(id) => id,
            _ => return Vec::new(),
        };
        let model = &self.language.model;
        let set = self.types.iter().find(|(id, _)| *id == own).and_then(|(_, set)| *set);
        let held = ty.arguments.iter().find(|each| matches!(each.target, Target::Type(_)));
        let is_element = set.is_none() && ty.arguments.is_empty();
        let elements: Vec<_> = match held.or(is_element.then_some(ty)) {
            Some(element) => vec![element.clone()],
            None => self.elements().collect(),
        };

        let mut found = Vec::from_iter(
            held.filter(|_| set.is_none()).map(|held| (Change::Nesting, held.clone())),
        );
        for other in self.alike(set).filter(|&other| other != own) {
            let templates = &model[other].templates;
            let is_container =
                templates.iter().any(|each| matches!(each.kind, TemplateKind::Type(_)));
            let change = match (set, is_element) {
                (None, true) if templates.is_empty() => Change::Element,
                (None, true) => Change::Nesting,
                (None, false) if !is_container => continue,
                (None, false) => Change::Container,
                (Some(_), _) => Change::Alike,
            };
            let mut filled: Vec<_> =
                elements.iter().filter_map(|element| self.fill(other, ty, element)).collect();
            filled.dedup();
            found.extend(filled.into_iter().map(|each| (change, each)));
        }
        found
    }

    /// The types without arguments that are in no set of `alike`.
    pub fn elements(&self) -> impl Iterator<Item = Ty> {
        let model = &self.language.model;
        self.alike(None).filter(|&id| model[id].templates.is_empty()).map(|id| model.plain_type(id))
    }

    fn alike(&self, set: Option<usize>) -> impl Iterator<Item = TypeId> {
        self.types.iter().filter(move |(_, own)| *own == set).map(|(id, _)| *id)
    }

    fn entries(&self, id: EnumId) -> impl Iterator<Item = Ty> {
        let model = &self.language.model;
        let public = model[id].entries.iter().zip(0..).filter(|(entry, _)| !entry.is_internal);
        public.map(move |(_, index)| model.entry(id, index))
    }

    /// The type `id` of `element`, with the numbers and entries of `like`; none if it is an alias.
    fn fill(&self, id: TypeId, like: &Ty, element: &Ty) -> Option<Ty> {
        let declared = &self.language.model[id];
        let kept = |fits: &dyn Fn(Target) -> bool| {
            like.arguments.iter().find(|each| fits(each.target)).cloned()
        };
        let arguments = declared.templates.iter().map(|template| match template.kind {
            TemplateKind::Type(_) => Some(element.clone()),
            TemplateKind::Number => kept(&|target| matches!(target, Target::Number(_)))
                .or_else(|| self.numbers.first().cloned()),
            TemplateKind::Enum(id, _) => {
                kept(&|target| matches!(target, Target::Entry(own, _) if own == id))
                    .or_else(|| self.entries(id).next())
            }
        });
        let ty =
            Ty::new(declared.name.clone(), Target::Type(id), arguments.collect::<Option<_>>()?);
        (self.language.expand_aliases(&ty) == ty).then_some(ty)
    }
}
