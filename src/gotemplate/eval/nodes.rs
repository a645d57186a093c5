//! Runs text and control structures.

use super::failure::Evaluated;
use super::machine::{Frame, Machine, Role};
use super::share::WORTH_SHARING;
use crate::gotemplate::syntax::tree::{Expr, Kind, Loop, Node};
use crate::gotemplate::{Host, Library, Shape, Value};
use std::hash::Hash;

/// How a block ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Finished,
    Break,
    Continue,
}

/// What a loop runs over.
pub struct Items<'a, O> {
    pub collection: Value<'a, O>,
    /// Set for a map.
    entries: Option<Vec<(Value<'a, O>, Value<'a, O>)>>,
}

impl<'a, O: Clone + Eq + Hash> Items<'a, O> {
    pub fn new(collection: Value<'a, O>, host: &impl Host<'a, Object = O>) -> Self {
        Self { entries: collection.entries(host), collection }
    }
}

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    pub fn run_block(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        nodes: &[Node],
    ) -> Evaluated<Flow> {
        self.budget.count(nodes.len());
        for node in nodes {
            let flow = match node {
                Node::Text(at) => {
                    let text = at.text(&frame.unit.template.source);
                    self.out.push_str(text);
                    self.budget.count_text(text.len());
                    continue;
                }
                Node::Print(expr) => {
                    self.print(frame, expr)?;
                    continue;
                }
                Node::Discard(expr) => {
                    self.perform(frame, expr)?;
                    continue;
                }
                Node::Call(call) => {
                    if let Some(output) = self.recall(frame, call.name, &call.data) {
                        self.out.push_str(&output);
                        self.check_limits(frame, call.at)?;
                    } else {
                        let data = self.evaluate(frame, &call.data)?;
                        let name = frame.unit.strings[call.name].as_text().unwrap_or_default();
                        self.call_template(frame, call.at, name, data)?;
                    }
                    continue;
                }
                Node::Choice { arms, otherwise } => {
                    let mut chosen = otherwise;
                    for arm in arms {
                        if self.test(frame, &arm.condition)? {
                            chosen = &arm.body;
                            break;
                        }
                    }
                    if chosen.is_empty() {
                        continue;
                    }
                    self.run_block(frame, chosen)?
                }
                Node::Range(range) => self.run_range(frame, range)?,
                Node::Break => Flow::Break,
                Node::Continue => Flow::Continue,
            };
            if flow != Flow::Finished {
                return Ok(flow);
            }
        }
        Ok(Flow::Finished)
    }

    fn print(&mut self, frame: &Frame<'_, 'a, H::Object>, expr: &Expr) -> Evaluated<()> {
        let computed;
        let value = match expr.kind {
            Kind::Load(slot) => &self.stack[frame.base + slot],
            _ => {
                computed = self.evaluate(frame, expr)?;
                &computed
            }
        };
        let start = self.out.len();
        match value {
            Value::Text(text) => {
                self.out.push_str(text);
                self.budget.count_text(text.len());
            }
            Value::Nil => self.out.push_str("<no value>"),
            _ => {
                let printed = value.print(self.host, &mut self.out);
                printed.map_err(|fault| self.locate(frame, expr.at, fault, &[]))?;
                self.budget.count_formatted(self.out.len() - start);
            }
        }
        self.check_limits(frame, expr.at)
    }

    fn run_range(&mut self, frame: &Frame<'_, 'a, H::Object>, range: &Loop) -> Evaluated<Flow> {
        let items = Items::new(self.evaluate(frame, &range.collection)?, self.host);
        let collection = &items.collection;
        let refuse = |message: String| Err(frame.error(range.collection.at, message).into());
        let count = match (collection.as_int(), collection.shape(self.host)) {
            (Some(_), _) if range.key.is_some() => {
                return refuse("`range` over an integer has only one variable".to_owned());
            }
            (Some(count), _) => count.try_into().unwrap_or(0),
            (_, Shape::List(length) | Shape::Map(length)) => length,
            _ if *collection == Value::Nil => 0,
            _ => return refuse(format!("cannot range over {}", collection.describe(self.host))),
        };
        if items.entries.is_some() {
            self.budget.count_sort(count);
        }
        if count == 0 {
            // In Go a `break` in this branch ends this loop, but a `continue` is the outer loop's.
            let flow = self.run_block(frame, &range.otherwise)?;
            return Ok(if flow == Flow::Continue { flow } else { Flow::Finished });
        }
        let mut may_share = range.is_independent && self.depth == 1;
        let (steps, ordered, mut left) = (self.budget.steps(), self.effects.ordered, 0..count);
        while let Some(position) = left.next() {
            if self.run_round(frame, range, &items, position)? == Flow::Break {
                break;
            }
            if may_share && self.budget.steps() - steps > WORTH_SHARING {
                may_share = false;
                if self.role != Role::Alone && self.effects.ordered == ordered && left.len() > 1 {
                    self.share(frame, range, &items, &mut left)?;
                }
            }
        }
        Ok(Flow::Finished)
    }

    #[inline]
    pub fn run_round(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        range: &Loop,
        Items { collection, entries }: &Items<'a, H::Object>,
        position: usize,
    ) -> Evaluated<Flow> {
        self.budget.count(2);
        self.check_limits(frame, range.collection.at)?;
        let (key, element) = match (entries, collection) {
            (Some(entries), _) => entries[position].clone(),
            (_, Value::Int(_)) => (Value::Nil, position.into()),
            (_, Value::Byte(_)) => (Value::Nil, Value::Byte(position as u8)),
            _ => (position.into(), collection.item(self.host, position).unwrap_or(Value::Nil)),
        };
        if let Some(slot) = range.key {
            self.stack[frame.base + slot] = key;
        }
        if let Some(slot) = range.element {
            self.stack[frame.base + slot] = element.clone();
        }
        self.stack[frame.base + range.dot] = element;
        self.run_block(frame, &range.body)
    }
}
