//! A parsed template, with every name resolved.

use super::Callee;
use crate::base::{Source, Span};
use std::sync::Arc;

pub struct File {
    pub body: Body,
    pub definitions: Vec<(String, Body)>,
    /// String literals and the names of fields, each once.
    pub strings: Vec<Box<str>>,
}

/// A range of bytes in the source.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub start: u32,
    pub end: u32,
}

impl Place {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    #[inline]
    pub fn text(self, source: &Source) -> &str {
        &source.text[self.start as usize..self.end as usize]
    }

    pub fn span(self, source: &Arc<Source>) -> Span {
        source.span(self.start as usize..self.end as usize)
    }
}

/// Where a variable, or a value of dot, lives in the frame of its template.
pub type Slot = u32;
/// A position in [`File::strings`].
pub type StringId = u32;

/// The first value of dot, and `$`. Both start as the template's argument.
pub const DATA_SLOT: Slot = 0;
pub const ROOT_SLOT: Slot = 1;

pub struct Body {
    pub nodes: Block,
    pub slots: Slot,
    /// Holds only white space, and so never replaces an earlier definition.
    pub is_blank: bool,
}

pub type Block = Vec<Node>;

pub enum Node {
    Text(Box<str>),
    Print(Expr),
    /// A declaration or an assignment.
    Discard(Expr),
    /// `if` or `with`, and all its `else` branches.
    Choice {
        arms: Vec<Arm>,
        otherwise: Block,
    },
    Range {
        collection: Expr,
        rounds: Rounds,
        body: Block,
        otherwise: Block,
    },
    Call {
        name: StringId,
        at: Place,
        data: Expr,
    },
    Break,
    Continue,
}

pub struct Arm {
    pub condition: Expr,
    pub body: Block,
}

/// The variables that each round of a loop sets.
pub struct Rounds {
    pub key: Option<Slot>,
    pub element: Option<Slot>,
    pub dot: Slot,
    /// Whether no round can end the loop, or assign to a variable that outlives the round.
    pub is_independent: bool,
}

pub struct Expr {
    /// For a call, its name.
    pub at: Place,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Constant {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Complex(f64, f64),
}

pub enum Kind {
    Constant(Constant),
    String(StringId),
    Load(Slot),
    /// Has the value that it stores.
    Store(Slot, Box<Expr>),
    /// A pipeline: each command but the last stores its value for the next one to load.
    Sequence(Vec<Expr>, Box<Expr>),
    Chain(Box<Chain>),
    Call(Callee, Vec<Expr>),
    /// A mistake that Go reports only if it is reached.
    Refusal(Box<str>),
}

/// `receiver.A.B args`: the arguments belong to the last step.
pub struct Chain {
    pub receiver: Expr,
    pub fields: Vec<Step>,
    pub last: Step,
    pub args: Vec<Expr>,
}

/// `.Name`, resolved for each sort of receiver.
#[derive(Clone, Copy)]
pub struct Step {
    pub at: Place,
    pub name: StringId,
    pub member: Option<u16>,
    pub map_method: Option<u16>,
}
