//! Types as plain values. A type is a row of words in prefix order: `vec<3, f32>` is `vec`, `3`, `f32`.

/// A number, a symbol of the table, or in a pattern a variable. The constants below give its bits.
pub type Word = u32;

/// The most names and numbers in one type.
pub const MAX_WORDS: usize = 23;

/// Marks a number, whose value is in the other 31 bits.
pub const NUMBER: Word = 1 << 31;
/// Marks a variable, whose index is in the low bits.
pub const VARIABLE: Word = 1 << 30;
/// Marks a symbol whose values exist only at compile time.
pub const COMPILE_TIME: Word = 1 << 29;
/// A symbol's five bits from here: one more than the argument that conversions pass into, or 0.
pub const INSIDE_SHIFT: u32 = 21;
/// A symbol's five bits from here: how many arguments it takes. The bits below are its index.
pub const ARITY_SHIFT: u32 = 16;

pub fn as_number(word: Word) -> Option<u32> {
    (word & NUMBER != 0).then_some(word & !NUMBER)
}

pub fn as_variable(word: Word) -> Option<usize> {
    (word & (NUMBER | VARIABLE) == VARIABLE).then_some((word & !VARIABLE) as usize)
}

pub fn symbol_index(word: Word) -> usize {
    (word & ((1 << ARITY_SHIFT) - 1)) as usize
}

pub const fn is_compile_time(word: Word) -> bool {
    word & (NUMBER | COMPILE_TIME) == COMPILE_TIME
}

const fn field(word: Word, shift: u32) -> usize {
    if word & NUMBER == 0 { (word >> shift & 31) as usize } else { 0 }
}

pub const fn arity(word: Word) -> usize {
    field(word, ARITY_SHIFT)
}

/// Where the `count` types that start at `at` end.
pub const fn skip(words: &[Word], mut at: usize, mut count: usize) -> usize {
    while count > 0 {
        count = count - 1 + arity(words[at]);
        at += 1;
    }
    at
}

/// The argument `index` of the type that `words` starts with.
pub fn argument(words: &[Word], index: usize) -> &[Word] {
    let start = skip(words, 1, index);
    &words[start..skip(words, start, 1)]
}

/// The place of the one word that a conversion may change: that of `f32` in `vec<3, f32>`.
pub const fn leaf(words: &[Word]) -> usize {
    let mut at = 0;
    while field(words[at], INSIDE_SHIFT) > 0 {
        at = skip(words, at + 1, field(words[at], INSIDE_SHIFT) - 1);
    }
    at
}

/// A type. As a template argument, it may also be a number or an entry of an enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Type {
    /// Its number among the types that the shortcuts know, or 0.
    pub(crate) id: u16,
    length: u8,
    leaf: u8,
    words: [Word; MAX_WORDS],
}

impl Type {
    /// Stands for a type of more than 23 names and numbers, or a number of 2³¹ or more.
    /// No parameter takes it.
    pub const INVALID: Self = Self { id: 0, length: 0, leaf: 0, words: [0; MAX_WORDS] };

    pub(crate) const fn from_words(id: u16, words: &[Word]) -> Self {
        let mut ty = Self::INVALID;
        if !words.is_empty() {
            (ty.id, ty.leaf) = (id, leaf(words) as u8);
        }
        while (ty.length as usize) < words.len() {
            ty.words[ty.length as usize] = words[ty.length as usize];
            ty.length += 1;
        }
        ty
    }

    pub const fn number(value: u32) -> Self {
        if value < NUMBER { Self::from_words(0, &[NUMBER | value]) } else { Self::INVALID }
    }

    pub fn as_number(&self) -> Option<u32> {
        as_number(self.words[0])
    }

    pub const fn is_valid(&self) -> bool {
        self.length > 0
    }

    /// Whether its values exist only at compile time.
    pub const fn is_compile_time(&self) -> bool {
        is_compile_time(self.leaf_word())
    }

    pub(crate) fn words(&self) -> &[Word] {
        &self.words[..self.length as usize]
    }

    pub(crate) fn leaf(&self) -> usize {
        self.leaf as usize
    }

    pub(crate) const fn leaf_word(&self) -> Word {
        self.words[self.leaf as usize]
    }
}

/// Collects the words of a type, and notices when there are too many.
#[derive(Default)]
pub struct Builder {
    words: [Word; MAX_WORDS],
    length: usize,
}

impl Builder {
    pub fn push(&mut self, word: Word) {
        if let Some(slot) = self.words.get_mut(self.length) {
            *slot = word;
        }
        self.length += 1;
    }

    pub fn append(&mut self, ty: &Type) {
        self.length += if ty.is_valid() { 0 } else { MAX_WORDS };
        ty.words().iter().for_each(|&word| self.push(word));
    }

    /// Empty if there were too many.
    pub fn words(&self) -> &[Word] {
        self.words.get(..self.length).unwrap_or(&[])
    }
}

/// The type of an argument, and whether its value is known at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Argument {
    is_const: bool,
    ty: Type,
}

impl Argument {
    /// One of a compile-time type is constant whatever `is_const` says.
    pub const fn new(ty: Type, is_const: bool) -> Self {
        Self { is_const: is_const || ty.is_compile_time(), ty }
    }

    pub const fn ty(&self) -> &Type {
        &self.ty
    }

    pub const fn is_const(&self) -> bool {
        self.is_const
    }
}

impl From<Type> for Argument {
    fn from(ty: Type) -> Self {
        Self::new(ty, false)
    }
}
