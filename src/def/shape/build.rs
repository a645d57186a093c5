//! From an overload to its shape.

use super::{Domain, Shape, Shaped, Term};
use crate::base::HashMap;
use crate::def::{Intrinsic, Model, Name, Overload, Target, TemplateKind, Ty};

/// Constraints that mention each other can double a shape at each step. Past this many terms, the
/// rest is compared as written.
const MOST_TERMS: usize = 4096;

/// For a respelling that leaves an argument open. No overload has as many template parameters.
pub const ANY_TYPE: Target = Target::Template(u32::MAX);
pub const ANY_NUMBER: Target = Target::Template(u32::MAX - 1);

/// Shapes the overloads of one model, listing each matcher and enum once.
pub struct Shaper<'a> {
    model: &'a Model,
    respell: Box<dyn Fn(&Ty) -> Ty + 'a>,
    listed: HashMap<Target, Domain>,
}

impl<'a> Shaper<'a> {
    /// Takes types as they are written.
    pub fn new(model: &'a Model) -> Self {
        Self::respelling(model, Ty::clone)
    }

    /// `respell` gives one spelling to a type that has several.
    pub fn respelling(model: &'a Model, respell: impl Fn(&Ty) -> Ty + 'a) -> Self {
        Self { model, respell: Box::new(respell), listed: HashMap::default() }
    }

    /// The overloads of one intrinsic, in order.
    pub fn all(&mut self, intrinsic: &Intrinsic) -> Vec<Shaped<'a>> {
        let model = self.model;
        intrinsic.overloads.iter().map(|&id| self.overload(&model[id])).collect()
    }

    pub fn overload(&mut self, overload: &'a Overload) -> Shaped<'a> {
        let mut builder = Builder { shaper: self, overload, slots: Vec::new(), terms: 0 };
        let explicit_count = overload.explicit_templates().len();
        let mut inputs: Vec<_> =
            (0..explicit_count).map(|index| builder.template(index, None)).collect();
        for (index, parameter) in overload.parameters.iter().enumerate() {
            inputs.push(builder.term(&parameter.ty, &mut Owner::Parameter(index, 0), None));
        }
        let mut result = Owner::Parameter(overload.parameters.len(), 0);
        let returns = overload.returns.as_ref().map(|ty| builder.term(ty, &mut result, None));
        let slots = builder.slots.into_iter().map(|it| (it.domain, it.label, it.spelling));
        let (domains, labels, spellings) = slots.collect();
        let shape = Shape {
            kind: overload.decl.kind,
            is_member_function: overload.is_member_function,
            explicit_count,
            inputs,
            returns,
            domains,
        };
        Shaped { overload, shape, labels, spellings }
    }

    /// The values of a matcher or an enum, with its name; `None` for any other target.
    fn values(&mut self, target: Target) -> Option<(Domain, Name)> {
        let (model, respell) = (self.model, &self.respell);
        let (name, values): (_, Box<dyn Iterator<Item = Name>>) = match target {
            Target::TypeMatcher(id) => {
                let types = model[id].types.iter().map(|&id| respell(&model.plain_type(id)));
                (&model[id].name, Box::new(types.map(|ty| ty.text.clone())))
            }
            Target::EnumMatcher(id) => {
                let entries = &model[model[id].enum_id].entries;
                let options = model[id].options.iter().map(|&at| entries[at as usize].name.clone());
                (&model[id].name, Box::new(options))
            }
            Target::Enum(id) => {
                (&model[id].name, Box::new(model[id].entries.iter().map(|it| it.name.clone())))
            }
            _ => return None,
        };
        let domain = self.listed.entry(target).or_insert_with(|| Domain::of(values));
        Some((domain.clone(), name.clone()))
    }
}

/// Where a choice is written: the index of its declaration, and its position among the names there.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Template(usize, usize),
    Parameter(usize, usize),
}

struct Slot {
    domain: Domain,
    owner: Owner,
    label: String,
    spelling: Name,
}

struct Builder<'s, 'a> {
    shaper: &'s mut Shaper<'a>,
    overload: &'a Overload,
    slots: Vec<Slot>,
    terms: usize,
}

impl Builder<'_, '_> {
    /// `within` is the type that `ty` is an argument of.
    fn term(&mut self, ty: &Ty, owner: &mut Owner, within: Option<&str>) -> Term {
        let (Owner::Template(_, position) | Owner::Parameter(_, position)) = owner;
        *position += 1;
        self.terms += 1;
        let ty = &(self.shaper.respell)(ty);
        let fixed = |name: &Name| (Domain::of([name.clone()]), name.clone());
        let values = match (ty.target, self.shaper.values(ty.target)) {
            _ if self.terms > MOST_TERMS => fixed(&ty.text),
            (ANY_TYPE, _) => (Domain::AnyType, ty.name.clone()),
            (ANY_NUMBER, _) => (Domain::AnyNumber, ty.name.clone()),
            (Target::Template(index), _) => return self.template(index as usize, within),
            (_, Some(values)) => values,
            _ if ty.arguments.is_empty() => fixed(&ty.name),
            _ => {
                let arguments =
                    ty.arguments.iter().map(|argument| self.term(argument, owner, Some(&ty.name)));
                return Term::Applied(ty.name.clone(), arguments.collect());
            }
        };
        let name = match *owner {
            Owner::Template(index, 1) => &self.overload.templates[index].name,
            _ => &ty.name,
        };
        self.slot(values, *owner, name, within)
    }

    fn template(&mut self, index: usize, within: Option<&str>) -> Term {
        let (template, mut owner) = (&self.overload.templates[index], Owner::Template(index, 0));
        let values = match &template.kind {
            TemplateKind::Type(Some(constraint)) => {
                return self.term(constraint, &mut owner, within);
            }
            TemplateKind::Type(None) => (Domain::AnyType, template.name.clone()),
            TemplateKind::Number => (Domain::AnyNumber, template.name.clone()),
            TemplateKind::Enum(id, matcher) => {
                let target = matcher.map_or(Target::Enum(*id), Target::EnumMatcher);
                self.shaper.values(target).expect("an enum and a matcher have values")
            }
        };
        self.slot(values, owner, &template.name, within)
    }

    /// All uses of one fixed type share a slot, however each is spelled.
    fn slot(
        &mut self,
        (domain, spelling): (Domain, Name),
        owner: Owner,
        name: &str,
        within: Option<&str>,
    ) -> Term {
        let known = match domain.is_fixed() {
            true => self.slots.iter().position(|known| known.domain == domain),
            false => self.slots.iter().position(|known| known.owner == owner),
        };
        Term::Slot(known.unwrap_or_else(|| {
            let label = match within {
                Some(within) => format!("`{name}` in `{within}`"),
                None => format!("`{name}`"),
            };
            self.slots.push(Slot { domain, owner, label, spelling });
            self.slots.len() - 1
        }))
    }
}
