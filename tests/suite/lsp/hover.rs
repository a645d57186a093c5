//! What hover says.

use super::client::Client;
use super::*;

#[test]
fn a_matcher_shows_its_comment_as_text_and_all_its_options() {
    let mut client = Client::start(project(), &[WGSL]);
    assert_eq!(
        client.hover(WGSL, "^number"),
        "```defgen\nmatch number: f32 | i32\n```\n\n\
         The types that `abs` takes, \\<b\\>not\\</b\\> \\*all\\*.\n\n\
         **2 options:** `f32`, `i32`"
    );
    assert!(
        client.hover(WGSL, "-> ^T").ends_with("T : number\n```\n\n**2 options:** `f32`, `i32`")
    );
    client.replace(WGSL, "ctor", "type bool\n// Plain ```\nmatch scalar: number | bool\nctor");
    assert_eq!(
        client.hover(WGSL, "^scalar"),
        "````defgen\n// Plain ```\nmatch scalar: number | bool\n````\n\n**3 options:** `f32`, `i32`, `bool`"
    );
}

#[test]
fn an_overload_shows_its_twin_and_links_the_tests_that_a_run_writes() {
    let files = project();
    files.run("tests").exits(0);
    let tests = generated(&files, "/abs/");
    let mut client = Client::start(files, &[WGSL]);
    let [scalar, vector] = ["^abs(value: T", "^abs(value: vec"].map(|it| client.hover(WGSL, it));
    assert!(scalar.contains("The distance from zero."), "{scalar}");
    assert!(
        scalar.contains(
            "**Twin in core**\n\n- `fn abs[U : number](operand: U) -> U` at [`core.def:2`]"
        )
    );
    assert!(scalar.contains("**2 permutations, 4 tests** in `out/wgsl/tests`"), "{scalar}");
    assert!(scalar.contains("- `fn abs(value: i32) -> i32` [`literal/abs/"), "{scalar}");
    assert!(vector.contains("**No twin in core**\n\n**6 permutations, 12 tests**"), "{vector}");
    assert_eq!(tests.len(), 16);
    for test in tests {
        assert_eq!((scalar.clone() + &vector).matches(&format!("{test})")).count(), 1, "{test}");
    }
    assert!(client.hover(CORE, "^abs").contains("[`wgsl.def:3`]"));
    assert!(client.hover(CORE, "^abs").contains("**2 permutations, 0 tests**"));
}

#[test]
fn tests_follow_unsaved_text_although_another_line_is_broken() {
    let mut client = Client::start(checkout(), &[]);
    let def = "src/tint/lang/wgsl/wgsl.def";
    client.replace(def, "f32 | i32\n", "f32 | i32 | u32\nfn half(\n@odd fn g()\ntype u32\n");
    let hover = client.hover(def, "^abs");
    assert!(
        hover.contains("**3 permutations, 3 tests** in `test/tint/builtins/gen/var/abs`"),
        "{hover}"
    );
    assert!(hover.contains("**Twin in core**"), "{hover}");
}

#[test]
fn a_lone_file_has_the_tests_of_render_and_names_the_rule_that_drops_some() {
    let rules =
        "extends = \"wgsl\"\n[drop.whole]\nwhen.contains = \"i32\"\nwhy = \"no integers\"\n";
    let def = "type f32\ntype i32\nmatch number: f32 | i32\nfn f(x: number)\n";
    let files = Sandbox::with(&[("a.def", def), ("a.rules.toml", rules)]);
    files.run("render a.def --out out").exits(0);
    let test = generated(&files, "/var/f/").remove(0);
    let hover = Client::start(files, &["a.def"]).hover("a.def", "fn ^f");
    assert!(hover.contains("**2 permutations, 2 tests**"), "{hover}");
    assert!(hover.contains(test.strip_prefix("out/tests/").unwrap()), "{hover}");
    assert!(hover.ends_with("1 left out by `drop.whole`: no integers"), "{hover}");
}

#[test]
fn an_overload_past_the_limit_is_not_permuted() {
    let parameters = ["m"; 40].join(", ");
    let mut client = Client::lone(&format!("type a\ntype b\nmatch m: a | b\nfn f({parameters})\n"));
    assert!(client.hover("a.def", "fn ^f").contains("the limit is 100000"));
}
