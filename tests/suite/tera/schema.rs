//! What templates and `dump` are given.

use super::{body, refused, rendered, scales};
use crate::support::{REPOSITORY, Sandbox, files_below};
use serde_json::{Value, json};
use std::path::Path;

const RAYS: &str = "\
/// How a hit ends.
@since(2) enum verdict {
  /// Stop \"here\".
  @since(3) accept
}
/// A number.
@since(1.5) type float
type vec<N: num, T>
/// Any of them.
match real: float

/// Sends a ray.
/// Twice.
@stage(\"raygen\") @extension(\"rt\") fn trace(@out hit: vec<3, float>)
fn anywhere()
";
const RULES: &str = "stage_names = [\"raygen\", \"mesh\"]\n\
    [attributes]\nsince = { takes = \"number\" }\nextension = { takes = \"text\" }\nout = { on = [\"parameter\"] }\n";

fn rays(template: &str) -> Sandbox {
    scales(&[
        ("scales.def", RAYS),
        ("scales.rules.toml", RULES),
        ("templates/t.json.tera", template),
    ])
}

fn dump(project: &Sandbox, language: &str) -> Value {
    serde_json::from_str(&project.run(&format!("dump {language}")).exits(0).stdout).unwrap()
}

#[test]
fn comments_attributes_stages_and_places_are_passed_through() {
    let dump = dump(&rays(""), "scales");
    for (pointer, value) in [
        ("/stage_names", json!(["raygen", "mesh"])),
        ("/literals", json!([3])),
        ("/enums/0/doc", json!("How a hit ends.")),
        ("/enums/0/attributes", json!({ "since": 2 })),
        ("/enums/0/entries/0/doc", json!("Stop \"here\".")),
        ("/enums/0/entries/0/attributes/since", json!(3)),
        ("/enums/0/entries/0/place", json!({ "file": "scales.def", "line": 4, "column": 13 })),
        ("/types/0/doc", json!("A number.")),
        ("/types/0/attributes/since", json!(1.5)),
        ("/types/1/doc", json!("")),
        ("/type_matchers/0/doc", json!("Any of them.")),
        ("/builtins/0/overloads/0/doc", json!("Sends a ray.\nTwice.")),
        ("/builtins/0/overloads/0/stages", json!(["raygen"])),
        ("/builtins/0/overloads/0/attributes", json!({ "extension": "rt" })),
        ("/builtins/0/overloads/0/parameters/0/attributes", json!({ "out": true })),
        ("/builtins/0/overloads/0/parameters/0/type/arguments/0/number", json!(3)),
        ("/builtins/0/overloads/0/place/line", json!(14)),
        ("/builtins/1/overloads/0/stages", json!(["raygen", "mesh"])),
    ] {
        assert_eq!(dump.pointer(pointer), Some(&value), "{pointer}");
    }
}

#[test]
fn a_template_sees_what_dump_prints() {
    let project = rays("");
    let dump = dump(&project, "scales");
    let keys = dump.as_object().unwrap().keys();
    let entries: String = keys.map(|key| format!("'{key}': {key}, ")).collect();
    project.write(
        "templates/t.json.tera",
        format!("{{{{ [{{ {entries} }}, load_intrinsics()] | json }}}}"),
    );
    project.run("").exits(0);
    assert_eq!(
        serde_json::from_str::<Value>(&project.read("out/t.json")).unwrap(),
        json!([dump, dump])
    );
}

#[test]
fn a_permutation_has_its_attributes_and_stages() {
    let project = rays(
        "{% set p = permutations(builtin='trace')[0] %}\
         {{ [p.stages, p.attributes.extension, p.parameters[0].attributes.out, p.attributes.since or 0] | json }}",
    );
    project.run("").exits(0);
    assert_eq!(project.read("out/t.json"), r#"[["raygen"],"rt",true,0]"#);
}

#[test]
fn operators_and_constructors_can_be_permuted() {
    let listed = |which: &str| {
        rendered(&format!(
            "{{% for p in permutations({which}) %}}{{{{ p.kind }}}} {{{{ p.result.text }}}};{{% endfor %}}"
        ))
    };
    assert_eq!(listed("builtin='weigh'"), "builtin f32;builtin i32;");
    assert_eq!(listed("operator='-'"), "operator vec<2, f32>;");
    assert_eq!(listed("constructor='f32'"), "constructor f32;");
    refused("{{ permutations(operator='+') }}").says("there is no operator `+`");
    refused("{{ permutations() }}").says("takes one of");
}

#[test]
fn filters_change_case_and_keep_text_as_text() {
    for (expression, text) in [
        ("'texture_2d_array' | pascal_case", "Texture2DArray"),
        ("'texture_load' | camel_case", "textureLoad"),
        ("'parseHTMLPage2' | snake_case", "parse_html_page2"),
        ("'textureLoad' | screaming_snake_case", "TEXTURE_LOAD"),
        ("'textureLoad' | kebab_case", "texture-load"),
        (r#"'a"\n??/' | cpp_string"#, r#""a\"\012?\?/""#),
        (r"'a\n b\\' | cpp_comment", r"a b\ ."),
        (r#"'a"\n' | rust_string"#, r#""a\"\n""#),
        ("'vec<T> | *' | markdown", r"vec\<T\> \| \*"),
        ("'a`b' | markdown_code", "`` a`b ``"),
        (r#"{'b': [1.5, none], 'a': '"'} | json"#, r#"{"b":[1.5,null],"a":"\""}"#),
        ("[1] | json(pretty=true)", "[\n  1\n]"),
    ] {
        assert_eq!(rendered(&format!("{{{{ {expression} }}}}")), text);
    }
}

#[test]
fn groups_and_maps_keep_the_order_of_their_source() {
    let names: Vec<_> = (0..40).map(|n| format!("f{}", n * 7 % 40)).collect();
    let def: String = names.iter().map(|name| format!("fn {name}()\n")).collect();
    let vars: String = names.iter().map(|name| format!("{name} = 1\n")).collect();
    let template = "{{ builtins | group_by(attribute='name') | keys | join(sep=' ') }}|{{ vars | keys | join(sep=' ') }}";
    let project = scales(&[
        ("scales.def", &def),
        ("scales.rules.toml", &format!("[vars]\n{vars}")),
        ("templates/t.txt.tera", template),
    ]);
    project.run("").exits(0);
    assert_eq!(body(&project, "out/t.txt"), format!("{0}|{0}", names.join(" ")));
    // It would list a loop's variables in the order of their hashes.
    refused("{{ __tera_context }}").says("there is no variable");
}

/// Fails unless `new` has all that `old` has.
#[track_caller]
fn assert_contains(new: &Value, old: &Value, path: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old.iter().for_each(|(key, old)| {
            let path = format!("{path}/{key}");
            assert_contains(new.get(key).expect(&path), old, &path);
        }),
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_contains(new, old, path));
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

/// The fixture's `generated/` and `dump.json` were written by version 0.1.0.
#[test]
fn a_project_of_the_first_release_still_works() {
    let project = Sandbox::with(&[]);
    let stored = files_below(&Path::new(REPOSITORY).join("tests/fixtures/first_release"));
    stored.iter().for_each(|(path, bytes)| project.write(path, bytes));
    project.run("").exits(0);
    project.run("--check").exits(0);
    // The default table is no longer Tint's. A project that needs that one asks for it.
    project.edit("defgen.toml", "\ntests", "\noutputs = [\"enum\", \"tint\", \"tests\"]\ntests");
    project.run("--prune").exits(0);
    for (path, bytes) in stored.iter().filter(|(path, _)| path.starts_with("generated")) {
        assert_eq!(project.read(path), String::from_utf8_lossy(bytes), "{path}");
    }
    project.run("--check").exits(0);
    let old = serde_json::from_str(&project.read("dump.json")).unwrap();
    assert_contains(&dump(&project, "defs/toy.def"), &old, "");
}
