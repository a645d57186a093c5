//! Resolves every call with common types beforehand, so that generated code takes one step for each
//! argument. The answers are those of the runtime's own search, which remains for all other calls.

use super::automaton::{INPUTS, Packer, STATES, Trie};
use super::runtime::resolve::{END_CONSTANT, END_EXPLICIT, END_RUNTIME, SEARCH, Verdict, choose};
use super::runtime::table::{Callee, NUMBERS, Overload, Parameter, TYPES, Table, Test, word_input};
use super::runtime::trial::{Call, Trial};
use super::runtime::types::{self, Argument, NUMBER, Type, Word};
use crate::base::{HashMap, HashSet};
use crate::def::OverloadId;
use crate::derive::{Language, number_values};
use indexmap::{IndexMap, IndexSet};
use std::rc::Rc;

/// A pattern with more instances than this adds no common types.
const MOST_INSTANCES: usize = 256;
/// The calls of one intrinsic with one number of operands get no shortcuts if finding them takes more trials.
const MOST_TRIALS: usize = 10_000;
/// The shortcuts take calls of fewer operands than this, as `Intrinsic::covered` has a bit for each.
const OPERANDS: usize = 8;
const FIRST_ID: usize = END_EXPLICIT + 1;

pub fn add(table: &mut Table, language: &Language) {
    let (common, mut packer, mut trie) =
        (common_types(table, language), Packer::default(), Trie::default());
    for (id, words) in (FIRST_ID as u32..).zip(&common) {
        trie.below(words.iter().copied().map(word_input)).answer = id;
    }
    let Some(type_start) = packer.add(&trie) else { return };
    (table.type_start, table.steps) = (type_start, packer.steps.clone());

    let mut by_head: HashMap<_, Vec<_>> = HashMap::default();
    for (at, words) in common.iter().enumerate() {
        let heads = table.conversions(words[0]).iter().map(|each| each.to).chain([words[0]]);
        heads.for_each(|head| by_head.entry(head).or_default().push(at));
    }
    let mut explorer = Explorer {
        by_head,
        table,
        common: common.iter().map(|words| table.make(words)).collect(),
        fitting: HashMap::default(),
        results: IndexSet::default(),
    };
    // Intrinsics whose overloads have the same patterns share one automaton.
    let mut known = HashMap::default();
    let starts = (0..table.intrinsics.len() as u32).map(Callee).map(|callee| {
        let shapes: Vec<_> = table.overloads(callee).iter().map(|row| shape(table, row)).collect();
        *known.entry(shapes).or_insert_with(|| {
            let (trie, covered) = explorer.explore(callee);
            packer.add(&trie).map_or((0, 0), |start| (start, covered))
        })
    });
    let starts: Vec<_> = starts.collect();
    (table.results, table.steps) = (Vec::from_iter(explorer.results), packer.steps);
    for (intrinsic, start) in table.intrinsics.iter_mut().zip(starts) {
        (intrinsic.start, intrinsic.covered) = start;
    }
}

fn operands<'a>(table: &'a Table, row: &Overload) -> impl Iterator<Item = &'a Parameter> {
    let explicit = &table.parameters(row.templates)[..row.explicit_count as usize];
    explicit.iter().chain(table.parameters(row.parameters))
}

/// All that decides which calls the row takes, and with which result.
fn shape(table: &Table, row: &Overload) -> (u8, u32, u32, Vec<(u32, u8)>) {
    let operands = operands(table, row).map(|each| (each.pattern, each.converts));
    (row.explicit_count, row.result, row.variables, operands.collect())
}

/// The types that the parameters spell out, and those that convert to them.
fn common_types(table: &Table, language: &Language) -> Vec<Vec<Word>> {
    let mut sources: HashMap<Word, Vec<Word>> = HashMap::default();
    for from in table.symbols.iter().map(|symbol| symbol.word) {
        table
            .conversions(from)
            .iter()
            .for_each(|each| sources.entry(each.to).or_default().push(from));
    }
    let (mut found, mut seen) = (IndexSet::new(), HashSet::default());
    for row in &table.overloads {
        for operand in
            operands(table, row).filter(|each| seen.insert((each.pattern, row.variables)))
        {
            for mut words in instances(table, language, row, table.words(operand.pattern)) {
                let leaf = types::leaf(&words);
                let others = sources.get(&words[leaf]).into_iter().flatten().copied();
                for word in std::iter::once(words[leaf]).chain(others) {
                    words[leaf] = word;
                    found.insert(words.clone());
                }
            }
        }
    }
    let fits = |words: &Vec<Word>| {
        words[0] & NUMBER == 0 && words.iter().all(|&word| word_input(word) < INPUTS)
    };
    let mut common: Vec<_> = found.into_iter().filter(fits).take(INPUTS - FIRST_ID).collect();
    // Types that one parameter takes get neighbouring ids, which pack well.
    common.sort_by_key(|words| (words.len() > 1, words.clone()));
    common
}

/// None, if a variable has no short list of values.
fn instances(
    table: &Table,
    language: &Language,
    row: &Overload,
    pattern: &[Word],
) -> Vec<Vec<Word>> {
    let mut all = vec![Vec::new()];
    for &word in pattern {
        let values = match types::as_variable(word).map(|index| &table.variables(row)[index]) {
            None => vec![word],
            Some(variable) => match table.tests[variable.test as usize] {
                Test::OneOf(options) => table.words(options).to_vec(),
                _ if variable.kind == TYPES => Vec::new(),
                _ if variable.kind == NUMBERS => {
                    let overload = &language.model[OverloadId(row.index)];
                    let numbers =
                        number_values(&language.rules, overload, table.text(variable.name));
                    numbers
                        .iter()
                        .filter_map(|&n| Some(NUMBER | Word::from(u16::try_from(n).ok()?)))
                        .collect()
                }
                _ => table
                    .symbols
                    .iter()
                    .filter(|each| each.kind == variable.kind)
                    .map(|each| each.word)
                    .collect(),
            },
        };
        if all.len() * values.len() > MOST_INSTANCES {
            return Vec::new();
        }
        let longer = all
            .iter()
            .flat_map(|start| values.iter().map(move |value| [&start[..], &[*value]].concat()));
        all = longer.collect();
    }
    all
}

struct Explorer<'a> {
    table: &'a Table,
    common: Vec<Type>,
    /// The common types that start with a word, or convert to it.
    by_head: HashMap<Word, Vec<usize>>,
    /// For a pattern, its place of conversion and its variables: the common types that it takes.
    fitting: HashMap<(u32, u8, u32), Rc<[usize]>>,
    results: IndexSet<Type, foldhash::fast::FixedState>,
}

/// The calls of one intrinsic with one number of explicit template arguments and of arguments.
struct Walk<'a> {
    callee: Callee,
    explicit: Vec<Type>,
    arguments: Vec<Argument>,
    /// The operands, as indices of common types.
    operands: [usize; OPERANDS],
    trials: usize,
    /// The operands of each call that some rows take, with those rows.
    found: Vec<([usize; OPERANDS], Vec<&'a Overload>)>,
}

impl Walk<'_> {
    /// Every argument counts as constant, so that no `@const` parameter refuses one.
    fn call<'a>(&'a self, table: &'a Table, is_const: bool) -> Call<'a> {
        let (callee, explicit, arguments) = (self.callee, &self.explicit, &self.arguments);
        Call { table, callee, explicit, arguments, is_const }
    }

    fn count(&self) -> usize {
        self.explicit.len() + self.arguments.len()
    }

    fn set(&mut self, index: usize, common: &[Type], at: usize) {
        self.operands[index] = at;
        match index.checked_sub(self.explicit.len()) {
            Some(index) => self.arguments[index] = Argument::new(common[at], true),
            None => self.explicit[index] = common[at],
        }
    }
}

impl<'a> Explorer<'a> {
    /// The answers, and a bit for each number of operands for which they are complete.
    fn explore(&mut self, callee: Callee) -> (Trie, u8) {
        let (rows, mut trie, mut covered) =
            (self.table.overloads(callee), Trie::default(), u8::MAX);
        if rows.len() > 256 {
            return (trie, 0);
        }
        let mut by_counts: IndexMap<_, Vec<_>> = IndexMap::new();
        for row in rows {
            let counts = (row.explicit_count as usize, self.table.parameters(row.parameters).len());
            by_counts.entry(counts).or_default().push(row);
        }
        by_counts.retain(|(explicit, arguments), _| explicit + arguments < OPERANDS);
        for ((explicit, arguments), rows) in by_counts {
            let mut walk = Walk {
                callee,
                explicit: vec![Type::INVALID; explicit],
                arguments: vec![Type::INVALID.into(); arguments],
                operands: [0; OPERANDS],
                trials: 0,
                found: Vec::new(),
            };
            if self.extend(&mut walk, 0, rows).is_none() {
                covered &= !(1 << walk.count());
                continue;
            }
            for (operands, rows) in std::mem::take(&mut walk.found) {
                (0..walk.count()).for_each(|index| walk.set(index, &self.common, operands[index]));
                self.record(&walk, &rows, &mut trie);
            }
        }
        (trie, covered)
    }

    /// Tries each type as operand `index`; `rows` take those before it. `None` if that takes too long.
    fn extend(&mut self, walk: &mut Walk<'a>, index: usize, rows: Vec<&'a Overload>) -> Option<()> {
        if index == walk.count() {
            walk.found.push((walk.operands, rows));
            return Some(());
        }
        let mut takers = Vec::new();
        for row in rows {
            let fitting = self.fitting(walk, index, row);
            walk.trials = Some(walk.trials + fitting.len()).filter(|&sum| sum <= MOST_TRIALS)?;
            for &at in fitting.iter() {
                walk.set(index, &self.common, at);
                if Trial::new(walk.call(self.table, true), row).run_on(0..index + 1).is_ok() {
                    takers.push((at, row));
                }
            }
        }
        takers.sort_by_key(|(at, _)| *at);
        takers.chunk_by(|a, b| a.0 == b.0).try_for_each(|takers| {
            walk.set(index, &self.common, takers[0].0);
            self.extend(walk, index + 1, takers.iter().map(|(_, row)| *row).collect())
        })
    }

    /// The common types that the row takes as operand `index`, whatever the others are.
    fn fitting(&mut self, walk: &mut Walk, index: usize, row: &Overload) -> Rc<[usize]> {
        let (table, common) = (self.table, &self.common);
        let operand = operands(table, row).nth(index).expect("the row has the walk's counts");
        let fits = |&at: &usize| {
            walk.set(index, common, at);
            Trial::new(walk.call(table, true), row).run_on(index..index + 1).is_ok()
        };
        let slot = self.fitting.entry((operand.pattern, operand.converts, row.variables));
        let fitting = slot.or_insert_with(|| match table.words(operand.pattern)[0] {
            head if types::as_variable(head).is_some() => (0..common.len()).filter(fits).collect(),
            head => self.by_head.get(&head).into_iter().flatten().copied().filter(fits).collect(),
        });
        fitting.clone()
    }

    /// `rows` are those that take the walk's call if it is constant. No other takes it if it is not.
    fn record(&mut self, walk: &Walk, rows: &[&Overload], trie: &mut Trie) {
        let all = self.table.overloads(walk.callee);
        let explicit = walk.explicit.iter().map(|ty| ty.id as usize);
        let explicit = explicit.chain((!walk.explicit.is_empty()).then_some(END_EXPLICIT));
        let arguments = walk.arguments.iter().map(|argument| argument.ty().id as usize);
        let end = trie.below(explicit.chain(arguments));
        for (is_const, input) in [(true, END_CONSTANT), (false, END_RUNTIME)] {
            end.below([input]).answer =
                match choose(walk.call(self.table, is_const), rows.iter().copied()) {
                    Verdict::NoMatch => 0,
                    Verdict::Ambiguous => SEARCH,
                    Verdict::Chosen(chosen, result) => {
                        let row = all.iter().take_while(|row| !std::ptr::eq(*row, chosen)).count();
                        let answer = (self.results.insert_full(result).0 + 1) << 8 | row;
                        if answer < STATES { answer as u32 } else { SEARCH }
                    }
                };
        }
    }
}
