//! Turns a tree into instructions.

use super::{Arguments, Body, Exit, Instruction, Loop, Op, Operand, Pairs};
use crate::gotemplate::collections::FEW;
use crate::gotemplate::syntax::tree::{
    self, Block, Chain, Expr, Kind, Node, Place, Slot, StringId,
};
use crate::gotemplate::syntax::{Builtin, Callee};
use std::mem::{replace, take};

pub fn body(body: tree::Body) -> Body {
    let (slots, is_read) = (body.slots, vec![false; body.slots as usize]);
    let mut compiler = Compiler { code: Vec::new(), free: slots, slots, is_read };
    let code = compiler.apart(body.nodes);
    let reads_root = compiler.is_read[tree::ROOT_SLOT as usize];
    Body { code, slots: compiler.slots as usize, reads_root, is_blank: body.is_blank }
}

/// Instructions whose way out is not known yet.
type Jumps = Vec<usize>;

struct Compiler {
    code: Vec<Instruction>,
    /// The lowest temporary slot that is not in use.
    free: Slot,
    slots: Slot,
    /// For the slot of each variable, whether an instruction reads it.
    is_read: Vec<bool>,
}

impl Compiler {
    fn emit(&mut self, at: Place, op: Op) -> usize {
        self.code.push(Instruction { op, at });
        self.code.len() - 1
    }

    /// Makes `jumps` lead to the next instruction.
    fn land(&mut self, jumps: Jumps) {
        let here = self.code.len() as u32;
        for jump in jumps {
            if let Op::Jump(to)
            | Op::Branch { exit: Exit { to, .. }, .. }
            | Op::Compare { exit: Exit { to, .. }, .. } = &mut self.code[jump].op
            {
                *to = here;
            }
        }
    }

    fn temporaries(&mut self, count: Slot) -> Slot {
        self.free += count;
        self.slots = self.slots.max(self.free);
        self.free - count
    }

    fn read(&mut self, variable: Slot) -> Slot {
        self.is_read[variable as usize] = true;
        variable
    }

    /// A block as a list of its own.
    fn apart(&mut self, nodes: Block) -> Vec<Instruction> {
        let outer = take(&mut self.code);
        self.block(nodes);
        replace(&mut self.code, outer)
    }

    fn block(&mut self, nodes: Block) {
        let free = self.free;
        for node in nodes {
            self.node(node);
            self.free = free;
        }
    }

    fn node(&mut self, node: Node) {
        let (at, op) = match node {
            Node::Text(text) => (Place::default(), Op::Text(text)),
            Node::Print(expr) => {
                let (at, is_call) = (expr.at, matches!(expr.kind, Kind::Call(..)));
                let operand = self.operand(expr);
                if let Some(Op::Render { prints, .. } | Op::RenderPairs { prints, .. }) =
                    self.code.last_mut().filter(|_| is_call).map(|last| &mut last.op)
                {
                    *prints = true;
                }
                (at, Op::Print(operand))
            }
            Node::Discard(expr) => {
                self.slot(expr);
                return;
            }
            Node::Choice { arms, otherwise } => return self.choice(arms, otherwise),
            Node::Range { collection, rounds, body, otherwise } => {
                let (at, collection) = (collection.at, self.slot(collection));
                self.is_read[rounds.dot as usize] = false;
                let (body, reads_dot) = (self.apart(body), self.is_read[rounds.dot as usize]);
                let element = match rounds.element {
                    Some(variable) if !reads_dot && rounds.key != Some(variable) => {
                        (variable, None)
                    }
                    variable => (rounds.dot, variable),
                };
                let otherwise = self.apart(otherwise);
                (at, Op::Range(Box::new(Loop { collection, at, rounds, element, body, otherwise })))
            }
            Node::Call { name, at, data } => (at, Op::Template { name, data: self.slot(data) }),
            Node::Break => (Place::default(), Op::Break),
            Node::Continue => (Place::default(), Op::Continue),
        };
        self.emit(at, op);
    }

    fn choice(&mut self, arms: Vec<tree::Arm>, otherwise: Block) {
        let (mut done, mut arms) = (Jumps::new(), arms.into_iter());
        while let Some(tree::Arm { condition, body }) = arms.next() {
            let mut failed = Jumps::new();
            self.branch(condition, false, &mut failed);
            self.block(body);
            if arms.len() > 0 || !otherwise.is_empty() {
                done.push(self.emit(Place::default(), Op::Jump(0)));
            }
            self.land(failed);
        }
        self.block(otherwise);
        self.land(done);
    }

    /// Jumps if the truth of `expr` is `when`, and otherwise goes on.
    fn branch(&mut self, Expr { at, kind }: Expr, when: bool, jumps: &mut Jumps) {
        let (free, exit) = (self.free, Exit { when, to: 0 });
        let op = match kind {
            Kind::Call(Callee::Builtin(Builtin::not), mut args) if args.len() == 1 => {
                return self.branch(args.remove(0), !when, jumps);
            }
            Kind::Call(Callee::Builtin(junction @ (Builtin::and | Builtin::or)), mut args)
                if !args.is_empty() =>
            {
                let last = args.remove(args.len() - 1);
                let (decisive, mut decided) = (junction == Builtin::or, Jumps::new());
                for operand in args {
                    self.branch(operand, decisive, &mut decided);
                }
                self.branch(last, when, jumps);
                return if decisive == when { jumps.extend(decided) } else { self.land(decided) };
            }
            Kind::Call(callee, mut args) if args.len() == 2 && stores_nothing(&args[1]) => {
                let (left, right) = (self.operand(args.remove(0)), self.operand(args.remove(0)));
                Op::Compare { callee, left, right, exit }
            }
            kind => Op::Branch { on: self.slot(Expr { at, kind }), exit },
        };
        jumps.push(self.emit(at, op));
        self.free = free;
    }

    fn operand(&mut self, expr: Expr) -> Operand {
        match expr.kind {
            Kind::String(id) => Operand::String(id),
            _ => Operand::Slot(self.slot(expr)),
        }
    }

    /// Evaluates `expr`, and says where its value lies.
    fn slot(&mut self, Expr { at, kind }: Expr) -> Slot {
        match kind {
            Kind::Load(slot) => self.read(slot),
            Kind::Store(slot, value) => {
                self.put(*value, slot);
                slot
            }
            kind => self.temporary(Expr { at, kind }),
        }
    }

    fn temporary(&mut self, expr: Expr) -> Slot {
        let to = self.temporaries(1);
        self.put(expr, to);
        to
    }

    /// Evaluates `expr` into `to`, which keeps its old value until the new one is known.
    fn put(&mut self, Expr { at, kind }: Expr, to: Slot) {
        let free = self.free;
        let (at, op) = match kind {
            Kind::Constant(value) => (at, Op::Constant { to, value }),
            Kind::Load(_) | Kind::String(_) | Kind::Store(..) => {
                (at, Op::Copy { to, from: self.operand(Expr { at, kind }) })
            }
            Kind::Sequence(earlier, last) => {
                earlier.into_iter().for_each(|command| _ = self.slot(command));
                return self.put(*last, to);
            }
            Kind::Chain(chain) => self.chain(*chain, to),
            Kind::Call(callee, args) => (at, self.call(at, callee, args, to)),
            Kind::Refusal(message) => (at, Op::Refuse(message)),
        };
        self.emit(at, op);
        self.free = free;
    }

    /// Emits all but the last instruction of a call, and returns that.
    fn call(&mut self, at: Place, callee: Callee, mut args: Vec<Expr>, to: Slot) -> Op {
        match (callee, &args[..]) {
            // The first operand whose truth is decisive, else the last. Later ones are not evaluated.
            (Callee::Builtin(junction @ (Builtin::and | Builtin::or)), [_, ..]) => {
                let (on, mut decided) = (self.temporaries(1), Jumps::new());
                for operand in args {
                    self.put(operand, on);
                    let exit = Exit { when: junction == Builtin::or, to: 0 };
                    decided.push(self.emit(at, Op::Branch { on, exit }));
                }
                self.land(decided);
                Op::Copy { to, from: Operand::Slot(on) }
            }
            (Callee::Library(_), &[Expr { kind: Kind::String(name), .. }, _]) => {
                Op::Render { to, callee, name, data: self.slot(args.remove(1)), prints: false }
            }
            (Callee::Library(_), [Expr { kind: Kind::String(name), .. }, pairs @ ..])
                if let Some(keys) = distinct_keys(pairs) =>
            {
                let (name, is_steady) = (*name, args.iter().all(stores_nothing));
                let values = args.into_iter().step_by(2).skip(1).map(|value| match is_steady {
                    true => self.operand(value),
                    false => Operand::Slot(self.temporary(value)),
                });
                let entries = keys.into_iter().zip(values).collect();
                Op::RenderPairs {
                    to,
                    callee,
                    pairs: Box::new(Pairs { name, entries }),
                    prints: false,
                }
            }
            _ => Op::Call { to, callee, args: self.arguments(args) },
        }
    }

    /// As [`Self::call`].
    fn chain(
        &mut self,
        Chain { receiver, fields, last, mut args }: Chain,
        to: Slot,
    ) -> (Place, Op) {
        let mut from = self.slot(receiver);
        // Two in turn, so that a field is not written over its object.
        let (mut between, mut other) = (self.temporaries(1), self.temporaries(1));
        for step in fields {
            self.emit(step.at, Op::Field { to: between, from, step });
            (from, between, other) = (between, other, between);
        }
        if !args.iter().all(stores_nothing) {
            self.emit(last.at, Op::Copy { to: between, from: Operand::Slot(from) });
            from = between;
        }
        let op = match args.len() {
            0 => Op::Field { to, from, step: last },
            1 => Op::Lookup { to, from, step: last.into(), key: self.operand(args.remove(0)) },
            _ => Op::Method { to, from, step: last.into(), args: self.arguments(args) },
        };
        (last.at, op)
    }

    fn arguments(&mut self, args: Vec<Expr>) -> Arguments {
        if let [Expr { kind: Kind::Load(slot), .. }] = args[..] {
            return Arguments { slots: self.read(slot)..slot + 1, are_temporary: false };
        }
        let first = self.temporaries(args.len() as Slot);
        let slots = first..self.free;
        args.into_iter().zip(first..).for_each(|(arg, to)| self.put(arg, to));
        Arguments { slots, are_temporary: true }
    }
}

/// Whether `expr` plainly leaves every variable alone, so that one before it can be read after it.
fn stores_nothing(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Store(..) | Kind::Sequence(..) => false,
        Kind::Chain(chain) => {
            stores_nothing(&chain.receiver) && chain.args.iter().all(stores_nothing)
        }
        Kind::Call(_, args) => args.iter().all(stores_nothing),
        Kind::Constant(_) | Kind::String(_) | Kind::Load(_) | Kind::Refusal(_) => true,
    }
}

/// The keys of a few `"key" value`, if no two are the same.
fn distinct_keys(pairs: &[Expr]) -> Option<Vec<StringId>> {
    let (pairs @ [_, ..], []) = pairs.as_chunks::<2>() else { return None };
    let mut keys = Vec::new();
    for [key, _] in pairs {
        match key.kind {
            Kind::String(id) if keys.len() < FEW && !keys.contains(&id) => keys.push(id),
            _ => return None,
        }
    }
    Some(keys)
}
