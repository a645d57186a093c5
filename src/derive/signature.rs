//! The text that names a permutation, and the hash of it that names its tests.
//! Every byte counts: Dawn's checked-in file names depend on it.

use crate::def::syntax::ast::Kind;
use crate::def::{Overload, Parameter, Ty};
use sha2::{Digest, Sha256};

/// `fn name<T: f32>[…](a: vec<2, f32>) -> f32`, given the text of the template lists.
pub fn text<'a>(
    overload: &Overload,
    templates: &str,
    types: impl Iterator<Item = &'a Ty>,
    returns: Option<&Ty>,
) -> String {
    let mut text = String::with_capacity(128);
    if let kind @ (Kind::Builtin | Kind::Operator) = overload.decl.kind {
        text.extend([kind.keyword(), " "]);
    }
    text.extend([overload.name(), templates, "("]);
    for (index, (declared, ty)) in overload.parameters.iter().zip(types).enumerate() {
        text.push_str(if index > 0 { ", " } else { "" });
        text.extend(parameter(declared, ty));
    }
    text.push(')');
    text.extend(returns.into_iter().flat_map(|ty| [" -> ", &ty.text]));
    text
}

/// The pieces of `@const name: type`.
pub fn parameter<'a>(declared: &'a Parameter, ty: &'a Ty) -> [&'a str; 4] {
    let colon = if declared.name.is_empty() { "" } else { ": " };
    [if declared.is_const { "@const " } else { "" }, &declared.name, colon, &ty.text]
}

/// The first six hex digits of the SHA-256.
pub fn hash(signature: &str) -> String {
    let digest = Sha256::digest(signature);
    format!("{:06x}", u32::from_be_bytes([0, digest[0], digest[1], digest[2]]))
}
