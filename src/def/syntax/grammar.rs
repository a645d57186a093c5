//! The parser that pest derives.

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/def.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
