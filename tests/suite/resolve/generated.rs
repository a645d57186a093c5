//! The three resolvers on whole languages: defgen's own, which tries every overload, and the generated
//! Rust and C++, which take shortcuts. The C++ is judged only with the feature `judges`.

use super::calls::{self, Random};
use super::programs::*;
use crate::support::Sandbox;

const RANDOM_CALLS: usize = 600;

/// The bundled rules call `vec3<T>` an alias of `vec<3, T>`, and so on for matrices.
pub fn without_aliases(ty: &str) -> String {
    let mut ty = ty.to_owned();
    for n in 2..=4 {
        ty = ty.replace(&format!("vec{n}<"), &format!("vec<{n}, "));
        for m in 2..=4 {
            ty = ty.replace(&format!("mat{n}x{m}<"), &format!("mat<{n}, {m}, "));
        }
    }
    ty
}

fn field(line: &str, index: usize) -> &str {
    line.split('\t').nth(index).unwrap_or_default()
}

/// Drops, doubles or replaces one character.
fn misspell(call: &str, random: &mut Random) -> String {
    let mut letters = Vec::from_iter(call.chars());
    let at = random.below(letters.len());
    match random.below(3) {
        0 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        _ => letters[at] = *random.pick(&['<', '>', ',', '(', ')', ' ', '9', 'é', '*']),
    }
    String::from_iter(letters)
}

/// Returns how many permutations there are.
fn check_language(sandbox: &Sandbox) -> usize {
    let text = sandbox.read("out/permutations.txt");
    let permutations = calls::permutations(&text);
    let mut calls = Vec::from_iter(
        calls::random(&permutations, RANDOM_CALLS).iter().map(|call| call.to_string()),
    );
    let mut random = Random(2);
    calls.extend(Vec::from_iter(
        calls[..RANDOM_CALLS / 4].iter().map(|call| misspell(call, &mut random)),
    ));
    let changed = calls.len();
    calls.extend(permutations.iter().map(|each| each.call.to_string()));

    let (answers, rust) = (ask_defgen(sandbox, "any", &calls), describe_in_rust(sandbox, &calls));
    assert_same(&calls, &answers, &Vec::from_iter(rust.iter().map(|line| field(line, 0))));
    let refused = answers[..RANDOM_CALLS].iter().filter(|line| line.starts_with("error")).count();
    assert!((RANDOM_CALLS / 10..RANDOM_CALLS * 9 / 10).contains(&refused), "{refused} are refused");
    for (permutation, line) in permutations.iter().zip(&rust[changed..]) {
        let own = (&*without_aliases(permutation.result), permutation.stages);
        assert_eq!(
            (&*without_aliases(field(line, 0)), field(line, 2)),
            own,
            "on {}",
            permutation.call
        );
    }
    #[cfg(feature = "judges")]
    cpp::assert_describes(sandbox, &calls[..changed], &rust);
    permutations.len()
}

macro_rules! test_each {
    ($check:ident: $($language:ident)*) => {$(
        #[test]
        fn $language() {
            $check(stringify!($language));
        }
    )*};
}

mod bundled_permutations_resolve_and_the_resolvers_agree {
    use super::*;

    fn check(name: &str) {
        let files = [("any.def", &*format!("import \"{name}\""))];
        assert!(check_language(&generate(&files, "any.def", &format!("extends = '{name}'"))) > 700);
    }

    test_each!(check: wgsl glsl hlsl msl spirv);
}

/// Each `.def` file of Dawn's tip, by its path there.
#[cfg(feature = "dawn")]
pub fn dawns_definitions() -> Vec<(String, String)> {
    let files = crate::support::files_below(&crate::dawn::tree::tip().join("src/tint/lang"));
    let files = files.into_iter().filter(|(path, _)| path.ends_with(".def"));
    files
        .map(|(path, text)| (format!("src/tint/lang/{path}"), String::from_utf8(text).unwrap()))
        .collect()
}

#[cfg(feature = "dawn")]
mod dawns_permutations_resolve_and_the_resolvers_agree {
    use super::*;

    fn check(name: &str) {
        let files = dawns_definitions();
        let files = Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text)));
        let def = format!("src/tint/lang/{name}/{name}.def");
        assert!(check_language(&generate(&files, &def, &format!("extends = '{name}'"))) > 1400);
    }

    test_each!(check: core wgsl glsl hlsl msl spirv);
}

/// The examples on golden/, built by the commands in their comments.
fn example_answers_as_the_command_does(file: &str, compiler: &str) {
    let sandbox = Sandbox::with(&[]);
    ["examples", "golden/wgsl"].into_iter().for_each(|path| sandbox.copy(path));
    let text = sandbox.read(file);
    let build = text.lines().find_map(|line| line.split_once(&format!("  {compiler} "))).unwrap().1;
    let sources = sandbox.snapshot().into_keys().filter(|path| path.contains("/intrinsic/"));
    let sources = Vec::from_iter(sources.filter(|path| path.ends_with(".cc"))).join(" ");
    let build = build.replace("golden/wgsl/intrinsic/*.cc", &sources);
    crate::support::Run::of(sandbox.command(compiler).args(build.split(' ')))
        .exits(0)
        .never_says("warning");

    let calls =
        ["clamp(vec3<f32>, vec3<fa>, vec3<ia>)", "storageBarrier()\r", "abs(bool)", "", "abs(f3"];
    let calls = calls.map(String::from);
    let answers = ask(&sandbox, &mut std::process::Command::new(sandbox.path("resolve")), &calls);
    assert_eq!(answers[..2], ["vec<3, f32>", "void"]);
    assert_eq!(answers, ask_defgen(&sandbox, "wgsl", &calls));
}

#[test]
fn the_rust_example_answers_as_the_command_does() {
    example_answers_as_the_command_does("examples/resolve.rs", "rustc");
}

#[cfg(feature = "judges")]
#[test]
fn the_cpp_example_answers_as_the_command_does() {
    example_answers_as_the_command_does("examples/resolve.cc", "g++");
}
