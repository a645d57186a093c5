//! Definitions, references and symbols.

use super::client::Client;
use super::*;
use serde_json::{Value, json};

fn references(client: &mut Client, path: &str, around: &str, with_own: bool) -> Vec<String> {
    let context = json!({ "context": { "includeDeclaration": with_own } });
    let found = client.ask_at("references", path, around, context).unwrap();
    found.as_array().unwrap().iter().map(|it| client.show(it)).collect()
}

#[test]
fn each_kind_of_name_leads_to_its_declaration() {
    let mut client = Client::start(project(), &[]);
    client.replace(SHARED, "i32\n", "i32 enum shelf { top }\n");
    client.replace(WGSL, "ctor", "match high: shelf.top\nfn half(vec<2, \nctor");
    for (path, around, expected) in [
        (WGSL, "T: ^number", "defs/shared.def:5 number"),
        (WGSL, "T: number^", "defs/shared.def:5 number"),
        (WGSL, "vec<N, ^T>)", "defs/wgsl.def:4 T"),
        (WGSL, "^shelf.", "defs/shared.def:1 shelf"),
        (WGSL, "shelf.^top", "defs/shared.def:1 top"),
        (WGSL, "half(v^ec", "defs/shared.def:3 vec"),
        (SHARED, "{^T}", "defs/shared.def:3 T"),
        (CORE, "defs/^shared", "defs/shared.def:1 "),
    ] {
        let found = client.at("definition", path, around);
        assert_eq!(client.show(&found), expected, "{around}");
    }
    assert_eq!(client.at("definition", SHARED, "that `^abs"), Value::Null);
}

#[test]
fn references_come_from_every_language_that_shares_the_declaration() {
    let mut client = Client::start(project(), &[CORE]);
    let uses = ["defs/core.def:2 number", "defs/wgsl.def:3 number", "defs/wgsl.def:4 number"];
    assert_eq!(references(&mut client, CORE, "^number", false), uses);
    assert_eq!(references(&mut client, CORE, "^number", true)[1], "defs/shared.def:5 number");
    assert_eq!(references(&mut client, WGSL, "^T: number", true), ["defs/wgsl.def:3 T"; 3]);
    assert_eq!(
        references(&mut client, WGSL, "fn ^abs", true),
        ["defs/wgsl.def:3 abs", "defs/wgsl.def:4 abs"]
    );
    assert_eq!(client.at("documentHighlight", WGSL, "^number").as_array().unwrap().len(), 2);
}

#[test]
fn symbols_are_listed_by_file_and_found_by_their_letters() {
    let mut client = Client::start(project(), &[]);
    client.replace(CORE, "@must", "enum shelf { top bottom }\nop -(f32) -> f32\n@must");
    let tree = client.at("documentSymbol", CORE, "^");
    let names =
        |list: &Value| Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["name"].clone()));
    assert_eq!(names(&tree), ["shelf", "-", "abs"]);
    assert_eq!(names(&tree[0]["children"]), ["top", "bottom"]);
    assert_eq!(tree[2]["detail"], "fn abs[U : number](operand: U) -> U");

    let found = client.ask("workspace/symbol", json!({ "query": "BTm" })).unwrap();
    assert_eq!(client.show(&found[0]["location"]), "defs/core.def:2 bottom");
    let found = client.ask("workspace/symbol", json!({ "query": "number" })).unwrap();
    assert_eq!(names(&found), ["number"]);
}

#[test]
fn a_generated_test_leads_to_its_overload_in_unsaved_and_broken_text() {
    for (files, def, part) in
        [(project(), WGSL, "/abs/"), (checkout(), "src/tint/lang/wgsl/wgsl.def", "/var/abs/")]
    {
        files.run("tests").exits(0);
        let tests = generated(&files, part);
        let test = tests.iter().find(|it| !files.read(it).contains("value: vec")).unwrap();
        let mut client = Client::start(files, &[test]);
        let line =
            client.text(def).lines().position(|it| it.contains("abs(value: T)")).unwrap() + 1;
        client.set(def, &format!("fn 🎨half(\ntype unit\n{}", client.text(def)));
        let found = client.at("definition", test, "^");
        assert_eq!(client.show(&found), format!("{def}:{} abs", line + 2));

        client.replace(def, "abs(value: T)", "abs(other: T)");
        assert_eq!(client.at("definition", test, "^"), Value::Null);
        assert!(client.shown[0].ends_with("none declares it any more"), "{:?}", client.shown);
    }
}

#[test]
fn what_is_built_in_has_a_hover_and_no_file() {
    let mut client = Client::lone("import \"hlsl\"\nfn own(f32)\n");
    assert_eq!(client.at("definition", "a.def", "^f32"), Value::Null);
    assert!(client.shown[0].contains("<built in>/defs/hlsl/hlsl.def"));
    assert!(client.hover("a.def", "^f32").contains("type f32"));
}

#[cfg(unix)]
#[test]
fn files_keep_the_editors_spelling_through_links_and_odd_names() {
    let files = Sandbox::with(&[]);
    for (path, bytes) in project().snapshot() {
        files.write(&format!("real/{path}"), bytes);
    }
    std::os::unix::fs::symlink("real", files.path("мой 100% #1")).unwrap();
    let mut client = Client::spawn(files);
    let folders = json!([{ "uri": client.uri("мой 100% #1") }]);
    client.ask("initialize", json!({ "workspaceFolders": folders })).unwrap();
    let core = "мой 100% #1/defs/core.def";
    client.replace(core, "@must", "\n@must");
    let found = client.at("definition", core, "^number");
    assert_eq!(client.show(&found), "мой 100% #1/defs/shared.def:5 number");
}
