//! What a program implements to show its data and functions to templates.

use super::{Args, Fault, Reply, Value};
use std::hash::Hash;

/// A closed set of names that templates may use. The parser turns each name into its position
/// in the set, so no name is compared while a template runs. [`symbols!`] declares one.
pub trait Symbol: Copy + 'static {
    const ALL: &'static [Self];
    /// The spelling of each of [`Self::ALL`].
    const NAMES: &'static [&'static str];
}

/// Declares an enum that is a [`Symbol`]. Templates spell each variant as Rust does.
macro_rules! symbols {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::upper_case_acronyms, clippy::enum_variant_names)]
        $visibility enum $name { $($variant),* }

        impl $crate::gotemplate::Symbol for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),*];
            const NAMES: &'static [&'static str] = &[$(stringify!($variant)),*];
        }
    };
}
pub(crate) use symbols;

/// What Go's reflection would find an object to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape<'s> {
    /// A struct, or a pointer to one.
    Opaque,
    /// A named string type, which compares and prints as its text.
    Text(&'s str),
    /// A slice of this length, read through [`Host::item`].
    List(usize),
    /// A map or set of this size, read in sorted order through [`Host::key`] and [`Host::item`].
    Map(usize),
}

/// The data and functions of one execution. `'a` is how long borrowed text lives.
///
/// The results of sub-templates are remembered. So equal objects must behave alike, and every
/// answer must depend on its arguments alone, except those of functions that are
/// [effects](Self::is_effect).
pub trait Host<'a>: Send + Sized {
    /// A handle that is cheap to clone. Its equality is that of `eq` and of map keys.
    type Object: Clone + Eq + Hash + Send + Sync;
    /// The names of the fields and methods of all objects together.
    type Member: Symbol;
    /// These hide any built-in function of the same name.
    type Function: Symbol;

    /// A field, or a method that takes no arguments, if it is either. A list may be used again, and so
    /// must hold no map.
    fn field(&self, object: &Self::Object, member: Self::Member)
    -> Option<Value<'a, Self::Object>>;

    /// [Sets](Value::set) `to` to a [field](Self::field), if it is one of the few that make up most reads.
    /// It is compiled into its caller.
    fn put_usual_field(
        &self,
        _object: &Self::Object,
        _member: Self::Member,
        _to: &mut Value<'a, Self::Object>,
    ) -> bool {
        false
    }

    /// A method that takes arguments. [`Fault::NoSuchMember`] if it is not one.
    fn method(
        &self,
        _object: &Self::Object,
        _member: Self::Member,
        _args: Args<'_, 'a, Self::Object>,
    ) -> Reply<'a, Self::Object> {
        Err(Fault::NoSuchMember)
    }

    fn call(
        &mut self,
        function: Self::Function,
        args: Args<'_, 'a, Self::Object>,
    ) -> Reply<'a, Self::Object>;

    /// As [`Self::put_usual_field`], for the [call](Self::call) of a function without effects on one object.
    fn put_usual_result(
        &mut self,
        _function: Self::Function,
        _argument: &Self::Object,
        _to: &mut Value<'a, Self::Object>,
    ) -> bool {
        false
    }

    /// Whether a function changes anything, or reads anything that changes. Such calls are never
    /// skipped or reordered.
    fn is_effect(function: Self::Function) -> bool;

    /// Whether an effect changes no answer, so that a [branch](Self::branch) can hold it back.
    fn can_wait(_function: Self::Function) -> bool {
        false
    }

    /// A host for another thread, which answers as this one does. Without one, loops are not shared.
    fn branch(&self) -> Option<Self> {
        None
    }

    /// Takes over the effects that a branch has held back, as if they happened now.
    fn merge(&mut self, _branch: Self) {}

    /// The Go type, as `%T` prints it: `*sem.Enum`.
    fn type_name(&self, object: &Self::Object) -> &'static str;

    /// Appends what `%v` prints, for an object that [prints itself](Self::prints_itself).
    fn print(&self, object: &Self::Object, out: &mut String);

    /// False leaves the printing of a text, list or map to the engine.
    fn prints_itself(&self, object: &Self::Object) -> bool {
        self.shape(object) == Shape::Opaque
    }

    fn shape<'s>(&'s self, _object: &'s Self::Object) -> Shape<'s> {
        Shape::Opaque
    }

    /// An element of a list, or a value of a map. `position` is below the length.
    fn item(&self, _object: &Self::Object, _position: usize) -> Value<'a, Self::Object> {
        Value::Nil
    }

    /// A key of a map. `position` is below the length.
    fn key(&self, _object: &Self::Object, _position: usize) -> Value<'a, Self::Object> {
        Value::Nil
    }

    fn is_true(&self, object: &Self::Object) -> bool {
        !matches!(self.shape(object), Shape::Text("") | Shape::List(0) | Shape::Map(0))
    }
}
