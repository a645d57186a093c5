//! Gives each type, alias and enum entry its word, with what the rules say of its conversions.

use super::runtime::table::{Conversion, ENTRIES, Kind, NUMBERS, TYPES};
use super::runtime::types::{ARITY_SHIFT, COMPILE_TIME, INSIDE_SHIFT, MAX_WORDS, NUMBER, Word};
use crate::base::{Diagnostic, Diagnostics, HashMap, Result, names};
use crate::def::{EnumId, Name, Target, Ty, TypeId};
use crate::derive::Language;
use crate::derive::aliases::{Meaning, Sort, keep, unknown_type};

/// What a symbol is the name of.
#[derive(Clone, Copy)]
pub enum Named<'a> {
    Type(TypeId),
    Alias(&'a Meaning),
    Entry(EnumId, u32),
}

pub struct Symbol<'a> {
    pub name: Name,
    pub named: Named<'a>,
    pub word: Word,
    /// What may stand as each of its arguments.
    pub sorts: Vec<Sort>,
    /// By rising rank.
    pub conversions: Vec<Conversion>,
}

pub struct Symbols<'a> {
    /// Sorted by name.
    pub all: Vec<Symbol<'a>>,
    /// A type that an alias replaces has no place.
    places: HashMap<Target, usize>,
}

pub fn kind(sort: Sort) -> Kind {
    match sort {
        Sort::Type => TYPES,
        Sort::Number => NUMBERS,
        Sort::Entry(id) => ENTRIES + id.0,
    }
}

impl<'a> Symbols<'a> {
    pub fn new(language: &'a Language) -> Result<Self> {
        let (model, aliases) = (&language.model, language.aliases());
        let mut all = Vec::new();
        let mut add = |name: &Name, named, sorts| {
            all.push(Symbol { name: name.clone(), named, word: 0, sorts, conversions: Vec::new() });
        };
        for (id, ty) in (0..).map(TypeId).zip(&model.types) {
            if !aliases.by_name.contains_key(&ty.name) {
                add(&ty.name, Named::Type(id), ty.templates.iter().map(Sort::of).collect());
            }
        }
        for (name, meaning) in &aliases.by_name {
            add(
                name,
                Named::Alias(meaning),
                meaning.parameters.iter().map(|(_, sort)| *sort).collect(),
            );
        }
        for (id, each) in (0..).map(EnumId).zip(&model.enums) {
            (0..)
                .zip(&each.entries)
                .for_each(|(index, entry)| add(&entry.name, Named::Entry(id, index), Vec::new()));
        }
        if all.len() > 1 << ARITY_SHIFT {
            let message = format!(
                "`{}` has more types and enum entries than the resolver's limit of {}",
                language.name,
                1 << ARITY_SHIFT
            );
            return Err(Diagnostic::error(message).into());
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));

        let mut places = HashMap::default();
        for (place, symbol) in all.iter_mut().enumerate() {
            // A type with more arguments than this is too large to be made anyway.
            symbol.word = (symbol.sorts.len().min(MAX_WORDS) << ARITY_SHIFT | place) as Word;
            match symbol.named {
                Named::Type(id) => places.insert(Target::Type(id), place),
                Named::Entry(id, index) => places.insert(Target::Entry(id, index), place),
                Named::Alias(_) => None,
            };
        }
        let (mut symbols, mut errors) = (Self { all, places }, aliases.errors.clone());
        symbols.apply_rules(language, &mut errors);
        errors.or(symbols)
    }

    /// `None` for a matcher, a template parameter, an alias, or a number out of range.
    pub fn word(&self, target: Target) -> Option<Word> {
        match target {
            Target::Number(number) => {
                Word::try_from(number).ok().filter(|&n| n < NUMBER).map(|n| n | NUMBER)
            }
            _ => Some(self.all[*self.places.get(&target)?].word),
        }
    }

    /// The words of a type that is free of aliases and matchers. `variable` gives those of a template parameter.
    pub fn words(&self, ty: &Ty, variable: impl Fn(usize) -> Vec<Word>) -> Option<Vec<Word>> {
        let mut words = Vec::new();
        for part in ty.walk() {
            match part.target {
                Target::Template(index) => words.extend(variable(index as usize)),
                target => words.push(self.word(target)?),
            }
        }
        (1..=MAX_WORDS).contains(&words.len()).then_some(words)
    }

    fn apply_rules(&mut self, language: &Language, errors: &mut Diagnostics) {
        let rules = &language.rules;
        for rule in &rules.calls.compile_time {
            if let Some(place) = keep(self.type_named(&rule.id, language), &rule.at, errors) {
                self.all[place].word |= COMPILE_TIME;
            }
        }
        for rule in &rules.converts_inside {
            let place = self.type_named(&rule.id, language).and_then(|place| {
                let sorts = &self.all[place].sorts;
                let fits = sorts.get(rule.body) == Some(&Sort::Type) && rule.body < MAX_WORDS;
                fits.then_some(place).ok_or_else(|| {
                    let has = names::count(sorts.len(), "template argument");
                    Diagnostic::error(format!(
                        "argument {} of `{}` is not a type",
                        rule.body, rule.id
                    ))
                    .note(format!("it has {has}, counted from 0"))
                })
            });
            if let Some(place) = keep(place, &rule.at, errors) {
                self.all[place].word |= (rule.body as Word + 1) << INSIDE_SHIFT;
            }
        }
        for rule in &rules.conversions {
            let Some(from) = keep(self.plain_type_named(&rule.id, language), &rule.at, errors)
            else {
                continue;
            };
            for (name, rank) in &rule.body {
                let to = self.plain_type_named(name, language).and_then(|to| {
                    let message = || format!("`{name}` needs no conversion to itself");
                    (to != from).then_some(to).ok_or_else(|| Diagnostic::error(message()))
                });
                let to = keep(to, &rule.at, errors).map(|to| self.all[to].word);
                self.all[from].conversions.extend(to.map(|to| Conversion { to, rank: rank.get() }));
            }
            self.all[from].conversions.sort_by_key(|each| each.rank);
        }
    }

    /// An alias counts only if it is another name for a type without arguments.
    fn type_named(&self, name: &str, language: &Language) -> Result<usize, Diagnostic> {
        let aliases = language.aliases();
        let target = match aliases.by_name.get(name) {
            Some(Meaning { ty, parameters }) if parameters.len() + ty.arguments.len() > 0 => {
                let error = Diagnostic::error(format!("`{name}` is an alias of `{ty}`"));
                return Err(
                    error.help(format!("give the rule to `{}`, or to its element", ty.name))
                );
            }
            Some(meaning) => Some(meaning.ty.target),
            None => aliases.declared(name).map(Target::Type),
        };
        let place = target.and_then(|target| self.places.get(&target).copied());
        place.ok_or_else(|| unknown_type(name, &language.model))
    }

    fn plain_type_named(&self, name: &str, language: &Language) -> Result<usize, Diagnostic> {
        let place = self.type_named(name, language)?;
        self.all[place].sorts.is_empty().then_some(place).ok_or_else(|| {
            Diagnostic::error(format!(
                "`{name}` has template arguments, so it cannot convert as a whole"
            ))
            .help("convert its element, and name it in `[converts_inside]`")
        })
    }
}
