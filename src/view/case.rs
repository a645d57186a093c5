//! The schema of a conformance test.

use super::language::attributes;
use super::list;
use super::outline::schema;
use super::test::{Argument, Test, TestViews};
use crate::conformance::Case;
use crate::def::Model;
use crate::def::syntax::ast::Kind;
use crate::rules::Call;
use tera::Value;

schema! {
    /// Has the fields of a permutation, so that the two kinds of template can share components.
    pub struct ConformanceTest {
        #[serde(flatten)]
        pub test: Test,
        /// `accept` or `reject`.
        pub verdict: &'static str,
        /// Whether the overload gives a value. A call that must be refused has no `result`.
        pub has_result: bool,
    }
}

impl TestViews<'_> {
    pub fn case(&mut self, model: &Model, case: &Case) -> Value {
        let overload = &model[case.overload];
        let arguments = case.call.arguments.iter().enumerate();
        let parameters = list(arguments, |(index, (ty, is_const))| {
            let declared = overload.parameters.get(index);
            let test_value = declared.map_or(1.0, |each| each.test_value);
            Argument {
                name: declared.map(|each| each.name.clone()).unwrap_or_default(),
                r#type: self.spelled(ty, test_value),
                is_const: *is_const,
                test_value,
                attributes: declared.map(|each| attributes(&each.attributes)).unwrap_or_default(),
            }
        });
        // A call uses the types that it converts to, and a constructor its own even where it is refused.
        let constructed = overload.returns.as_ref().filter(|_| overload.decl.kind != Kind::Builtin);
        let types = [case.call.types(), case.parameters.clone()].concat();
        let call = Call::bound(overload, &types, case.returns.as_ref().or(constructed));
        let test = Test {
            builtin: overload.name().into(),
            hash: case.hash.as_str().into(),
            signature: case.text.as_str().into(),
            stages: self.memo.stages.of(&case.stages),
            is_member_function: overload.is_member_function,
            must_use: overload.must_use,
            explicit: list(&case.call.explicit, |ty| self.spelled(ty, 1.0)),
            parameters,
            result: case.returns.as_ref().map(|ty| self.spelled(ty, 1.0)),
            tags: self.shared_tags(call),
            kind: overload.decl.kind.name(),
            attributes: attributes(&overload.attributes),
        };
        let (verdict, has_result) = (case.verdict.folder(), overload.returns.is_some());
        Value::from_serializable(&ConformanceTest { test, verdict, has_result })
    }
}
