//! A setting or a template's name that would have no effect is refused, and so are two files on one path.

use super::{body, scales, test_template};
use crate::support::Sandbox;

fn add_settings(project: &Sandbox, lines: &str) {
    project.write("defgen.toml", project.read("defgen.toml") + lines);
}

#[test]
fn a_setting_that_matches_nothing_is_refused_at_its_place() {
    for (old, new, message) in [
        ("\"tests\"]", "\"tset\"]", "did you mean `tests`?"),
        ("outputs", "tests = [\"wiegh\"]\noutputs", "did you mean `weigh`?"),
        ("outputs", "tests = [\"weigh\", \"x*\"]\noutputs", "`x*` matches no builtin"),
        ("outputs", "tests = [\"weigh/000000\"]\noutputs", "has the hash `000000`"),
        ("outputs = [\"tests\"]", "outputs = []\ntests = [\"weigh\"]", "`tests` has no effect"),
        ("outputs", "mirrors = \"scale\"\noutputs", "did you mean `scales`?"),
        ("outputs", "rules = \"none.toml\"\noutputs", "`none.toml` does not exist"),
        ("outputs", "output", "did you mean `outputs`?"),
        ("scales.def", "scale.def", "`scale.def` does not exist"),
        ("\"out\"", "\"../out\"", "leaves the output root"),
        ("[languages", "templates = \"tmpl\"\n[languages", "`tmpl` is not a folder"),
        ("[languages", "import_paths = [\"lib\"]\n[languages", "`lib` is not a folder"),
        ("[languages", "[dawn]\n[languages", "only in a Dawn checkout"),
        ("[languages", "[template_languages]\n\"u*\" = []\n[languages", "matches no template"),
        (
            "[languages",
            "[template_languages]\n\"*\" = [\"scale\"]\n[languages",
            "did you mean `scales`?",
        ),
    ] {
        let project = test_template("-");
        project.edit("defgen.toml", old, new);
        project.run("").exits(2).says(message).says("--> defgen.toml:");
        assert!(!project.path("out").exists());
    }
}

#[test]
fn settings_about_templates_need_a_language_in_a_checkout() {
    for settings in ["templates = \"src\"", "[template_languages]\n\"*\" = []"] {
        let checkout = Sandbox::checkout(&[("defgen.toml", settings)]);
        checkout.run("sources").exits(2).says("has no effect").says("--> defgen.toml:");
    }
}

#[test]
fn a_language_that_just_misses_its_rules_is_refused() {
    let project = scales(&[]);
    project.edit("defgen.toml", "languages.scales", "languages.wsgl");
    project.run("").exits(2).says("did you mean `wgsl`?");
}

#[test]
fn a_template_that_would_have_no_effect_is_refused() {
    for (name, message) in [
        ("builtin_fns.h.tera", "did you mean `builtin_fn.h.tera`?"),
        ("Builtin_fn.h.tera", "did you mean `builtin_fn.h.tera`?"),
        ("builtin_fn.h", "is not read as a template"),
        ("builtin_fn.h.tmpl", "is not read as a template"),
        ("builtin_fn.h.tear", "is not read as a template"),
        ("list.txt.terra", "did you mean `list.txt.tera`?"),
        ("list.txt.tmpl", "written in Tera"),
        ("tests/wsgl.tera", "did you mean `tests/wgsl.tera`?"),
        ("tests/mine.tera", "nothing uses the test template"),
        ("tests/glsl.tera", "replaces a built-in template that nothing uses"),
        ("reference.md.tera", "add `docs` to the `outputs`"),
    ] {
        let project = Sandbox::project();
        project.write(&format!("templates/{name}"), "int a;");
        project.run("").exits(2).says(message);
    }
}

#[test]
fn outputs_may_lie_among_the_templates() {
    let project = Sandbox::project();
    project.edit("defgen.toml", "generated/wgsl", "templates");
    project.run("").exits(0);
    project.run("--check").exits(0);
    project.edit("defgen.toml", "\"templates\"", "\"elsewhere\"");
    project.run("").exits(0);
}

#[test]
fn a_template_can_be_for_some_languages_only() {
    let project =
        scales(&[("templates/a.txt.tera", "{{ language }}"), ("templates/b.txt.tera", "b")]);
    add_settings(
        &project,
        "[languages.copy]\ndef = \"scales.def\"\nout = \"copy\"\noutputs = []\n",
    );
    add_settings(&project, "[template_languages]\n\"a.*\" = [\"copy\"]\n");
    project.run("").exits(0).says("3 files written");
    assert_eq!(body(&project, "copy/a.txt"), "copy");
    assert!(!project.path("out/a.txt").exists());
}

#[test]
fn two_variants_or_permutations_on_one_path_are_refused() {
    for rule in [
        "path = \"{builtin}/{hash}.txt\"\nvariants = [\"a\", \"b\"]",
        "path = \"{variant}/{hash}.txt\"\nvariants = [\"a\", \"a\"]",
        "path = \"{variant}/{hash}.txt\"\nvariants = [\"a\", \"A\"]",
        "path = \"{variant}/../{hash}.txt\"\nvariants = [\"a\", \"b\"]",
        "path = \"{builtin}.txt\"",
    ] {
        let project = test_template("{{ test.signature }}");
        project.edit("scales.rules.toml", "path = \"{builtin}/{hash}.txt\"", rule);
        project.run("").exits(2).says("-->");
        assert!(!project.path("out").exists(), "{rule}");
    }
}

#[test]
fn two_spellings_of_one_path_are_refused() {
    let write = |path: &str| format!("{{{{ write_file(path='{path}', content='{path}') }}}}");
    for (first, second) in
        [("a.h", "./a.h"), ("a.h", "x/../a.h"), ("a.h", "A.h"), ("d", "d/a.h"), ("a.h", "a.h")]
    {
        let project = scales(&[("templates/t.txt.tera", &(write(first) + &write(second)))]);
        project.run("").exits(2);
        project.write("templates/t.txt.tera", write(first));
        project.write("templates/u.txt.tera", write(second));
        project.run("").exits(2);
        assert!(!project.path("out").exists(), "{first} {second}");
    }
    let project = scales(&[("templates/t.txt.tera", "{{ language }}")]);
    add_settings(
        &project,
        "[languages.copy]\ndef = \"scales.def\"\nout = \"./out/\"\noutputs = []\n",
    );
    project.run("").exits(2).says("out/t.txt");
}
