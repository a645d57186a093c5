//! Errors and findings as one types, and their quick fixes.

use super::client::Client;
use super::*;
use serde_json::json;

const NONE: [&str; 0] = [];

#[test]
fn an_unsaved_import_breaks_and_mends_its_importers() {
    let mut client = Client::start(project(), &[SHARED]);
    assert_eq!(client.problems(SHARED), NONE);
    client.replace(SHARED, "match number", "match numbers");
    assert_eq!(client.problems(CORE), ["2 [number] unknown constraint `number`"]);
    assert_eq!(client.problems(WGSL).len(), 2);
    client.close(SHARED);
    assert_eq!(client.problems(CORE), NONE);
}

#[test]
fn a_mistake_that_two_languages_meet_is_shown_once_with_its_other_place() {
    let mut client = Client::start(project(), &[SHARED]);
    client.replace(SHARED, "type f32\n", "type f32\ntype f32\n");
    assert_eq!(client.problems(SHARED), ["3 [f32] `f32` is declared twice"]);
    let related = &client.diagnostics(SHARED)[0]["relatedInformation"][0];
    assert_eq!(client.show(&related["location"]), "defs/shared.def:2 f32");
}

#[test]
fn a_half_typed_line_costs_only_its_declaration() {
    let line = "@stage(\"compute\") implicit(N: num, T: number) fn dot(a: vec<N, T>) -> T";
    let mut client = Client::start(project(), &[WGSL]);
    let original = client.text(WGSL);
    for typed in (1..line.len()).map(|end| &line[..end]) {
        client.set(WGSL, &original.replace("@must_use fn sqrt", &format!("{typed}\nfn sqrt")));
        let problems = client.problems(WGSL);
        assert!(problems.len() <= 2, "{typed}: {problems:?}");
        let found = client.at("definition", WGSL, "sqrt(value: f^32)");
        assert_eq!(client.show(&found), "defs/shared.def:2 f32", "{typed}");
    }
}

#[test]
fn findings_have_their_rule_and_a_fix_that_allows_them() {
    let mut client = Client::lone("type gram\r\n  /// Heavy.\r\n  type ton\r\nfn f(gram)\r\n");
    assert_eq!(client.problems("a.def"), ["3 [ton] nothing uses the type `ton`"]);
    let finding = &client.diagnostics("a.def")[0];
    assert_eq!((&finding["code"], &finding["severity"]), (&json!("unused-type"), &json!(2)));
    let fix = &client.at("codeAction", "a.def", "^ton")[0];
    assert_eq!(fix["title"], "Allow unused-type here");
    client.apply(&fix["edit"]);
    assert!(client.text("a.def").contains("\r\n  // defgen: allow(unused-type)\r\n  type ton"));
    assert_eq!(client.problems("a.def"), NONE);
    assert!(client.hover("a.def", "^ton").ends_with("Heavy."));
}

#[test]
fn a_mirror_is_compared_with_unsaved_text() {
    let mut client = Client::start(project(), &[CORE]);
    client.replace(CORE, "implicit(U: number) fn abs(operand: U) -> U", "fn abs(f32) -> f32");
    assert_eq!(client.diagnostics(CORE)[0]["code"], "mirror-mismatch");
}

#[test]
fn each_suggestion_is_a_fix_that_mends_the_file() {
    let clean = "enum shelf { top }\nmatch high: shelf.top\ntype gram\n\
                 @display(\"bin{Place}\") type bin<Place: shelf>\n\
                 @must_use @stage(\"compute\") fn f(bin<high>) -> gram\nop ==(gram, gram) -> gram // same\n";
    let mut client = Client::lone(clean);
    for (right, wrong) in [
        ("-> gram", "-> ^grem"),
        ("-> gram", "^gram"),
        ("shelf.top", "shelf.^tpo"),
        ("{Place}", "{^Plcae}"),
        ("@must_use", "@^mustuse"),
        ("\"compute\"", "\"^compte\""),
        ("\"compute\"", "^compute"),
        ("fn f", "^func f"),
        ("type gram", "type gram^;"),
        ("op ==", "op ^="),
        ("// same", "^# same"),
    ] {
        client.set("a.def", &clean.replacen(right, &wrong.replace('^', ""), 1));
        let line = clean.lines().find(|line| line.contains(right)).unwrap();
        let fixes = client.at("codeAction", "a.def", &line.replacen(right, wrong, 1));
        assert_eq!(fixes[0]["isPreferred"], true, "{wrong}");
        client.apply(&fixes[0]["edit"]);
        assert_eq!(client.text("a.def"), clean, "{wrong}");
    }
}

#[test]
fn places_count_utf_16_whatever_the_line_ends_and_marks() {
    for (start, end) in [("", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n")] {
        let text = format!("{start}/* 🎨é */ fn f(𠮷) fn g(nope){end}/* 𝔸𝔹 */ type 𠮷{end}");
        let mut client = Client::lone(&text);
        assert_eq!(client.problems("a.def"), ["1 [nope] unknown type `nope`"]);
        let found = client.at("definition", "a.def", "f(^𠮷");
        assert_eq!(client.show(&found), "a.def:2 𠮷");
        assert_eq!(found["range"]["start"], json!({ "line": 1, "character": 16 }));
    }
}

#[test]
fn changes_on_disk_are_noticed_unasked() {
    let mut client = Client::start(project(), &[CORE]);
    assert_eq!(client.problems(CORE), NONE);
    client.files.edit(SHARED, "match number", "match numeric");
    client.await_problems(CORE, 1);
    std::fs::remove_file(client.files.path(SHARED)).unwrap();
    assert!(client.problems(CORE)[0].contains("cannot find the imported file"));
    client.files.write(SHARED, project().read(SHARED));
    client.await_problems(CORE, 0);
}

#[test]
fn rules_and_settings_count_from_the_moment_they_are_saved() {
    let mut client = Client::lone("@since(2) fn f()\n");
    assert_eq!(client.problems("a.def").len(), 1);
    client.files.write("a.rules.toml", "[attributes]\nsince = { takes = \"number\" }\n");
    assert_eq!(client.problems("a.def"), NONE);

    client.files.write("defgen.toml", "[langauges.a]\n");
    assert!(client.problems("defgen.toml")[0].starts_with("1 [langauges]"));
    assert!(client.problems("a.def")[0].starts_with("1 [] defgen.toml:1:2: "));
    client.files.write("defgen.toml", "[languages.a]\ndef = \"a.def\"\nout = \"out\"\n");
    assert_eq!([client.problems("a.def"), client.problems("defgen.toml")], [NONE; 2]);
}

#[test]
fn a_part_of_a_lone_file_is_seen_with_its_importer() {
    let files =
        [("x/main.def", "type gram\nimport \"part.def\"\n"), ("x/part.def", "fn f(gram)\n")];
    let mut client = Client::start(Sandbox::with(&files), &["x/part.def"]);
    assert_eq!(client.problems("x/part.def"), NONE);
    let found = client.at("definition", "x/part.def", "^gram");
    assert_eq!(client.show(&found), "x/main.def:1 gram");
    client.set("x/main.def", "type gram\n");
    assert_eq!(client.problems("x/part.def"), ["1 [gram] unknown type `gram`"]);
}

#[test]
fn a_buffer_needs_no_file() {
    let mut client = Client::lone("import \"new.def\"\nfn f(gram)\n");
    assert_eq!(client.problems("a.def").len(), 1);
    client.set("new.def", "type gram\n");
    assert_eq!(client.problems("a.def"), NONE);
    let document =
        json!({ "uri": "untitled:Untitled-1", "languageId": "defgen", "version": 1, "text": "fn" });
    client.tell("textDocument/didOpen", json!({ "textDocument": document }));
    assert_eq!(client.diagnostics("untitled:Untitled-1").len(), 1);
}

#[test]
fn a_clash_with_a_built_in_file_is_shown_in_the_users() {
    let mut client = Client::lone("type f32\nimport \"hlsl\"\n");
    let problems = client.problems("a.def");
    assert!(problems[0].starts_with("1 [f32] <built in>/defs/hlsl/hlsl.def:"), "{problems:?}");
}
