//! Users' names and text in the generated code.

use super::programs::*;
use crate::support::{Run, Sandbox};

const DEFINITIONS: &str = "\
/// Ends */ a comment, then \"quotes\", a ??/ trigraph, \u{202e}a turn and a backslash \\
///
///     not_a_doctest();
enum self { ALL Self _1 /** x */ None }
enum option { some }
enum EOF { static }
/// ```
type Self
type int
type größe
type _9
type Type
@display(\"\\\\{class_}??/*/\u{202e}\") type loop<class_: num, crate: self, arguments>
/// <b>{{ bold }}</b> [link] http://example.com
fn self(mut: Self) -> int
fn ALL(int)
@display(\"*/ \u{202e} ??/\") type plain
fn copy[T: plain](T)
fn _2(größe) -> _9
fn name[N: num, S: self, T](loop<N, S, T>) -> T
@note(\"a \\\\ ??/ */ \u{202e}é\") fn NULL(@note(\"\t\") x: Type) -> int
";

const RULES: &str = r#"
attributes.note = { takes = "text" }
expand.plain = "int | größe"
aliases = { "Int" = "int", "INT" = "int", "super<T, t>" = "loop<2, ALL, T>" }

[groups]
Match = { when.builtins = ["self"], doc = "is */ \\" }
Name = { when.builtins = ["name"] }
IsNone = { when.builtins = ["ALL"], when.except = ["ALL"] }
is_none = { when.builtins = ["ALL", "_2"] }
"#;

const RUST: &str = r#"
mod any { include!("out/intrinsics.rs"); }
use any::{enums::Self_, types, BuiltinFn, Notation, TABLE};

fn main() {
    let ty = types::loop_(3, Self_::ALL_, types::GRÖSSE);
    assert_eq!(TABLE.parse_type("loop<3, ALL, größe>").unwrap(), ty);
    assert_eq!(TABLE.argument_of(&ty, 0).unwrap().as_number(), Some(3));
    assert_eq!(Self_::from_type(&TABLE.argument_of(&ty, 1).unwrap()), Some(Self_::ALL_));
    assert_eq!((Self_::from_type(&types::SELF), Self_::from_name("_1")), (None, Some(Self_::N1)));
    assert_eq!(types::super_(types::INT_, types::N9), types::loop_(2, Self_::ALL_, types::INT));
    assert_eq!(BuiltinFn::from_name("self"), Some(BuiltinFn::Self_));
    assert!(BuiltinFn::Self_.match_() && BuiltinFn::Name.name_() && !BuiltinFn::N2.is_none());
    let arguments = [ty.into()];
    let resolved = TABLE.resolve(BuiltinFn::Name, &[], &arguments).unwrap();
    print!("{}", TABLE.type_text(resolved.result().unwrap(), Notation::Display));
}
"#;

fn project() -> Sandbox {
    generate(&[("any.def", DEFINITIONS)], "any.def", RULES)
}

#[test]
fn keywords_and_odd_text_come_out_as_valid_rust() {
    let sandbox = project();
    sandbox.write("main.rs", RUST);
    Run::of(&mut build_rust(&sandbox, "main.rs", "2021")).exits(0).says("größe");

    let before = sandbox.read("out/intrinsics.rs");
    Run::of(sandbox.command("rustfmt").args(["--edition", "2024", "out/intrinsics.rs"])).exits(0);
    assert!(sandbox.read("out/intrinsics.rs") == before, "`cargo fmt` would make the file stale");
    let doctests = ["--test", "--edition", "2024", "out/intrinsics.rs"];
    Run::of(sandbox.command("rustdoc").args(doctests)).exits(0).says("running 0 tests");
}

#[test]
fn odd_text_comes_back_as_it_was_written() {
    let sandbox = project();
    let calls =
        ["NULL(Type)", "self(loop<1, _1, _9>)", "name(super<größe, Int>)"].map(String::from);
    let lines = describe_in_rust(&sandbox, &calls);
    assert!(
        lines[0].ends_with("??/ */ \u{202e}é)") && lines[0].contains("@note(\t)"),
        "{}",
        lines[0]
    );
    assert!(lines[1].contains("\\1??/*/\u{202e}"), "{}", lines[1]);
    #[cfg(feature = "judges")]
    cpp::assert_describes(&sandbox, &calls, &lines);
}

#[test]
fn a_language_without_functions_compiles() {
    let sandbox = generate(&[("any.def", "")], "any.def", "");
    let calls = ["f()".to_owned()];
    let lines = describe_in_rust(&sandbox, &calls);
    assert!(lines[0].starts_with("error: there is no function or constructor `f`"));
    #[cfg(feature = "judges")]
    cpp::assert_describes(&sandbox, &calls, &lines);
}

#[cfg(feature = "judges")]
#[test]
fn keywords_and_odd_text_come_out_as_valid_cpp() {
    let sandbox = project();
    let main = |arguments: &str| {
        let call = format!("Resolve(*FindFunction(any::BuiltinFn::kName), {{}}, {arguments})");
        format!(
            "#include \"out/intrinsic/table.h\"\nusing namespace any::intrinsic;\n\
             bool Check() {{\n\
               std::vector<Argument> list = {{types::MakeLoop(3, enums::Self::kALL, types::kInt_)}};\n\
               return {call} && ToEntry<enums::EOF_>(types::k9);\n\
             }}\n"
        )
    };
    let check = |name: &str| {
        Run::of(
            sandbox
                .command(name)
                .args(cpp::WARNINGS.split_whitespace())
                .args(["-fsyntax-only", "main.cc"]),
        )
    };
    sandbox.write("main.cc", main("list"));
    cpp::COMPILERS.into_iter().for_each(|name| drop(check(name).exits(0)));
    // A resolution points to its arguments, so a temporary list must not compile.
    sandbox.write("main.cc", main("std::vector(list)"));
    check("g++").exits(1).says("deleted");
}
