//! What is offered where.

use super::client::Client;
use crate::support::Sandbox;

const DEF: &str = "enum shelf { top bottom }\nenum door { open }\ntype gram\n\
                   type bin<S: shelf, N: num, T>\nmatch mass: gram\nmatch high: shelf.top\n\
                   match ajar: door.open\n";

#[test]
fn each_place_is_offered_what_may_stand_there() {
    let rules =
        "stage_names = [\"mesh\", \"raygen\"]\n[attributes]\nout = { on = [\"parameter\"] }\n";
    let mut client = Client::start(Sandbox::with(&[("a.rules.toml", rules)]), &[]);
    for (line, expected) in [
        ("^", "fn op ctor conv type enum match import implicit"),
        ("@must_use ct^", "fn op ctor conv type enum match import implicit"),
        ("fn ^", ""),
        ("ctor ^", "gram bin"),
        ("fn f(^", "gram bin mass"),
        ("fn f(a: gr^am) -> gram", "gram bin mass"),
        ("implicit(T: mass U) fn f(a: T, /* , */ b: ^", "T U gram bin mass"),
        ("fn f<To>[T](a: bin<high, 2, T>) -> ^", "To T gram bin"),
        ("op <<(gram, ^", "gram bin mass"),
        ("op <(gram, gram) -> bin<^", "high"),
        ("implicit(N: num) fn f(bin<high, ^", "N"),
        ("fn f(bin<high, 2, bin<high, 3, gram>>, bin<high, 2, ^", "gram bin mass"),
        ("implicit(T: ^", "shelf door gram bin mass high ajar num"),
        ("implicit(^", ""),
        ("match m: gram | ^", "shelf door gram mass high ajar"),
        ("match m: shelf.^", "bottom top"),
        ("match m: shelf.top | shelf.b^", "bottom top"),
        ("@^", "const deprecated member_function must_use stage feature display precedence ns"),
        ("fn f(@^", "const test_value out"),
        ("enum e { a @i^ }", "internal"),
        ("@stage(\"mesh\", \"^", "mesh raygen"),
        ("@stage(\"r^\") fn f()", "mesh raygen"),
        ("@stage(^", "\"mesh\" \"raygen\""),
        ("@display(\"^", ""),
        ("// a gr^", ""),
        ("fn f(/* ^ */)", ""),
    ] {
        // At the end of the file, and above another declaration.
        for after in ["", "\nfn last(gram)\n"] {
            client.set("a.def", &format!("{DEF}{}{after}", line.replace('^', "")));
            let items = client.at("completion", "a.def", &format!("door.open\n{line}"));
            let labels =
                items.as_array().into_iter().flatten().map(|it| it["label"].as_str().unwrap());
            assert_eq!(labels.collect::<Vec<_>>().join(" "), expected, "{line}{after}");
        }
    }
}

#[test]
fn an_item_replaces_the_typed_letters_and_shows_its_options() {
    let mut client = Client::lone(&format!("{DEF}fn f(ma"));
    let items = client.at("completion", "a.def", "f(ma^");
    let item = &items[2];
    assert!(item["documentation"]["value"].as_str().unwrap().ends_with("**1 option:** `gram`"));
    client.apply(&serde_json::json!({ "changes": { client.uri("a.def"): [item["textEdit"]] } }));
    assert!(client.text("a.def").ends_with("fn f(mass"));
}
