//! Turns an overload into rows of patterns.
//!
//! A constraint with arguments is written out in place, and each use of a matcher becomes a variable
//! of its own. So no variable's test depends on another, and each can be settled alone.

use super::builder::Builder;
use super::predicates::ANY;
use super::runtime::table::{self, Limit, Run, StageSet, Test, TestId, Variable};
use super::runtime::trial::MAX_OPERANDS;
use super::runtime::types::{self, MAX_WORDS, VARIABLE, Word};
use super::symbols::kind;
use crate::base::{Diagnostic, Result};
use crate::def::{
    AttributeValue, DisplayPart, Overload, OverloadId, OwnAttributes, Target, TemplateKind, Ty,
    TypeId,
};
use crate::derive::aliases::Sort;
use crate::rules::Pattern;

/// The most ways to choose the members of the families in one overload.
const MAX_ROWS: usize = 64;

impl<'a> Builder<'a> {
    /// One row for each choice of members of its families.
    pub fn overload(&mut self, id: OverloadId) -> Result<Vec<table::Overload>> {
        let overload = &self.language.model[id];
        let (mut rows, mut choices) = (Vec::new(), Vec::new());
        loop {
            let templates = vec![None; overload.templates.len()];
            let mut row = Row {
                builder: self,
                overload,
                templates,
                variables: Vec::new(),
                choices,
                chosen: 0,
                is_operand: true,
            };
            let built = row.build(id).filter(|_| rows.len() < MAX_ROWS);
            rows.push(built.ok_or_else(|| too_large(overload))?);
            choices = row.choices;
            while choices.pop_if(|(choice, last)| choice == last).is_some() {}
            match choices.last_mut() {
                Some((choice, _)) => *choice += 1,
                None => return Ok(rows),
            }
        }
    }

    fn attribute_rows(&mut self, attributes: &OwnAttributes) -> Run {
        let rows = attributes.iter().map(|(name, value)| {
            let text = match value {
                AttributeValue::Flag(_) => String::new(),
                AttributeValue::Text(text) => text.to_string(),
                AttributeValue::Integer(number) => number.to_string(),
                AttributeValue::Fraction(number) => number.to_string(),
            };
            table::Attribute { name: self.texts.add(name), value: self.texts.add(&text) }
        });
        let rows: Vec<_> = rows.collect();
        self.attributes.add(&rows)
    }

    fn stage_set(&self, has: impl Fn(&str) -> bool) -> StageSet {
        let stages = self.language.rules.vocabulary.stages.iter().enumerate();
        stages.filter(|(_, name)| has(name)).fold(0, |set, (bit, _)| set | 1 << bit)
    }

    fn limit_rows(&mut self, overload: &Overload) -> Run {
        let rules = self.language.rules.stages.iter().map(|rule| &rule.body);
        let rows = rules.filter(|rule| rule.when.matches_names(overload)).map(|rule| {
            let mut test = |wrapper: fn(TestId) -> Test, pattern: &Option<Pattern>| {
                pattern.as_ref().map_or(ANY, |pattern| self.wrap(wrapper, pattern))
            };
            // Wrapped, so that even `*` is not taken for the absence of a condition.
            let itself = |test| Test::Both(ANY, test);
            Limit {
                parameter: test(itself, &rule.when.parameter),
                contains: test(Test::Anywhere, &rule.when.contains),
                uses: test(Test::Anywhere, &rule.when.uses),
                returns: test(itself, &rule.when.returns),
                stages: self.stage_set(|stage| rule.only.iter().any(|name| name == stage)),
            }
        });
        let rows: Vec<_> = rows.collect();
        self.limits.add(&rows)
    }

    /// The pattern of the `[expand]` rule for this type.
    fn placeholder(&self, id: TypeId) -> Option<&'a Pattern> {
        let name = &self.language.model[id].name;
        self.language.rules.expand.iter().find(|rule| rule.id == **name).map(|rule| &rule.body)
    }
}

fn too_large(overload: &Overload) -> Diagnostic {
    Diagnostic::error(format!("this overload of `{}` is too large for the resolver", overload.name()))
        .at(&overload.decl.name)
        .note(format!(
            "the limits are {MAX_WORDS} names and numbers in a type with its constraints written out, \
             {MAX_OPERANDS} parameters, {MAX_OPERANDS} template parameters and matchers, and {MAX_ROWS} choices from families"
        ))
        .help("simplify it, or choose `outputs` without `cpp` and `rust`")
}

/// One row in the making. Its functions give `None` past a limit.
struct Row<'r, 'a> {
    builder: &'r mut Builder<'a>,
    overload: &'a Overload,
    /// The pattern of each template parameter that has been met.
    templates: Vec<Option<Vec<Word>>>,
    variables: Vec<Variable>,
    /// For each family in the operands: the member chosen, and the last one to choose.
    choices: Vec<(usize, usize)>,
    chosen: usize,
    is_operand: bool,
}

impl Row<'_, '_> {
    fn build(&mut self, id: OverloadId) -> Option<table::Overload> {
        let (overload, language) = (self.overload, self.builder.language);
        let explicit_count = overload.explicit_templates().len();
        if explicit_count + overload.parameters.len() > MAX_OPERANDS {
            return None;
        }
        (0..explicit_count).try_for_each(|index| self.template(index).map(drop))?;
        let mut parameters = Vec::new();
        for each in &overload.parameters {
            let pattern = self.pattern(&language.expand_aliases(&each.ty), None)?;
            let mut exact = language.rules.calls.exact.iter();
            let is_exact =
                exact.any(|rule| each.attributes.iter().any(|(name, _)| **name == rule.id));
            parameters.push(table::Parameter {
                converts: if is_exact { 0 } else { types::leaf(&pattern) as u8 + 1 },
                is_const: each.is_const,
                attributes: self.builder.attribute_rows(&each.attributes),
                ..self.named(&each.name, &pattern)
            });
        }
        self.is_operand = false;
        let result = match &overload.returns {
            Some(ty) => self.pattern(&language.expand_aliases(ty), None)?,
            None => Vec::new(),
        };
        let templates = overload.templates.iter().enumerate().map(|(index, template)| {
            self.template(index).map(|pattern| self.named(&template.name, &pattern))
        });
        let templates: Vec<_> = templates.collect::<Option<_>>()?;

        let flags = [
            (overload.must_use, table::Overload::MUST_USE),
            (overload.is_member_function, table::Overload::MEMBER_FUNCTION),
            (overload.is_deprecated, table::Overload::DEPRECATED),
        ];
        let builder = &mut *self.builder;
        Some(table::Overload {
            index: id.0,
            explicit_count: explicit_count as u8,
            templates: builder.parameters.add(&templates),
            parameters: builder.parameters.add(&parameters),
            result: builder.words.add(&result),
            variables: builder.variables.add(&self.variables),
            flags: flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum(),
            stages: builder.stage_set(|stage| overload.stages.has(stage)),
            limits: builder.limit_rows(overload),
            attributes: builder.attribute_rows(&overload.attributes),
            evaluator: builder.texts.add(overload.const_eval.as_deref().unwrap_or_default()),
        })
    }

    fn named(&mut self, name: &str, pattern: &[Word]) -> table::Parameter {
        let (name, pattern) = (self.builder.texts.add(name), self.builder.words.add(pattern));
        table::Parameter { name, pattern, converts: 0, is_const: false, attributes: 0 }
    }

    fn template(&mut self, index: usize) -> Option<Vec<Word>> {
        if self.templates[index].is_none() {
            let template = &self.overload.templates[index];
            self.templates[index] = Some(match &template.kind {
                TemplateKind::Type(Some(constraint)) => self.pattern(
                    &self.builder.language.expand_aliases(constraint),
                    Some(&template.name),
                )?,
                TemplateKind::Enum(_, Some(id)) => {
                    let name = self.builder.language.model[*id].name.clone();
                    self.pattern(
                        &Ty::new(name, Target::EnumMatcher(*id), Vec::new()),
                        Some(&template.name),
                    )?
                }
                _ => self.variable(&template.name, Sort::of(template), ANY, "")?,
            });
        }
        self.templates[index].clone()
    }

    /// `name` is that of the template parameter that `ty` constrains.
    fn pattern(&mut self, ty: &Ty, name: Option<&str>) -> Option<Vec<Word>> {
        let (model, symbols) = (&self.builder.language.model, self.builder.symbols);
        let name = name.unwrap_or(&ty.name);
        match ty.target {
            Target::Template(index) => self.template(index as usize),
            Target::TypeMatcher(id) => self.one_of_types(name, &model[id].types),
            Target::EnumMatcher(id) => {
                let entry = |&index| symbols.word(Target::Entry(model[id].enum_id, index));
                let options: Vec<_> = model[id].options.iter().filter_map(entry).collect();
                self.one_of(name, Sort::Entry(model[id].enum_id), options)
            }
            Target::Type(id) if self.builder.placeholder(id).is_some() => {
                self.one_of_types(name, &[id])
            }
            target => {
                let arguments = ty.arguments.iter().map(|argument| self.pattern(argument, None));
                let arguments = arguments.collect::<Option<_>>()?;
                self.compound(target, arguments)
            }
        }
    }

    fn compound(&mut self, head: Target, mut arguments: Vec<Vec<Word>>) -> Option<Vec<Word>> {
        let (symbols, families) = (self.builder.symbols, &self.builder.language.aliases().families);
        if let Target::Type(id) = head
            && let Some(members) = families.get(&id).filter(|_| self.is_operand)
            // The last choice is the family's own name.
            && let Some(member) = members.get(self.choose(members.len()))
        {
            for (name, sort) in &member.parameters[arguments.len()..] {
                arguments.push(self.variable(name, *sort, ANY, "")?);
            }
            return symbols.words(&member.ty, |index| arguments[index].clone());
        }
        let words = [vec![symbols.word(head)?], arguments.concat()].concat();
        (words.len() <= MAX_WORDS).then_some(words)
    }

    fn choose(&mut self, last: usize) -> usize {
        if self.chosen == self.choices.len() {
            self.choices.push((0, last));
        }
        self.chosen += 1;
        self.choices[self.chosen - 1].0
    }

    fn one_of_types(&mut self, name: &str, types: &[TypeId]) -> Option<Vec<Word>> {
        let (language, symbols) = (self.builder.language, self.builder.symbols);
        let model = &language.model;
        let members: Vec<_> =
            types.iter().map(|&id| (id, language.expand_aliases(&model.plain_type(id)))).collect();
        let is_plain = |(id, ty): &(TypeId, Ty)| {
            ty.arguments.is_empty() && self.builder.placeholder(*id).is_none()
        };
        if members.iter().all(is_plain) {
            let options = members.iter().filter_map(|(_, ty)| symbols.word(ty.target));
            return self.one_of(name, Sort::Type, options.collect());
        }
        let tests = members.iter().map(|(id, ty)| match self.builder.placeholder(*id) {
            Some(pattern) => self.builder.pattern_test(pattern),
            None => self.builder.type_test(ty, &[]),
        });
        let tests: Vec<_> = tests.collect();
        let labels = types.iter().map(|&id| match &model[id].display[..] {
            [DisplayPart::Text(text)] => text,
            _ => &*model[id].name,
        });
        let test = self.builder.any_of(&tests);
        self.variable(name, Sort::Type, test, &Vec::from_iter(labels).join(" | "))
    }

    fn one_of(&mut self, name: &str, sort: Sort, options: Vec<Word>) -> Option<Vec<Word>> {
        if options.len() == 1 {
            return Some(options);
        }
        let test = self.builder.one_of(&options);
        let is_listed = matches!(self.builder.tests[test as usize], Test::OneOf(_));
        let label =
            if is_listed { String::new() } else { format!("one of {} names", options.len()) };
        self.variable(name, sort, test, &label)
    }

    fn variable(&mut self, name: &str, sort: Sort, test: TestId, label: &str) -> Option<Vec<Word>> {
        let (name, label) = (self.builder.texts.add(name), self.builder.texts.add(label));
        let index = self.variables.len();
        self.variables.push(Variable { name, kind: kind(sort), test, label });
        (index < MAX_OPERANDS).then(|| vec![VARIABLE | index as Word])
    }
}
