//! Turns users' names into identifiers that are legal and distinct, in C++ and in Rust.

use crate::base::{HashSet, names};
use crate::render::cpp_names;
use serde::Serialize;

/// The words that cannot name anything in Rust, or that a pattern would take for the prelude's.
const RUST_RESERVED: &str = "_ abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self Self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

#[derive(Clone, Serialize)]
pub struct Identifier {
    pub cpp: String,
    pub rust: String,
}

/// The identifiers of one C++ scope and of its twin in Rust.
pub struct Scope {
    cpp: HashSet<String>,
    rust: HashSet<String>,
}

impl Scope {
    /// `taken` are the names that the templates themselves use there.
    pub fn new(taken: &[&str]) -> Self {
        let taken: HashSet<_> = taken.iter().map(|&name| name.to_owned()).collect();
        Self { cpp: taken.clone(), rust: taken }
    }

    pub fn claim(&mut self, cpp: &str, rust: &str) -> Identifier {
        let is_rust_keyword = |word: &str| RUST_RESERVED.split(' ').any(|each| each == word);
        Identifier {
            cpp: claim(&mut self.cpp, cpp, cpp_names::is_reserved),
            rust: claim(&mut self.rust, rust, is_rust_keyword),
        }
    }
}

/// `wish`, or else the first of `wish_`, `wish_2`, `wish_3`… that is free.
fn claim(taken: &mut HashSet<String>, wish: &str, is_reserved: fn(&str) -> bool) -> String {
    let stem = if names::is_identifier(wish) { wish.to_owned() } else { format!("N{wish}") };
    let mut choices =
        [stem.clone(), format!("{stem}_")].into_iter().chain((2..).map(|n| format!("{stem}_{n}")));
    choices
        .find(|choice| !is_reserved(choice) && taken.insert(choice.clone()))
        .expect("numbers do not run out")
}
