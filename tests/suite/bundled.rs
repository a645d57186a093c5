//! The bundled project, as far as it can be judged without other programs.

use crate::judges::compilers::*;
use crate::support::{REPOSITORY, Sandbox};
use std::path::Path;

#[path = "../../examples/naga.rs"]
#[expect(dead_code, reason = "it has a `main`")]
pub mod naga_command;

fn project() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for path in ["defgen.toml", "defs", "templates", "golden"] {
        sandbox.copy(path);
    }
    sandbox
}

#[test]
fn golden_is_current_and_small() {
    let sandbox = project();
    sandbox.run("--check").exits(0);
    assert!(sandbox.snapshot().keys().filter(|path| path.starts_with("golden/")).count() < 400);
    let test = sandbox.read("golden/wgsl/tests/var/textureLoad/6273b1.wgsl");
    assert!(test.contains("var res: f32 = textureLoad(arg_0, arg_1, arg_2);"), "{test}");
}

#[test]
fn a_project_chooses_tests_by_builtin_or_by_hash() {
    let sandbox = some_of_wgsl("tests", "['dot4*', 'textureLoad/6273*']");
    sandbox.run("tests").exits(0);
    let tests = tests_below(&sandbox.path("out/tests/var"));
    let builtins: Vec<_> = tests.iter().map(|test| &test.builtin).collect();
    assert_eq!(builtins, ["dot4I8Packed", "dot4U8Packed", "textureLoad"]);
    assert!(tests[2].path.ends_with("6273b1.wgsl"));
}

fn ask_naga(test: &Test) -> Option<String> {
    naga_command::complaint(&test.text)
}

#[test]
fn naga_accepts_a_sample_of_the_wgsl_tests() {
    // One in sixteen, by their hashes. The judges suite puts them all before Tint.
    let sandbox = some_of_wgsl("tests", "['*/0*']");
    sandbox.run("").exits(0);
    let tests = tests_below(&sandbox.path("out/tests"));
    assert!(tests.len() > 400);

    // What naga lacks, as a piece of the test and a piece of its complaint.
    let gaps = [
        ("fa", "Subexpression(s) are not constant"),
        ("id: i32", "Subgroup operation is invalid"),
        ("subgroupElect", "no definition in scope"),
    ];
    for test in &tests {
        let Some(said) = ask_naga(test) else { continue };
        let is_known = |(text, words)| test.text.contains(text) && said.contains(words);
        assert!(gaps.into_iter().any(is_known), "{}\n{said}", test.text);
    }
}

#[test]
fn naga_refuses_a_wrong_definition() {
    let sandbox = Sandbox::with(&[("wgsl.def", "type u32\nfn sqrt(u32) -> u32")]);
    sandbox.run("render wgsl.def --out out").exits(0);
    let tests = tests_below(&sandbox.path("out/tests"));
    assert_eq!(tests.iter().filter_map(ask_naga).count(), 2);
}

#[test]
fn every_other_language_has_a_test_for_each_permutation() {
    let expected = [
        ("glsl", 137, 1091, &["comp.glsl", "frag.glsl"][..]),
        ("hlsl", 138, 752, &["comp.hlsl", "frag.hlsl"]),
        ("msl", 148, 964, &["metal"]),
        ("spirv", 165, 1051, &["spvasm"]),
    ];
    for (language, builtins, count, endings) in expected {
        let (_sandbox, tests) = render_bundled(language);
        assert_eq!((count_builtins(&tests), tests.len()), (builtins, count), "{language}");
        for Test { builtin, path, text } in &tests {
            let name = path.file_name().unwrap().to_str().unwrap();
            let (hash, ending) = name.split_once('.').unwrap();
            assert!(hash.len() == 6 && endings.contains(&ending), "{name}");
            assert!(!text.contains('$'), "a placeholder is left in:\n{text}");
            let mut code = text.lines().filter(|line| !line.starts_with(['/', ';']));
            let calls =
                |line: &str| line.split([' ', '.', '(', ')', '<']).any(|word| word == builtin);
            assert!(code.any(calls), "no call in:\n{text}");
        }
    }
}

#[test]
fn what_the_rules_cannot_write_is_counted_and_explained() {
    let definitions = "enum address_space { function @internal hidden }\n\
                       enum access { read_write }\n\
                       type f32\n\
                       type mystery<N: num>\n\
                       type ptr<S: address_space, T, A: access>\n\
                       match secret: address_space.hidden\n\
                       fn sqrt(f32) -> f32\n\
                       fn unknown[N: num](mystery<N>) -> f32\n\
                       fn constant[S: address_space, A: access](@const ptr<S, f32, A>)\n\
                       fn unreachable[A: access](ptr<secret, f32, A>)";
    for language in ["glsl", "hlsl", "msl"] {
        let sandbox = Sandbox::with(&[("some.def", definitions)]);
        sandbox
            .run(&format!("render some.def --language {language} --out out -v"))
            .exits(0)
            .says("3 of 4 overloads left out")
            .says("the rules cannot spell `mystery<2>`")
            .never_says("mystery<3>")
            .says("the rules give `ptr<function, f32, read_write>` no constant value")
            .says("no types that a shader can name fit it");
        let tests = tests_below(&sandbox.path("out/tests"));
        assert_eq!(tests.iter().map(|test| &test.builtin).collect::<Vec<_>>(), ["sqrt"]);
    }
}

#[test]
fn the_worked_example_runs_as_the_docs_show_it() {
    let (sandbox, generated) = run_example();
    let tests = tests_below(&generated.join("tests"));
    let page = std::fs::read_to_string(Path::new(REPOSITORY).join("docs/languages.md")).unwrap();
    for file in EXAMPLE_FILES {
        assert!(page.contains(&sandbox.read(&format!("{EXAMPLE}/{file}"))), "the docs lack {file}");
    }
    assert_eq!((count_builtins(&tests), tests.len()), (3, 6));
    let shown = |test: &&Test| page.contains(test.text.split_once("\n\n").unwrap().1);
    assert_eq!(tests.iter().filter(shown).count(), 1);
    assert!(
        sandbox.read(&format!("{EXAMPLE}/generated/builtin_fn.h")).contains("bool WritesArgument(")
    );
}
