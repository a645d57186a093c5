//! Declarations as text, in the spelling of the comments in Tint's tables.

use super::ast::{Attribute, Intrinsic, MatcherOption, Parameter, Template, TypeName, ValueKind};
use std::fmt::{self, Display, Formatter, Write};

/// Items with commas between them, inside a pair of brackets. No items print as nothing.
pub struct Joined<'a, T>(pub &'a str, pub &'a [T], pub &'a str);

impl<T: Display> Display for Joined<'_, T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(open, [first, rest @ ..], close) = self else { return Ok(()) };
        f.write_str(open)?;
        first.fmt(f)?;
        rest.iter().try_for_each(|item| f.write_str(", ").and_then(|()| item.fmt(f)))?;
        f.write_str(close)
    }
}

impl Display for TypeName {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.name.text())?;
        Joined("<", &self.arguments, ">").fmt(f)
    }
}

impl Display for Template {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.name.text())?;
        self.constraint.iter().try_for_each(|constraint| write!(f, " : {constraint}"))
    }
}

impl Display for MatcherOption {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Type(ty) => ty.fmt(f),
            Self::Member { owner, member } => write!(f, "{}.{}", owner.text(), member.text()),
        }
    }
}

/// Without the `@`, and with numbers in their shortest form.
impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let values = self.values.iter().map(|value| match value.span.text().parse::<f64>() {
            Ok(number) if value.kind == ValueKind::Number => number.to_string(),
            _ => value.span.text().to_owned(),
        });
        write!(f, "{}{}", self.name.text(), Joined("(", &values.collect::<Vec<_>>(), ")"))
    }
}

/// Without its attributes.
impl Display for Parameter {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.name.iter().try_for_each(|name| write!(f, "{}: ", name.text()))?;
        self.ty.fmt(f)
    }
}

impl Intrinsic {
    /// The declaration on one line, showing the attributes that `shown` picks for each parameter.
    pub fn describe(&self, shown: impl Fn(&Parameter) -> Vec<&Attribute>) -> String {
        let mut text = String::with_capacity(128);
        text.extend([self.kind.keyword(), " ", self.name.text()]);
        _ = write!(
            text,
            "{}{}",
            Joined("<", &self.explicit, ">"),
            Joined("[", &self.implicit, "]")
        );
        text += &self.describe_parameters(shown);
        _ = write!(text, "{}", Joined(" -> ", self.returns.as_slice(), ""));
        text
    }

    /// The parameters in their brackets.
    pub fn describe_parameters(&self, shown: impl Fn(&Parameter) -> Vec<&Attribute>) -> String {
        let mut text = String::with_capacity(128);
        text.push('(');
        for (at, parameter) in self.parameters.iter().enumerate() {
            text += if at > 0 { ", " } else { "" };
            shown(parameter).iter().for_each(|attribute| _ = write!(text, "@{attribute} "));
            _ = write!(text, "{parameter}");
        }
        text + ")"
    }
}

impl Display for Intrinsic {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.describe(|parameter| parameter.attributes.iter().collect()))
    }
}
