//! Lays a language out as the table that the runtime reads.

use super::pool::{Pool, Texts};
use super::runtime::table::{self, Callee, Form, Intrinsic, Table, Test, TestId};
use super::runtime::types::{MAX_WORDS, VARIABLE, Word};
use super::symbols::{Named, Symbol, Symbols, kind};
use crate::base::{Diagnostic, Diagnostics, HashMap, Result};
use crate::def::{DisplayPart, EnumId, Group, OverloadId, Type};
use crate::derive::Language;
use crate::derive::aliases::Sort;
use indexmap::{IndexMap, IndexSet};

pub struct Builder<'a> {
    pub language: &'a Language,
    pub symbols: &'a Symbols<'a>,
    pub texts: Texts,
    pub words: Pool<Word>,
    pub tests: IndexSet<Test>,
    /// By the pattern's address.
    pub pattern_tests: HashMap<usize, TestId>,
    pub variables: Pool<table::Variable>,
    pub parameters: Pool<table::Parameter>,
    pub attributes: Pool<table::Attribute>,
    pub limits: Pool<table::Limit>,
    conversions: Pool<table::Conversion>,
}

pub fn form(group: Group) -> Form {
    match group {
        Group::Builtins => Form::Function,
        Group::UnaryOperators | Group::BinaryOperators => Form::Operator,
        Group::ConstructorsAndConverters => Form::Constructor,
    }
}

/// The table without shortcuts. Its first intrinsics are the functions, in the order of `BuiltinFn`.
pub fn build(language: &Language, symbols: &Symbols) -> Result<Table> {
    let model = &language.model;
    let mut builder = Builder {
        language,
        symbols,
        texts: Texts::default(),
        words: Pool::default(),
        tests: IndexSet::from([Test::Any]),
        pattern_tests: HashMap::default(),
        variables: Pool::default(),
        parameters: Pool::default(),
        attributes: Pool::default(),
        limits: Pool::default(),
        conversions: Pool::default(),
    };
    let mut errors = Diagnostics::default();
    let symbols = symbols.all.iter().filter_map(|symbol| errors.absorb(builder.symbol(symbol)));
    let mut table = Table { symbols: symbols.collect(), ..Table::default() };

    // The unary and the binary operator of one symbol are one intrinsic here.
    let mut by_name: IndexMap<_, Vec<OverloadId>> = IndexMap::new();
    for intrinsic in Group::ALL.into_iter().flat_map(|group| model.group(group)) {
        by_name
            .entry((form(intrinsic.group), &*intrinsic.name))
            .or_default()
            .extend(&intrinsic.overloads);
    }
    table.slots = vec![0; (4 * by_name.len()).next_power_of_two()];
    for ((form, name), overloads) in by_name {
        let first = table.overloads.len() as u32;
        let mut parameters = overloads.iter().flat_map(|&id| &model[id].parameters);
        let has_const_parameter = parameters.any(|parameter| parameter.is_const);
        let (key, hash) = table::key_and_hash(name.as_bytes());
        for id in overloads {
            table.overloads.extend(errors.absorb(builder.overload(id)).into_iter().flatten());
        }
        let (count, size) = (table.overloads.len() as u32 - first, table.slots.len());
        table.intrinsics.push(Intrinsic {
            key,
            name: builder.texts.add(name),
            length: name.len() as u32,
            first,
            count,
            start: 0,
            covered: 0,
            form,
            has_const_parameter,
        });
        let mut slots = (hash % size..).map(|slot| slot % size);
        let free = slots.find(|&slot| table.slots[slot] == 0).expect("most slots are free");
        table.slots[free] = table.intrinsics.len() as u32;
    }

    let enums = (0..model.enums.len() as u32).map(|index| Sort::Entry(EnumId(index)));
    let sorts = [Sort::Type, Sort::Number].into_iter().chain(enums);
    table.kinds = sorts.map(|sort| builder.texts.add(&sort.noun(model))).collect();
    table.stages =
        language.rules.vocabulary.stages.iter().map(|name| builder.texts.add(name)).collect();
    errors.or(())?;
    builder.finish(table)
}

pub fn callee(table: &Table, intrinsic: &crate::def::Intrinsic) -> Callee {
    table.find(form(intrinsic.group), &intrinsic.name).expect("the table has every intrinsic")
}

impl Builder<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Result<table::Symbol> {
        let (model, rules) = (&self.language.model, &self.language.rules);
        let (mut sort, mut display, mut meaning) = (Sort::Type, String::new(), Vec::new());
        match symbol.named {
            Named::Type(id) => display = display_format(&model[id]),
            Named::Entry(id, _) => sort = Sort::Entry(id),
            Named::Alias(alias) => {
                let words = self.symbols.words(&alias.ty, |index| vec![VARIABLE | index as Word]);
                let message = || {
                    format!("the alias `{}` has over {MAX_WORDS} names and numbers", symbol.name)
                };
                meaning = words.ok_or_else(|| Diagnostic::error(message()))?;
            }
        }
        let mut inner = rules.elements.iter().chain(&rules.wrappers);
        let inner = inner
            .find(|rule| rule.id == *symbol.name && rule.body < symbol.sorts.len().min(MAX_WORDS));
        Ok(table::Symbol {
            name: self.texts.add(&symbol.name),
            display: self.texts.add(&display),
            word: symbol.word,
            kind: kind(sort),
            arguments: self.words.add(&Vec::from_iter(symbol.sorts.iter().copied().map(kind))),
            meaning: self.words.add(&meaning),
            conversions: self.conversions.add(&symbol.conversions),
            inner: inner.map_or(0, |rule| rule.body as u8 + 1),
        })
    }

    fn finish(self, table: Table) -> Result<Table> {
        if self.conversions.overflowed
            || self.attributes.overflowed
            || self.limits.overflowed
            || self.words.overflowed
            || self.parameters.overflowed
            || self.variables.overflowed
        {
            let error = Diagnostic::error(format!(
                "`{}` is too large for the resolver",
                self.language.name
            ));
            let limits = "a type has at most 255 conversions, and an overload 255 attributes and `[stages]` rules";
            return Err(error.note(limits).into());
        }
        Ok(Table {
            texts: self.texts.0.into_iter().collect(),
            conversions: self.conversions.rows,
            words: self.words.rows,
            tests: self.tests.into_iter().collect(),
            variables: self.variables.rows,
            parameters: self.parameters.rows,
            attributes: self.attributes.rows,
            limits: self.limits.rows,
            ..table
        })
    }
}

/// Its `@display`, as [`table::Symbol::display`] holds it.
fn display_format(ty: &Type) -> String {
    let parts = ty.display.iter().map(|part| match part {
        DisplayPart::Text(text) => Some(text.clone()).filter(|text| !text.contains(['{', '}'])),
        DisplayPart::Template(name) => {
            let (letter, _) =
                ('a'..='z').zip(&ty.templates).find(|(_, each)| *each.name == **name)?;
            Some(format!("{{{letter}}}"))
        }
    });
    parts.collect::<Option<_>>().unwrap_or_default()
}
