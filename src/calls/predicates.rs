//! Turns matchers and the patterns of the rules into the tests of the table.

use super::builder::Builder;
use super::runtime::table::{Test, TestId};
use super::runtime::types::Word;
use super::symbols::Named;
use crate::def::{Target, Ty};
use crate::rules::{Glob, Pattern};

pub const ANY: TestId = 0;

impl Builder<'_> {
    pub fn test(&mut self, test: Test) -> TestId {
        self.tests.insert_full(test).0 as TestId
    }

    pub fn one_of(&mut self, words: &[Word]) -> TestId {
        let lists: Vec<_> =
            words.chunks(255).map(|chunk| Test::OneOf(self.words.add(chunk))).collect();
        let tests: Vec<_> = lists.into_iter().map(|list| self.test(list)).collect();
        self.any_of(&tests)
    }

    /// Joins by halves, so that long lists stay shallow.
    pub fn any_of(&mut self, tests: &[TestId]) -> TestId {
        match tests {
            [] => self.test(Test::Not(ANY)),
            [only] => *only,
            _ => {
                let (first, second) = tests.split_at(tests.len() / 2);
                let either = Test::Either(self.any_of(first), self.any_of(second));
                self.test(either)
            }
        }
    }

    fn both(&mut self, first: TestId, second: TestId) -> TestId {
        if first == ANY { second } else { self.test(Test::Both(first, second)) }
    }

    /// The first word is one of `heads`, and each argument passes its test.
    fn compound(&mut self, heads: &[Word], arguments: &[TestId]) -> TestId {
        let mut test = self.one_of(heads);
        for (index, &argument) in (0..).zip(arguments).filter(|(_, test)| **test != ANY) {
            let argument = self.test(Test::Argument(index, argument));
            test = self.both(test, argument);
        }
        test
    }

    /// The test for `ty`, which is free of aliases. `parameters` are those for its template parameters.
    pub fn type_test(&mut self, ty: &Ty, parameters: &[TestId]) -> TestId {
        if let Target::Template(index) = ty.target {
            return parameters.get(index as usize).copied().unwrap_or(ANY);
        }
        let arguments: Vec<_> =
            ty.arguments.iter().map(|each| self.type_test(each, parameters)).collect();
        self.compound(self.symbols.word(ty.target).as_slice(), &arguments)
    }

    pub fn pattern_test(&mut self, pattern: &Pattern) -> TestId {
        let key = std::ptr::from_ref(pattern).addr();
        if let Some(&test) = self.pattern_tests.get(&key) {
            return test;
        }
        let mut tests =
            |parts: &[Pattern]| Vec::from_iter(parts.iter().map(|part| self.pattern_test(part)));
        let test = match pattern {
            Pattern::Named(glob, arguments) => {
                let arguments = tests(arguments);
                self.named_test(glob, &arguments)
            }
            Pattern::AnyOf(parts) => {
                let parts = tests(parts);
                self.any_of(&parts)
            }
            Pattern::AllOf(parts) => {
                tests(parts).into_iter().fold(ANY, |all, part| self.both(all, part))
            }
            Pattern::Class(name) => {
                self.language.rules.class(name).map_or(ANY, |class| self.pattern_test(class))
            }
            Pattern::Innermost(part) => self.wrap(Test::Innermost, part),
            Pattern::Not(part) => self.wrap(Test::Not, part),
        };
        self.pattern_tests.insert(key, test);
        test
    }

    pub fn wrap(&mut self, wrapper: fn(TestId) -> Test, pattern: &Pattern) -> TestId {
        let inner = self.pattern_test(pattern);
        self.test(wrapper(inner))
    }

    /// A name in a pattern may be that of an alias, which the types of a call no longer have.
    fn named_test(&mut self, glob: &Glob, arguments: &[TestId]) -> TestId {
        if glob.text() == "*" && arguments.is_empty() {
            return ANY;
        }
        let number = glob.text().parse().ok().filter(|_| arguments.is_empty());
        let mut heads =
            Vec::from_iter(number.and_then(|number| self.symbols.word(Target::Number(number))));
        let mut tests = Vec::new();
        for symbol in self.symbols.all.iter().filter(|symbol| glob.matches(&symbol.name)) {
            match symbol.named {
                _ if !arguments.is_empty() && arguments.len() != symbol.sorts.len() => {}
                Named::Alias(meaning) => tests.push(self.type_test(&meaning.ty, arguments)),
                _ => heads.push(symbol.word),
            }
        }
        tests.push(self.compound(&heads, arguments));
        self.any_of(&tests)
    }
}
