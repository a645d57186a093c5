//! What defgen accepts in a `.def` file and Dawn's own generator refuses. Dawn's build still runs it.

use super::knowledge::KNOWN;
use super::tokens::{Token, tokens};
use super::*;
use crate::base::{Diagnostic, HashSet, paths};
use crate::def::syntax::ast::{self, MatcherOption, Text};
use crate::def::{Bearer, Model, Overload, Target, Template, TemplateKind, Ty, TypeId};

const ODD_SPACES: [char; 4] = ['\u{b}', '\u{c}', '\u{a0}', '\u{feff}'];

/// A checkout without Dawn's generator has no such findings.
pub fn check(inputs: &Inputs, focus: &[&Language]) -> Result<Vec<Finding>> {
    let Some(parser) = inputs.optional(&KNOWN.syntax.parser, None)? else { return Ok(Vec::new()) };
    let knows_implicit = parser.text.contains(&KNOWN.syntax.knows_implicit);
    let resolver = inputs.optional(&KNOWN.syntax.resolver, None)?;
    let names_constants =
        resolver.is_some_and(|it| it.text.contains(&KNOWN.syntax.names_constants));
    let mut checker = Checker { inputs, knows_implicit, names_constants, findings: Vec::new() };
    let mut seen = HashSet::default();
    for Language { model, .. } in focus.iter().copied() {
        let mut imported = HashSet::default();
        for text in model.texts.iter().filter(|text| !text.source.is_built_in()) {
            // What is imported twice depends on the language, and all else on the file alone.
            checker.imports(text, &mut imported);
            if seen.insert(&text.source.path) {
                checker.spacing(text);
                checker.punctuation(text);
            }
        }
        checker.declarations(model);
    }
    Ok(checker.findings)
}

/// The Tera templates, whose outputs Dawn's generator leaves out without a word.
pub fn skipped_templates(inputs: &Inputs, checkout: &Checkout) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let folders = checkout.sources.iter().filter(|_| inputs.exists(&KNOWN.syntax.parser));
    for folder in folders {
        for path in inputs.list(folder)?.iter().filter(|path| path.ends_with(".tera")) {
            let at = inputs.source(path)?.span(0..0);
            let message = "Dawn's own generator skips a Tera template, and so omits its output";
            let warning = Diagnostic::warning(DAWN_SYNTAX, message).at(&at).help(format!(
                "once GN, Bazel and the presubmit run defgen, allow `{DAWN_SYNTAX}` in defgen.toml"
            ));
            findings.push(Finding::new(warning, path, &at));
        }
    }
    Ok(findings)
}

struct Checker<'a> {
    inputs: &'a Inputs,
    knows_implicit: bool,
    names_constants: bool,
    findings: Vec<Finding>,
}

impl Checker<'_> {
    fn refuse(&mut self, at: &Span, what: &str, help: &str) {
        let warning =
            Diagnostic::warning(DAWN_SYNTAX, format!("Dawn's own generator refuses {what}"));
        self.findings.push(Finding::new(warning.at(at).help(help), at.text(), at));
    }

    /// As `refuse`, for a place that is mended by writing `replacement` there.
    fn replace(&mut self, at: &Span, what: &str, help: &str, replacement: &str) {
        self.refuse(at, what, help);
        let last = self.findings.last_mut().expect("it was just added");
        last.warning.replacement = Some(replacement.to_owned());
    }

    fn imports(&mut self, text: &Text, imported: &mut HashSet<Option<String>>) {
        let source = &text.source;
        for start in memchr::memmem::find_iter(source.text.as_bytes(), "import") {
            let mut next = tokens(&source.text[start..]).map(|token| token.range());
            let (Some(keyword), Some(string)) = (next.next(), next.next()) else { continue };
            let at = source.span(start + string.start..start + string.end);
            if keyword.len() != "import".len()
                || !at.text().starts_with('"')
                || is_in_comment(text, start)
            {
                continue;
            }
            let path = at.text().trim_matches('"');
            if path.contains('\\') || !self.inputs.exists(path) {
                let help = "write the path from the root of the checkout, with `/`";
                self.refuse(&at, "an import that it cannot find", help);
            } else if !imported.insert(paths::join("", path)) {
                self.refuse(&at, "a file that is imported twice", "keep one of the imports");
            }
        }
    }

    /// What stands between the tokens.
    fn spacing(&mut self, text: &Text) {
        let source = &text.source;
        // The mark is gone from the decoded text.
        let bytes = self.inputs.bytes(&source.path).unwrap_or_default();
        if bytes.starts_with("\u{feff}".as_bytes()) {
            let help = "save the file as UTF-8 without one";
            self.refuse(&source.span(0..0), "a byte order mark", help);
        }
        for comment in text.comments.iter().filter(|it| source.text[it.start..].starts_with("/*")) {
            let at = source.span(comment.start..comment.start + 2);
            self.refuse(&at, "a `/* */` comment", "use `//`");
        }
        for (start, space) in source.text.match_indices(ODD_SPACES) {
            if !is_in_comment(text, start) {
                let at = source.span(start..start + space.len());
                self.replace(&at, "this kind of space", "use a plain space", " ");
            }
        }
    }

    fn punctuation(&mut self, text: &Text) {
        let source = &text.source;
        let all: Vec<Token> = tokens(&source.text).collect();
        let text_at =
            |index: Option<usize>| index.and_then(|it| all.get(it)).map_or("", |it| it.text);
        let is_plain = |c: char| c.is_alphanumeric() || c == '_' || ODD_SPACES.contains(&c);
        // The brackets that are open, each with whether a comma may end it.
        let mut open: Vec<(&str, bool)> = Vec::new();
        for (index, token) in all.iter().enumerate() {
            let [earlier, before] = [2, 1].map(|back| text_at(index.checked_sub(back)));
            let after = text_at(Some(index + 1));
            let is_operator = before == "op" || (earlier == "op" && before == token.text);
            let at = || source.span(token.range());
            match token.text {
                "<" | ">" if is_operator => {}
                ">" if before == "-" => {}
                "(" | "[" | "{" | "<" => {
                    if earlier == "@" && after == ")" {
                        let both = source.span(token.start..all[index + 1].range().end);
                        self.replace(&both, "empty brackets after an attribute", "remove them", "");
                    } else if token.text == "[" && self.knows_implicit {
                        let help = "put `implicit(…)` before the keyword";
                        self.refuse(&at(), "`[…]` for implicit parameters", help);
                    }
                    let declares = matches!(earlier, "fn" | "op" | "ctor" | "conv" | "type");
                    let lists_templates = token.text == "[" || (token.text == "<" && declares);
                    open.push((token.text, lists_templates || before == "implicit"));
                }
                ")" | "]" | "}" | ">" => {
                    if source.text[token.start..].starts_with(">>") {
                        self.replace(
                            &at(),
                            "`>>`, which it takes for a shift",
                            "write `> >`",
                            "> ",
                        );
                    }
                    open.pop();
                }
                "," => match open.last() {
                    Some(("{", _)) => {
                        self.replace(&at(), "a comma between enum entries", "remove it", " ")
                    }
                    Some((_, false)) if matches!(after, ")" | ">") => {
                        self.replace(&at(), "a comma at the end of this list", "remove it", "")
                    }
                    _ => {}
                },
                "implicit" if !self.knows_implicit => {
                    self.refuse(&at(), "`implicit(…)` in this revision", "put `[…]` after the name")
                }
                word if token.is_word() && !word.chars().all(is_plain) => {
                    self.refuse(&at(), "this name", "use only letters, digits and `_`")
                }
                _ => {}
            }
        }
    }

    fn declarations(&mut self, model: &Model) {
        for each in &model.enums {
            self.attributes(&each.decl.attributes, Bearer::Enum);
            each.decl.entries.iter().for_each(|it| self.attributes(&it.attributes, Bearer::Entry));
        }
        for (id, ty) in (0..).map(TypeId).zip(&model.types) {
            self.attributes(&ty.decl.attributes, Bearer::Type);
            ty.templates.iter().for_each(|template| self.early_constraint(id, template));
        }

        let of_types = model.type_matchers.iter().map(|each| &each.decl);
        let matchers = of_types.chain(model.enum_matchers.iter().map(|each| &each.decl));
        let names: HashSet<_> = matchers.clone().map(|each| each.name.text()).collect();
        for option in matchers.flat_map(|matcher| &matcher.options) {
            if let MatcherOption::Type(ty) = option
                && names.contains(ty.name.text())
            {
                self.refuse(&ty.name, "a matcher among a matcher's options", "list its options");
            }
        }

        for overload in &model.overloads {
            let decl = &overload.decl;
            self.attributes(&decl.attributes, Bearer::Function);
            for parameter in &decl.parameters {
                self.attributes(&parameter.attributes, Bearer::Parameter);
                let is_const = parameter.attributes.iter().any(|it| it.name.text() == "const");
                if self.names_constants && is_const && parameter.name.is_none() {
                    self.refuse(
                        &parameter.ty.name,
                        "a `@const` parameter without a name",
                        "name it",
                    );
                }
            }
            let constraints = decl.explicit.iter().chain(&decl.implicit);
            let constraints = constraints.filter_map(|each| each.constraint.as_ref());
            let types = decl.parameters.iter().map(|each| &each.ty).chain(&decl.returns);
            types.chain(constraints).for_each(|ty| self.literals(ty));
            self.constrained_arguments(model, overload);
        }
    }

    fn attributes(&mut self, attributes: &[ast::Attribute], bearer: Bearer) {
        for ast::Attribute { name, values } in attributes {
            if !bearer.built_in().contains(&name.text()) {
                self.refuse(name, "an attribute that only the rules declare", "remove it");
            }
            let stages = values.iter().map(|value| &value.span).filter(|_| name.text() == "stage");
            for stage in
                stages.filter(|it| !KNOWN.syntax.stages.iter().any(|known| known == it.text()))
            {
                self.refuse(stage, "a stage that only the rules name", "remove it");
            }
        }
    }

    /// Dawn's generator resolves the types in order, and before any matcher.
    fn early_constraint(&mut self, owner: TypeId, template: &Template) {
        let is_unknown = |ty: &Ty| match ty.target {
            Target::Type(id) => id > owner,
            Target::TypeMatcher(_) | Target::EnumMatcher(_) => true,
            _ => false,
        };
        if matches!(template.kind, TemplateKind::Enum(_, Some(_)))
            || template.constraint().is_some_and(|ty| ty.any(&is_unknown))
        {
            let what = "a type whose parameter is constrained by a matcher or a later type";
            self.refuse(&template.span, what, "constrain it in the overloads instead");
        }
    }

    fn literals(&mut self, ty: &ast::TypeName) {
        if ty.name.text().starts_with(|first: char| first.is_ascii_digit()) {
            let help = "use a template parameter, or a type that stands for this size";
            self.refuse(&ty.name, "a number as a template argument", help);
        }
        ty.arguments.iter().for_each(|argument| self.literals(argument));
    }

    /// Where a type constrains its parameter, Dawn's generator wants that very constraint, and no part of it.
    fn constrained_arguments(&mut self, model: &Model, overload: &Overload) {
        let constraints = overload.templates.iter().filter_map(Template::constraint);
        let types = overload.parameters.iter().map(|each| &each.ty).chain(&overload.returns);
        for ty in types.chain(constraints).flat_map(|ty| ty.walk()) {
            let Target::Type(id) = ty.target else { continue };
            for (template, argument) in model[id].templates.iter().zip(&ty.arguments) {
                let given = match argument.target {
                    Target::Template(index) => overload.templates[index as usize].constraint(),
                    _ => Some(argument),
                };
                if let Some(wanted) = template.constraint()
                    && matches!(wanted.target, Target::Type(_))
                    && given.is_some_and(|given| given.target != wanted.target)
                {
                    let help =
                        format!("use a template parameter that is constrained by `{wanted}`");
                    self.refuse(&overload.decl.name, &format!("`{argument}` in `{ty}`"), &help);
                }
            }
        }
    }
}

fn is_in_comment(text: &Text, byte: usize) -> bool {
    let next = text.comments.partition_point(|comment| comment.end <= byte);
    text.comments.get(next).is_some_and(|comment| comment.contains(&byte))
}
