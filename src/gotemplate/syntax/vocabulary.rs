//! The names that a template may use, and what each resolves to.

use crate::gotemplate::{Symbol, symbols};

symbols! {
    #[allow(non_camel_case_types)]
    pub enum Builtin {
        and, call, eq, ge, gt, html, index, js, le, len, lt, ne, not, or, print, printf, println,
        slice, urlquery,
    }
}

/// A function. The numbers are positions in a [`Symbol`].
#[derive(Clone, Copy)]
pub enum Callee {
    Host(u16),
    Library(u16),
    Builtin(Builtin),
}

/// The [`Symbol::NAMES`] of the host and the library that a template will run with.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Vocabulary {
    pub host_functions: &'static [&'static str],
    pub members: &'static [&'static str],
    pub library_functions: &'static [&'static str],
    pub map_methods: &'static [&'static str],
}

impl Vocabulary {
    pub(super) fn function(&self, name: &str) -> Option<Callee> {
        let builtin = |at| Callee::Builtin(Builtin::ALL[usize::from(at)]);
        (position(self.host_functions, name).map(Callee::Host))
            .or_else(|| position(self.library_functions, name).map(Callee::Library))
            .or_else(|| position(Builtin::NAMES, name).map(builtin))
    }

    pub(super) fn function_names(&self) -> impl Iterator<Item = &'static str> {
        [self.host_functions, self.library_functions, Builtin::NAMES].into_iter().flatten().copied()
    }
}

pub(super) fn position(names: &[&str], name: &str) -> Option<u16> {
    names.iter().position(|known| *known == name)?.try_into().ok()
}
