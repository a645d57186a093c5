//! Lowers pest's pairs to the AST.

use super::ast::*;
use super::grammar::{Grammar, Pair, Rule};
use super::mistakes;
use crate::base::{Diagnostic, Diagnostics, Source, Span};
use pest::Parser;
use std::ops::Range;
use std::sync::Arc;

/// Parses all that can be parsed, and reports the rest.
pub fn parse(source: &Arc<Source>, errors: &mut Diagnostics) -> File {
    let mut file = File::default();
    let mut text = Text::new(source);
    let mut bare = String::new();
    let parsed = mistakes::scan(source).and_then(|comments| {
        bare = blanked(&source.text, &comments);
        text.comments = comments;
        let unreadable = |_| Diagnostic::error("cannot parse this file").at(&source.span(0..0));
        Ok(Grammar::parse(Rule::file, &bare).map_err(unreadable)?)
    });
    match errors.absorb(parsed) {
        Some(pairs) => {
            let pieces = pairs.flat_map(Pair::into_inner).filter(|it| it.as_rule() != Rule::EOI);
            text.commented_prefixes =
                Lowering { source, text: &text }.file(pieces, &mut file, errors);
        }
        None => file.broken.push(source.span(0..source.text.len())),
    }
    file.texts.push(text);
    file
}

/// `text` with a space for each byte of a comment, a no-break space or a byte order mark.
fn blanked(text: &str, comments: &[Range<usize>]) -> String {
    let mut bare = text.replace('\u{a0}', "  ").replace('\u{feff}', "   ").into_bytes();
    // A comment that is left open is for the grammar to find.
    let is_closed = |comment: &str| comment.starts_with("//") || comment[2..].ends_with("*/");
    for comment in comments.iter().filter(|&bytes| is_closed(&text[bytes.clone()])) {
        for byte in &mut bare[comment.clone()] {
            *byte = if *byte == b'\n' { b'\n' } else { b' ' };
        }
    }
    String::from_utf8(bare).expect("whole characters were replaced")
}

fn is_prefix(piece: &Pair) -> bool {
    matches!(piece.as_rule(), Rule::attribute | Rule::implicit)
}

/// Only pieces in which no `want_*` rule matched are lowered, so every required part is there.
struct Lowering<'a> {
    source: &'a Arc<Source>,
    text: &'a Text,
}

/// The parts of any declaration, sorted by their role.
#[derive(Default)]
struct Parts {
    attributes: Vec<Attribute>,
    names: Vec<Span>,
    types: Vec<TypeName>,
}

impl Lowering<'_> {
    fn span(&self, pair: &Pair) -> Span {
        self.source.span(pair.as_span().start()..pair.as_span().end())
    }

    fn extent(&self, pair: &Pair) -> Span {
        self.text.trimmed(pair.as_span().start()..pair.as_span().end())
    }

    fn unquoted(&self, pair: &Pair) -> Span {
        self.source.span(pair.as_span().start() + 1..pair.as_span().end() - 1)
    }

    /// Joins prefixes and bodies into declarations. Returns the runs of prefixes that hold comments.
    fn file<'i>(
        &self,
        pieces: impl Iterator<Item = Pair<'i>>,
        file: &mut File,
        errors: &mut Diagnostics,
    ) -> Vec<Range<usize>> {
        let (mut pieces, mut prefixes, mut commented) = (pieces.peekable(), Vec::new(), Vec::new());
        while let Some(piece) = pieces.next() {
            let start = prefixes.first().unwrap_or(&piece).as_span().start();
            if let Some(mistake) = mistakes::first(self.text, &piece, !prefixes.is_empty()) {
                // What follows on the same line is still part of the broken declaration.
                let (mut end, mut lacks_body) =
                    (self.extent(&piece).range().end, is_prefix(&piece));
                while let Some(rest) = pieces.next_if(|next| {
                    !self.source.text[end..next.as_span().start()].contains('\n')
                        && (lacks_body || is_prefix(next))
                }) {
                    end = self.extent(&rest).range().end;
                    lacks_body &= is_prefix(&rest);
                }
                errors.push(mistake);
                file.broken.push(self.source.span(start..end));
                prefixes.clear();
            } else if is_prefix(&piece) {
                prefixes.push(piece);
            } else {
                let head = start..piece.as_span().start();
                if !head.is_empty() && !self.text.comments_in(head.clone()).is_empty() {
                    commented.push(head);
                }
                let span = self.text.trimmed(start..piece.as_span().end());
                file.declarations.push(self.declaration(span, prefixes.drain(..), piece, errors));
            }
        }
        if let Some(first) = prefixes.first() {
            let dangling = self.text.trimmed(first.as_span().start()..self.source.text.len());
            errors.push(mistakes::dangling(&dangling));
            file.broken.push(dangling);
        }
        commented
    }

    /// A prefix that does not apply is reported and left out.
    fn declaration<'i>(
        &self,
        span: Span,
        prefixes: impl Iterator<Item = Pair<'i>>,
        body: Pair,
        errors: &mut Diagnostics,
    ) -> Declaration {
        let (mut attributes, mut implicit, mut implicit_at) = (Vec::new(), Vec::new(), None);
        for prefix in prefixes {
            if prefix.as_rule() == Rule::attribute {
                attributes.push(self.attribute(prefix));
            } else {
                implicit_at = Some(self.span(&prefix));
                implicit.extend(self.templates(prefix));
            }
        }

        let rule = body.as_rule();
        let mut rest = body.into_inner();
        let mut next = || rest.next().expect("a declaration has a keyword and a name");
        let (keyword, name_pair) = (next(), next());
        let name = self.span(&name_pair);
        let misplaced = |what: &str| {
            Diagnostic::error(format!("{what} does not apply to `{}`", keyword.as_str()))
        };
        if let Some(at) = implicit_at.filter(|_| rule != Rule::intrinsic) {
            let help = "only `fn`, `op`, `ctor` and `conv` have implicit template parameters";
            errors.push(misplaced("`implicit(…)`").at(&at).help(help));
        } else if let (Some(attribute), Rule::import | Rule::matcher) = (attributes.first(), rule) {
            errors.push(misplaced(&format!("`@{}`", attribute.name.text())).at(&attribute.name));
        }

        match rule {
            Rule::import => Declaration::Import(self.unquoted(&name_pair)),
            Rule::enum_decl => {
                let entries = rest.map(|entry| (self.extent(&entry), self.parts(entry))).map(
                    |(span, mut parts)| Entry {
                        span,
                        attributes: parts.attributes,
                        name: parts.names.remove(0),
                    },
                );
                Declaration::Enum(Enum { span, attributes, name, entries: entries.collect() })
            }
            Rule::type_decl => {
                let templates = rest.flat_map(|list| self.templates(list)).collect();
                Declaration::Type(Type { span, attributes, name, templates })
            }
            Rule::matcher => {
                let options = rest.map(|option| self.option(option)).collect();
                Declaration::Matcher(Matcher { span, name, options })
            }
            _ => {
                let kind = match keyword.as_rule() {
                    Rule::kw_fn => Kind::Builtin,
                    Rule::kw_op => Kind::Operator,
                    Rule::kw_ctor => Kind::Constructor,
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
                rest.for_each(|part| self.add_to_signature(&mut intrinsic, part));
                Declaration::Intrinsic(intrinsic)
            }
        }
    }

    fn add_to_signature(&self, intrinsic: &mut Intrinsic, pair: Pair) {
        match pair.as_rule() {
            Rule::explicit => intrinsic.explicit.extend(self.templates(pair)),
            Rule::bracketed => intrinsic.implicit.extend(self.templates(pair)),
            Rule::result => intrinsic.returns = self.parts(pair).types.pop(),
            _ => {
                let Parts { attributes, mut names, mut types } = self.parts(pair);
                intrinsic.parameters.push(Parameter {
                    attributes,
                    name: names.pop(),
                    ty: types.remove(0),
                });
            }
        }
    }

    fn parts(&self, pair: Pair) -> Parts {
        let mut parts = Parts::default();
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::attribute => parts.attributes.push(self.attribute(part)),
                Rule::type_name => parts.types.push(self.type_name(part)),
                _ => parts.names.push(self.span(&part)),
            }
        }
        parts
    }

    fn option(&self, pair: Pair) -> MatcherOption {
        if pair.as_rule() == Rule::type_name {
            return MatcherOption::Type(self.type_name(pair));
        }
        let mut names = self.parts(pair).names;
        MatcherOption::Member { owner: names.remove(0), member: names.remove(0) }
    }

    fn templates(&self, list: Pair) -> impl Iterator<Item = Template> {
        list.into_inner().filter(|pair| pair.as_rule() == Rule::template).map(|template| {
            let mut parts = self.parts(template);
            Template { name: parts.names.remove(0), constraint: parts.types.pop() }
        })
    }

    fn type_name(&self, pair: Pair) -> TypeName {
        if pair.as_rule() == Rule::literal {
            return TypeName { name: self.span(&pair), arguments: Vec::new() };
        }
        let mut inner = pair.into_inner();
        let name = self.span(&inner.next().expect("a type has a name"));
        TypeName { name, arguments: inner.map(|argument| self.type_name(argument)).collect() }
    }

    fn attribute(&self, pair: Pair) -> Attribute {
        let mut inner = pair.into_inner();
        let name = inner.next().expect("an attribute has a name");
        let mark = usize::from(name.as_rule() == Rule::at_word);
        let name = self.source.span(name.as_span().start() + mark..name.as_span().end());
        let values = inner.map(|value| match value.as_rule() {
            Rule::string => Value { kind: ValueKind::String, span: self.unquoted(&value) },
            Rule::number => Value { kind: ValueKind::Number, span: self.span(&value) },
            _ => Value { kind: ValueKind::Word, span: self.span(&value) },
        });
        Attribute { name, values: values.collect() }
    }
}
