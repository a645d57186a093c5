//! Regenerating, checking and pruning in a `defgen.toml` project.

use crate::support::{DEFGEN, Run, Sandbox};
use serde_json::Value;

fn starter() -> Sandbox {
    let project = Sandbox::project();
    project.run("").exits(0).says("22 files written");
    project
}

fn json(run: Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn init_makes_a_project_that_checks_and_overwrites_nothing() {
    let project = Sandbox::with(&[]);
    project.run("init").exits(0);
    project.run("").exits(0).says("29 files written");
    project.run("--check").exits(0).says("29 up to date");
    project.run("lint --strict").exits(0);
    project.write("defs/wgsl.def", "mine");
    std::fs::remove_file(project.path("defgen.toml")).unwrap();
    let before = project.snapshot();
    project.run("init").exits(2).says("`defs/wgsl.def` exists already");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_renamed_parameter_goes_from_stale_to_orphaned_to_clean() {
    let project = starter();
    project.edit("defs/wgsl.def", "dpdx(value:", "dpdx(slope:");
    let before = project.snapshot();
    project.run("--check").exits(1).says("+    /* [").says("kSlope").says("run: defgen --prune");
    assert_eq!(project.snapshot(), before);

    project.run("").exits(0).says("3 files written").says("2 orphans");
    assert!(before.keys().all(|path| project.path(path).exists()));
    project.run("--check").exits(1).says("orphan: generated/wgsl/tests/var/dpdx/");
    project.run("--check-stale").exits(0).says("2 orphans");

    let orphan = json(project.run("--check --format json"))["orphans"][0]["path"]
        .as_str()
        .unwrap()
        .to_owned();
    let [companion, note] = [".expected.msl", ".notes"].map(|suffix| format!("{orphan}{suffix}"));
    project.write(&companion, "compiled");
    project.write(&note, "mine");
    project.run("--prune").exits(0).says("2 orphans with 1 expectation file deleted");
    assert!(
        !project.path(&orphan).exists()
            && !project.path(&companion).exists()
            && project.path(&note).exists()
    );
    project.run("--check").exits(0);
}

#[test]
fn files_that_do_not_change_are_not_touched() {
    let project = starter();
    let header = std::fs::File::options()
        .write(true)
        .open(project.path("generated/wgsl/builtin_fn.h"))
        .unwrap();
    header.set_modified(std::time::UNIX_EPOCH).unwrap();
    project.edit("defs/wgsl.def", "dpdx(value:", "dpdx(slope:");
    project.run("").exits(0);
    assert_eq!(
        project.path("generated/wgsl/builtin_fn.h").metadata().unwrap().modified().unwrap(),
        std::time::UNIX_EPOCH
    );
}

#[test]
fn stages_only_and_out_narrow_and_move_the_output() {
    let project = starter();
    project.run("sources there").exits(0).says("4 files written");
    assert_eq!(
        project.read("there/generated/wgsl/builtin_fn.h"),
        project.read("generated/wgsl/builtin_fn.h")
    );
    project.run("tests --out there --only **/dpdx/*").exits(0).says("2 files written");
    project.run("--only **/nothing.h").exits(2).says("matches no generated file");
    project.edit("defs/wgsl.def", "dpdx", "dpdy");
    project.run("--check --only **/abs/*").exits(0);
    project.run("sources --prune").exits(0).never_says("orphan");
}

#[test]
fn a_project_replaces_and_adds_templates() {
    let project = starter();
    project.write("templates/builtin_fn.cc.tera", "// mine\n");
    project.write("templates/docs/names.py.tera", "{{ set_comment_prefix(prefix=\"#\") }}{{ [b.name for b in builtins] | join(sep=\" \") }}\n");
    project.run("").exits(0).says("2 files written");
    assert!(project.read("generated/wgsl/builtin_fn.cc").ends_with("\n// mine\n"));
    let names = project.read("generated/wgsl/docs/names.py");
    assert!(
        names.starts_with("# File generated") && names.ends_with("\nabs dot dpdx\n"),
        "{names}"
    );
    std::fs::remove_dir_all(project.path("templates/docs")).unwrap();
    project.run("--check").exits(1).says("orphan: generated/wgsl/docs/names.py");
}

#[test]
fn the_output_is_the_same_for_any_root_and_thread_count() {
    let [one, many] = ["1", "7"].map(|threads| {
        let project = Sandbox::with(&[]);
        project.copy("defs");
        let arguments =
            ["render", "defs/wgsl/wgsl.def", "--out", "out", "--only", "{*.cc,**/textureDim*}"];
        Run::of(project.command(DEFGEN).args(arguments).env("RAYON_NUM_THREADS", threads)).exits(0);
        project.snapshot()
    });
    assert!(one.len() > 100 && one == many);
}

#[test]
fn a_licence_keeps_its_year() {
    let project = starter();
    project.edit("defgen.toml", "version = 1", "license = 'Copyright {year} The Example Authors'");
    project.run("").exits(0);
    project.edit(
        "generated/wgsl/builtin_fn.h",
        "// Copyright 2030 The Example",
        "// Copyright 1999 The Example",
    );
    project.run("--check").exits(0);
    Run::of(project.command(DEFGEN).env("SOURCE_DATE_EPOCH", "soon"))
        .exits(2)
        .says("SOURCE_DATE_EPOCH is `soon`");
}

#[test]
fn imports_are_found_at_the_root_and_then_through_import_paths() {
    let def = "import \"far/away/units.def\"\nfn weigh(gram)\n";
    let folder = Sandbox::with(&[("a.def", def), ("lib/units.def", "type gram\n")]);
    folder.run("render a.def --out out").exits(2).says("far/away/units.def");
    folder.run("render a.def --out out -I far/away=lib").exits(0).says("11 files written");
    folder.write("far/away/units.def", "type ounce\n");
    folder.run("render a.def --out out -I far/away=lib").exits(2).says("unknown type `gram`");
}

#[test]
fn the_enum_is_as_wide_as_its_count_needs() {
    for (count, width) in [(255, "uint8_t"), (256, "uint16_t")] {
        let def: String = (0..count).map(|index| format!("fn f{index}()\n")).collect();
        let folder = Sandbox::with(&[("a.def", &def)]);
        folder.run("render a.def --out out").exits(0);
        assert!(folder.read("out/builtin_fn.h").contains(&format!("BuiltinFn : {width} ")));
    }
}

#[test]
fn dump_prints_the_versioned_model() {
    let dump = json(starter().run("dump defs/wgsl.def").exits(0));
    assert_eq!(dump["version"], 1);
    let dot = &dump["builtins"][1]["overloads"][0];
    assert_eq!(dot["declaration"], "fn dot[N : num, T : number](a: vec<N, T>, b: vec<N, T>) -> T");
    assert_eq!(dot["parameters"][0]["type"]["arguments"][0]["kind"], "template");
    assert_eq!(dump["table"]["overloads"].as_array().unwrap().len(), 3);
}

#[test]
fn reports_for_machines_escape_what_users_named() {
    let project = starter();
    project.edit("defgen.toml", "generated/wgsl", "a,b 100%");
    project
        .run("--check --format github")
        .exits(1)
        .says("::error file=a%2Cb 100%25/builtin_fn.h::a,b 100%25/builtin_fn.h is missing.");
    let report = json(
        Run::of(project.command(DEFGEN).args(["--check", "--format=json", "--out", "it's $HOME"]))
            .exits(1),
    );
    assert_eq!(report["missing"][0], "a,b 100%/builtin_fn.cc");
    assert_eq!(
        shlex::split(report["remedy"].as_str().unwrap()).unwrap(),
        ["defgen", "--out", "it's $HOME"]
    );
}

#[test]
fn users_text_stays_text_in_cpp() {
    let rules = "[groups.IsAny]\nwhen.builtins = [\"*\"]\ndoc = \"is one\\nint evil; \\\\\"\n";
    let folder = Sandbox::with(&[
        ("a.def", "@display(\"a\\b??/\") type gram\nfn weigh(gram)\n"),
        ("a.rules.toml", rules),
    ]);
    folder.run("render a.def --out out --outputs enum,tint").exits(0);
    assert!(folder.read("out/intrinsic/data.cc").contains(r#"style::Type("a\\b?\?/")"#));
    assert!(folder.read("out/builtin_fn.h").contains("is one int evil; \\ .\nbool IsAny"));
}

#[test]
fn a_check_of_nothing_does_not_pass() {
    Sandbox::with(&[]).run("--check").exits(2).says("no defgen.toml and no Dawn checkout");
    Sandbox::with(&[("defgen.toml", "")]).run("--check").exits(2).says("lists no language");
}

#[test]
fn help_completions_and_the_manual_know_the_options() {
    let nowhere = Sandbox::with(&[]);
    nowhere.run("--help").exits(0).says("Examples:").says("--check-stale");
    nowhere.run("completions bash").exits(0).says("--check-stale");
    nowhere.run("man").exits(0).says(".TH defgen").says("prune");
}
