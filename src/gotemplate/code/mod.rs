//! A template as flat lists of instructions, which run much faster than its tree. It holds no values,
//! so executions and threads can share it.
//!
//! An instruction reads and writes slots of its frame. Those above the variables are temporary.

mod compile;

use super::syntax::tree::{Place, Rounds, Slot, Step, StringId};
use super::syntax::{self, Callee, Vocabulary};
use crate::base::{Result, Source};
use std::ops::Range;
use std::sync::Arc;

/// One file.
pub struct Template {
    pub(super) source: Arc<Source>,
    pub(super) vocabulary: Vocabulary,
    pub(super) body: Body,
    pub(super) definitions: Vec<(String, Body)>,
    /// String literals and the names of fields, each once.
    pub(super) strings: Vec<Box<str>>,
}

impl Template {
    /// Reports each action that is wrong, up to the first mistake in the nesting of blocks.
    pub fn parse(source: &Arc<Source>, vocabulary: Vocabulary) -> Result<Self> {
        let file = syntax::parse(source, vocabulary)?;
        let definitions = file.definitions.into_iter();
        Ok(Self {
            source: source.clone(),
            vocabulary,
            body: compile::body(file.body),
            definitions: definitions.map(|(name, body)| (name, compile::body(body))).collect(),
            strings: file.strings,
        })
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }
}

pub struct Body {
    pub code: Vec<Instruction>,
    pub slots: usize,
    /// Whether it reads `$`.
    pub reads_root: bool,
    /// Holds only white space, and so never replaces an earlier definition.
    pub is_blank: bool,
}

pub struct Instruction {
    pub op: Op,
    /// What an error points at.
    pub at: Place,
}

/// A value that needs no work.
#[derive(Clone, Copy)]
pub enum Operand {
    Slot(Slot),
    String(StringId),
}

/// The next instruction, if a condition turns out as `when` says.
#[derive(Clone, Copy)]
pub struct Exit {
    pub when: bool,
    pub to: u32,
}

/// The slots that hold the arguments of a call.
pub struct Arguments {
    pub slots: Range<Slot>,
    /// Whether they can be dropped after it.
    pub are_temporary: bool,
}

/// `to` is written last, so it may be a slot that the same instruction reads.
// A tag of its own is quicker to read than one hidden in a field.
#[repr(u8)]
pub enum Op {
    Text(Box<str>),
    Print(Operand),
    Copy {
        to: Slot,
        from: Operand,
    },
    Constant {
        to: Slot,
        value: syntax::tree::Constant,
    },
    /// `from.Name`
    Field {
        to: Slot,
        from: Slot,
        step: Step,
    },
    /// `from.Name key`, which is how a map is read.
    Lookup {
        to: Slot,
        from: Slot,
        step: Box<Step>,
        key: Operand,
    },
    /// `from.Name args…`
    Method {
        to: Slot,
        from: Slot,
        step: Box<Step>,
        args: Arguments,
    },
    Call {
        to: Slot,
        callee: Callee,
        args: Arguments,
    },
    /// `callee "name" data`, which is how a template's output becomes a value.
    Render {
        to: Slot,
        callee: Callee,
        name: StringId,
        data: Slot,
        /// Whether the value is only printed next, so that it can be printed now and left empty.
        prints: bool,
    },
    /// `callee "name" "key" value …`, with keys that differ.
    RenderPairs {
        to: Slot,
        callee: Callee,
        pairs: Box<Pairs>,
        prints: bool,
    },
    /// `template "name" data`
    Template {
        name: StringId,
        data: Slot,
    },
    Jump(u32),
    Branch {
        on: Slot,
        exit: Exit,
    },
    /// A branch on `callee left right`, which mostly compares strings.
    Compare {
        callee: Callee,
        left: Operand,
        right: Operand,
        exit: Exit,
    },
    Range(Box<Loop>),
    Break,
    Continue,
    /// A mistake that Go reports only if it is reached.
    Refuse(Box<str>),
}

pub struct Loop {
    pub collection: Slot,
    pub at: Place,
    pub rounds: Rounds,
    /// The slots that get each element: that of dot or of a variable, and the other if both are read.
    pub element: (Slot, Option<Slot>),
    pub body: Vec<Instruction>,
    pub otherwise: Vec<Instruction>,
}

pub struct Pairs {
    pub name: StringId,
    pub entries: Vec<(StringId, Operand)>,
}
