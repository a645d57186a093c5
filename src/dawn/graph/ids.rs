//! One type of id for each sort of thing in the graph, and the tables that they index.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

/// A position in a [`Table`].
pub trait Id: Copy + Ord + 'static {
    fn at(position: usize) -> Self;
    fn position(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl Id for $name {
            fn at(position: usize) -> Self {
                Self(position as u32)
            }

            fn position(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    FolderId,
    TargetId,
    FileId,
    /// Externals are sorted by name.
    ExternalId,
    /// Kinds are in the order in which they are tried.
    KindId
}

/// A `T` for each id. It reads as a slice, but only its own sort of id indexes it.
#[derive(Clone, Debug)]
pub struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Table<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::at(self.0.len() - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    pub fn entries(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.ids().zip(&self.0)
    }

    /// A table of the same ids.
    pub fn map<'a, U>(&'a self, convert: impl FnMut(&'a T) -> U) -> Table<I, U> {
        self.0.iter().map(convert).collect()
    }

    /// Searches a table that is sorted by `name`.
    pub fn find(&self, wanted: &str, name: impl Fn(&T) -> &str) -> Option<I> {
        self.0.binary_search_by(|item| name(item).cmp(wanted)).ok().map(I::at)
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for Table<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self(items, PhantomData)
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<S: IntoIterator<Item = T>>(items: S) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.position()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.position()]
    }
}
