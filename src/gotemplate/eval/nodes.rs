//! Runs text and control structures.

use super::failure::Evaluated;
use super::machine::{Frame, Machine};
use crate::gotemplate::syntax::tree::{Expr, Kind, Loop, Node};
use crate::gotemplate::{Host, Library, Shape, Value};

/// How a block ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Finished,
    Break,
    Continue,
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
                    let data = self.evaluate(frame, &call.data)?;
                    self.call_template(frame, call.at, &call.name, data)?;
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
        let collection = self.evaluate(frame, &range.collection)?;
        let refuse = |message: String| Err(frame.error(range.collection.at, message).into());
        let entries = collection.entries(self.host);
        let count = match (collection.as_int(), collection.shape(self.host)) {
            (Some(_), _) if range.key.is_some() => {
                return refuse("`range` over an integer has only one variable".to_owned());
            }
            (Some(count), _) => count.try_into().unwrap_or(0),
            (_, Shape::List(length) | Shape::Map(length)) => length,
            _ if collection == Value::Nil => 0,
            _ => return refuse(format!("cannot range over {}", collection.describe(self.host))),
        };
        if entries.is_some() {
            self.budget.count_sort(count);
        }
        if count == 0 {
            // In Go a `break` in this branch ends this loop, but a `continue` is the outer loop's.
            let flow = self.run_block(frame, &range.otherwise)?;
            return Ok(if flow == Flow::Continue { flow } else { Flow::Finished });
        }
        for position in 0..count {
            self.budget.count(2);
            self.check_limits(frame, range.collection.at)?;
            let (key, element) = match (&entries, &collection) {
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
            if self.run_block(frame, &range.body)? == Flow::Break {
                break;
            }
        }
        Ok(Flow::Finished)
    }
}
