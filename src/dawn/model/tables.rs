//! The fields of the packed tables and their rows.

use super::declarations;
use super::object::{Member as M, Node, Object, Scope, Value};
use crate::def::Target;
use crate::gotemplate::Map;

fn offset<'a>(offset: Option<usize>) -> Value<'a> {
    offset.map_or(Value::Int(-1), Value::from)
}

impl<'a> Object<'a> {
    pub(super) fn table_field(self, member: M) -> Option<Value<'a>> {
        let (model, table) = (self.model(), self.language.0.table());
        Some(match (self.node, member) {
            (Node::Table, M::Sem) => self.at(Node::Sem),
            (Node::Table, M::TMatchers) => self.matchers(&table.type_matchers),
            (Node::Table, M::NMatchers) => self.matchers(&table.number_matchers),
            (Node::Table, M::TMatcherIndex) => self.matcher_indices(&table.type_matchers),
            (Node::Table, M::NMatcherIndex) => self.matcher_indices(&table.number_matchers),
            (Node::Table, M::MatcherIndices) => {
                Value::list("[]int", table.matcher_indices.iter().copied())
            }
            (Node::Table, M::ConstEvalFunctions) => {
                Value::list("[]string", table.const_eval_functions.iter().map(|name| &**name))
            }
            (Node::Table, M::Templates) => {
                self.list("[]gen.Template", (0..table.templates.len()).map(Node::TemplateRow))
            }
            (Node::Table, M::Parameters) => {
                self.list("[]gen.Parameter", (0..table.parameters.len()).map(Node::ParameterRow))
            }
            (Node::Table, M::Overloads) => {
                self.list("[]gen.Overload", (0..table.overloads.len()).map(Node::OverloadRow))
            }
            (Node::Table, _) => {
                self.list("[]gen.Intrinsic", self.group(member)?.map(Node::IntrinsicRow))
            }

            (Node::TemplateRow(row), M::Name) => Value::from(&*table.templates[row].name),
            (Node::TemplateRow(row), M::Kind) => Value::from(&*table.templates[row].kind),
            (Node::TemplateRow(row), M::MatcherIndicesOffset) => {
                offset(table.templates[row].matcher_indices)
            }

            (Node::ParameterRow(row), M::Usage) => Value::from(&*table.parameters[row].usage),
            (Node::ParameterRow(row), M::IsConst) => table.parameters[row].is_const.into(),
            (Node::ParameterRow(row), M::MatcherIndicesOffset) => {
                offset(table.parameters[row].matcher_indices)
            }

            (Node::OverloadRow(row), _) => {
                let row = &table.overloads[row];
                match member {
                    M::NumParameters => row.parameter_count.into(),
                    M::NumExplicitTemplates => row.explicit_template_count.into(),
                    M::NumTemplates => row.template_count.into(),
                    M::TemplatesOffset => offset(row.templates),
                    M::ParametersOffset => offset(row.parameters),
                    M::ReturnMatcherIndicesOffset => offset(row.return_matcher_indices),
                    M::ConstEvalFunctionOffset => offset(row.const_eval_function),
                    M::CanBeUsedInStage => self.at(Node::Stages(&row.stages)),
                    M::MustUse => row.must_use.into(),
                    M::MemberFunction => row.is_member_function.into(),
                    M::IsDeprecated => row.is_deprecated.into(),
                    M::Kind => row.kind.name().into(),
                    _ => return None,
                }
            }

            (Node::IntrinsicRow(id), M::Name) => Value::from(&*model[id].name),
            (Node::IntrinsicRow(id), M::NumOverloads) => model[id].overloads.len().into(),
            (Node::IntrinsicRow(id), M::OverloadsOffset) => {
                self.at(Node::Offset(table.intrinsic_offsets[id.0 as usize]))
            }
            (Node::IntrinsicRow(id), M::OverloadDescriptions) => Value::list(
                "[]string",
                model[id].overloads.iter().map(|&id| declarations::describe(&model[id].decl)),
            ),
            _ => return None,
        })
    }

    /// The slots of template parameters are nil.
    pub fn matchers(self, targets: &[Target]) -> Value<'a> {
        let named = targets.iter().map(|&target| match target {
            Target::Template(_) => Value::Nil,
            _ => self.target(target, Scope::Concrete),
        });
        Value::list("[]sem.Named", named)
    }

    fn matcher_indices(self, targets: &[Target]) -> Value<'a> {
        let indices = Map::new("map[sem.Named]int");
        for (index, &target) in
            targets.iter().enumerate().filter(|(_, target)| !matches!(target, Target::Template(_)))
        {
            indices.put(&self.target(target, Scope::Concrete), &index.into());
        }
        Value::Map(indices)
    }
}
