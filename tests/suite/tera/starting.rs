//! What the binary offers by itself: starters, bundled languages, built-in templates and outputs.

use super::scales;
use crate::support::{Sandbox, files_below};

fn files(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    files_below(&sandbox.path(folder)).into_keys().collect()
}

#[test]
fn the_starter_is_outside_of_tint() {
    let project = Sandbox::with(&[]);
    project.run("init").exits(0);
    project.run("").exits(0);
    assert!(project.read("generated/wgsl/builtin_fn.h").contains("namespace lang::wgsl {"));
    assert!(project.path("generated/wgsl/intrinsic/table.h").exists());
    for (path, bytes) in project.snapshot().iter().filter(|(path, _)| path.starts_with("generated"))
    {
        let text = String::from_utf8_lossy(bytes);
        assert!(!text.contains("tint::") && !text.contains("src/tint"), "{path}");
    }
}

#[test]
fn init_copies_the_whole_of_a_bundled_language() {
    for language in ["glsl", "hlsl", "msl", "spirv", "wgsl"] {
        let project = Sandbox::with(&[]);
        let names = || {
            let dump = project.run(&format!("dump {language}")).exits(0).stdout;
            dump.lines().filter(|line| !line.contains("\"file\":")).collect::<String>()
        };
        let bundled = names();
        project.run(&format!("init --language {language}")).exits(0);
        assert!(names() == bundled, "{language}");
        project.run(&format!("dump {language}")).never_says("<built in>");
        project.run(&format!("init --language {language}")).exits(2).says("overwrites nothing");
    }
    Sandbox::with(&[]).run("init --language wsgl").exits(2).says("wgsl");
}

#[test]
fn a_bundled_language_can_be_named_or_imported() {
    let folder = Sandbox::with(&[("mine.def", "import \"glsl\"\nfn blend(a: f32)\n")]);
    folder.run("render msl --out msl --outputs enum").exits(0).says("3 files written");
    folder.run("render mls --out msl").exits(2).says("did you mean `msl`?");
    folder.run("render mine.def --out mine --outputs enum").exits(0);
    let header = folder.read("mine/builtin_fn.h");
    assert!(header.contains("kBlend,") && header.contains("kPackHalf2X16,"));

    folder.write("defgen.toml", "[languages.metal]\ndef = \"msl\"\nout = \"metal\"\noutputs = [\"tests\"]\ntests = [\"cross\"]");
    folder.run("").exits(0);
    assert!(files(&folder, "metal/tests/cross").iter().any(|name| name.ends_with(".metal")));
}

#[test]
fn a_file_comes_before_a_language_of_the_project_and_that_before_a_bundled_one() {
    let project = scales(&[]);
    project.edit("defgen.toml", "languages.scales", "languages.msl");
    project.run("dump msl").exits(0).says("\"weigh\"");
    project.write("msl", "fn from_the_file()");
    project.run("dump msl").exits(0).says("from_the_file");
}

#[test]
fn each_output_writes_its_own_files() {
    let enumeration = ["builtin_fn.cc", "builtin_fn.h", "builtin_fn_test.cc"];
    for (output, expected) in [
        ("enum", &enumeration[..]),
        ("tint", &["intrinsic/data.cc"]),
        ("rust", &["intrinsics.rs"]),
        ("docs", &["reference.md"]),
    ] {
        let folder = scales(&[]);
        folder.run(&format!("render scales.def --out out --outputs {output}")).exits(0);
        assert_eq!(files(&folder, "out"), expected);
    }
    let project = scales(&[]);
    project.edit("defgen.toml", "[]", "[\"cpp\"]");
    project.run("").exits(0);
    assert_eq!(files(&project, "out")[..3], enumeration);
    project.edit("defgen.toml", "cpp", "enum");
    project.run("--check").exits(1).says("orphan: out/intrinsic/data.cc");
    project.run("--prune").exits(0);
    assert_eq!(files(&project, "out"), enumeration);
}

#[test]
fn the_two_tables_take_turns_on_one_path() {
    let project = scales(&[]);
    for (output, words) in
        [("tint", "kOverloads"), ("cpp", "resolver_detail.h"), ("tint", "kOverloads")]
    {
        project.write(
            "defgen.toml",
            format!("[languages.a]\ndef = \"scales.def\"\nout = \"out\"\noutputs = [\"{output}\"]"),
        );
        project.run("--prune").exits(0);
        project.run(&format!("render scales.def --out alone --outputs {output}")).exits(0);
        for folder in ["out", "alone"] {
            assert!(project.read(&format!("{folder}/intrinsic/data.cc")).contains(words));
        }
    }
    assert_eq!(files(&project, "out"), ["intrinsic/data.cc"]);
    project.edit("defgen.toml", "\"tint\"", "\"cpp\", \"tint\"");
    project.run("").exits(2).says("would both write").says("defgen.toml:4:19");
}

#[test]
fn a_file_of_tint_gets_tints_table_and_namespace() {
    let folder = Sandbox::with(&[("src/tint/lang/toy/toy.def", "fn tare()")]);
    folder.run("render src/tint/lang/toy/toy.def --out out").exits(0);
    assert!(folder.read("out/intrinsic/data.cc").contains("namespace tint::toy::intrinsic"));
    assert!(!folder.path("out/intrinsic/table.h").exists());
}

#[test]
fn a_built_in_template_can_be_printed_or_copied() {
    let project = Sandbox::with(&[]);
    project.run("template").exits(0).says("enum         builtin_fn.h.tera");
    let printed = project.run("template builtin_fn.h --print").exits(0).stdout;
    project.run("template builtin_fn.h").exits(2).says("`--print`");
    project.run("init").exits(0);
    project.run("template builtin_fn.hh").exits(2).says("did you mean `builtin_fn.h`?");
    project.run("template data.cc").exits(2).says("`intrinsic/table.cc.tera` for `cpp`");
    project.run("template builtin_fn.h").exits(0);
    assert_eq!(project.read("templates/builtin_fn.h.tera"), printed);
    project.run("template enum").exits(2).says("overwrites nothing");
    assert_eq!(files(&project, "templates").len(), 1);
}

/// So the built-in templates pass the checks of a project's own, and the probes change nothing in them.
#[test]
fn edited_copies_of_all_built_in_templates_write_the_same_files() {
    let outputs = ["enum", "tint", "docs", "tests", "conformance"];
    let project = Sandbox::with(&[("wgsl.def", include_str!("../../../defs/starter/wgsl.def"))]);
    let mut settings = format!(
        "[languages.wgsl]\ndef = \"wgsl.def\"\nout = \"out/wgsl\"\noutputs = {outputs:?}\n"
    );
    for (language, builtin) in
        [("glsl", "cross"), ("hlsl", "cross"), ("msl", "cross"), ("spirv", "Cross")]
    {
        settings += &format!(
            "[languages.{language}]\ndef = \"{language}\"\nout = \"out/{language}\"\noutputs = [\"tests\"]\ntests = [\"{builtin}\"]\n"
        );
    }
    settings += "[languages.plain]\ndef = \"wgsl.def\"\nrules = \"wgsl.rules.toml\"\nout = \"out/plain\"\noutputs = [\"cpp\", \"rust\"]\n";
    project.write("defgen.toml", settings);
    project.write("wgsl.rules.toml", "extends = 'wgsl'\n[conformance]\ncomplete = true");
    project.run("").exits(0);
    project.run(&format!("template cpp rust {}", outputs.join(" "))).exits(0);
    for name in files(&project, "templates") {
        let path = format!("templates/{name}");
        project.write(&path, project.read(&path) + "{# edited #}");
    }
    project.run("--check").exits(0);
}
