//! The names of tests and of their folders. Users keep lists of them, so they must not change.

use super::Call;
use crate::def::syntax::Joined;
use crate::def::syntax::ast::Kind;
use crate::def::{Model, Overload, OverloadId, Ty};
use crate::derive::signature;
use indexmap::IndexMap;

/// The folder of an intrinsic's tests: its name, or for `<<`, `op_less_less`.
pub fn folder(name: &str) -> String {
    let words: Option<Vec<_>> = name.chars().map(word_for).collect();
    words.map_or(name.into(), |words| format!("op_{}", words.join("_")))
}

/// Every overload, by the folder of its tests. A unary and a binary operator may share one.
pub fn folders(model: &Model) -> IndexMap<String, Vec<OverloadId>> {
    let mut folders: IndexMap<_, Vec<_>> = IndexMap::new();
    for intrinsic in &model.intrinsics {
        folders.entry(folder(&intrinsic.name)).or_default().extend(&intrinsic.overloads);
    }
    folders
}

fn word_for(symbol: char) -> Option<&'static str> {
    Some(match symbol {
        '+' => "plus",
        '-' => "minus",
        '*' => "star",
        '/' => "slash",
        '%' => "percent",
        '^' => "caret",
        '&' => "and",
        '|' => "or",
        '!' => "not",
        '~' => "tilde",
        '<' => "less",
        '>' => "greater",
        '=' => "equal",
        _ => return None,
    })
}

/// `bitcast<u32>(const f32)`. An argument that cannot but be constant is not marked.
pub fn text(overload: &Overload, call: &Call, is_compile_time: impl Fn(&Ty) -> bool) -> String {
    let prefix = if overload.decl.kind == Kind::Operator { "op " } else { "" };
    let mut text = format!("{prefix}{}{}(", overload.name(), Joined("<", &call.explicit, ">"));
    for (index, (ty, is_const)) in call.arguments.iter().enumerate() {
        let marked = *is_const && !is_compile_time(ty);
        text.extend([
            if index > 0 { ", " } else { "" },
            if marked { "const " } else { "" },
            &ty.text,
        ]);
    }
    text + ")"
}

/// For the few calls in a folder whose short hashes are the same.
pub fn long_hash(text: &str) -> String {
    signature::hash(text) + &signature::hash(&format!("{text} "))
}

/// A number drawn for these words, by FNV-1a. Choices go to the lowest lots, so that a new candidate
/// changes only those that it wins, and the order of declarations none.
pub fn lot(start: u64, words: impl IntoIterator<Item = impl AsRef<str>>) -> u64 {
    let step = |lot: u64, byte: u8| (lot ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let drawn = words.into_iter().fold(start ^ 0xcbf2_9ce4_8422_2325, |lot, word| {
        word.as_ref().bytes().chain([0xff]).fold(lot, step)
    });
    // FNV leaves the last bytes out of the highest bits, which decide the order.
    (drawn ^ (drawn >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
