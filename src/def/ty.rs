//! A name with its template arguments: `vec<N, T>` in a declaration, `vec<2, f32>` in a permutation.

use super::{EnumId, EnumMatcherId, Name, TypeId, TypeMatcherId};
use crate::def::syntax::Joined;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Type(TypeId),
    TypeMatcher(TypeMatcherId),
    Enum(EnumId),
    EnumMatcher(EnumMatcherId),
    /// An index into the template parameters of the overload or type around it.
    Template(u32),
    /// Only in permutations.
    Entry(EnumId, u32),
    Number(i64),
}

/// Cheap to clone, print and compare.
#[derive(Clone)]
pub struct Ty(Arc<Node>);

pub struct Node {
    pub name: Name,
    pub target: Target,
    pub arguments: Vec<Ty>,
    /// As signatures spell it.
    pub text: Name,
}

impl Ty {
    pub fn new(name: Name, target: Target, arguments: Vec<Ty>) -> Self {
        let text = match arguments[..] {
            [] => name.clone(),
            _ => format!("{name}{}", Joined("<", &arguments, ">")).into(),
        };
        Self(Arc::new(Node { name, target, arguments, text }))
    }

    pub fn number(number: i64) -> Self {
        Self::new(number.to_string().into(), Target::Number(number), Vec::new())
    }

    /// This name and all that are nested in it, from left to right.
    pub fn walk(&self) -> impl Iterator<Item = &Ty> {
        let (mut first, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let ty: &Ty = first.take().or_else(|| pending.pop())?;
            pending.extend(ty.arguments.iter().rev());
            Some(ty)
        })
    }

    /// Whether `test` holds for this name or one nested in it.
    pub fn any(&self, test: &impl Fn(&Ty) -> bool) -> bool {
        test(self) || self.arguments.iter().any(|argument| argument.any(test))
    }

    /// The indices of the template parameters that it mentions.
    pub fn templates(&self) -> impl Iterator<Item = usize> {
        self.walk().filter_map(|ty| match ty.target {
            Target::Template(index) => Some(index as usize),
            _ => None,
        })
    }
}

impl std::ops::Deref for Ty {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.target == other.target && self.text == other.text)
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
