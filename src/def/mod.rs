//! From a `.def` file and its imports to the immutable model that everything else reads.

mod attributes;
mod clashes;
mod declarations;
mod imports;
mod model;
mod overloads;
mod scope;
pub mod shape;
pub mod syntax;
mod ty;
mod vocabulary;

pub use imports::{ImportPath, Importing};
pub use model::*;
pub use overloads::{BINARY_OPERATORS, UNARY_OPERATORS};
pub use ty::{Target, Ty, TypePool};
pub use vocabulary::*;

use crate::base::inputs::Inputs;
use crate::base::{Diagnostics, Source};
use crate::def::syntax::ast;
use std::sync::Arc;

/// All that resolved, and every independent mistake. A declaration with a mistake is left out.
pub struct Analysis {
    pub model: Model,
    pub errors: Diagnostics,
}

/// A way to turn a `.def` file into a model.
pub trait FrontEnd: Send + Sync {
    fn analyze(&self, inputs: &Inputs, source: &Arc<Source>, vocabulary: &Vocabulary) -> Analysis;
}

impl FrontEnd for Importing {
    fn analyze(&self, inputs: &Inputs, source: &Arc<Source>, vocabulary: &Vocabulary) -> Analysis {
        let mut errors = Diagnostics::default();
        let file = imports::expand(inputs, source, self, &mut errors);
        resolve(file, vocabulary, errors)
    }
}

/// Resolves a file whose imports are in place. `errors` are those found so far.
pub fn resolve(mut file: ast::File, vocabulary: &Vocabulary, errors: Diagnostics) -> Analysis {
    let mut resolver = scope::Resolver::new(&mut file, vocabulary, errors);
    let (mut enums, mut types, mut matchers, mut intrinsics) = (vec![], vec![], vec![], vec![]);
    for declaration in file.declarations {
        match declaration {
            ast::Declaration::Import(_) => {}
            ast::Declaration::Enum(decl) => enums.push(decl),
            ast::Declaration::Type(decl) => types.push(decl),
            ast::Declaration::Matcher(decl) => matchers.push(decl),
            ast::Declaration::Intrinsic(decl) => intrinsics.push(decl),
        }
    }
    resolver.declare(enums, types, matchers);
    // Tint's tables list constructors before conversions, wherever they stand in the file.
    intrinsics.sort_by_key(|decl| decl.kind);
    resolver.model.overloads.reserve_exact(intrinsics.len());
    intrinsics.into_iter().for_each(|decl| resolver.overload(decl));
    let scope::Resolver { model, mut errors, .. } = resolver;
    clashes::check(&model, vocabulary, &mut errors);
    Analysis { model, errors }
}
