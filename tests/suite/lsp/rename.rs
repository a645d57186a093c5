//! Renaming, and what it warns of and refuses.

use super::client::Client;
use super::*;
use serde_json::json;

#[track_caller]
fn rename(client: &mut Client, path: &str, around: &str, name: &str) -> Result<(), String> {
    let edit = client.ask_at("rename", path, around, json!({ "newName": name }))?;
    client.apply(&edit);
    Ok(())
}

#[test]
fn a_matcher_is_renamed_in_every_language_and_no_test_with_it() {
    let mut client = Client::start(project(), &[CORE]);
    let before = client.files.snapshot();
    rename(&mut client, CORE, "^number", "numeric").unwrap();
    for path in [SHARED, WGSL, CORE] {
        assert_eq!(client.text(path), client.files.read(path).replace("number", "numeric"));
    }
    assert_eq!(client.shown, [""; 0]);
    assert_eq!(client.files.snapshot(), before);
}

#[test]
fn a_template_parameter_is_renamed_in_its_declaration_and_display() {
    let mut client = Client::start(project(), &[]);
    rename(&mut client, SHARED, "num, ^T", "Of").unwrap();
    assert!(client.text(SHARED).contains("@display(\"vec{N}<{Of}>\") type vec<N: num, Of>"));
    assert_eq!(client.text(WGSL), client.files.read(WGSL));
}

#[test]
fn the_warning_counts_the_tests_that_a_run_then_renames() {
    for (around, name, count) in
        [("sqrt(^value", "x", 2), ("fn ^abs", "magnitude", 16), ("abs(^value: vec", "v", 12)]
    {
        let mut client = Client::start(project(), &[WGSL]);
        client.files.run("tests").exits(0);
        let before = generated(&client.files, "/tests/");
        rename(&mut client, WGSL, around, name).unwrap();
        assert!(
            client.shown[0].contains(&format!("This renames {count} tests")),
            "{:?}",
            client.shown
        );
        client.files.write(WGSL, client.text(WGSL));
        client.files.run("tests").exits(0);
        assert_eq!(generated(&client.files, "/tests/").len(), before.len() + count);
    }
}

#[test]
fn in_a_checkout_only_the_tested_language_warns() {
    let mut client = Client::start(checkout(), &[]);
    rename(&mut client, "src/tint/lang/core/core.def", "^operand", "x").unwrap();
    assert_eq!(client.shown, [""; 0]);
    rename(&mut client, "src/tint/lang/wgsl/wgsl.def", "^value", "x").unwrap();
    assert!(
        client.shown[0].contains("This renames 2 tests, such as test/tint/builtins/gen/var/abs/")
    );
}

#[test]
fn a_type_takes_its_constructors_along_and_points_at_rules_that_name_it() {
    let rules = "[classes]\nlight = \"gram\"\n";
    let def = "type gram // a gram\nctor gram() -> gram\nfn gram(gram: gram)\n";
    let mut client =
        Client::start(Sandbox::with(&[("a.def", def), ("a.rules.toml", rules)]), &["a.def"]);
    rename(&mut client, "a.def", "ctor ^gram", "ounce").unwrap();
    assert_eq!(
        client.text("a.def"),
        "type ounce // a gram\nctor ounce() -> ounce\nfn gram(gram: ounce)\n"
    );
    assert!(client.shown[0].ends_with("a.rules.toml has the old name too, and is not changed."));
}

#[test]
fn overloads_that_an_import_ties_together_are_renamed_together() {
    let mut client = Client::start(project(), &[]);
    client.replace(SHARED, "type i32", "type i32 fn abs()");
    rename(&mut client, CORE, "^abs", "size").unwrap();
    assert_eq!(
        [SHARED, WGSL, CORE].map(|it| client.text(it).matches("fn size").count()),
        [1, 2, 1]
    );
}

#[test]
fn a_rename_that_would_do_harm_is_refused_with_the_reason() {
    let mut client = Client::start(project(), &[]);
    client.replace(CORE, "@must", "op -(f32) -> f32\nfn half(vec<\n@must");
    for (path, around, name, why) in [
        (SHARED, "^number", "i32", "`i32` is declared twice"),
        (SHARED, "^number", "U", "defs/core.def:4:20: error: `U` is declared twice"),
        (SHARED, "^number", "Vec", "both become `Vec` in C++"),
        (SHARED, "^number", "match", "`match` cannot be a name"),
        (SHARED, "^number", "a b", "`a b` cannot be a name"),
        (SHARED, "^number", "", "`` cannot be a name"),
        (SHARED, "type ^vec", "row", "mend the declaration at defs/core.def:3:1 first"),
        (SHARED, "^type", "a", "there is no name here"),
        (WGSL, "^sqrt", "abs", "there are overloads of `abs` already"),
        (CORE, "op ^-", "minus", "an operator cannot be renamed"),
    ] {
        let refusal = rename(&mut client, path, around, name).unwrap_err();
        assert!(refusal.contains(why), "{name}: {refusal}");
    }
    let mut client = Client::lone("import \"hlsl\"\nfn own(f32)\n");
    let refusal = client.ask_at("prepareRename", "a.def", "^f32", json!({})).unwrap_err();
    assert!(refusal.contains("since <built in>/defs/hlsl/hlsl.def:"), "{refusal}");
}

#[test]
fn a_language_that_cannot_be_read_whole_stops_a_rename_that_it_might_miss() {
    let mut client = Client::start(project(), &[]);
    client.replace(CORE, "shared.def\"", "shared.def");
    let refusal = rename(&mut client, SHARED, "^number", "numeric").unwrap_err();
    assert!(refusal.contains("mend the declaration at defs/core.def:2:1"), "{refusal}");
    client.close(CORE);
    client.files.write("defs/core.rules.toml", "nonsense");
    let refusal = rename(&mut client, SHARED, "^number", "numeric").unwrap_err();
    assert!(refusal.contains("its language may use `number`: defs/core.rules.toml:1"), "{refusal}");
}

#[test]
fn a_type_that_tests_get_through_a_matcher_renames_them_too() {
    let mut client = Client::start(checkout(), &[]);
    rename(&mut client, "src/tint/lang/wgsl/wgsl.def", "^i32", "u32").unwrap();
    assert!(client.shown[0].contains("This renames 1 test,"), "{:?}", client.shown);
}
