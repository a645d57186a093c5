//! What `render` makes of Dawn's own definitions, before real compilers.
//! The counts are those of revision 1e975e28f9.

use crate::dawn::tree::tip;
use crate::judges::compilers::*;
use crate::support::{DEFGEN, Run, Sandbox};
use std::process::Command;

/// Renders into the sandbox, and checks that the C++ compiles and passes its tests.
fn render(language: &str) -> (Sandbox, Run) {
    let sandbox = Sandbox::with(&[]);
    let mut command = sandbox.command(DEFGEN);
    command
        .current_dir(tip())
        .arg("render")
        .arg(format!("src/tint/lang/{language}/{language}.def"));
    let run = Run::of(command.args(["--root", ".", "--out"]).arg(sandbox.root())).exits(0);

    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++20", "-fsyntax-only", "-I"]).arg(tip());
    Run::of(compiler.arg(sandbox.path("intrinsic/data.cc"))).exits(0);
    run_googletest(sandbox.root()).exits(0).says("OK ] BuiltinFnTest.HasSideEffects");
    (sandbox, run)
}

fn render_tests(language: &str, left_out: &str, count: usize) -> (Sandbox, Vec<Test>) {
    let (sandbox, run) = render(language);
    run.says(&format!("{language}: {left_out} overloads left out"));
    let tests = tests_below(&sandbox.path("tests"));
    assert_eq!(tests.len(), count);
    (sandbox, tests)
}

#[test]
fn core() {
    let (sandbox, _) = render("core");
    assert!(!sandbox.path("tests").exists());
}

#[test]
fn wgsl() {
    let (sandbox, _) = render("wgsl");
    assert!(sandbox.read("tests/var/textureLoad/6273b1.wgsl").contains("textureLoad(arg_0"));
}

#[test]
fn glsl() {
    let (sandbox, _) = render_tests("glsl", "18 of 147", 1411);
    judge_glsl(&sandbox.path("tests")).are(&[]);
}

#[test]
fn hlsl() {
    let (sandbox, _) = render_tests("hlsl", "61 of 268", 3943);
    let lacking = [
        // glslang has no 16-bit or 64-bit integers, and no `half` overloads of the last two.
        ("asfloat16", 4),
        ("asuint16", 4),
        ("InterlockedMax64", 2),
        ("InterlockedMin64", 2),
        ("modf", 4),
        ("mul", 45),
        // glslang 12.0 crashes on the overload for one `half`.
        ("frexp", 1),
        // Shader Models 6.4 and 6.6, and HLSL 2021.
        ("dot4add_i8packed", 2),
        ("dot4add_u8packed", 2),
        ("pack_clamp_s8", 1),
        ("pack_s8", 1),
        ("pack_u8", 1),
        ("unpack_s8s32", 1),
        ("unpack_u8u32", 1),
        ("select", 42),
        // 80 on rasterizer-ordered textures, and 120 where Tint passes a writable texture one
        // coordinate too many and counts on truncation.
        ("Load", 200),
    ];
    judge_as_stated(&sandbox.path("tests")).are(&lacking);
}

#[test]
fn msl() {
    let (_sandbox, tests) = render_tests("msl", "32 of 217", 2406);
    // Tint declares these arguments as u32, which Metal would refuse.
    let enums = [
        ("atomic_load_explicit", "memory_order_relaxed);"),
        ("threadgroup_barrier", "(mem_flags::"),
    ];
    for (builtin, argument) in enums {
        let test = tests.iter().find(|test| test.builtin == builtin).unwrap();
        assert!(test.text.contains(argument), "{}", test.text);
    }
}

#[test]
fn spirv() {
    let (sandbox, _) = render_tests("spirv", "259 of 419", 1750);
    judge_as_stated(&sandbox.path("tests")).are(&[]);
}
