//! What each attribute takes. A wrong one is reported and counts as absent.

use super::{
    AttributeValue, Bearer, DisplayPart, Name, OwnAttributes, Stages, Takes, Use, Vocabulary,
};
use crate::base::{Diagnostic, Diagnostics, Span, names};
use crate::def::syntax::ast::{self, Attribute, Value, ValueKind};
use crate::def::syntax::replacing;

/// The attributes of one declaration.
pub struct Attributes<'a, 'e> {
    list: &'a [Attribute],
    vocabulary: &'e Vocabulary,
    errors: &'e mut Diagnostics,
}

impl<'a, 'e> Attributes<'a, 'e> {
    /// Reports the attributes that are repeated, or not allowed on `bearer`.
    pub fn check(
        list: &'a [Attribute],
        bearer: Bearer,
        vocabulary: &'e Vocabulary,
        errors: &'e mut Diagnostics,
    ) -> Self {
        let mut seen: Vec<&Span> = Vec::new();
        for Attribute { name, .. } in list {
            let word = name.text();
            if !vocabulary.attributes_of(bearer).any(|allowed| allowed == word) {
                // A language that imports a bundled one need not know that one's attributes.
                if name.source().is_built_in() {
                    continue;
                }
                let (subject, allowed) =
                    (bearer.noun(), Vec::from_iter(vocabulary.attributes_of(bearer)));
                let error =
                    Diagnostic::error(format!("`@{word}` is not an attribute of {subject}"))
                        .at(name);
                let error = error
                    .note(format!("{subject} takes: @{}", allowed.join(", @")))
                    .help("a rules file can declare more, under `[attributes]`");
                errors.push(error.suggest(word, allowed.iter().copied()));
            } else if let Some(first) = seen.iter().find(|first| first.text() == word) {
                let error = Diagnostic::error(format!("`@{word}` is given twice"));
                errors.push(error.at(name).also(first, "first given here"));
            } else if word != "stage" {
                seen.push(name);
            }
        }
        Self { list, vocabulary, errors }
    }

    /// Those that the rules declare.
    pub fn own(&mut self) -> OwnAttributes {
        let (list, vocabulary) = (self.list, self.vocabulary);
        let own = list.iter().filter_map(|attribute| {
            let name = attribute.name.text();
            let value = match vocabulary.attributes.get(name)?.takes {
                Takes::Nothing => AttributeValue::Flag(self.flag(name)),
                Takes::Text => self.single(name, ValueKind::String, "one string", |value| {
                    Some(AttributeValue::Text(value.text().into()))
                })?,
                Takes::Number => self.single(name, ValueKind::Number, "one number", |value| {
                    let fraction = || {
                        value
                            .text()
                            .parse()
                            .ok()
                            .filter(|it: &f64| it.is_finite())
                            .map(AttributeValue::Fraction)
                    };
                    value.text().parse().ok().map(AttributeValue::Integer).or_else(fraction)
                })?,
            };
            Some((name.into(), value))
        });
        own.collect()
    }

    pub fn find(&self, name: &str) -> Option<&'a Attribute> {
        self.list.iter().find(|attribute| attribute.name.text() == name)
    }

    fn fail<T>(&mut self, message: String, at: &Span) -> Option<T> {
        self.errors.push(Diagnostic::error(message).at(at));
        None
    }

    pub fn flag(&mut self, name: &str) -> bool {
        let found = self.find(name);
        if let Some(value) = found.and_then(|attribute| attribute.values.first()) {
            self.fail::<()>(format!("`@{name}` takes no value"), &value.span);
        }
        found.is_some()
    }

    /// The one value of the attribute, if `read` accepts it.
    fn single<T>(
        &mut self,
        name: &str,
        kind: ValueKind,
        wanted: &str,
        read: impl Fn(&'a Span) -> Option<T>,
    ) -> Option<T> {
        let attribute = self.find(name)?;
        let value = match &attribute.values[..] {
            [value] if value.kind == kind => read(&value.span),
            _ => None,
        };
        value.or_else(|| self.fail(format!("`@{name}` takes {wanted}"), &attribute.name))
    }

    pub fn precedence(&mut self) -> i64 {
        let read = |value: &Span| value.text().parse().ok();
        self.single("precedence", ValueKind::Number, "one integer, as in `@precedence(2)`", read)
            .unwrap_or(0)
    }

    pub fn test_value(&mut self) -> f64 {
        let read =
            |value: &Span| value.text().parse().ok().filter(|number: &f64| number.is_finite());
        self.single("test_value", ValueKind::Number, "one number, as in `@test_value(0.5)`", read)
            .unwrap_or(1.0)
    }

    pub fn namespace(&mut self) -> Name {
        let wanted = "one C++ namespace in quotes, as in `@ns(\"core::type\")`";
        self.single("ns", ValueKind::String, wanted, |value| {
            Some(value.text()).filter(|path| names::is_namespace(path))
        })
        .unwrap_or("core")
        .into()
    }

    /// The function that `@const` names, or `default` if it names none.
    pub fn const_eval(&mut self, default: &str) -> Option<Name> {
        if self.find("const")?.values.is_empty() {
            return Some(default.into());
        }
        let wanted = "at most one C++ function name in quotes, as in `@const(\"Add\")`";
        self.single("const", ValueKind::String, wanted, |value| {
            names::is_identifier(value.text()).then(|| value.text().into())
        })
    }

    pub fn stages(&mut self) -> Stages {
        let mut stages = Vec::new();
        for attribute in self.list.iter().filter(|attribute| attribute.name.text() == "stage") {
            if attribute.values.is_empty() {
                self.fail::<()>(
                    "`@stage` takes stage names, as in `@stage(\"compute\")`".into(),
                    &attribute.name,
                );
            }
            stages.extend(attribute.values.iter().filter_map(|value| self.stage(value)));
        }
        let all = &self.vocabulary.stages;
        if stages.is_empty() { all.clone() } else { all.filter(|name| stages.contains(&name)) }
    }

    fn stage(&mut self, value: &'a Value) -> Option<&'a str> {
        let (word, all) = (value.span.text(), &self.vocabulary.stages);
        let error = match all.has(word) {
            true if value.kind == ValueKind::String => return Some(word),
            true => {
                let quoted = format!("\"{word}\"");
                let error = Diagnostic::error(format!("the stage `{word}` needs quotes"));
                replacing(error.help(format!("write `{quoted}`")), &quoted)
            }
            false => Diagnostic::error(format!("unknown stage `{word}`"))
                .note(format!("the stages are: {}", all.names().join(", ")))
                .help("a rules file can name others, as `stage_names`")
                .suggest(word, all.iter()),
        };
        self.errors.push(error.at(&value.span));
        None
    }

    /// The template parameters that it names are added to `uses`.
    pub fn display(&mut self, ty: &ast::Type, uses: &mut Vec<Use>) -> Vec<DisplayPart> {
        let wanted = "one string, as in `@display(\"vec{N}<{T}>\")`";
        let Some(at) = self.single("display", ValueKind::String, wanted, Some) else {
            return Vec::new();
        };
        let Some(parts) = DisplayPart::split(at.text()) else {
            self.fail::<()>("the braces in `@display` do not pair up".into(), at);
            return Vec::new();
        };
        let templates = || ty.templates.iter().map(|template| &template.name);
        let named = parts.iter().filter_map(|part| match part {
            DisplayPart::Template(word) => Some(word),
            DisplayPart::Text(_) => None,
        });
        for (word, (brace, _)) in named.zip(at.text().match_indices('{')) {
            let start = at.range().start + brace + 1;
            let at = at.source().span(start..start + word.len());
            if let Some(declared_at) = templates().find(|name| name.text() == word) {
                uses.push(Use { at, declared_at: declared_at.clone() });
                continue;
            }
            let message = format!(
                "`@display` names `{word}`, which is no template parameter of `{}`",
                ty.name.text()
            );
            let error = Diagnostic::error(message).at(&at);
            self.errors.push(error.suggest(word, templates().map(Span::text)));
        }
        parts
    }
}

impl DisplayPart {
    /// Cuts `vec{N}<{T}>` at its braces; `None` if they do not pair up.
    pub fn split(display: &str) -> Option<Vec<Self>> {
        let mut parts = Vec::new();
        for piece in display.split_inclusive('}') {
            let (text, template) = match piece.strip_suffix('}') {
                Some(piece) => {
                    piece.split_once('{').map(|(text, template)| (text, Some(template)))?
                }
                None => (piece, None),
            };
            if text.contains('{') || template.is_some_and(|template| template.contains('{')) {
                return None;
            }
            parts.extend((!text.is_empty()).then(|| Self::Text(text.to_owned())));
            parts.extend(template.map(|template| Self::Template(template.to_owned())));
        }
        Some(parts)
    }
}
