//! The output `docs`.

use crate::support::Sandbox;

fn reference(sandbox: &Sandbox, language: &str) -> String {
    sandbox.run(&format!("render {language} --outputs docs --out out")).exits(0);
    sandbox.read("out/reference.md")
}

#[test]
fn the_reference_shows_what_is_declared_and_keeps_text_as_text() {
    let definitions = "\
enum mode {
  /// Only read.
  in
  @internal hidden
}
/// A whole number.
@since(2) type int
@display(\"<i>`real`\") type float
type vec<N: num, T>
match number: int | float
/// Takes -1 or the *lesser* of `a<b>` and <b>bold</b>.
///
/// # No heading, and a lone ` mark.
@stage(\"compute\") @deprecated fn least[T: number](a: T, @const b: T) -> T
op |(int, int) -> int
";
    let rules = "attributes.since = { takes = 'number' }\nconversions.int = { float = 1 }\n\
                 aliases.int2 = 'vec<2, int>'\nvars = { title = '<Toy>', introduction = '1. A toy.' }";
    let page = reference(
        &Sandbox::with(&[("toy.def", definitions), ("toy.rules.toml", rules)]),
        "toy.def",
    );
    let least = "### `least`\n\n```\nfn least(a: T, @const b: T) -> T\n```\n\n\
                 Takes -1 or the \\*lesser\\* of `a<b>` and \\<b\\>bold\\</b\\>.\n\n\
                 \\# No heading, and a lone \\` mark.\n\n\
                 - `T` is `int` or `` <i>`real` ``.\n\
                 - It is deprecated. It runs only in a `compute` shader.\n";
    for part in [
        least,
        "\nop |(int, int) -> int\n",
        "- `int`: A whole number. `@since` is 2.\n",
        "\n# \\<Toy\\> reference\n\n1\\. A toy.\n",
        "- `int2` is `vec<2, int>`.\n",
        "- `int` to `` <i>`real` ``, at rank 1.\n",
        "- `in`: Only read.\n",
    ] {
        assert!(page.contains(part), "no {part:?} in:\n{page}");
    }
    assert!(!page.contains("hidden") && !page.contains("Unary"), "{page}");
}

#[test]
fn every_overload_of_wgsl_has_named_parameters_and_a_line_of_documentation() {
    let page = reference(&Sandbox::with(&[]), "wgsl");
    let manual = include_str!("../../../docs/reference.md").replace('\r', "");
    assert!(page.contains(manual.split("````").nth(1).unwrap().trim_start_matches("markdown")));
    let blocks: Vec<_> = page.split("```\n").skip(1).collect();
    assert_eq!(blocks.len(), 2 * 591);
    for pair in blocks.chunks(2) {
        let (signature, after) = (pair[0], pair[1]);
        assert!(after.trim_start().starts_with(char::is_uppercase), "{signature}");
        let first = signature.split_once('(').unwrap().1;
        assert!(first.starts_with(')') || first.contains(": "), "{signature}");
    }
}
