//! The fields of resolved entities and of permutations.

use super::object::{Decl, Member as M, Node, Object, Same, Scope, Value};
use crate::def::*;
use crate::derive::{Permutation, table};

fn text(name: &Name) -> Value<'_> {
    Value::from(&**name)
}

fn ids(count: usize) -> std::ops::Range<u32> {
    0..count as u32
}

impl<'a> Object<'a> {
    pub fn field(&self, member: M) -> Option<Value<'a>> {
        self.usual_field(member, |field| field).or_else(|| self.other_field(member))
    }

    /// What `take` makes of one of the few fields that make up most reads. Each arm calls it, so that
    /// the value can be built in its place.
    #[inline(always)]
    pub(super) fn usual_field<T>(
        &self,
        member: M,
        mut take: impl FnMut(Value<'a>) -> T,
    ) -> Option<T> {
        let model = || self.model();
        Some(match (&self.node, member) {
            (Node::Name(ty, _), M::Target) if let Target::Type(id) = ty.target => {
                take(self.at(Node::Type(id)))
            }
            (&Node::Type(id), M::Name) => take(text(&model()[id].name)),
            (&Node::Intrinsic(id), M::Name) => take(text(&model()[id].name)),
            (&Node::BoundParameter(.., ty), M::Type) => {
                take(self.at(Node::Name(ty, Scope::Concrete)))
            }
            (Node::Stages(stages), M::Vertex) => take(stages.has("vertex").into()),
            (Node::Stages(stages), M::Fragment) => take(stages.has("fragment").into()),
            (Node::Stages(stages), M::Compute) => take(stages.has("compute").into()),
            (&Node::Permutation(each), M::Overload) => take(self.at(Node::Permuted(each))),
            (Node::Permutation(each) | Node::Permuted(each), _) => {
                match (member, &each.0.returns) {
                    (M::ReturnType, Some(ty)) => take(self.at(Node::Name(ty, Scope::Concrete))),
                    (M::Intrinsic, _) => {
                        take(self.at(Node::Intrinsic(model()[each.0.overload].intrinsic)))
                    }
                    (M::CanBeUsedInStage, _) => take(self.at(Node::Stages(&each.0.stages))),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    #[inline(never)]
    fn other_field(&self, member: M) -> Option<Value<'a>> {
        let model = self.model();
        let decl = |decl| self.at(Node::Decl(decl));
        let entries = |id, indices: &mut dyn Iterator<Item = u32>| {
            self.list("[]*sem.EnumEntry", indices.map(|index| Node::Entry(id, index)))
        };
        let types = |ids: &[TypeId]| self.list("[]*sem.Type", ids.iter().copied().map(Node::Type));
        Some(match (self.node, member) {
            (Node::Name(ty, scope), M::Target) => self.target(ty.target, scope),
            (Node::Name(ty, scope), M::TemplateArguments) => Value::list(
                "[]interface {}",
                ty.arguments.iter().map(|argument| self.name(argument, scope)),
            ),

            (Node::Decl(decl), _) => return self.declaration_field(decl, member),
            (
                Node::Table
                | Node::TemplateRow(_)
                | Node::ParameterRow(_)
                | Node::OverloadRow(_)
                | Node::IntrinsicRow(_),
                _,
            ) => return self.table_field(member),

            (Node::File, M::Sem) => self.at(Node::Sem),
            (Node::File, M::Table) => self.at(Node::Table),
            (Node::Sem, _) => return self.root_field(member),

            (Node::Enum(id), M::Name | M::GetName) => text(&model[id].name),
            (Node::Enum(id), M::Decl) => decl(Decl::Enum(Same(&model[id].decl))),
            (Node::Enum(id), M::NS) => text(&model[id].namespace),
            (Node::Enum(id), M::Entries) => entries(id, &mut ids(model[id].entries.len())),
            (Node::Enum(id), M::PublicEntries) => entries(
                id,
                &mut ids(model[id].entries.len())
                    .filter(|&index| !model[id].entries[index as usize].is_internal),
            ),
            (Node::Enum(id), M::NameSet) => self.at(Node::NameSet(id)),
            (Node::NameSet(id), M::List) => {
                Value::list("[]string", model[id].entries.iter().map(|entry| &*entry.name))
            }
            (Node::NameSet(id), M::One) => {
                model[id].entries.first().map_or("", |entry| &entry.name).into()
            }
            (Node::NameSet(_), M::Clone) => Value::Object(*self),

            (Node::Entry(id, index), M::Name | M::GetName) => {
                text(&model[id].entries[index as usize].name)
            }
            (Node::Entry(id, index), M::IsInternal) => {
                model[id].entries[index as usize].is_internal.into()
            }
            (Node::Entry(id, _), M::Enum) => self.at(Node::Enum(id)),

            (Node::Type(id), M::GetName) => text(&model[id].name),
            (Node::Type(id), M::Decl) => decl(Decl::Type(Same(&model[id].decl))),
            (Node::Type(id), M::Precedence) => model[id].precedence.into(),
            (Node::Type(id), M::DisplayName) => {
                let display = model[id]
                    .decl
                    .attributes
                    .iter()
                    .find(|attribute| attribute.name.text() == "display");
                display.map_or("", |attribute| attribute.values[0].span.text()).into()
            }
            (Node::Type(id), M::TemplateParams) => self.list(
                "[]sem.TemplateParam",
                ids(model[id].templates.len()).map(|index| Node::Template(Scope::Type(id), index)),
            ),

            (Node::TypeMatcher(id), M::Name | M::GetName) => text(&model[id].name),
            (Node::TypeMatcher(id), M::Decl) => decl(Decl::Matcher(Same(&model[id].decl))),
            (Node::TypeMatcher(id), M::Types) => types(&model[id].types),
            (Node::TypeMatcher(id), M::PrecedenceSortedTypes) => {
                types(&model[id].by_precedence(model))
            }
            (Node::EnumMatcher(id), M::Name | M::GetName) => text(&model[id].name),
            (Node::EnumMatcher(id), M::Decl) => decl(Decl::Matcher(Same(&model[id].decl))),
            (Node::EnumMatcher(id), M::Enum) => self.at(Node::Enum(model[id].enum_id)),
            (Node::EnumMatcher(id), M::Options) => {
                entries(model[id].enum_id, &mut model[id].options.iter().copied())
            }
            (Node::TypeMatcher(_) | Node::EnumMatcher(_), M::TemplateParams) => {
                self.list("[]sem.TemplateParam", [])
            }

            (Node::Intrinsic(id), M::Overloads) => self
                .list("[]*sem.Overload", model[id].overloads.iter().copied().map(Node::Overload)),
            (Node::Overload(id), _) => return self.overload_field(id, member),

            (Node::Permutation(each), M::Hash) => text(&each.0.hash),
            (Node::Permutation(each), M::Desc) => text(&each.0.signature),
            (Node::Permutation(each), M::ExplicitTemplateArgs) => {
                let arguments = each.0.explicit_arguments(model).iter();
                Value::list(
                    "[]sem.FullyQualifiedName",
                    arguments.map(|ty| self.name(ty, Scope::Concrete)),
                )
            }
            (Node::Permutation(each) | Node::Permuted(each), _) => {
                return self.permuted_field(each, member);
            }

            (Node::Parameter(id, index), M::Type) => {
                self.name(&model[id].parameters[index as usize].ty, Scope::Overload(id))
            }
            (Node::Parameter(id, index) | Node::BoundParameter(id, index, _), _) => {
                let parameter = &model[id].parameters[index as usize];
                match member {
                    M::Name => text(&parameter.name),
                    M::IsConst => parameter.is_const.into(),
                    M::TestValue => parameter.test_value.into(),
                    _ => return None,
                }
            }

            (Node::Template(scope, index), _) => return self.template_field(scope, index, member),
            (Node::BoundTemplate(each, index), _) => {
                return self.bound_template_field(each.0, index.into(), member);
            }
            (Node::Templates(..) | Node::BoundTemplates(_), M::Types | M::Numbers) => {
                let is_type = |item: &Value| {
                    item.as_object()
                        .is_some_and(|object| object.type_name() == "*sem.TemplateTypeParam")
                };
                let type_name = if member == M::Types {
                    "[]*sem.TemplateTypeParam"
                } else {
                    "[]sem.TemplateParam"
                };
                Value::list(
                    type_name,
                    self.items()?.into_iter().filter(|item| is_type(item) == (member == M::Types)),
                )
            }

            (Node::Stages(stages), M::List) => Value::list("[]string", stages.iter()),
            _ => return None,
        })
    }

    /// Numbers are plain integers to templates.
    #[inline(always)]
    pub(super) fn name(self, ty: &'a Ty, scope: Scope) -> Value<'a> {
        if let Target::Number(number) = ty.target {
            number.into()
        } else {
            self.at(Node::Name(ty, scope))
        }
    }

    #[inline(always)]
    fn optional_name(self, ty: Option<&'a Ty>, scope: Scope) -> Value<'a> {
        match ty {
            Some(ty) => self.name(ty, scope),
            None => Value::NilPointer("*sem.FullyQualifiedName"),
        }
    }

    #[inline(always)]
    pub(super) fn target(self, target: Target, scope: Scope) -> Value<'a> {
        self.at(match target {
            Target::Type(id) => Node::Type(id),
            Target::TypeMatcher(id) => Node::TypeMatcher(id),
            Target::Enum(id) => Node::Enum(id),
            Target::EnumMatcher(id) => Node::EnumMatcher(id),
            Target::Entry(id, index) => Node::Entry(id, index),
            Target::Template(index) => Node::Template(scope, index),
            Target::Number(number) => return number.into(),
        })
    }

    /// The intrinsics of the group that `member` names.
    pub(super) fn group(self, member: M) -> Option<impl Iterator<Item = IntrinsicId>> {
        let group = match member {
            M::Builtins => Group::Builtins,
            M::UnaryOperators => Group::UnaryOperators,
            M::BinaryOperators => Group::BinaryOperators,
            M::ConstructorsAndConverters => Group::ConstructorsAndConverters,
            _ => return None,
        };
        Some(self.model().group_ids(group))
    }

    fn root_field(self, member: M) -> Option<Value<'a>> {
        let model = self.model();
        Some(match member {
            M::Enums => {
                self.list("[]*sem.Enum", ids(model.enums.len()).map(EnumId).map(Node::Enum))
            }
            M::Types => {
                self.list("[]*sem.Type", ids(model.types.len()).map(TypeId).map(Node::Type))
            }
            M::TypeMatchers => self.list(
                "[]*sem.TypeMatcher",
                ids(model.type_matchers.len()).map(TypeMatcherId).map(Node::TypeMatcher),
            ),
            M::EnumMatchers => self.list(
                "[]*sem.EnumMatcher",
                ids(model.enum_matchers.len()).map(EnumMatcherId).map(Node::EnumMatcher),
            ),
            M::MaxTemplates => model.max_templates().into(),
            M::UniqueParameterNames => {
                Value::list("[]string", self.language.0.parameter_names().into_iter().map(text))
            }
            _ => self.list("[]*sem.Intrinsic", self.group(member)?.map(Node::Intrinsic)),
        })
    }

    fn overload_field(self, id: OverloadId, member: M) -> Option<Value<'a>> {
        let overload = &self.model()[id];
        let (explicit, all) = (overload.decl.explicit.len() as u8, overload.templates.len() as u8);
        Some(match member {
            M::Decl => self.at(Node::Decl(Decl::Intrinsic(Same(&overload.decl)))),
            M::Intrinsic => self.at(Node::Intrinsic(overload.intrinsic)),
            M::ExplicitTemplates => self.at(Node::Templates(id, 0, explicit)),
            M::ImplicitTemplates => self.at(Node::Templates(id, explicit, all)),
            M::AllTemplates => self.at(Node::Templates(id, 0, all)),
            M::ReturnType => self.optional_name(overload.returns.as_ref(), Scope::Overload(id)),
            M::Parameters => self.list(
                "[]sem.Parameter",
                (0..overload.parameters.len() as u8).map(|index| Node::Parameter(id, index)),
            ),
            M::CanBeUsedInStage => self.at(Node::Stages(&overload.stages)),
            M::MustUse => overload.must_use.into(),
            M::MemberFunction => overload.is_member_function.into(),
            M::IsDeprecated => overload.is_deprecated.into(),
            M::ConstEvalFunction => overload.const_eval.as_deref().unwrap_or_default().into(),
            _ => return None,
        })
    }

    #[inline(always)]
    fn permuted_field(self, each: Same<'a, Permutation>, member: M) -> Option<Value<'a>> {
        let Permutation { overload, parameters, .. } = each.0;
        Some(match member {
            M::Parameters => self.list(
                "[]sem.Parameter",
                (parameters.iter().enumerate())
                    .map(|(index, ty)| Node::BoundParameter(*overload, index as u8, ty)),
            ),

            M::ReturnType => self.optional_name(each.0.returns.as_ref(), Scope::Concrete),
            M::ExplicitTemplates | M::AllTemplates => self.at(Node::BoundTemplates(each)),
            M::ImplicitTemplates => self.at(Node::Templates(*overload, 0, 0)),
            // Dawn's tool does not carry the attributes over to a permutation.
            M::MustUse | M::MemberFunction | M::IsDeprecated => false.into(),
            M::ConstEvalFunction => "".into(),
            _ => return self.overload_field(*overload, member),
        })
    }

    fn template_field(self, scope: Scope, index: u32, member: M) -> Option<Value<'a>> {
        let (template, written) = self.template(scope, index);
        Some(match (&template.kind, member) {
            (_, M::Name | M::GetName) => text(&template.name),
            (_, M::AST | M::ASTParam) => self.at(Node::Decl(Decl::Template(Same(written)))),
            (_, M::TemplateKind) => Value::copy_text(&table::template_kind(
                self.model(),
                &self.language.0.rules.table,
                template,
            )),
            (TemplateKind::Type(constraint), M::Type) => {
                self.optional_name(constraint.as_ref(), scope)
            }
            (TemplateKind::Enum(id, _), M::Enum) => self.at(Node::Enum(*id)),
            (TemplateKind::Enum(_, matcher), M::Matcher) => matcher
                .map_or(Value::NilPointer("*sem.EnumMatcher"), |id| self.at(Node::EnumMatcher(id))),
            _ => return None,
        })
    }

    fn bound_template_field(
        self,
        permutation: &'a Permutation,
        index: u32,
        member: M,
    ) -> Option<Value<'a>> {
        let binding = &permutation.bindings[index as usize];
        match (matches!(binding.target, Target::Entry(..)), member) {
            (false, M::Type) | (true, M::Entry) => Some(self.name(binding, Scope::Concrete)),
            (true, M::TemplateKind) => Some("Number".into()),
            (_, M::Enum | M::Matcher) => None,
            _ => self.template_field(Scope::Overload(permutation.overload), index, member),
        }
    }
}
