//! What the generated C++ of a Dawn checkout needs from the hand-written C++.

use super::*;

#[test]
fn a_checkout_is_checked_against_its_cpp() {
    let overloads: String =
        (1..=256).map(|n| format!("fn many(t{}, t{})\n", n % 17, n / 17)).collect();
    let types: String = (0..17).map(|n| format!("type t{n}\n")).collect();
    let matchers: String = (0..17).map(|n| format!("BOTH({n})\n")).collect();
    let sandbox = checkout(&[
        ("src/tint/lang/core/core.def", "enum usages { load }\n"),
        (
            "src/tint/lang/hlsl/hlsl.def",
            &format!(
                "type gram\n@const(\"weigh\") fn weigh(load: gram, tare: gram, extra: gram)\n{types}{overloads}"
            ),
        ),
        (
            "src/tint/lang/hlsl/builtin_fn.cc.tmpl",
            "int GetSideEffects(BuiltinFn fn) {\n case BuiltinFn::kMany: // BuiltinFn::kWeigh\n}\n",
        ),
        (
            "src/tint/lang/core/intrinsic/type_matchers.h",
            &format!(
                "inline bool MatchGram();\n#define BOTH(n) JOIN(MatchT, n) \\\n JOIN2(Build, T, n)\n{matchers}"
            ),
        ),
        ("src/tint/lang/core/constant/eval.h", "class Eval { Result Weigh(); };\n"),
        ("src/tint/lang/core/enums.h.tmpl", "enum class ParameterUsage { kExtra };\n"),
        ("src/tint/lang/core/intrinsic/table_data.h", "// kaccess\nuint8_t num_overloads;\n"),
    ]);
    sandbox
        .run("lint")
        .exits(0)
        .says("add `case BuiltinFn::kWeigh:` to the switch at src/tint/lang/hlsl/builtin_fn.cc.tmpl:1:")
        .says("the type `gram` lacks `BuildGram` in C++")
        .says("add `tare` to core's `enum usages`, at src/tint/lang/core/core.def:1:")
        .says("has no function `weigh`")
        .says("did you mean `Weigh`?")
        .says("hlsl has 256 overloads of `many`, but a `uint8_t` allows 255")
        .says("5 warnings");
    sandbox.edit("src/tint/lang/core/intrinsic/table_data.h", "uint8_t", "uint16_t");
    sandbox.run("lint").says("4 warnings").never_says("index-overflow");
}

#[test]
fn a_plain_run_warns_of_what_breaks_the_build_and_of_nothing_else() {
    let sandbox = checkout(&[
        (CORE, "type gram\ntype spare\n@const fn weigh(gram)\n"),
        ("src/tint/lang/core/constant/eval.h", "class Eval { Result weigh(); };\n"),
    ]);
    sandbox.run("").exits(0).never_says("warning");
    append(&sandbox, CORE, "@const fn tare(gram)\n");
    sandbox.run("").exits(0).says("has no function `tare`").never_says("spare");
    let run = sandbox.run("--format json").exits(0).says("unknown-const-function");
    serde_json::from_str::<Value>(&run.stdout).unwrap();

    sandbox.write("defgen.toml", "[lint]\nallow = ['unknown-const-function:tare']\n");
    sandbox.run("").exits(0).never_says("warning");
}
