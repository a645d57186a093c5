//! The shapes of a language's overloads, in which an alias is the type that it stands for.

use super::Language;
use crate::def::shape::Shaper;

impl Language {
    pub fn shaper(&self) -> Shaper<'_> {
        Shaper::respelling(&self.model, |ty| self.expand_aliases(ty))
    }
}
