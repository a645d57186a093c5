//! Reading Dawn's JSON with comments, with a place for every value.

use super::condition::Condition;
use super::flags::Flags;
use crate::base::{Diagnostic, Diagnostics, Source, Span, names};
use jsonc_parser::ast::Value;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions};
use std::sync::Arc;

/// Comments and trailing commas, and nothing else that Dawn's tool would refuse.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// What the configuration files have given rise to so far.
pub(super) struct Findings<'f> {
    /// What conditions may use.
    pub flags: &'f Flags,
    pub errors: Diagnostics,
    /// Keys that mean nothing where they stand. Dawn has some, so they cannot be errors.
    pub idle_keys: Vec<Span>,
}

/// A string, and where it was written.
pub(super) struct Text {
    pub value: String,
    pub place: Span,
}

/// The members of an object that have a meaning. Keys match in any case, and `null` is no value.
pub(super) struct Fields<'a>(Vec<(&'a str, Span, &'a Value<'a>)>);

impl<'a> Fields<'a> {
    pub fn entry(&self, key: &str) -> Option<(&Span, &'a Value<'a>)> {
        self.0.iter().find(|(name, ..)| *name == key).map(|(_, place, value)| (place, *value))
    }

    pub fn get(&self, key: &str) -> Option<&'a Value<'a>> {
        self.entry(key).map(|(_, value)| value)
    }
}

/// Reads one file. A value of the wrong form is reported and then taken to be absent.
pub(super) struct Reader<'a, 'f> {
    pub source: &'a Arc<Source>,
    pub findings: &'a mut Findings<'f>,
}

impl<'a> Reader<'a, '_> {
    pub fn document(&mut self) -> Option<Value<'a>> {
        let (message, bytes) = match jsonc_parser::parse_to_ast(
            &self.source.text,
            &CollectOptions::default(),
            &DIALECT,
        ) {
            Ok(parsed) if parsed.value.is_some() => return parsed.value,
            Ok(_) => ("expected `{`, but the file is empty".to_owned(), Range::new(0, 0)),
            Err(error) => (
                format!("malformed JSON: {}", error.kind().to_string().to_lowercase()),
                error.range(),
            ),
        };
        self.findings.errors.push(Diagnostic::error(message).at(&self.span(bytes)));
        None
    }

    /// The members of an object whose keys are free. `same` tells when a key is repeated.
    pub fn members<'v>(
        &mut self,
        value: &'v Value<'v>,
        same: fn(&str, &str) -> bool,
    ) -> Vec<(Text, &'v Value<'v>)> {
        let mut members: Vec<(Text, &Value)> = Vec::new();
        for member in self
            .expect(value, "an object", Value::as_object)
            .map_or(&[][..], |object| &object.properties)
        {
            let key = Text {
                value: member.name.as_str().to_owned(),
                place: self.span(member.name.range()),
            };
            if let Some((first, _)) =
                members.iter().find(|(first, _)| same(&first.value, &key.value))
            {
                let error = Diagnostic::error(format!("the key `{}` is given twice", key.value));
                self.findings
                    .errors
                    .push(error.at(&key.place).also(&first.place, "first given here"));
            } else {
                members.push((key, &member.value));
            }
        }
        members
    }

    pub fn fields<'v>(&mut self, value: Option<&'v Value<'v>>, known: &[&'v str]) -> Fields<'v> {
        let mut fields = Vec::new();
        for (key, value) in
            value.map(|value| self.members(value, str::eq_ignore_ascii_case)).unwrap_or_default()
        {
            match known.iter().find(|name| name.eq_ignore_ascii_case(&key.value)) {
                Some(_) if value.as_null_keyword().is_some() => {}
                Some(name) => fields.push((*name, key.place, value)),
                None if names::closest(&key.value, known.iter().copied()).is_none() => {
                    self.findings.idle_keys.push(key.place)
                }
                None => {
                    let error =
                        Diagnostic::error(format!("unknown key `{}`", key.value)).at(&key.place);
                    self.findings.errors.push(error.suggest(&key.value, known.iter().copied()));
                }
            }
        }
        Fields(fields)
    }

    pub fn text(&mut self, value: Option<&Value>) -> Option<Text> {
        let literal = self.expect(value?, "a string", Value::as_string_lit)?;
        Some(Text { value: literal.value.to_string(), place: self.span(literal.range) })
    }

    pub fn texts(&mut self, value: Option<&Value>) -> Vec<Text> {
        let array =
            value.and_then(|value| self.expect(value, "a list of strings", Value::as_array));
        array
            .iter()
            .flat_map(|array| &array.elements)
            .filter_map(|item| self.text(Some(item)))
            .collect()
    }

    pub fn condition(&mut self, value: Option<&Value>) -> Condition {
        let Some(text) = self.text(value) else { return Condition::default() };
        let parsed = self.findings.flags.condition(&text.value, &text.place);
        self.findings.errors.absorb(parsed).unwrap_or_else(Condition::unreadable)
    }

    fn expect<'v, 't, T>(
        &mut self,
        value: &'v Value<'t>,
        form: &str,
        cast: fn(&'v Value<'t>) -> Option<T>,
    ) -> Option<T> {
        let found = match value {
            Value::StringLit(_) => "a string",
            Value::NumberLit(_) => "a number",
            Value::BooleanLit(_) => "a boolean",
            Value::Object(_) => "an object",
            Value::Array(_) => "a list",
            Value::NullKeyword(_) => return None,
        };
        cast(value).or_else(|| {
            let error = Diagnostic::error(format!("expected {form}, found {found}"));
            self.findings.errors.push(error.at(&self.span(value.range())));
            None
        })
    }

    fn span(&self, bytes: Range) -> Span {
        self.source.span(bytes.start..bytes.end)
    }
}
