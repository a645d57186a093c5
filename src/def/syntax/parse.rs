//! Lowers pest's pairs to the AST.

use super::ast::*;
use super::grammar::{Lexed, Pair, Rule, positions};
use super::mistakes;
use super::tokens::letter;
use crate::base::{Diagnostic, Diagnostics, Result, Source, Span};
use std::ops::Range;
use std::sync::Arc;

/// Parses all that can be parsed, and reports the rest.
pub fn parse(source: &Arc<Source>, errors: &mut Diagnostics) -> File {
    let (mut file, mut text) = (File::default(), Text::new(source));
    let lowered = Lexed::new(source, &mut text.comments)
        .and_then(|lexed| Lowering(&lexed).file(&mut text, &mut file, errors));
    if errors.absorb(lowered).is_none() {
        file.broken.push(source.span(0..source.text.len()));
    }
    file.texts.push(text);
    file
}

fn is_prefix(piece: &Pair) -> bool {
    matches!(piece.as_rule(), Rule::attribute | Rule::implicit)
}

/// `collect` would leave room for four, and most lists here have one or two.
fn exactly<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut list = Vec::with_capacity(items.len());
    list.extend(items);
    list
}

/// Only pieces in which no `want_*` rule matched are lowered, so every required token is in its place.
struct Lowering<'a>(&'a Lexed<'a>);

impl Lowering<'_> {
    /// Joins prefixes and bodies into declarations.
    fn file(&self, text: &mut Text, file: &mut File, errors: &mut Diagnostics) -> Result<()> {
        let Self(lexed) = self;
        let (mut pieces, mut prefixes) = (lexed.pieces()?.peekable(), Vec::new());
        while let Some(piece) = pieces.next() {
            let own = positions(&piece);
            let start = prefixes.first().map_or(own.start, |first| positions(first).start);
            if let Some(mistake) = mistakes::first(lexed, &piece, !prefixes.is_empty()) {
                // What follows on the same line is still part of the broken declaration.
                let (mut end, mut lacks_body) = (own.end, is_prefix(&piece));
                while let Some(rest) = pieces.next_if(|next| {
                    let gap = lexed.end_before(end)..lexed.bytes(end).start;
                    !lexed.source.text[gap].contains('\n') && (lacks_body || is_prefix(next))
                }) {
                    end = positions(&rest).end;
                    lacks_body &= is_prefix(&rest);
                }
                errors.push(mistake);
                file.broken.push(lexed.span(start..end));
                prefixes.clear();
            } else if is_prefix(&piece) {
                prefixes.push(piece);
            } else {
                let head = lexed.bytes(start).start..lexed.bytes(own.start).start;
                if !head.is_empty() && !text.comments_in(head.clone()).is_empty() {
                    text.commented_prefixes.push(head);
                }
                let span = lexed.span(start..own.end);
                file.declarations.push(self.declaration(span, &mut prefixes, piece, errors));
            }
        }
        if let Some((first, last)) = prefixes.first().zip(prefixes.last()) {
            let dangling = lexed.span(positions(first).start..positions(last).end);
            errors.push(mistakes::dangling(&dangling));
            file.broken.push(dangling);
        }
        Ok(())
    }

    /// Takes the `prefixes`. One that does not apply is reported and left out.
    fn declaration(
        &self,
        span: Span,
        prefixes: &mut Vec<Pair>,
        body: Pair,
        errors: &mut Diagnostics,
    ) -> Declaration {
        let mut attributes = Vec::with_capacity(prefixes.len());
        let (mut implicit, mut implicit_at) = (Vec::new(), None);
        for prefix in prefixes.drain(..) {
            if prefix.as_rule() == Rule::attribute {
                attributes.push(self.attribute(prefix));
            } else {
                implicit_at = Some(positions(&prefix));
                self.add_templates(prefix, &mut implicit);
            }
        }

        let (rule, start) = (body.as_rule(), positions(&body).start);
        let (keyword, name) = (&self.0.source.text[self.0.bytes(start)], self.0.token(start + 1));
        let misplaced =
            |what: &str| Diagnostic::error(format!("{what} does not apply to `{keyword}`"));
        if let Some(at) = implicit_at.filter(|_| rule != Rule::intrinsic) {
            let help = "only `fn`, `op`, `ctor` and `conv` have implicit template parameters";
            errors.push(misplaced("`implicit(…)`").at(&self.0.span(at)).help(help));
        } else if let (Some(attribute), Rule::import | Rule::matcher) = (attributes.first(), rule) {
            errors.push(misplaced(&format!("`@{}`", attribute.name.text())).at(&attribute.name));
        }

        let parts = body.into_inner();
        match rule {
            Rule::import => Declaration::Import(self.unquoted(start + 1)),
            Rule::enum_decl => {
                let entries = exactly(parts.map(|entry| self.entry(entry)));
                Declaration::Enum(Enum { span, attributes, name, entries })
            }
            Rule::type_decl => {
                let mut templates = Vec::new();
                parts.for_each(|list| self.add_templates(list, &mut templates));
                Declaration::Type(Type { span, attributes, name, templates })
            }
            Rule::matcher => {
                let options = exactly(parts.map(|option| self.option(option)));
                Declaration::Matcher(Matcher { span, name, options })
            }
            _ => {
                let kind = match keyword {
                    "fn" => Kind::Builtin,
                    "op" => Kind::Operator,
                    "ctor" => Kind::Constructor,
                    _ => Kind::Converter,
                };
                let (explicit, parameters, returns) = Default::default();
                let mut intrinsic = Intrinsic {
                    span,
                    attributes,
                    kind,
                    name,
                    explicit,
                    implicit,
                    parameters,
                    returns,
                };
                parts.for_each(|part| self.add_to_signature(&mut intrinsic, part));
                Declaration::Intrinsic(intrinsic)
            }
        }
    }

    fn add_to_signature(&self, intrinsic: &mut Intrinsic, pair: Pair) {
        match pair.as_rule() {
            Rule::explicit => self.add_templates(pair, &mut intrinsic.explicit),
            Rule::bracketed => self.add_templates(pair, &mut intrinsic.implicit),
            Rule::parameters => {
                intrinsic.parameters = exactly(pair.into_inner().map(|it| self.parameter(it)))
            }
            _ => intrinsic.returns = Some(self.type_name(pair)),
        }
    }

    fn parameter(&self, pair: Pair) -> Parameter {
        let mut parts = pair.into_inner();
        let ty = parts.next_back().expect("a parameter has a type");
        let before = positions(&ty).start - 1;
        Parameter {
            attributes: exactly(parts.map(|attribute| self.attribute(attribute))),
            name: (self.0.letter(before) == Some(b':')).then(|| self.0.token(before - 1)),
            ty: self.type_name(ty),
        }
    }

    fn entry(&self, pair: Pair) -> Entry {
        let tokens = positions(&pair);
        Entry {
            name: self.0.token(tokens.end - 1),
            span: self.0.span(tokens),
            attributes: exactly(pair.into_inner().map(|attribute| self.attribute(attribute))),
        }
    }

    fn option(&self, pair: Pair) -> MatcherOption {
        if pair.as_rule() == Rule::type_name {
            return MatcherOption::Type(self.type_name(pair));
        }
        let Range { start, end } = positions(&pair);
        MatcherOption::Member { owner: self.0.token(start), member: self.0.token(end - 1) }
    }

    fn add_templates(&self, list: Pair, templates: &mut Vec<Template>) {
        let added = list.into_inner().map(|template| Template {
            name: self.0.token(positions(&template).start),
            constraint: template.into_inner().next().map(|ty| self.type_name(ty)),
        });
        match templates.is_empty() {
            true => *templates = exactly(added),
            false => templates.extend(added),
        }
    }

    /// Also for a literal.
    fn type_name(&self, pair: Pair) -> TypeName {
        let tokens = positions(&pair);
        let arguments = match tokens.len() {
            1 => Vec::new(),
            _ => exactly(pair.into_inner().map(|argument| self.type_name(argument))),
        };
        TypeName { name: self.0.token(tokens.start), arguments }
    }

    fn attribute(&self, pair: Pair) -> Attribute {
        let name = self.0.token(positions(&pair).start + 1);
        let value = |at| match self.0.letter(at) {
            Some(letter::STRING) => Value { kind: ValueKind::String, span: self.unquoted(at) },
            Some(letter::NAME) => Value { kind: ValueKind::Word, span: self.0.token(at) },
            _ => Value { kind: ValueKind::Number, span: self.0.token(at) },
        };
        Attribute { name, values: exactly(pair.into_inner().map(|it| value(positions(&it).start))) }
    }

    fn unquoted(&self, string: usize) -> Span {
        let bytes = self.0.bytes(string);
        self.0.source.span(bytes.start + 1..bytes.end - 1)
    }
}
