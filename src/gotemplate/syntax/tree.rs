//! A parsed template. It holds no values, so executions and threads can share it.

use super::{Callee, Vocabulary};
use crate::base::{Source, Span};
use std::sync::Arc;

/// One file.
pub struct Template {
    pub(crate) source: Arc<Source>,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) body: Body,
    pub(crate) definitions: Vec<(Arc<str>, Body)>,
    /// String literals and the names of fields, each once.
    pub(crate) strings: Vec<Arc<str>>,
}

impl Template {
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }
}

/// A range of bytes in the source.
#[derive(Clone, Copy)]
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
pub type Slot = usize;
/// A position in [`Template::strings`].
pub type StringId = usize;

/// The first value of dot. It and the next slot, `$`, start as the template's argument.
pub const DATA_SLOT: Slot = 0;

pub struct Body {
    pub nodes: Block,
    pub slots: usize,
    /// Holds only white space, and so never replaces an earlier definition.
    pub is_blank: bool,
}

pub type Block = Box<[Node]>;

pub enum Node {
    Text(Place),
    Print(Expr),
    /// A declaration or an assignment.
    Discard(Expr),
    /// `if` or `with`, and all its `else` branches.
    Choice {
        arms: Box<[Arm]>,
        otherwise: Block,
    },
    Range(Box<Loop>),
    Call(Box<TemplateCall>),
    Break,
    Continue,
}

pub struct Arm {
    pub condition: Expr,
    pub body: Block,
}

pub struct Loop {
    pub collection: Expr,
    pub key: Option<Slot>,
    pub element: Option<Slot>,
    pub dot: Slot,
    /// Whether no round can end the loop, or assign to a variable that outlives the round.
    pub is_independent: bool,
    pub body: Block,
    pub otherwise: Block,
}

pub struct TemplateCall {
    pub name: StringId,
    pub at: Place,
    pub data: Expr,
}

pub struct Expr {
    /// For a call, its name.
    pub at: Place,
    pub kind: Kind,
}

pub enum Kind {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Complex(f64, f64),
    String(StringId),
    Load(Slot),
    /// Has the value that it stores.
    Store(Slot, Box<Expr>),
    /// A pipeline: each command but the last stores its value for the next one to load.
    Sequence(Box<[Expr]>),
    Chain(Box<Chain>),
    /// The usual chain: a few of the host's members, from a variable and without arguments.
    Fields(Slot, Box<[u16]>, Box<Chain>),
    Call(Callee, Box<[Expr]>),
    /// A mistake that Go reports only if it is reached.
    Refusal(Box<str>),
}

/// `receiver.A.B args`: the arguments belong to the last step.
pub struct Chain {
    pub receiver: Expr,
    pub steps: Box<[Step]>,
    pub args: Box<[Expr]>,
}

/// `.Name`, resolved for each sort of receiver.
pub struct Step {
    pub at: Place,
    pub name: StringId,
    pub member: Option<u16>,
    pub map_method: Option<u16>,
}
