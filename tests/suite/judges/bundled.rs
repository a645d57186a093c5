//! The bundled project's output before real compilers. A missing compiler fails its tests.

use crate::judges::compilers::*;
use crate::support::{Run, Sandbox};
use std::process::Command;

#[test]
fn glslang_accepts_the_glsl_stubs() {
    let (_sandbox, stubs) = render_bundled("glsl");
    assert!(stubs.len() >= 300);
    assert_refused(&judge_glsl(&stubs), &[]);
}

#[test]
fn glslang_accepts_the_hlsl_stubs() {
    let (_sandbox, stubs) = render_bundled("hlsl");
    assert!(stubs.len() >= 300);
    // glslang lacks the packed types of Shader Model 6.6.
    let lacking = [("pack_s8", 1), ("pack_u8", 1), ("unpack_s8s32", 1), ("unpack_u8u32", 1)];
    assert_refused(&judge_hlsl(&stubs), &lacking);
}

#[test]
fn spirv_tools_accept_the_spirv_stubs() {
    let (_sandbox, stubs) = render_bundled("spirv");
    assert!(stubs.len() >= 300);
    assert_refused(&judge_spirv(&stubs), &[]);
}

/// No bundled builtin runs in vertex shaders alone, so no bundled stub is one.
#[test]
fn each_judge_accepts_a_vertex_shader_and_refuses_a_wrong_definition() {
    type Judge = fn(&[Stub]) -> Refusals;
    let cases: [(_, Judge, _, _); 3] = [
        ("glsl", judge_glsl, "sqrt", "cross"),
        ("hlsl", judge_hlsl, "sqrt", "cross"),
        ("spirv", judge_spirv, "Sqrt", "Cross"),
    ];
    for (language, judge, right, wrong) in cases {
        let definitions = format!(
            "type f32\n@stage(\"vertex\") fn {right}(f32) -> f32\nfn {wrong}(f32, f32, f32) -> f32"
        );
        let sandbox = Sandbox::with(&[("some.def", &definitions)]);
        sandbox.run(&format!("render some.def --language {language} --out out")).exits(0);
        let stubs = stubs_below(&sandbox.path("out/tests"));
        assert_eq!(stubs.len(), 2);
        assert_refused(&judge(&stubs), &[(wrong, 1)]);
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
    let (_sandbox, stubs) = run_example();
    let options = "-std=c11 -Wall -Wextra -Werror -fsyntax-only".split(' ');
    Run::of(Command::new("gcc").args(options).args(stubs.iter().map(|stub| &stub.path))).exits(0);
}
