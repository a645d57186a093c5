//! What a `.def` file can say beyond Dawn's: doc comments, attributes and stages that the rules
//! declare, literal numbers, and matchers made of matchers.

use crate::support::page::Page;
use crate::support::{DEFGEN, Run, Sandbox};
use serde_json::{Value, json};

fn manual() -> Page {
    Page::at("docs/def-language.md")
}

/// Every example of the manual as one language, and then `more`.
fn shapes(more: &str) -> Sandbox {
    let def = manual().blocks("def").collect::<String>() + more;
    Sandbox::with(&[("shapes.def", &def), ("shapes.rules.toml", &manual().block("toml"))])
}

fn dump(files: &Sandbox) -> Value {
    serde_json::from_str(&files.run("dump shapes.def").exits(0).stdout).unwrap()
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|each| each["name"] == name).unwrap()
}

fn resolve(files: &Sandbox, call: &str) -> Run {
    Run::of(files.command(DEFGEN).args(["resolve", "shapes.def", call]))
}

#[test]
fn the_first_example_prints_what_the_manual_shows() {
    manual()
        .until("Declarations")
        .follow(&Sandbox::with(&[("shapes.def", &manual().block("def"))]));
}

#[test]
fn a_doc_comment_belongs_to_what_is_directly_below_it() {
    let model = dump(&shapes(
        "/// One.\r\n///\r\n///  Two. \r\n// Plain.\r\n@must_use\r\n/// Three.\r\nfn a() -> f32\r\n\
         /// Apart.\n\nfn b() /// Behind.\nfn c()\n//// A ruler.\nfn d()\n\
         /// Sides.\nenum side {\n  /// Port.\n  left\n  right\n}\n/// Floats.\nmatch real: f32\n",
    ));
    let doc = |name| &named(&model["builtins"], name)["overloads"][0]["doc"];
    assert_eq!(["a", "b", "c", "d"].map(doc), ["One.\n\n Two.\nThree.", "", "", ""]);
    let side = named(&model["enums"], "side");
    let others =
        [side, &side["entries"][0], &side["entries"][1], named(&model["type_matchers"], "real")];
    assert_eq!(others.map(|it| &it["doc"]), ["Sides.", "Port.", "", "Floats."]);
}

#[test]
fn attributes_and_stages_of_the_rules_reach_templates() {
    let files =
        shapes("@since(1.5) enum side { @since(-3) left }\n@extension(\"wide\") type f64\n");
    let settings = "[languages.shapes]\ndef = \"shapes.def\"\nout = \"out\"\noutputs = []\n";
    files.write("defgen.toml", settings);
    files.write(
        "templates/facts.txt.tera",
        "{% for builtin in builtins %}{% if builtin.name == \"trace\" %}{% set it = builtin.overloads[0] %}\
         {{ it.attributes.since + 1 }} {{ it.attributes.extension }} \
         {{ it.parameters[0].attributes.out }} {{ it.stages | join(sep=\",\") }}{% endif %}{% endfor %}",
    );
    files.run("").exits(0);
    assert!(files.read("out/facts.txt").trim_end().ends_with("3 rays true raygen"));

    let model = dump(&files);
    let side = named(&model["enums"], "side");
    assert_eq!(
        [side, &side["entries"][0], named(&model["types"], "f64")].map(|it| &it["attributes"]),
        [&json!({ "since": 1.5 }), &json!({ "since": -3 }), &json!({ "extension": "wide" })]
    );
    assert_eq!(
        named(&model["builtins"], "dot")["overloads"][0]["stages"],
        json!(["raygen", "mesh"])
    );
}

#[test]
fn a_literal_number_fits_only_itself() {
    let files = shapes("fn widen(vec<003, i32>) -> vec<16, i32>\n");
    resolve(&files, "widen(vec<3, i32>)").exits(0).says("-> vec<16, i32>");
    resolve(&files, "widen(vec<2, i32>)").exits(1).says("not `vec<3, i32>`");
}

#[test]
fn matchers_of_matchers_hold_each_option_once_in_any_order() {
    let files =
        shapes("match all: late | scalar\nmatch late: u32\nmatch any: readable | access.write\n");
    let model = dump(&files);
    assert_eq!(named(&model["type_matchers"], "scalar")["types"], json!(["f32", "i32", "u32"]));
    assert_eq!(named(&model["type_matchers"], "all")["types"], json!(["u32", "f32", "i32"]));
    assert_eq!(
        named(&model["enum_matchers"], "any")["options"],
        json!(["read", "read_write", "write"])
    );
    resolve(&files, "load(buffer<read, u32>)").exits(0).says("-> u32");
}

#[test]
fn each_misuse_is_one_error_with_its_place() {
    let line = manual().blocks("def").flat_map(str::lines).count() + 1;
    for (more, column, message) in [
        ("@sinse(2) fn f()", 2, "did you mean `since`"),
        ("@out fn f()", 2, "`@out` is not an attribute of a function"),
        ("@since(\"2\") fn f()", 2, "`@since` takes one number"),
        ("@extension fn f()", 2, "`@extension` takes one string"),
        ("fn f(@out(1) f32)", 11, "`@out` takes no value"),
        ("@stage(\"vertex\") fn f()", 9, "the stages are: raygen, mesh"),
        ("fn f(vec<3, 3>)", 13, "`3` is a number, but a type is needed here"),
        ("fn f(vec<65536, f32>)", 10, "past the limit of 65535"),
        ("# see defs/*.def\n// Then this.\nfn f()", 1, "`#` does not start a comment"),
        ("match a: b match b: a", 21, "the matcher `a` contains itself"),
        ("match a: number | readable", 19, "`readable` does not belong with `number`"),
    ] {
        let run = shapes(more).run("dump shapes.def").exits(2);
        assert_eq!(run.stderr.matches("error: ").count(), 1, "{}", run.stderr);
        run.says(&format!("shapes.def:{line}:{column}")).says(message);
    }
}

#[test]
fn the_rules_cannot_take_a_built_in_attribute_or_repeat_a_stage() {
    for (rules, message) in [
        ("[attributes]\nstage = {}", "`stage` cannot be the name of a new attribute"),
        ("stage_names = [\"mesh\", \"mesh\"]", "1 to 32 different identifiers"),
    ] {
        let files = Sandbox::with(&[("a.def", ""), ("a.rules.toml", rules)]);
        files.run("dump a.def").exits(2).says("a.rules.toml:").says(message);
    }
}

#[test]
fn tokens_need_no_space_between_them_and_may_have_any() {
    let overloads = |def: &str| {
        let files = shapes(def);
        let model = dump(&files);
        let of =
            |list: &str, name| named(&model[list], name)["overloads"][0]["declaration"].clone();
        [of("binary_operators", "<<"), of("binary_operators", "<"), of("builtins", "größe")]
    };
    let plain = overloads(
        "op << (f32, f32) -> f32\nop < <T>(T, T) -> T\nfn größe(@test_value(-1.) a: vec<2, f32>)\n",
    );
    assert!(plain.iter().all(Value::is_string), "{plain:?}");
    let odd = "op/* > */<<(f32,f32)->f32 op<\t<T>(T,T)->T\u{a0}fn\ngröße(@ test_value(-1.)a:vec<2,f32,>,)";
    assert_eq!(overloads(odd), plain);
}

#[test]
fn a_token_that_does_not_belong_is_quoted_whole() {
    for (def, said) in [
        ("fn f(vec<2.5, f32>)", "expected a type, found `2.5`"),
        ("fn f(vec<2u, f32>)", "expected a type, found `2u`"),
        ("fn f(@test_value(1e3) f32)", "expected a string or a number, found `1e3`"),
    ] {
        shapes(def).run("dump shapes.def").exits(2).says(said);
    }
}

#[test]
fn a_comment_that_is_left_open_hides_declarations_without_further_errors() {
    let files = Sandbox::with(&[("a.def", "fn f(a: late)\n/* to do\ntype late\n")]);
    files.run("dump a.def").exits(2).says("is never closed").never_says("unknown type");
}
