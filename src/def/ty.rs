//! A name with its template arguments: `vec<N, T>` in a declaration, `vec<2, f32>` in a permutation.

use super::{EnumId, EnumMatcherId, Name, TypeId, TypeMatcherId};
use crate::base::HashMap;
use foldhash::fast::FixedState;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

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
    /// Of the text.
    hash: u64,
}

impl Ty {
    pub fn new(name: Name, target: Target, arguments: Vec<Ty>) -> Self {
        let text = if arguments.is_empty() {
            name.clone()
        } else {
            let mut text = String::with_capacity(64);
            text.push_str(&name);
            for (at, argument) in arguments.iter().enumerate() {
                text.extend([if at == 0 { "<" } else { ", " }, &argument.text]);
            }
            text.push('>');
            text.into()
        };
        let hash = FixedState::default().hash_one(&text);
        Self(Arc::new(Node { name, target, arguments, text, hash }))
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

    /// As [`Self::walk`], without its memory.
    pub fn visit(&self, visitor: &mut impl FnMut(&Ty)) {
        visitor(self);
        self.arguments.iter().for_each(|argument| argument.visit(visitor));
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

    #[inline]
    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Ty {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash
                && self.target == other.target
                && self.text == other.text)
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Makes each type once. Types that are one are quick to compare, and share their memory.
#[derive(Default)]
pub struct TypePool(Mutex<HashMap<u64, Ty>>);

impl TypePool {
    /// Arguments count as the same only if they are one. Equal ones may be of different overloads,
    /// and number their template parameters differently.
    pub fn get(&self, name: &str, target: Target, arguments: &[Ty]) -> Ty {
        let address = |ty: &Ty| Arc::as_ptr(&ty.0);
        let mut hasher = FixedState::default().build_hasher();
        (name, target).hash(&mut hasher);
        arguments.iter().for_each(|argument| address(argument).hash(&mut hasher));
        let is_wanted = |known: &&Ty| {
            known.target == target
                && *known.name == *name
                && known.arguments.iter().map(address).eq(arguments.iter().map(address))
        };
        let (mut pool, key) = (self.0.lock().unwrap(), hasher.finish());
        pool.get(&key).filter(is_wanted).cloned().unwrap_or_else(|| {
            let ty = Ty::new(name.into(), target, arguments.to_vec());
            pool.insert(key, ty.clone());
            ty
        })
    }

    pub fn number(&self, number: i64) -> Ty {
        self.get(&number.to_string(), Target::Number(number), &[])
    }
}
