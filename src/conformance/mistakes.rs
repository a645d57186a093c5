//! The near misses of an overload: the tests of what must be refused.

use super::neighbours::{Change, Neighbour};
use super::seeds::{MOST, Seed, rotated};
use super::trials::Trials;
use super::{Call, naming};
use crate::base::HashSet;
use crate::def::syntax::ast::Kind;
use crate::def::{Model, Overload, Target, TemplateKind, Ty};

/// Compilers share code between types that are alike, so a new parameter meets this many of them.
const MOST_ALIKE: usize = 24;

/// The parameters that a builtin's overloads have had so far. Overloads repeat each other's, so a
/// parameter meets every wrong type the first time, and after that only a sample.
#[derive(Default)]
pub struct Met(HashSet<String>);

impl Met {
    fn is_new(&mut self, overload: &Overload, ty: &Ty) -> bool {
        let constraints = ty.templates().filter_map(|index| overload.templates[index].constraint());
        self.0.insert(
            constraints.fold(ty.to_string(), |key, constraint| key + " " + &constraint.text),
        )
    }
}

/// A place in a call.
#[derive(Clone, Copy)]
enum Slot {
    Argument(usize),
    Explicit(usize),
    /// Wherever this template parameter stands.
    Binding(usize),
}

pub fn reject_all(seeds: &[Seed], met: &mut Met, trials: &mut Trials) {
    let overload = seeds[0].overload;
    let samples = trials.language.rules.conformance.samples.unwrap_or(1);
    let mut bound = HashSet::default();
    for (index, parameter) in overload.parameters.iter().enumerate() {
        let is_new = met.is_new(overload, &parameter.ty);
        let many = if is_new { samples.max(MOST) } else { samples };
        let is_type =
            |&template: &usize| matches!(overload.templates[template].kind, TemplateKind::Type(_));
        let templates: Vec<_> = parameter.ty.templates().filter(is_type).collect();
        for &template in templates.iter().filter(|&&template| bound.insert(template)) {
            change(seeds, Slot::Binding(template), Change::Element, many, trials);
        }
        let mut is_covered = false;
        for kind in changes(seeds, Slot::Argument(index), trials) {
            let most = match kind {
                Change::Element if templates.is_empty() => many,
                Change::Entry(_) if is_new => samples.max(2),
                Change::Alike if is_new => samples.max(MOST_ALIKE),
                _ if kind.reshapes() && is_covered && !is_new => continue,
                _ => samples,
            };
            is_covered |= change(seeds, Slot::Argument(index), kind, most, trials);
        }
        if !is_covered {
            replace(seeds, index, trials);
        }
    }
    for index in 0..seeds[0].call.explicit.len() {
        for kind in changes(seeds, Slot::Explicit(index), trials) {
            change(seeds, Slot::Explicit(index), kind, samples, trials);
        }
    }
    // An operator with another number of operands is another operator, or no expression at all.
    if overload.decl.kind != Kind::Operator {
        miscount(seeds, trials);
    }
}

impl Slot {
    fn ty<'a>(self, seed: &'a Seed) -> &'a Ty {
        match self {
            Self::Argument(index) => &seed.call.arguments[index].0,
            Self::Explicit(index) => &seed.call.explicit[index],
            Self::Binding(index) => &seed.permutation.bindings[index],
        }
    }

    /// The seed's call with `ty` here, and what that would return.
    fn filled(self, seed: &Seed, ty: &Ty, trials: &Trials) -> (Call, Option<Ty>) {
        let (overload, permutation) = (seed.overload, seed.permutation);
        let template = match self {
            Self::Argument(index) => {
                let call = seed.call.with_argument(index, trials.argument(seed, index, ty));
                return (call, seed.returns.clone());
            }
            Self::Explicit(index) | Self::Binding(index) => index,
        };
        let rebound = |declared, bound| {
            trials.language.expand_aliases(&rebind(declared, bound, template, ty))
        };
        let mut call = seed.call.clone();
        if let Some(explicit) = call.explicit.get_mut(template) {
            *explicit = ty.clone();
        }
        if let Self::Binding(_) = self {
            let pairs = overload.parameters.iter().zip(&permutation.parameters).enumerate();
            let arguments = pairs.map(|(index, (declared, bound))| {
                trials.argument(seed, index, &rebound(&declared.ty, bound))
            });
            call.arguments = arguments.collect();
        }
        // Only a template argument that the call spells out can make the result an illegal type.
        let returns = overload.returns.as_ref().zip(permutation.returns.as_ref());
        let returns = returns.filter(|_| template < call.explicit.len());
        (call, returns.map(|(declared, bound)| rebound(declared, bound)).or(seed.returns.clone()))
    }

    fn difference(self, seed: &Seed, near: &Neighbour, model: &Model) -> String {
        let place = match self {
            Self::Binding(index) => {
                return format!("`{}` is `{}`", seed.overload.templates[index].name, near.ty);
            }
            Self::Explicit(index) => format!("template argument {}", index + 1),
            Self::Argument(index) => match &*seed.overload.parameters[index].name {
                "" => format!("argument {}", index + 1),
                name => format!("argument {} (`{name}`)", index + 1),
            },
        };
        let what = match near.change {
            Change::Element if near.ty != near.part => "element type",
            Change::Size => "size",
            Change::Entry(id) => &model[id].name.replace('_', " "),
            _ => "type",
        };
        format!("{place} has the {what} `{}`", near.part)
    }
}

/// `bound`, which is `declared` as a permutation binds it, with `ty` for one template parameter.
fn rebind(declared: &Ty, bound: &Ty, template: usize, ty: &Ty) -> Ty {
    if declared.target == Target::Template(template as u32) {
        return ty.clone();
    }
    if declared.arguments.is_empty() {
        return bound.clone();
    }
    let pairs = declared.arguments.iter().zip(&bound.arguments);
    let arguments = pairs.map(|(declared, bound)| rebind(declared, bound, template, ty));
    Ty::new(bound.name.clone(), bound.target, arguments.collect())
}

/// The ways in which the type in `slot` can change, the slightest first.
fn changes(seeds: &[Seed], slot: Slot, trials: &Trials) -> Vec<Change> {
    let mut all: Vec<_> =
        trials.neighbours.of(slot.ty(&seeds[0])).iter().map(|near| near.change).collect();
    all.dedup();
    all.sort_by_key(|change| change.reshapes());
    all
}

/// Up to `most` tests, each with a different change of this kind in `slot`. Tells whether there is one.
fn change(seeds: &[Seed], slot: Slot, kind: Change, most: usize, trials: &mut Trials) -> bool {
    let (Slot::Argument(index) | Slot::Explicit(index) | Slot::Binding(index)) = slot;
    let mut parts = Vec::new();
    // A wrong type for a template parameter is the commonest mistake, so constants get it as well.
    let twice = matches!(slot, Slot::Binding(_)) && most > 1;
    for seed in rotated(seeds, index) {
        let neighbours = trials.neighbours.of(slot.ty(seed));
        let mut neighbours: Vec<_> = neighbours.iter().filter(|near| near.change == kind).collect();
        // Containers are declared with the plainest first.
        if kind != Change::Nesting {
            neighbours
                .sort_by_cached_key(|near| naming::lot(seed.lot ^ index as u64, [&near.ty.text]));
        }
        for near in neighbours {
            let new = if kind == Change::Alike { &near.part.name } else { &near.part.text };
            let key = (new.clone(), twice && seed.is_const);
            let count = parts.iter().filter(|(_, is_const)| *is_const == key.1).count();
            if count >= most {
                break;
            }
            if parts.contains(&key) {
                continue;
            }
            let (call, returns) = slot.filled(seed, &near.ty, trials);
            let model = &trials.language.model;
            if trials.reject(seed, call, returns.as_ref(), || slot.difference(seed, near, model)) {
                parts.push(key);
            }
        }
    }
    !parts.is_empty()
}

/// For a parameter that takes all the types near its own, a test with one that is far off.
fn replace(seeds: &[Seed], index: usize, trials: &mut Trials) {
    let (slot, model) = (Slot::Argument(index), &trials.language.model);
    let elements = elements(trials);
    seeds.iter().any(|seed| {
        elements.iter().any(|(ty, _)| {
            let far = Neighbour { ty: ty.clone(), change: Change::Container, part: ty.clone() };
            let (call, returns) = slot.filled(seed, ty, trials);
            trials.reject(seed, call, returns.as_ref(), || slot.difference(seed, &far, model))
        })
    });
}

/// An argument of each simple type, in an order that does not depend on the declarations.
fn elements(trials: &Trials) -> Vec<(Ty, bool)> {
    let argument = |ty: Ty| (ty.clone(), trials.resolver.is_compile_time(&ty));
    let mut all: Vec<_> = trials.neighbours.elements().map(argument).collect();
    all.sort_by_key(|(ty, _)| naming::lot(0, [&ty.text]));
    all
}

/// Tests with an argument or a template argument too many, or too few.
fn miscount(seeds: &[Seed], trials: &mut Trials) {
    let overload = seeds[0].overload;
    let mut attempt = |difference: &str, edit: &dyn Fn(&mut Call)| {
        rotated(seeds, overload.parameters.len()).any(|seed| {
            let mut call = seed.call.clone();
            edit(&mut call);
            trials.reject(seed, call, seed.returns.as_ref(), || difference.into())
        })
    };
    if overload.parameters.len() > usize::from(overload.is_member_function) {
        attempt("the last argument is missing", &|call| _ = call.arguments.pop());
    }
    if !overload.explicit_templates().is_empty() {
        attempt("the last template argument is missing", &|call| _ = call.explicit.pop());
        // A constructor's template arguments are part of a type's name.
        if overload.decl.kind == Kind::Builtin {
            attempt("there is a template argument too many", &|call| {
                call.explicit.extend(call.explicit.last().cloned())
            });
        }
    }

    let too_many = || "there is an argument too many".to_owned();
    let simple = elements(trials);
    rotated(seeds, overload.parameters.len() + 1).any(|seed| {
        seed.call.arguments.last().into_iter().chain(&simple).any(|extra| {
            let mut call = seed.call.clone();
            call.arguments.push(extra.clone());
            trials.reject(seed, call, seed.returns.as_ref(), too_many)
        })
    });
}
