//! The fields of declarations as written, reached through `.Decl`.

use super::object::{Decl, Member as M, Node, Object, Same, Value};
use crate::base::Span;
use crate::def::syntax::ast::{self, Attribute, MatcherOption, ValueKind};

/// The attributes that Dawn's tool shows. Its resolver removes each one, in this order, from a list
/// whose memory the declaration shares. So later ones move up, and the last is repeated in their place.
pub fn shown_attributes(attributes: &[Attribute]) -> Vec<&Attribute> {
    const ORDER: [&str; 8] = [
        "display",
        "precedence",
        "stage",
        "must_use",
        "const",
        "test_value",
        "member_function",
        "deprecated",
    ];
    let mut shown: Vec<&Attribute> =
        attributes.iter().filter(|attribute| attribute.name.text() != "ns").collect();
    let mut left = shown.len();
    for name in ORDER {
        while let Some(index) =
            shown[..left].iter().position(|attribute| attribute.name.text() == name)
        {
            shown.copy_within(index + 1..left, index);
            left -= 1;
        }
    }
    shown
}

/// An overload as the comments in Tint's tables show it.
pub fn describe(decl: &ast::Intrinsic) -> String {
    decl.describe(|parameter| shown_attributes(&parameter.attributes))
}

impl<'a> Decl<'a> {
    /// The elements, if this is a list.
    pub(super) fn items(self) -> Option<Vec<Self>> {
        let type_name = |ty| Self::TypeName(Some(Same(ty)));
        Some(match self {
            Self::Parameters(decl) => {
                decl.0.parameters.iter().map(Same).map(Self::Parameter).collect()
            }
            Self::Arguments(ty) => {
                ty.iter().flat_map(|ty| &ty.0.arguments).map(type_name).collect()
            }
            Self::Attributes(list) => {
                shown_attributes(list.0).into_iter().map(Same).map(Self::Attribute).collect()
            }
            Self::TypeOptions(matcher) | Self::MemberOptions(matcher) => {
                let options = matcher.0.options.iter().filter_map(|option| match (self, option) {
                    (Self::TypeOptions(_), MatcherOption::Type(ty)) => Some(type_name(ty)),
                    (Self::MemberOptions(_), MatcherOption::Member { .. }) => {
                        Some(Self::Member(Same(option)))
                    }
                    _ => None,
                });
                options.collect()
            }
            _ => return None,
        })
    }

    /// The word that `.Source` points at.
    fn word(self) -> Option<&'a Span> {
        Some(match self {
            Self::Enum(Same(ast::Enum { name, .. }))
            | Self::Entry(Same(ast::Entry { name, .. }))
            | Self::Type(Same(ast::Type { name, .. }))
            | Self::Matcher(Same(ast::Matcher { name, .. }))
            | Self::Member(Same(MatcherOption::Member { member: name, .. }))
            | Self::Intrinsic(Same(ast::Intrinsic { name, .. }))
            | Self::Template(Same(ast::Template { name, .. }))
            | Self::TypeName(Some(Same(ast::TypeName { name, .. })))
            | Self::Attribute(Same(Attribute { name, .. })) => name,
            Self::Parameter(parameter) => parameter.0.name.as_ref().unwrap_or(&parameter.0.ty.name),
            _ => return None,
        })
    }

    pub(super) fn type_name(self) -> &'static str {
        match self {
            Self::Enum(_) => "ast.EnumDecl",
            Self::Entry(_) => "ast.EnumEntry",
            Self::Type(_) => "ast.TypeDecl",
            Self::Matcher(_) => "ast.MatcherDecl",
            Self::Options(_) => "ast.MatcherOptions",
            Self::TypeOptions(_) | Self::Arguments(_) => "ast.TemplatedNames",
            Self::MemberOptions(_) => "ast.MemberNames",
            Self::Member(_) => "ast.MemberName",
            Self::Intrinsic(_) => "ast.IntrinsicDecl",
            Self::Parameters(_) => "ast.Parameters",
            Self::Parameter(_) => "ast.Parameter",
            Self::Template(_) => "ast.TemplateParam",
            Self::TypeName(_) => "ast.TemplatedName",
            Self::Attributes(_) => "ast.Attributes",
            Self::Attribute(_) => "ast.Attribute",
            Self::Source(_) => "tok.Source",
            Self::Start(_) | Self::End(_) => "tok.Location",
        }
    }
}

impl<'a> Object<'a> {
    pub(super) fn declaration_field(self, decl: Decl<'a>, member: M) -> Option<Value<'a>> {
        let at = |decl| self.at(Node::Decl(decl));
        let type_name = |ty: Option<&'a ast::TypeName>| at(Decl::TypeName(ty.map(Same)));
        let templates = |list: &'a [ast::Template]| {
            self.list(
                "[]ast.TemplateParam",
                list.iter().map(Same).map(Decl::Template).map(Node::Decl),
            )
        };
        Some(match (decl, member) {
            (Decl::Parameter(parameter), M::Name) => {
                parameter.0.name.as_ref().map_or("", Span::text).into()
            }
            (Decl::TypeName(None), M::Name) => "".into(),
            (Decl::Member(Same(MatcherOption::Member { owner, .. })), M::Owner) => {
                owner.text().into()
            }
            (Decl::Member(_), M::Member) | (_, M::Name) => decl.word()?.text().into(),
            (_, M::Source) => at(Decl::Source(Same(decl.word()?))),
            (
                Decl::Enum(Same(ast::Enum { attributes, .. }))
                | Decl::Entry(Same(ast::Entry { attributes, .. }))
                | Decl::Type(Same(ast::Type { attributes, .. }))
                | Decl::Intrinsic(Same(ast::Intrinsic { attributes, .. }))
                | Decl::Parameter(Same(ast::Parameter { attributes, .. })),
                M::Attributes,
            ) => at(Decl::Attributes(Same(attributes))),

            (Decl::Enum(each), M::Entries) => self.list(
                "[]ast.EnumEntry",
                each.0.entries.iter().map(Same).map(Decl::Entry).map(Node::Decl),
            ),
            (Decl::Type(each), M::TemplateParams) => templates(&each.0.templates),
            (Decl::Matcher(each), M::Options) => at(Decl::Options(each)),
            (Decl::Options(each), M::Types) => at(Decl::TypeOptions(each)),
            (Decl::Options(each), M::Enums) => at(Decl::MemberOptions(each)),
            (Decl::Intrinsic(each), M::Kind) => each.0.kind.name().into(),
            (Decl::Intrinsic(each), M::ExplicitTemplateParams) => templates(&each.0.explicit),
            (Decl::Intrinsic(each), M::ImplicitTemplateParams) => templates(&each.0.implicit),
            (Decl::Intrinsic(each), M::Parameters) => at(Decl::Parameters(each)),
            (Decl::Intrinsic(Same(ast::Intrinsic { returns: None, .. })), M::ReturnType) => {
                Value::NilPointer("*ast.TemplatedName")
            }
            (Decl::Intrinsic(each), M::ReturnType) => type_name(each.0.returns.as_ref()),
            (Decl::Parameter(each), M::Type) => type_name(Some(&each.0.ty)),
            (Decl::Template(each), M::Type) => type_name(each.0.constraint.as_ref()),
            (Decl::TypeName(each), M::TemplateArgs) => at(Decl::Arguments(each)),
            (Decl::Attribute(each), M::Values) => {
                Value::list("[]interface {}", each.0.values.iter().map(attribute_value))
            }

            (Decl::Source(span), M::S) => at(Decl::Start(span)),
            (Decl::Source(span), M::E) => at(Decl::End(span)),
            (Decl::Source(_), M::IsValid) => true.into(),
            (Decl::Start(span), _) => return location_field(span.0, span.0.range().start, member),
            (Decl::End(span), _) => return location_field(span.0, span.0.range().end, member),
            _ => return None,
        })
    }
}

fn attribute_value(value: &ast::Value) -> Value<'_> {
    let text = value.span.text();
    let number = || text.parse().map(Value::Int).or_else(|_| text.parse().map(Value::Float)).ok();
    (value.kind == ValueKind::Number).then(number).flatten().unwrap_or(text.into())
}

fn location_field(span: &Span, byte: usize, member: M) -> Option<Value<'_>> {
    let source = span.source();
    Some(match member {
        M::Filepath => (&source.path).into(),
        M::Line => source.line_column(byte).0.into(),
        M::Column => source.line_column(byte).1.into(),
        M::Rune => source.text[..byte].chars().count().into(),
        _ => return None,
    })
}
