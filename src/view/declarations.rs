//! The schema of a language and its declarations.

use super::outline::schema;
use super::{Attributes, DisplayPart, Shared, Table, Text};

schema! {
    /// A language, with all that its `.def` file imports.
    pub struct Language {
        /// The [`VERSION`](super::VERSION) of this schema.
        pub version: u32,
        /// Its name.
        pub language: Text,
        pub cpp: Cpp,
        /// The `[vars]` of its rules.
        pub vars: toml::Table,
        pub groups: Vec<Group>,
        pub enums: Vec<Enum>,
        pub types: Vec<Type>,
        pub type_matchers: Vec<TypeMatcher>,
        pub enum_matchers: Vec<EnumMatcher>,
        pub builtins: Vec<Intrinsic>,
        pub unary_operators: Vec<Intrinsic>,
        pub binary_operators: Vec<Intrinsic>,
        pub constructors_and_converters: Vec<Intrinsic>,
        /// Every parameter's name, sorted.
        pub parameter_names: Vec<Text>,
        pub table: Table,
        /// The stages that `@stage` can name.
        pub stage_names: Vec<Text>,
        /// The numbers that signatures spell out, in order of first use.
        pub literals: Vec<i64>,
        pub operators: Operators,
        /// The `[aliases]` of its rules.
        pub aliases: Vec<Alias>,
        /// The `[conversions]` of its rules, the most preferred first.
        pub conversions: Vec<Conversion>,
        /// The types that convert as one of their template arguments does.
        pub converts_inside: Vec<Text>,
        /// The types whose values exist only at compile time.
        pub compile_time: Vec<Text>,
    }

    /// Another name for a type.
    pub struct Alias {
        pub name: Text,
        /// The names of its template parameters.
        pub templates: Vec<Text>,
        pub r#type: Shared<TypeUse>,
    }

    /// An implicit conversion between two types without template arguments.
    pub struct Conversion {
        pub from: Text,
        pub to: Text,
        /// The lower is preferred.
        pub rank: u8,
    }

    /// The `[cpp]` of the rules, with its defaults filled in.
    pub struct Cpp {
        pub namespace: String,
        /// The headers that Tint's table includes.
        pub includes: Vec<String>,
        /// C++ that stands before Tint's table.
        pub preamble: Option<String>,
    }

    /// The builtins that a rule under `[groups]` selects.
    pub struct Group {
        pub name: String,
        pub doc: String,
        pub builtins: Vec<Text>,
    }

    /// Where the name of a declaration stands.
    pub struct Place {
        /// From the project's root if it lies there, with `/`.
        pub file: String,
        /// From 1.
        pub line: usize,
        /// In characters, from 1.
        pub column: usize,
    }

    /// An `enum` declaration.
    pub struct Enum {
        pub name: Text,
        /// Its C++ namespace in Tint.
        pub namespace: Text,
        /// Sorted by name.
        pub entries: Vec<Entry>,
        /// The `///` comment above it; empty if it has none.
        pub doc: String,
        pub attributes: Attributes,
        pub place: Place,
    }

    /// One value of an enum.
    pub struct Entry {
        pub name: Text,
        pub is_internal: bool,
        pub doc: String,
        pub attributes: Attributes,
        pub place: Place,
    }

    /// A `type` declaration.
    pub struct Type {
        pub name: Text,
        pub precedence: i64,
        /// The parts of `@display`; empty without one.
        pub display: Vec<DisplayPart>,
        pub templates: Vec<Template>,
        pub doc: String,
        pub attributes: Attributes,
        pub place: Place,
    }

    /// A `match` declaration of types.
    pub struct TypeMatcher {
        pub name: Text,
        /// In the order written.
        pub types: Vec<Text>,
        /// The same, with the highest `@precedence` first.
        pub by_precedence: Vec<Text>,
        pub doc: String,
        pub place: Place,
    }

    /// A `match` declaration of an enum's entries.
    pub struct EnumMatcher {
        pub name: Text,
        pub r#enum: Text,
        /// The enum's namespace.
        pub namespace: Text,
        pub options: Vec<Text>,
        pub doc: String,
        pub place: Place,
    }

    /// All the overloads of one builtin, operator or constructor.
    pub struct Intrinsic {
        pub name: Text,
        /// Where they start in [`Table::overloads`].
        pub offset: usize,
        pub overloads: Vec<Overload>,
    }

    /// One `fn`, `op`, `ctor` or `conv` declaration.
    pub struct Overload {
        /// `builtin`, `operator`, `constructor` or `converter`.
        pub kind: &'static str,
        /// Its signature on one line, in the form of Tint's comments.
        pub declaration: String,
        pub explicit_templates: Vec<Template>,
        pub implicit_templates: Vec<Template>,
        pub parameters: Vec<Parameter>,
        pub result: Option<Shared<TypeUse>>,
        pub stages: Shared<Vec<Text>>,
        pub must_use: bool,
        pub is_member_function: bool,
        pub is_deprecated: bool,
        /// The function that evaluates it at compile time.
        pub const_eval: Option<Text>,
        pub name: Text,
        /// The declaration as written, with its attributes.
        pub source: String,
        pub doc: String,
        pub attributes: Attributes,
        pub place: Place,
    }

    /// A parameter of an overload.
    pub struct Parameter {
        /// Empty if it has none.
        pub name: Text,
        pub r#type: Shared<TypeUse>,
        pub is_const: bool,
        pub test_value: f64,
        pub attributes: Attributes,
    }

    /// A template parameter of a type or an overload.
    pub struct Template {
        pub name: Text,
        /// `type`, `number` or `enum`.
        pub kind: &'static str,
        pub constraint: Option<Shared<TypeUse>>,
    }

    /// A name with its template arguments, such as `vec<N, T>`.
    pub struct TypeUse {
        pub name: Text,
        /// `type`, `type_matcher`, `enum`, `enum_matcher`, `template` or `number`.
        pub kind: &'static str,
        /// The whole, as signatures spell it.
        pub text: Text,
        pub arguments: Vec<Shared<TypeUse>>,
        /// The value of a literal number.
        pub number: Option<i64>,
    }

    /// Every operator that a `.def` file can declare, in the order of Tint's slots.
    pub struct Operators {
        pub unary: Vec<Operator>,
        pub binary: Vec<Operator>,
    }

    /// An operator, and its name in identifiers.
    pub struct Operator {
        pub symbol: &'static str,
        pub name: &'static str,
    }
}
