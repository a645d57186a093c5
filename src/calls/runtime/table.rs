//! The rows of a language's table, and the look-ups in them.

use super::types::{self, Builder, Type, Word};
use super::{List, Text};

/// A run of rows in one list: its start, and in the low eight bits its length.
pub type Run = u32;
/// An index into the table's texts. 0 is the empty text.
pub type TextId = u32;
/// An index into the table's tests. 0 is the test that everything passes.
pub type TestId = u32;
/// What may stand in a place: `TYPES`, `NUMBERS`, or from `ENTRIES` on the entries of one enum.
pub type Kind = u32;
/// A bit for each of the table's stages.
pub type StageSet = u32;

pub const TYPES: Kind = 0;
pub const NUMBERS: Kind = 1;
pub const ENTRIES: Kind = 2;

/// The bits of a step that hold its input. The others hold the next state.
pub const INPUT_BITS: u32 = 12;

/// Everything that the resolver knows of one language.
#[derive(Default)]
pub struct Table {
    pub(crate) texts: List<Text>,
    /// Sorted by name.
    pub(crate) symbols: List<Symbol>,
    pub(crate) conversions: List<Conversion>,
    /// The contents of the runs of words and of kinds.
    pub(crate) words: List<u32>,
    pub(crate) tests: List<Test>,
    pub(crate) variables: List<Variable>,
    pub(crate) parameters: List<Parameter>,
    pub(crate) attributes: List<Attribute>,
    pub(crate) limits: List<Limit>,
    pub(crate) overloads: List<Overload>,
    pub(crate) intrinsics: List<Intrinsic>,
    /// A hash table of the intrinsics' names. A slot holds an index plus one, or 0.
    pub(crate) slots: List<u32>,
    /// How messages name each kind.
    pub(crate) kinds: List<TextId>,
    pub(crate) stages: List<TextId>,
    /// The shortcuts: automata that hold the answers to calls with common types.
    pub(crate) steps: List<u32>,
    /// The state from which the words of a common type lead to its id.
    pub(crate) type_start: u32,
    pub(crate) results: List<Type>,
}

/// The name of a type, an alias or an entry of an enum.
pub struct Symbol {
    pub name: TextId,
    /// Its `@display`, in which `{a}` is the first argument, `{b}` the second, and so on.
    pub display: TextId,
    pub word: Word,
    pub kind: Kind,
    /// The kind of each argument.
    pub arguments: Run,
    /// The pattern that an alias stands for.
    pub meaning: Run,
    /// By rising rank.
    pub conversions: Run,
    /// One more than the argument that `Test::Innermost` follows, or 0.
    pub inner: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Conversion {
    pub to: Word,
    pub rank: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Test {
    Any,
    /// The first word is one of these.
    OneOf(Run),
    Argument(u32, TestId),
    Innermost(TestId),
    /// The type passes, or one nested in it does.
    Anywhere(TestId),
    Not(TestId),
    Both(TestId, TestId),
    Either(TestId, TestId),
}

/// A template parameter, or one use of a matcher.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: TextId,
    pub kind: Kind,
    pub test: TestId,
    /// What messages call a test that is no plain list.
    pub label: TextId,
}

/// A parameter or a template parameter, as a pattern over the overload's variables.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: TextId,
    pub pattern: Run,
    /// One more than the place in the pattern that takes a conversion, or 0.
    pub converts: u8,
    pub is_const: bool,
    pub attributes: Run,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub name: TextId,
    pub value: TextId,
}

/// Narrows the stages of a call that passes each of the tests that is not 0.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Limit {
    pub parameter: TestId,
    pub contains: TestId,
    pub uses: TestId,
    pub returns: TestId,
    pub stages: StageSet,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Overload {
    /// Its place among the overloads of the definitions. A family gives several rows one place.
    pub index: u32,
    pub explicit_count: u8,
    /// The explicit ones, then the implicit ones.
    pub templates: Run,
    pub parameters: Run,
    pub result: Run,
    pub variables: Run,
    pub flags: u8,
    pub stages: StageSet,
    pub limits: Run,
    pub attributes: Run,
    pub evaluator: TextId,
}

impl Overload {
    pub const MUST_USE: u8 = 1;
    pub const MEMBER_FUNCTION: u8 = 2;
    pub const DEPRECATED: u8 = 4;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Function,
    Operator,
    Constructor,
}

/// All the overloads of one name.
pub struct Intrinsic {
    pub key: Key,
    pub name: TextId,
    /// That of the name, in bytes.
    pub length: u32,
    pub first: u32,
    pub count: u32,
    /// The first state of its shortcuts.
    pub start: u32,
    /// Bit `n` is set if the shortcuts hold every call of `n` common types, explicit ones included.
    pub covered: u8,
    pub form: Form,
    pub has_const_parameter: bool,
}

/// A function, an operator or a constructor of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee(pub(crate) u32);

pub fn run<T>(list: &[T], run: Run) -> &[T] {
    &list[(run >> 8) as usize..][..(run & 255) as usize]
}

/// With its length, this tells a name of up to `KEY_BYTES` from all others.
pub type Key = [u64; 3];
const KEY_BYTES: usize = 24;

/// The name's key and its hash. Only a name that is longer than a key takes a loop.
#[inline(always)]
pub fn key_and_hash(name: &[u8]) -> (Key, usize) {
    const ODD: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];
    let key = match name.len() {
        0 => [0; 3],
        length @ 1..4 => [name[0], name[length / 2], name[length - 1]].map(u64::from),
        length => {
            let quad = |at: usize| {
                let bytes = &name[at.min(length - 4)..][..4];
                u64::from(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
            };
            [quad(0) << 32 | quad(4), quad(8) << 32 | quad(12), quad(16) << 32 | quad(20)]
        }
    };
    let mut hash = (0..3).fold(0, |hash, at| hash ^ key[at].wrapping_mul(ODD[at]));
    for &byte in name.iter().skip(KEY_BYTES) {
        hash = (hash.rotate_left(23) ^ u64::from(byte)).wrapping_mul(ODD[0]);
    }
    // Only the high bits of a product depend on all bits of its factors.
    (key, (hash >> 32 ^ hash >> 53) as usize)
}

/// The input that a word is to the automaton of types.
pub fn word_input(word: Word) -> usize {
    types::as_number(word).map_or(2 * types::symbol_index(word) + 2, |n| 2 * n as usize + 1)
}

impl Table {
    #[inline]
    pub fn function(&self, name: &str) -> Option<Callee> {
        self.find(Form::Function, name)
    }

    /// By its symbol, such as `*`. The number of arguments tells unary from binary.
    #[inline]
    pub fn operator(&self, symbol: &str) -> Option<Callee> {
        self.find(Form::Operator, symbol)
    }

    /// The `ctor` and `conv` declarations of this name.
    #[inline]
    pub fn constructor(&self, name: &str) -> Option<Callee> {
        self.find(Form::Constructor, name)
    }

    #[inline(always)]
    pub(crate) fn find(&self, form: Form, name: &str) -> Option<Callee> {
        let (key, mut slot) = key_and_hash(name.as_bytes());
        loop {
            let index = self.slots[slot & (self.slots.len() - 1)].checked_sub(1)?;
            let row = &self.intrinsics[index as usize];
            let difference = (row.key[0] ^ key[0]) | (row.key[1] ^ key[1]) | (row.key[2] ^ key[2]);
            if (difference, row.length as usize, row.form) == (0, name.len(), form)
                && (name.len() <= KEY_BYTES || self.text(row.name) == name)
            {
                return Some(Callee(index));
            }
            slot += 1;
        }
    }

    /// The name before the `<`. It is empty for a number.
    pub fn name_of(&self, ty: &Type) -> &str {
        let symbol = ty.words().first().and_then(|&word| self.symbol(word));
        symbol.map_or("", |symbol| self.text(symbol.name))
    }

    /// The template argument `index` of `ty`.
    pub fn argument_of(&self, ty: &Type, index: usize) -> Option<Type> {
        let arity = types::arity(*ty.words().first()?);
        (index < arity).then(|| self.make(types::argument(ty.words(), index)))
    }

    /// The rank of the implicit conversion, if there is one. It is 0 from a type to itself.
    pub fn conversion_rank(&self, from: &Type, to: &Type) -> Option<u8> {
        self.words_rank(from.words(), from.leaf(), to.words())
    }

    #[inline]
    pub(crate) fn text(&self, id: TextId) -> &str {
        AsRef::as_ref(&self.texts[id as usize])
    }

    pub(crate) fn words(&self, words: Run) -> &[Word] {
        run(&self.words[..], words)
    }

    pub(crate) fn parameters(&self, parameters: Run) -> &[Parameter] {
        run(&self.parameters[..], parameters)
    }

    pub(crate) fn variables(&self, overload: &Overload) -> &[Variable] {
        run(&self.variables[..], overload.variables)
    }

    pub(crate) fn overloads(&self, callee: Callee) -> &[Overload] {
        let intrinsic = &self.intrinsics[callee.0 as usize];
        &self.overloads[intrinsic.first as usize..][..intrinsic.count as usize]
    }

    /// `None` for a number.
    pub(crate) fn symbol(&self, word: Word) -> Option<&Symbol> {
        types::as_number(word).is_none().then(|| &self.symbols[types::symbol_index(word)])
    }

    pub(crate) fn kind(&self, word: Word) -> Kind {
        self.symbol(word).map_or(NUMBERS, |symbol| symbol.kind)
    }

    pub(crate) fn conversions(&self, from: Word) -> &[Conversion] {
        self.symbol(from).map_or(&[], |symbol| run(&self.conversions[..], symbol.conversions))
    }

    pub(crate) fn rank(&self, from: Word, to: Word) -> Option<u8> {
        if from == to {
            return Some(0);
        }
        self.conversions(from).iter().find(|each| each.to == to).map(|each| each.rank)
    }

    /// `leaf` is the place of the one word in which the two may differ.
    pub(crate) fn words_rank(&self, from: &[Word], leaf: usize, to: &[Word]) -> Option<u8> {
        let alike =
            from.len() == to.len() && (0..to.len()).all(|at| at == leaf || from[at] == to[at]);
        if alike { self.rank(*from.get(leaf)?, to[leaf]) } else { None }
    }

    /// The state after `input`. State 0 is a dead end.
    #[inline]
    pub(crate) fn step(&self, state: u32, input: usize) -> u32 {
        let step = self.steps.get(input.wrapping_add(state as usize)).copied().unwrap_or(0);
        if (step % (1 << INPUT_BITS)) as usize == input { step >> INPUT_BITS } else { 0 }
    }

    pub(crate) fn make(&self, words: &[Word]) -> Type {
        let id =
            words.iter().fold(self.type_start, |state, &word| self.step(state, word_input(word)));
        Type::from_words(id as u16, words)
    }

    /// The type or alias `word` with as many arguments as it takes.
    pub(crate) fn apply(&self, word: Word, arguments: &[Type]) -> Type {
        let meaning = self.symbol(word).map_or(&[][..], |symbol| self.words(symbol.meaning));
        let mut built = Builder::default();
        if meaning.is_empty() {
            built.push(word);
            arguments.iter().for_each(|argument| built.append(argument));
        }
        for &word in meaning {
            match types::as_variable(word) {
                Some(index) => built.append(&arguments[index]),
                None => built.push(word),
            }
        }
        self.make(built.words())
    }

    /// Whether the type that `words` starts with passes the test.
    pub(crate) fn passes(&self, test: TestId, words: &[Word]) -> bool {
        match self.tests[test as usize] {
            Test::Any => true,
            Test::OneOf(options) => self.words(options).contains(&words[0]),
            Test::Argument(index, test) => {
                self.passes(test, types::argument(words, index as usize))
            }
            Test::Innermost(inner) => {
                match self.symbol(words[0]).map_or(0, |symbol| symbol.inner) {
                    0 => self.passes(inner, words),
                    place => self.passes(test, types::argument(words, place as usize - 1)),
                }
            }
            Test::Anywhere(test) => {
                (0..types::skip(words, 0, 1)).any(|at| self.passes(test, &words[at..]))
            }
            Test::Not(test) => !self.passes(test, words),
            Test::Both(first, second) => self.passes(first, words) && self.passes(second, words),
            Test::Either(first, second) => self.passes(first, words) || self.passes(second, words),
        }
    }
}
