//! The schema of Tint's packed tables. An offset is absent where its list is empty.

use super::outline::schema;
use super::{Text, list};
use crate::def::{Model, Target};
use crate::derive::table;

schema! {
    /// The tables that Tint resolves overloads with.
    pub struct Table {
        /// By name. The first slots have none: they stand for an overload's template parameters.
        pub type_matchers: Vec<Option<Text>>,
        /// The same for numbers and enums. A literal number is named by its digits.
        pub number_matchers: Vec<Option<Text>>,
        pub matcher_indices: Vec<usize>,
        pub const_eval_functions: Vec<Text>,
        pub templates: Vec<TemplateRow>,
        pub parameters: Vec<ParameterRow>,
        pub overloads: Vec<OverloadRow>,
    }

    /// A row of [`Table::templates`].
    pub struct TemplateRow {
        pub name: Text,
        /// `Type`, `Number` or the name of an enum.
        pub kind: Text,
        pub matcher_indices: Option<usize>,
    }

    /// A row of [`Table::parameters`].
    pub struct ParameterRow {
        /// The parameter's name.
        pub usage: Text,
        pub is_const: bool,
        pub matcher_indices: Option<usize>,
    }

    /// A row of [`Table::overloads`].
    pub struct OverloadRow {
        pub kind: &'static str,
        pub stages: Vec<Text>,
        pub must_use: bool,
        pub is_member_function: bool,
        pub is_deprecated: bool,
        pub parameter_count: usize,
        pub explicit_template_count: usize,
        pub template_count: usize,
        pub templates: Option<usize>,
        pub parameters: Option<usize>,
        pub return_matcher_indices: Option<usize>,
        pub const_eval_function: Option<usize>,
    }
}

impl Table {
    pub(super) fn of(model: &Model, table: &table::Table) -> Self {
        let matcher = |target: &Target| match *target {
            Target::Type(id) => Some(model[id].name.clone()),
            Target::TypeMatcher(id) => Some(model[id].name.clone()),
            Target::EnumMatcher(id) => Some(model[id].name.clone()),
            Target::Number(number) => Some(number.to_string().into()),
            _ => None,
        };
        Self {
            type_matchers: list(&table.type_matchers, matcher),
            number_matchers: list(&table.number_matchers, matcher),
            matcher_indices: table.matcher_indices.clone(),
            const_eval_functions: table.const_eval_functions.clone(),
            templates: list(&table.templates, |row| TemplateRow {
                name: row.name.clone(),
                kind: row.kind.clone(),
                matcher_indices: row.matcher_indices,
            }),
            parameters: list(&table.parameters, |row| ParameterRow {
                usage: row.usage.clone(),
                is_const: row.is_const,
                matcher_indices: row.matcher_indices,
            }),
            overloads: list(&table.overloads, |row| OverloadRow {
                kind: row.kind.name(),
                stages: list(row.stages.iter(), Text::from),
                must_use: row.must_use,
                is_member_function: row.is_member_function,
                is_deprecated: row.is_deprecated,
                parameter_count: row.parameter_count,
                explicit_template_count: row.explicit_template_count,
                template_count: row.template_count,
                templates: row.templates,
                parameters: row.parameters,
                return_matcher_indices: row.return_matcher_indices,
                const_eval_function: row.const_eval_function,
            }),
        }
    }
}
