//! From a `.def` file and its imports to the immutable model that everything else reads.

mod attributes;
mod clashes;
mod declarations;
mod imports;
mod model;
mod overloads;
mod scope;
mod ty;

pub use imports::ImportPath;
pub use model::*;
pub use ty::{Target, Ty};

use crate::base::inputs::Inputs;
use crate::base::{Diagnostics, Result, Source};
use crate::syntax::ast;
use std::sync::Arc;

/// Reads the imports of `source` and resolves the whole. Reports every independent mistake.
pub fn analyze(
    inputs: &Inputs,
    source: &Arc<Source>,
    import_paths: &[ImportPath],
) -> Result<Model> {
    let mut errors = Diagnostics::default();
    let file = imports::expand(inputs, source, import_paths, &mut errors);
    resolve(file, errors)
}

/// Resolves a file whose imports are in place. `errors` are those found so far.
pub fn resolve(file: ast::File, errors: Diagnostics) -> Result<Model> {
    let mut resolver = scope::Resolver::new(&file, errors);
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
    intrinsics.into_iter().for_each(|decl| resolver.overload(decl));
    let scope::Resolver { model, mut errors, .. } = resolver;
    clashes::check(&model, &mut errors);
    errors.or(model)
}
