//! The names of a language that stand in C++ as they are: its namespace and its groups.

use crate::base::{Diagnostic, Diagnostics, Result, names};
use crate::derive::Language;
use crate::view::Layout;

/// The words that no namespace or function can have, in lines of one kind each.
const RESERVED: &str = include_str!("cpp_reserved.txt");

/// What the built-in templates declare in the language's namespace, or use where a group's function is called.
const TAKEN: [&str; 11] = [
    "BuiltinFn",
    "kBuiltinFns",
    "ParseBuiltinFn",
    "str",
    "intrinsic",
    "ExpectRoundTrip",
    "EveryNameMakesTheRoundTrip",
    "NearMissesAreNoBuiltins",
    "fn",
    "members",
    "name",
];

pub fn is_reserved(word: &str) -> bool {
    let listed =
        RESERVED.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    let is_the_compilers = word
        .strip_prefix('_')
        .is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase()));
    is_the_compilers || { listed }.any(|reserved| reserved == word)
}

/// The default names for a language. Its namespace is nested, since at the top it would meet C's
/// functions: `time`, `index`, `exp`.
pub fn layout(language: &str, is_for_tint: bool) -> Layout {
    let mut name = language.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if !names::is_identifier(&name) || is_reserved(&name) {
        name.insert_str(0, "lang_");
    }
    let headers = [("core", "type_matchers"), (&name, "dialect"), (&name, "type_matchers")];
    Layout {
        namespace: format!("{}::{name}", if is_for_tint { "tint" } else { "lang" }),
        includes: headers
            .map(|(name, file)| format!("src/tint/lang/{name}/intrinsic/{file}.h"))
            .into(),
    }
}

/// Refuses the names in the rules with which the C++ would not compile.
pub fn check(language: &Language) -> Result<()> {
    let (rules, mut errors) = (&language.rules, Diagnostics::default());
    let parts = rules.cpp.namespace.iter().flat_map(|path| path.get_ref().split("::"));
    for part in parts.filter(|part| is_reserved(part)) {
        let error =
            Diagnostic::error(format!("`{part}` is reserved in C++, and cannot name a namespace"));
        errors.push(error);
    }
    for group in &rules.groups {
        let problem = if is_reserved(&group.id) {
            "is reserved in C++"
        } else if TAKEN.contains(&group.id.as_str()) {
            "is taken in the generated C++"
        } else {
            continue;
        };
        let error = Diagnostic::error(format!("`{}` {problem}, and cannot name a group", group.id));
        errors.push(
            error.at(&group.at).help("each group becomes a function; name it like `IsTexture`"),
        );
    }
    errors.or(())
}
