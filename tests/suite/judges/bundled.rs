//! The bundled project's output before real compilers. A missing compiler fails its tests.

use crate::judges::compilers::*;
use crate::support::Sandbox;

#[test]
fn glslang_accepts_the_glsl_tests() {
    let (sandbox, tests) = render_bundled("glsl");
    assert!(tests.len() >= 300);
    judge_glsl(&sandbox.path("out/tests")).are(&[]);
}

/// glslang takes one HLSL test at a time, and starts slowly. `defgen judge --as-stated` runs them all.
#[test]
fn glslang_accepts_an_hlsl_test_of_each_builtin() {
    let (sandbox, tests) = render_bundled("hlsl");
    assert!(tests.len() >= 300);
    for of_builtin in tests.chunk_by(|a, b| a.builtin == b.builtin) {
        of_builtin[1..].iter().for_each(|test| std::fs::remove_file(&test.path).unwrap());
    }
    // glslang lacks the packed types of Shader Model 6.6.
    let lacking = [("pack_s8", 1), ("pack_u8", 1), ("unpack_s8s32", 1), ("unpack_u8u32", 1)];
    judge_as_stated(&sandbox.path("out/tests")).are(&lacking);
}

#[test]
fn spirv_tools_accept_the_spirv_tests() {
    let (sandbox, tests) = render_bundled("spirv");
    assert!(tests.len() >= 300);
    judge_as_stated(&sandbox.path("out/tests")).are(&[]);
}

/// No bundled builtin runs in vertex shaders alone, so no bundled test is one.
#[test]
fn each_judge_accepts_a_vertex_shader_and_refuses_a_wrong_definition() {
    let cases = [("glsl", "sqrt", "cross"), ("hlsl", "sqrt", "cross"), ("spirv", "Sqrt", "Cross")];
    for (language, right, wrong) in cases {
        let definitions = format!(
            "type f32\n@stage(\"vertex\") fn {right}(f32) -> f32\nfn {wrong}(f32, f32, f32) -> f32"
        );
        let sandbox = Sandbox::with(&[("some.def", &definitions)]);
        sandbox.run(&format!("render some.def --language {language} --out out")).exits(0);
        let tests = tests_below(&sandbox.path("out/tests"));
        assert_eq!(tests.len(), 2);
        judge_as_stated(&sandbox.path("out/tests")).are(&[(wrong, 1)]);
    }
}

#[test]
fn the_builtin_fn_tests_pass_under_googletest() {
    let sandbox = Sandbox::with(&[]);
    for language in ["wgsl", "glsl", "hlsl", "msl", "spirv"] {
        sandbox.copy(&format!("golden/{language}"));
        run_googletest(&sandbox.path(&format!("golden/{language}")))
            .exits(0)
            .says("OK ] BuiltinFnTest.EveryNameMakesTheRoundTrip")
            .says("OK ] BuiltinFnTest.NearMissesAreNoBuiltins")
            .says("OK ] BuiltinFnTest.HasSideEffects");
    }
}

#[test]
fn the_builtin_fn_tests_notice_a_broken_implementation() {
    let sandbox = Sandbox::with(&[]);
    sandbox.copy("golden/glsl");
    let file = "golden/glsl/builtin_fn.cc";
    sandbox.edit(file, "name == str(fn)", "name.find(str(fn)) == 0");
    sandbox.edit(file, "return true;", "return false;");
    run_googletest(&sandbox.path("golden/glsl"))
        .exits(1)
        .says("FAILED  ] BuiltinFnTest.EveryNameMakesTheRoundTrip")
        .says("FAILED  ] BuiltinFnTest.NearMissesAreNoBuiltins")
        .says("FAILED  ] BuiltinFnTest.IsAtomic");
}

#[test]
fn the_worked_example_compiles() {
    let (_sandbox, generated) = run_example();
    judge(&generated.join("tests"), &["--with", "cc -std=c11 -Wall -Wextra -Werror -fsyntax-only"])
        .are(&[]);
}
