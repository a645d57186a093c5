//! The shapes of a language's overloads, with the meaning that the rules give to types.

use super::Language;
use super::aliases::{Meaning, Sort, substitute};
use crate::def::shape::{ANY_NUMBER, ANY_TYPE, Shaped, Shaper};
use crate::def::{Overload, Target, Ty};

impl Language {
    /// In its shapes, an alias is the type that it stands for.
    pub fn shaper(&self) -> Shaper<'_> {
        Shaper::respelling(&self.model, |ty| self.expand_aliases(ty))
    }

    /// For an overload that names a family once, its shape with each of the members there.
    pub fn member_shapes<'a>(&'a self, overload: &'a Overload) -> Vec<Shaped<'a>> {
        let members_of = |ty: &Ty| match ty.target {
            Target::Type(id) => self.aliases().families.get(&id),
            _ => None,
        };
        let families = Vec::from_iter(overload.types().filter_map(members_of));
        let [members] = families[..] else { return Vec::new() };
        let shape = |member: &'a Meaning| {
            let respell = move |ty: &Ty| {
                let ty = self.expand_aliases(ty);
                let is_family = members_of(&ty).is_some_and(|it| std::ptr::eq(it, members));
                is_family.then(|| with_arguments(member, &ty.arguments)).flatten().unwrap_or(ty)
            };
            Shaper::respelling(&self.model, respell).overload(overload)
        };
        members.iter().map(shape).collect()
    }
}

/// The names that only this member has stay open.
fn with_arguments(member: &Meaning, arguments: &[Ty]) -> Option<Ty> {
    let open = member.parameters.iter().skip(arguments.len()).map(|(name, sort)| {
        let target = match *sort {
            Sort::Type => ANY_TYPE,
            Sort::Number => ANY_NUMBER,
            Sort::Entry(id) => Target::Enum(id),
        };
        Ty::new(name.clone(), target, Vec::new())
    });
    substitute(&member.ty, &Vec::from_iter(arguments.iter().cloned().chain(open)))
}
