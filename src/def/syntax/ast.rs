//! Declarations as written. A name is its span, so every name knows its place.
//! A declaration's `span` runs from its first attribute to its last token.

pub use super::comments::Text;
use crate::base::Span;

/// One file, or a file with its imports put in place.
#[derive(Default)]
pub struct File {
    pub declarations: Vec<Declaration>,
    /// Text that did not parse. Names in it may have been meant as declarations.
    pub broken: Vec<Span>,
    pub texts: Vec<Text>,
    /// Each import that was found, with the path of its source.
    pub imports: Vec<(Span, String)>,
}

pub enum Declaration {
    /// The path, without its quotes.
    Import(Span),
    Enum(Enum),
    Type(Type),
    Matcher(Matcher),
    Intrinsic(Intrinsic),
}

pub struct Enum {
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub name: Span,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub name: Span,
}

pub struct Type {
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub name: Span,
    pub templates: Vec<Template>,
}

pub struct Matcher {
    pub span: Span,
    pub name: Span,
    pub options: Vec<MatcherOption>,
}

pub enum MatcherOption {
    Type(TypeName),
    Member { owner: Span, member: Span },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Builtin,
    Operator,
    Constructor,
    Converter,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Builtin => "builtin",
            Self::Operator => "operator",
            Self::Constructor => "constructor",
            Self::Converter => "converter",
        }
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Builtin => "fn",
            Self::Operator => "op",
            Self::Constructor => "ctor",
            Self::Converter => "conv",
        }
    }
}

/// One overload of a function, operator, constructor or conversion.
pub struct Intrinsic {
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub kind: Kind,
    pub name: Span,
    pub explicit: Vec<Template>,
    pub implicit: Vec<Template>,
    pub parameters: Vec<Parameter>,
    pub returns: Option<TypeName>,
}

pub struct Parameter {
    pub attributes: Vec<Attribute>,
    pub name: Option<Span>,
    pub ty: TypeName,
}

#[derive(Clone)]
pub struct Template {
    pub name: Span,
    pub constraint: Option<TypeName>,
}

#[derive(Clone)]
pub struct TypeName {
    pub name: Span,
    pub arguments: Vec<TypeName>,
}

pub struct Attribute {
    pub name: Span,
    pub values: Vec<Value>,
}

pub struct Value {
    pub kind: ValueKind,
    /// A string's span leaves out the quotes.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    String,
    Number,
    /// A bare word. No attribute takes one, but the resolver can say what was meant.
    Word,
}
