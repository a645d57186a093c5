//! Parses the inside of an action: declarations, commands and operands.

use super::blocks::{KEYWORDS, Parser};
use super::tokens::{Action, Parsed, Rule, Token};
use super::tree::{Chain, Constant, Expr, Kind, Place, Slot, Step, StringId};
use super::{Builtin, Callee, literal, vocabulary};
use crate::base::Diagnostic;
use crate::gotemplate::limits;

impl Expr {
    pub(super) fn store(slot: Slot, value: Self) -> Self {
        Self { at: value.at, kind: Kind::Store(slot, Box::new(value)) }
    }
}

/// An operand, which may yet turn out to head a command.
enum Operand {
    /// A literal or dot.
    Constant(Expr),
    /// A variable, or a pipeline in brackets.
    Computed(Expr),
    Function(Callee, Place),
    Chain(Expr, Vec<Step>, Step),
}

impl<'s> Parser<'s> {
    /// The rest of an action, and the slots of the variables that it declares or assigns.
    pub fn action_pipeline(&mut self, action: &mut Action, most: usize) -> (Expr, Vec<Slot>) {
        let parsed = self.pipeline(action, most).and_then(|parsed| match action.peek() {
            Some(token) => Err(self.unexpected(token).into()),
            None => Ok(parsed),
        });
        self.recover(parsed)
            .unwrap_or((Expr { at: action.at, kind: Kind::Constant(Constant::Nil) }, Vec::new()))
    }

    pub fn unexpected(&self, token: Token) -> Diagnostic {
        let text = self.text(token);
        let message = match token.rule {
            Rule::open_quote => format!("this {} has no closing quote", &text[..1]),
            Rule::right => "this `)` has no `(`".to_owned(),
            Rule::stray if text == "{" || text == "}" => {
                let error = self.error(token.at, format!("unexpected `{text}` inside an action"));
                return error.help("an action ends with `}}`; `{{\"{{\"}}` prints two braces");
            }
            _ => format!("unexpected `{}`", text.lines().next().unwrap_or(text).escape_debug())
                .replace("\\\"", "\""),
        };
        self.error(token.at, message)
    }

    pub fn string(&self, token: Token) -> Parsed<String> {
        literal::string(self.text(token)).map_err(|why| self.error(token.at, why).into())
    }

    /// Stops before a `)`. It may declare up to `most` variables.
    fn pipeline(&mut self, action: &mut Action, most: usize) -> Parsed<(Expr, Vec<Slot>)> {
        let (variables, declares) = self.targets(action, most)?;
        let value = self.commands(action);
        // Declared even if the value is wrong, so that their uses are not reported as well.
        let slots: Vec<Slot> = (variables.into_iter())
            .map(|name| match declares {
                true => self.declare(self.text(name), name.at),
                false => {
                    let slot = self.variable(name);
                    self.scope.lowest_assigned = self.scope.lowest_assigned.min(slot);
                    Ok(slot)
                }
            })
            .collect::<Parsed<_>>()?;
        Ok((slots.iter().fold(value?, |value, slot| Expr::store(*slot, value)), slots))
    }

    /// The variables before a `:=` (true) or a `=` (false).
    fn targets(&self, action: &mut Action, most: usize) -> Parsed<(Vec<Token>, bool)> {
        let mut variables = Vec::new();
        while let (Some(name), Some(sign)) = (action.peek(), action.peek_at(1))
            && name.rule == Rule::variable
            && matches!(sign.rule, Rule::declare | Rule::assign | Rule::comma)
        {
            variables.push(name);
            action.take();
            action.take();
            let message = match sign.rule {
                Rule::assign if !sign.follows_space => "`=` needs a space before it",
                Rule::comma if variables.len() < most => continue,
                Rule::comma if most == 1 => "only `range` can declare two variables",
                Rule::comma => "`range` can declare at most two variables",
                rule => return Ok((variables, rule == Rule::declare)),
            };
            return Err(self.error(sign.at, message).into());
        }
        match variables.first() {
            Some(name) => {
                Err(self.error(name.at, "expected a second variable and `:=` after this").into())
            }
            None => Ok((variables, false)),
        }
    }

    fn declare(&mut self, name: &'s str, at: Place) -> Parsed<Slot> {
        if self.scope.mark() as usize > limits::VARIABLES {
            let message = format!("this passes the limit of {} variables", limits::VARIABLES);
            return Err(self.error(at, message).into());
        }
        Ok(self.scope.declare(name))
    }

    fn commands(&mut self, action: &mut Action) -> Parsed<Expr> {
        let is_over = |action: &Action| action.peek().is_none_or(|next| next.rule == Rule::right);
        let mut last = self.command(action, None)?;
        let (mut earlier, mut temporary) = (Vec::new(), None);
        while action.take_if(Rule::pipe).is_some() && !is_over(action) {
            let slot = match temporary {
                Some(slot) => slot,
                None => *temporary.insert(self.declare("", last.at)?),
            };
            let piped = Expr { at: last.at, kind: Kind::Load(slot) };
            earlier.push(Expr::store(slot, last));
            last = self.command(action, Some(piped))?;
        }
        let Some(slot) = temporary else { return Ok(last) };
        if self.scope.mark() == slot + 1 {
            self.scope.leave(slot);
        }
        Ok(Expr { at: last.at, kind: Kind::Sequence(earlier, Box::new(last)) })
    }

    fn command(&mut self, action: &mut Action, piped: Option<Expr>) -> Parsed<Expr> {
        let head = self.operand(action)?;
        let is_lazy =
            matches!(head, Operand::Function(Callee::Builtin(Builtin::and | Builtin::or), _));
        let mut args = Vec::new();
        while let Some(next) = action.peek()
            && !matches!(next.rule, Rule::pipe | Rule::right)
        {
            if !next.follows_space {
                return Err(self.unexpected(next).into());
            }
            let mark = self.scope.mark();
            let operand = self.operand(action)?;
            // An operand that may be skipped cannot be relied on to declare anything.
            if is_lazy && !args.is_empty() {
                self.scope.leave(mark);
            }
            args.push(self.apply(operand, Vec::new()));
        }
        match head {
            Operand::Constant(Expr { at, .. }) if piped.is_some() => {
                let message = format!("cannot pipe a value into `{}`", at.text(self.source));
                Err(self.error(at, message).into())
            }
            Operand::Constant(Expr { at, kind: Kind::Constant(Constant::Nil) }) => {
                Ok(Expr { at, kind: Kind::Refusal("`nil` can only be an argument".into()) })
            }
            head => {
                args.extend(piped);
                Ok(self.apply(head, args))
            }
        }
    }

    fn apply(&self, head: Operand, args: Vec<Expr>) -> Expr {
        match head {
            Operand::Function(callee, at) => Expr { at, kind: Kind::Call(callee, args) },
            Operand::Chain(receiver, fields, last) => Expr {
                at: receiver.at.to(last.at),
                kind: Kind::Chain(Box::new(Chain { receiver, fields, last, args })),
            },
            Operand::Constant(value) | Operand::Computed(value) if args.is_empty() => value,
            Operand::Constant(Expr { at, .. }) | Operand::Computed(Expr { at, .. }) => {
                let message = "this is not a function, so it cannot be given arguments";
                Expr { at, kind: Kind::Refusal(message.into()) }
            }
        }
    }

    fn operand(&mut self, action: &mut Action) -> Parsed<Operand> {
        let mut steps = Vec::new();
        let term = match action.take_if(Rule::field) {
            Some(field) => {
                steps.push(self.step(field));
                let at = Place { end: field.at.start + 1, ..field.at };
                Operand::Computed(Expr { at, kind: Kind::Load(self.scope.dot()) })
            }
            None => self.term(action)?,
        };
        while let Some(field) = action.peek()
            && field.rule == Rule::field
            && !field.follows_space
        {
            if matches!(term, Operand::Constant(_)) {
                return Err(self.unexpected(field).into());
            }
            action.take();
            steps.push(self.step(field));
        }
        let Some(last) = steps.pop() else { return Ok(term) };
        Ok(Operand::Chain(self.apply(term, vec![]), steps, last))
    }

    fn step(&mut self, field: Token) -> Step {
        let name = &self.text(field)[1..];
        Step {
            at: field.at,
            name: self.intern(name),
            member: vocabulary::position(self.vocabulary.members, name),
            map_method: vocabulary::position(self.vocabulary.map_methods, name),
        }
    }

    pub fn intern(&mut self, text: &str) -> StringId {
        let known = self.strings.get_index_of(text);
        known.unwrap_or_else(|| self.strings.insert_full(text.into()).0) as StringId
    }

    fn term(&mut self, action: &mut Action) -> Parsed<Operand> {
        let Some(token) = action.take() else {
            return Err(self.error(action.at, "a value is missing from this action").into());
        };
        let (text, at) = (self.text(token), token.at);
        let kind = match (token.rule, text) {
            (Rule::dot, _) => Ok(Kind::Load(self.scope.dot())),
            (Rule::word, "nil") => Ok(Kind::Constant(Constant::Nil)),
            (Rule::word, "true" | "false") => Ok(Kind::Constant(Constant::Bool(text == "true"))),
            (Rule::number, _) => literal::number(text),
            (Rule::character, _) => literal::character(text).map(Constant::Int).map(Kind::Constant),
            (Rule::string | Rule::raw_string, _) => {
                literal::string(text).map(|text| Kind::String(self.intern(&text)))
            }
            (Rule::word, _) if !KEYWORDS.contains(&text) => return Ok(self.function(token)),
            (Rule::variable, _) => {
                return Ok(Operand::Computed(Expr { at, kind: Kind::Load(self.variable(token)) }));
            }
            (Rule::left, _) => {
                let (value, _) = self.nested(at, |parser| parser.pipeline(action, 1))?;
                return match action.take_if(Rule::right) {
                    Some(_) => Ok(Operand::Computed(value)),
                    None => Err(self.error(at, "this `(` has no `)`").into()),
                };
            }
            (Rule::right | Rule::pipe, _) => Err(format!("a value is missing before `{text}`")),
            _ => return Err(self.unexpected(token).into()),
        };
        Ok(Operand::Constant(Expr { at, kind: kind.map_err(|why| self.error(at, why))? }))
    }

    fn function(&mut self, token: Token) -> Operand {
        let name = self.text(token);
        if let Some(callee) = self.vocabulary.function(name) {
            return Operand::Function(callee, token.at);
        }
        if !self.has_given_up() {
            let known = self.vocabulary.function_names().chain(KEYWORDS);
            let error = self.error(token.at, format!("unknown function `{name}`"));
            self.report(error.suggest(name, known.chain(["true", "false", "nil"])));
        }
        Operand::Computed(Expr { at: token.at, kind: Kind::Constant(Constant::Nil) })
    }

    fn variable(&mut self, token: Token) -> Slot {
        let name = self.text(token);
        self.scope.find(name).unwrap_or_else(|| {
            if !self.has_given_up() {
                let error = self.error(token.at, format!("undefined variable `{name}`"));
                self.report(error.suggest(name, self.scope.variables()));
            }
            self.scope.dot()
        })
    }
}
