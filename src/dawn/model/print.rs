//! What `{{.}}` prints for each object. Where Go would print an address, the name stands instead.

use super::declarations;
use super::object::{Decl, Member as M, Node, Object, Value};
use crate::def::syntax::Joined;
use crate::derive::signature;
use std::fmt::Write;

impl Object<'_> {
    fn to_text(self) -> String {
        let mut text = String::new();
        self.print(&mut text);
        text
    }

    pub(super) fn print(self, out: &mut String) {
        let model = self.model();
        match self.node {
            Node::Name(ty, _) => out.push_str(&ty.text),
            Node::Permutation(each) | Node::Permuted(each) => out.push_str(&each.0.signature),
            Node::Offset(offset) => _ = write!(out, "{offset}"),
            Node::Entry(id, index) => {
                let entry = &model[id].entries[index as usize];
                out.extend([if entry.is_internal { "[[internal]] " } else { "" }, &entry.name]);
            }
            Node::NameSet(id) => {
                let names: Vec<&str> = model[id].entries.iter().map(|entry| &*entry.name).collect();
                out.extend(["[", &names.join(", "), "]"]);
            }
            Node::Overload(id) => {
                let overload = &model[id];
                let [explicit, implicit] = [M::ExplicitTemplates, M::ImplicitTemplates]
                    .map(|member| self.item_texts(member));
                let templates =
                    format!("{}{}", Joined("<", &explicit, ">"), Joined("[", &implicit, "]"));
                let types = overload.parameters.iter().map(|parameter| &parameter.ty);
                out.push_str(&signature::text(
                    overload,
                    &templates,
                    types,
                    overload.returns.as_ref(),
                ));
            }
            Node::Parameter(id, index) => {
                let parameter = &model[id].parameters[index as usize];
                out.extend(signature::parameter(parameter, &parameter.ty));
            }
            Node::BoundParameter(id, index, ty) => {
                out.extend(signature::parameter(&model[id].parameters[index as usize], ty));
            }
            Node::Template(..) | Node::BoundTemplate(..) => {
                out.push_str(&self.text_of(M::Name));
                match [M::Type, M::Entry, M::Enum].into_iter().find_map(|member| self.field(member))
                {
                    Some(Value::Object(constraint)) => out.extend([": ", &constraint.to_text()]),
                    Some(_) => {}
                    None => out.push_str(": num"),
                }
            }
            Node::Templates(..) | Node::BoundTemplates(_) => {
                out.push_str(&list_text(&self.items().unwrap_or_default()))
            }
            Node::Decl(decl) => self.print_declaration(decl, out),
            Node::File | Node::Sem | Node::Table => out.push_str(&self.language.0.name),
            Node::TypeMatcher(_) | Node::EnumMatcher(_) | Node::IntrinsicRow(_) => {
                out.push_str(&self.text_of(M::Name))
            }

            Node::Unit => out.push_str("{}"),
            Node::Enum(_) => self.print_struct(&[M::Decl, M::Name, M::NS, M::Entries], out),
            Node::Type(_) => self.print_struct(
                &[M::TemplateParams, M::Decl, M::Name, M::DisplayName, M::Precedence],
                out,
            ),
            Node::Intrinsic(_) => self.print_struct(&[M::Name, M::Overloads], out),
            Node::Stages(_) => self.print_struct(&[M::Vertex, M::Fragment, M::Compute], out),
            Node::TemplateRow(_) => {
                self.print_struct(&[M::Name, M::Kind, M::MatcherIndicesOffset], out)
            }
            Node::ParameterRow(_) => {
                self.print_struct(&[M::Usage, M::IsConst, M::MatcherIndicesOffset], out)
            }
            Node::OverloadRow(_) => {
                let counts = [M::NumParameters, M::NumExplicitTemplates, M::NumTemplates];
                let offsets = [
                    M::TemplatesOffset,
                    M::ParametersOffset,
                    M::ReturnMatcherIndicesOffset,
                    M::ConstEvalFunctionOffset,
                ];
                let flags =
                    [M::CanBeUsedInStage, M::MustUse, M::MemberFunction, M::IsDeprecated, M::Kind];
                self.print_struct(&[&counts[..], &offsets, &flags].concat(), out);
            }
        }
    }

    fn print_declaration(self, decl: Decl, out: &mut String) {
        let attributes = || self.text_of(M::Attributes);
        _ = match decl {
            Decl::Enum(each) => {
                let entries: String = self
                    .item_texts(M::Entries)
                    .iter()
                    .map(|entry| format!("  {entry}\n"))
                    .collect();
                writeln!(out, "enum {} {{\n{entries}}}", each.0.name.text())
            }
            Decl::Entry(each) if each.0.attributes.is_empty() => {
                write!(out, "{}", each.0.name.text())
            }
            Decl::Entry(each) => write!(out, "{} {}", attributes(), each.0.name.text()),
            Decl::Type(each) => {
                let name = each.0.name.text();
                // Dawn's tool prints the head twice when there are attributes.
                let head = if each.0.attributes.is_empty() {
                    String::new()
                } else {
                    format!("{} type {name}", attributes())
                };
                write!(out, "{head}type {name}{}", Joined("<", &each.0.templates, ">"))
            }
            Decl::Matcher(each) => {
                write!(out, "match {}: {}", each.0.name.text(), self.text_of(M::Options))
            }
            Decl::Options(each) => write!(
                out,
                "{}",
                each.0.options.iter().map(ToString::to_string).collect::<Vec<_>>().join(" | ")
            ),
            Decl::TypeOptions(_) | Decl::MemberOptions(_) | Decl::Arguments(_) => {
                write!(out, "{}", texts(&self.items().unwrap_or_default()).join(", "))
            }
            Decl::Member(each) => write!(out, "{}", each.0),
            Decl::Intrinsic(each) => write!(out, "{}", declarations::describe(each.0)),
            Decl::Parameters(each) => write!(
                out,
                "{}",
                each.0.describe_parameters(|parameter| declarations::shown_attributes(
                    &parameter.attributes
                ))
            ),
            Decl::Parameter(each) => write!(out, "{}", each.0),
            Decl::Template(each) => write!(out, "{}", each.0),
            Decl::TypeName(each) => each.iter().try_for_each(|ty| write!(out, "{}", ty.0)),
            Decl::Attributes(list) => declarations::shown_attributes(list.0)
                .iter()
                .try_for_each(|each| write!(out, "@{each} ")),
            Decl::Attribute(each) => write!(out, "{}", each.0),
            Decl::Source(span) | Decl::Start(span) => write!(out, "{}", span.0),
            Decl::End(span) => {
                write!(out, "{}", span.0.source().span(span.0.range().end..span.0.range().end))
            }
        };
    }

    fn print_struct(self, members: &[M], out: &mut String) {
        let fields: Vec<_> = members.iter().map(|&member| self.text_of(member)).collect();
        out.extend(["{", &fields.join(" "), "}"]);
    }

    fn text_of(self, member: M) -> String {
        texts(self.field(member).as_slice()).concat()
    }

    fn item_texts(self, member: M) -> Vec<String> {
        match self.field(member) {
            Some(Value::List(list)) => texts(list.items()),
            Some(Value::Object(list)) => texts(&list.items().unwrap_or_default()),
            _ => Vec::new(),
        }
    }
}

fn list_text(items: &[Value]) -> String {
    format!("[{}]", texts(items).join(" "))
}

/// Only the kinds of value that the fields above have.
fn texts(values: &[Value]) -> Vec<String> {
    let text = |value: &Value| match value {
        Value::Object(object) => object.to_text(),
        Value::Text(text) => text.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Bool(truth) => truth.to_string(),
        Value::List(list) => list_text(list.items()),
        _ => String::new(),
    };
    values.iter().map(text).collect()
}
