//! What the templates of the outputs `cpp` and `rust` see as `resolver`.

mod identifiers;
mod names;
mod rows;

use crate::base::Result;
use crate::calls::{Resolver, runtime};
use crate::derive::Language;
use serde::Serialize;

#[derive(Serialize)]
struct Context {
    #[serde(flatten)]
    names: names::Names,
    #[serde(flatten)]
    rows: rows::Rows,
    runtime: Vec<Module>,
}

#[derive(Serialize)]
struct Module {
    name: &'static str,
    text: &'static str,
}

pub fn context(language: &Language) -> Result<impl Serialize> {
    let resolver = Resolver::new(language)?.with_shortcuts();
    Ok(Context {
        names: names::Names::of(language, &resolver),
        rows: rows::Rows::of(&resolver.table),
        runtime: runtime::SOURCES.map(|(name, text)| Module { name, text }).into(),
    })
}
