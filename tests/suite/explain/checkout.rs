//! `explain` in a Dawn checkout: its own templates, and its targets.

use super::answer;
use crate::support::Sandbox;

const TEMPLATE: &str = r#"{{$I := LoadIntrinsics "src/tint/lang/wgsl/wgsl.def"}}
{{range $I.Sem.Builtins}}{{$hint := "View"}}
{{if not (HasPrefix .Name "buffer")}}
{{if and (ne .Name "bufferSize") (ne (len .Name) 3)}}
{{range .Overloads}}{{range $I.Permute .}}
{{WriteFile (printf "literal/%v/%v.wgsl" .Intrinsic.Name .Hash) $hint}}
{{end}}{{end}}{{end}}{{end}}{{end}}"#;

const DEF: &str = "\
type f32 type runtime_array<T>
fn bufferView(f32)
fn bufferSize(f32)
fn bufferLength(runtime_array<f32>)
fn abs(f32)
fn floor(f32)
";

#[test]
fn the_line_of_the_template_that_skips_a_builtin_is_named() {
    let template = "test/tint/builtins/gen/gen.wgsl.tmpl";
    let tree = Sandbox::checkout(&[("src/tint/lang/wgsl/wgsl.def", DEF), (template, TEMPLATE)]);
    let lines = |name: &str| {
        let skipped = answer(&tree, &format!("explain {name}"))["builtins"][0]["skipped"].take();
        Vec::from_iter(skipped.as_array().unwrap().iter().map(|it| it["place"]["line"].as_u64()))
    };
    assert_eq!(lines("bufferView"), [Some(3)]);
    assert_eq!(lines("bufferSize"), [Some(4), Some(3)]);
    assert_eq!(lines("abs"), [None]);
    assert_eq!(lines("floor"), []);
    tree.run("explain bufferView").says(&format!("\"buffer\" ({template}:3)")).never_says("omit.");

    tree.run("tests").exits(0);
    let test = tree.snapshot().into_keys().find(|path| path.contains("floor")).unwrap();
    let hash = test.rsplit('/').next().unwrap().trim_end_matches(".wgsl");
    for what in [&test, hash] {
        tree.run(&format!("explain {what}")).says("(up to date)").says("wgsl.def:6");
    }
}

fn tree() -> Sandbox {
    let outline = include_str!("../build_stage/templates/BUILD.txt.tmpl");
    let config = r#"{ "test": { "AdditionalDependencies": { "Internal": ["app"] } } }"#;
    Sandbox::checkout(&[
        ("src/tint/externals.json", r#"{ "zip": { "IncludePatterns": ["zip/**"] } }"#),
        ("tools/src/cmd/gen/build/BUILD.txt.tmpl", outline),
        ("src/tint/base/text.h", "#include <zip/zip.h>\n"),
        ("src/tint/pack/pack.h", "\n#include \"src/tint/base/text.h\"\n"),
        ("src/tint/app/app.cc", "#include \"src/tint/pack/pack.h\"\n"),
        ("src/tint/all/all_test.cc", ""),
        ("src/tint/all/BUILD.cfg", config),
    ])
}

#[test]
fn a_build_file_shows_its_template_and_its_targets() {
    let tree = tree();
    let expected = "\
src/tint/pack/BUILD.txt (not written yet)
  template     tools/src/cmd/gen/build/BUILD.txt.tmpl

target pack (lib)
  files        pack.h
  needs        base, zip
  needed by    app
";
    assert_eq!(tree.run("explain pack/BUILD.txt").exits(0).stdout, expected);
    tree.run("build").exits(0);
    tree.run("explain src/tint/pack/BUILD.txt").says("(up to date)");
    for name in ["pack", "src/tint/pack/", "//src/tint/pack:pack"] {
        tree.run(&format!("explain {name}")).says("target pack (lib)");
    }
    tree.run("explain pack/pack.h").says("a source of the target pack").says("pack.h:2 includes");
}

#[test]
fn a_dependency_is_traced_line_by_line() {
    let tree = tree();
    let expected = "\
all:test depends on zip
  src/tint/all/BUILD.cfg:1 adds app
  src/tint/app/app.cc:1 includes src/tint/pack/pack.h, of pack
  src/tint/pack/pack.h:2 includes src/tint/base/text.h, of base
  src/tint/base/text.h:1 includes zip/zip.h, of zip
";
    assert_eq!(tree.run("explain all:test zip").exits(0).stdout, expected);
    tree.run("explain src/tint/app/app.cc base").says("app depends on base");
    tree.run("explain base app").exits(0).says("base does not depend on app");
    tree.run("explain app bose").exits(2).says("did you mean `base`?");
    super::project("").run("explain a b").exits(2).says("only a Dawn checkout");
}
