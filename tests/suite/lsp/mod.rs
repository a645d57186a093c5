//! `defgen lsp`, as editors talk to it.

mod client;
mod completion;
mod hover;
mod navigation;
#[cfg(feature = "judges")]
mod neovim;
mod problems;
mod rename;
mod robustness;

use crate::support::Sandbox;

const SHARED: &str = "defs/shared.def";
const WGSL: &str = "defs/wgsl.def";
const CORE: &str = "defs/core.def";

/// Two languages that import one file. `wgsl` has tests, and mirrors `core`, which has none.
fn project() -> Sandbox {
    let settings = "[languages.wgsl]\ndef = \"defs/wgsl.def\"\nout = \"out/wgsl\"\nmirrors = \"core\"\n\
                    outputs = [\"tests\"]\n\
                    [languages.core]\ndef = \"defs/core.def\"\nout = \"out/core\"\noutputs = [\"enum\"]\n";
    let shared = "type i32\n\
                  type f32\n\
                  @display(\"vec{N}<{T}>\") type vec<N: num, T>\n\
                  /// The types that `abs` takes, <b>not</b> *all*.\n\
                  match number: f32 | i32\n";
    let wgsl = "import \"defs/shared.def\"\n\
                /// The distance from zero.\n\
                @must_use implicit(T: number) fn abs(value: T) -> T\n\
                @must_use implicit(N: num, T: number) fn abs(value: vec<N, T>) -> vec<N, T>\n\
                @must_use fn sqrt(value: f32) -> f32\n\
                ctor f32() -> f32\n";
    let core = "import \"defs/shared.def\"\n\
                @must_use implicit(U: number) fn abs(operand: U) -> U\n";
    Sandbox::with(&[("defgen.toml", settings), (SHARED, shared), (WGSL, wgsl), (CORE, core)])
}

/// A checkout whose template writes a test for each permutation of `wgsl.def`.
fn checkout() -> Sandbox {
    let template = r#"{{- $I := LoadIntrinsics "src/tint/lang/wgsl/wgsl.def" -}}
{{- range $I.Sem.Builtins -}}{{- range .Overloads -}}{{- range $I.Permute . -}}
{{- WriteFile (printf "var/%v/%v.wgsl" .Intrinsic.Name .Hash) "// a test\n" -}}
{{- end -}}{{- end -}}{{- end -}}"#;
    let def =
        "type f32\ntype i32\nmatch number: f32 | i32\nimplicit(T: number) fn abs(value: T) -> T\n";
    Sandbox::checkout(&[
        ("src/tint/lang/core/core.def", &def.replace("value", "operand")),
        ("src/tint/lang/wgsl/wgsl.def", def),
        ("test/tint/builtins/gen/gen.wgsl.tmpl", template),
    ])
}

/// The generated files whose path holds `part`.
fn generated(files: &Sandbox, part: &str) -> Vec<String> {
    files.snapshot().into_keys().filter(|path| path.contains(part)).collect()
}
