//! Resolves `fn`, `op`, `ctor` and `conv` declarations.

use super::attributes::Attributes;
use super::scope::{Locals, Resolver, declared_twice};
use super::*;
use crate::base::{Diagnostic, limits, names};
use ast::Kind;

/// The operators that Tint's tables have a slot for, in its order, each with its name in identifiers.
pub const UNARY_OPERATORS: [(&str, &str); 5] =
    [("!", "Not"), ("~", "Complement"), ("-", "Minus"), ("*", "Star"), ("&", "And")];
pub const BINARY_OPERATORS: [(&str, &str); 18] = [
    ("+", "Plus"),
    ("-", "Minus"),
    ("*", "Star"),
    ("/", "Divide"),
    ("%", "Modulo"),
    ("^", "Xor"),
    ("&", "And"),
    ("|", "Or"),
    ("&&", "LogicalAnd"),
    ("||", "LogicalOr"),
    ("==", "Equal"),
    ("!=", "NotEqual"),
    ("<", "LessThan"),
    (">", "GreaterThan"),
    ("<=", "LessThanEqual"),
    (">=", "GreaterThanEqual"),
    ("<<", "ShiftLeft"),
    (">>", "ShiftRight"),
];

impl Resolver<'_> {
    /// Adds the overload to the model, unless it has a mistake.
    pub fn overload(&mut self, decl: ast::Intrinsic) {
        let span = decl.span.clone();
        let Some((group, mut overload)) = self.resolve_overload(decl) else {
            return self.model.leave_out(&span);
        };
        let name: Name = overload.name().into();
        let intrinsics = &mut self.model.intrinsics;
        overload.intrinsic = *self.intrinsics.entry((group, name.clone())).or_insert_with(|| {
            intrinsics.push(Intrinsic { name, group, overloads: Vec::new() });
            IntrinsicId(intrinsics.len() as u32 - 1)
        });
        intrinsics[overload.intrinsic.0 as usize]
            .overloads
            .push(OverloadId(self.model.overloads.len() as u32));
        self.model.overloads.push(overload);
    }

    fn resolve_overload(&mut self, decl: ast::Intrinsic) -> Option<(Group, Overload)> {
        if decl.parameters.len() > limits::PARAMETERS {
            let message = format!(
                "`{}` has more parameters than the limit of {}",
                decl.name.text(),
                limits::PARAMETERS
            );
            return self.fail(Diagnostic::error(message).at(&decl.name));
        }
        let group = self.group(&decl);

        let mut attributes = Attributes::check(
            &decl.attributes,
            Bearer::Function,
            self.vocabulary,
            &mut self.errors,
        );
        let (stages, own) = (attributes.stages(), attributes.own());
        let [must_use, is_member_function, is_deprecated] =
            ["must_use", "member_function", "deprecated"].map(|name| attributes.flag(name));
        let const_eval = attributes.const_eval(match decl.kind {
            Kind::Builtin | Kind::Operator => decl.name.text(),
            Kind::Constructor => "Ctor",
            Kind::Converter => "Conv",
        });
        let unmet = [
            (attributes.find("must_use").filter(|_| decl.returns.is_none()), "a return type"),
            (
                attributes.find("member_function").filter(|_| decl.parameters.is_empty()),
                "a parameter for its object",
            ),
        ];
        for (name, need) in
            unmet.iter().filter_map(|(attribute, need)| Some((&attribute.as_ref()?.name, need)))
        {
            let message = format!("`@{}` needs `{}` to have {need}", name.text(), decl.name.text());
            self.errors.push(Diagnostic::error(message).at(name));
        }

        // Implicit templates are declared first, since explicit ones may mention them.
        let implicit = (decl.explicit.len()..).zip(&decl.implicit);
        let locals = self.locals(implicit.chain(decl.explicit.iter().enumerate()))?;
        let parameters: Vec<_> =
            (0..decl.parameters.len()).map(|index| self.parameter(&decl, index, &locals)).collect();
        let returns = match &decl.returns {
            Some(written) => Some(self.return_type(written, &locals)?),
            None => None,
        };
        let overload = Overload {
            intrinsic: IntrinsicId(0),
            templates: locals.templates.into_iter().collect::<Option<_>>()?,
            parameters: parameters.into_iter().collect::<Option<_>>()?,
            returns,
            stages,
            must_use,
            is_member_function,
            is_deprecated,
            const_eval,
            attributes: own,
            decl,
        };
        Some((group?, overload))
    }

    fn group(&mut self, decl: &ast::Intrinsic) -> Option<Group> {
        let (name, count) = (decl.name.text(), decl.parameters.len());
        let (unary, binary) = (UNARY_OPERATORS.map(|it| it.0), BINARY_OPERATORS.map(|it| it.0));
        let (is_unary, is_binary) = (unary.contains(&name), binary.contains(&name));
        let takes = |wanted: &str| {
            let has = names::count(count, "parameter");
            Diagnostic::error(format!(
                "`{} {name}` has {has}, but takes {wanted}",
                decl.kind.keyword()
            ))
        };
        let error = match (decl.kind, count) {
            (Kind::Builtin, _) => return Some(Group::Builtins),
            (Kind::Constructor, _) | (Kind::Converter, 1) => {
                return Some(Group::ConstructorsAndConverters);
            }
            (Kind::Converter, _) => takes("one"),
            (Kind::Operator, 1) if is_unary => return Some(Group::UnaryOperators),
            (Kind::Operator, 2) if is_binary => return Some(Group::BinaryOperators),
            _ if is_unary && is_binary => takes("one or two"),
            _ if is_unary => takes("one"),
            _ if is_binary => takes("two"),
            _ => {
                let error = Diagnostic::error(format!("`{name}` is not an operator"))
                    .note(format!("unary: {}; binary: {}", unary.join(" "), binary.join(" ")));
                if name == "=" {
                    syntax::replacing(error.help("did you mean `==`?"), "==")
                } else {
                    error
                }
            }
        };
        self.fail(error.at(&decl.name))
    }

    fn parameter(
        &mut self,
        owner: &ast::Intrinsic,
        index: usize,
        locals: &Locals,
    ) -> Option<Parameter> {
        let decl = &owner.parameters[index];
        let mut attributes = Attributes::check(
            &decl.attributes,
            Bearer::Parameter,
            self.vocabulary,
            &mut self.errors,
        );
        let (is_const, test_value) = (attributes.flag("const"), attributes.test_value());
        let attributes = attributes.own();
        let mut earlier =
            owner.parameters[..index].iter().filter_map(|parameter| parameter.name.as_ref());
        if let Some(name) = &decl.name
            && let Some(first) = earlier.find(|first| first.text() == name.text())
        {
            self.errors.push(declared_twice(name, first));
        }
        let name = decl.name.as_ref().map_or_else(Name::default, |name| name.text().into());
        Some(Parameter {
            name,
            ty: self.type_name(&decl.ty, locals)?,
            is_const,
            test_value,
            attributes,
        })
    }

    fn return_type(&mut self, written: &ast::TypeName, locals: &Locals) -> Option<Ty> {
        let ty = self.type_name(written, locals)?;
        if let Target::TypeMatcher(_) = ty.target {
            let error = Diagnostic::error(format!("the matcher `{ty}` cannot be a return type"))
                .at(&written.name);
            return self.fail(
                error.help(format!("name it first, as in `implicit(T: {ty})`, and return `T`")),
            );
        }
        Some(ty)
    }
}
