//! What defgen accepts and Dawn's own generator does not.

use super::*;

const PARSER: (&str, &str) = ("tools/src/tint/intrinsic/parser/parser.go", "// tok.Implicit\n");
const RESOLVER: (&str, &str) =
    ("tools/src/tint/intrinsic/resolver/resolve.go", "// must be named\n");
const TYPES: &str = "type gram type ounce type crate<T> match mass: gram | ounce\n";

fn with_parser(declarations: &str) -> Sandbox {
    let settings = "[lint]\nallow = ['unused-type', 'unused-matcher']\n";
    let def = format!("{TYPES}{declarations}\n");
    checkout(&[
        PARSER,
        RESOLVER,
        ("defgen.toml", settings),
        (CORE, &def),
        ("more.def", "type more"),
    ])
}

/// Dawn's generator was run on each of these, and refused it.
#[test]
fn each_construct_is_reported_at_its_line() {
    let refused = [
        "/* note */",
        "enum mode { fast, exact }",
        "fn a(gram,)",
        "fn b(crate<gram,>)",
        "fn c(crate<crate<gram>>)",
        "@must_use() fn d() -> gram",
        "@stage(\"compute\",) fn e()",
        "fn f[T](T)",
        "fn\u{a0}g()",
        "fn\u{c}h()",
        "fn a\u{b7}b()",
        "fn j(@const gram)",
        "type scale<T: mass>",
        "type early<T: late> type late",
        "match heavy: mass",
        "type row<N: num> fn i(row<3>)",
        "import \"more.def\" import \"more.def\"",
    ];
    let expected = (2..).zip(refused).map(|(line, _)| format!("dawn-syntax {CORE}:{line}"));
    assert_eq!(warnings(&with_parser(&refused.join("\n")), "lint"), Vec::from_iter(expected));
}

/// Dawn's generator was run on these, and accepted them.
#[test]
fn what_only_looks_alike_is_not() {
    let accepted = "\
// fn a(gram,) /* import \"gone.def\" \u{a0}
/// More.
import \"more.def\"
@display(\"a<b<{T}>>, [c],)\") type shown<T,>
implicit(T: mass U: mass,) fn a<V: mass,>(T, U) -> crate<crate<gram> >
op >>(gram, gram) -> gram
op <(gram, gram) -> gram
op -(gram) -> gram
";
    with_parser(accepted).run("lint --strict").exits(0);
}

#[test]
fn an_earlier_generator_is_held_to_its_own_syntax() {
    let sandbox = with_parser("fn a[T](@const T)\nimplicit(T) fn b(T)");
    sandbox.write(PARSER.0, "");
    sandbox.write(RESOLVER.0, "");
    assert_eq!(warnings(&sandbox, "lint"), [format!("dawn-syntax {CORE}:3")]);
}

#[test]
fn a_byte_order_mark_is_reported_by_a_plain_run_too() {
    let sandbox = with_parser("");
    sandbox.write(CORE, format!("\u{feff}{TYPES}"));
    sandbox.run("").exits(0).says("refuses a byte order mark");
}

#[test]
fn the_warnings_end_with_dawns_generator() {
    let sandbox = with_parser("/* note */");
    sandbox.write("src/tint/names.h.tera", "names\n");
    let expected = [format!("dawn-syntax {CORE}:2"), "dawn-syntax src/tint/names.h.tera:1".into()];
    assert_eq!(warnings(&sandbox, "lint"), expected);
    sandbox.remove(PARSER.0);
    sandbox.run("lint --strict").exits(0);
}
