//! What each rule about calls does, in all three resolvers, and the mistakes in such rules.

use super::programs::*;
use crate::support::Sandbox;

const DEFINITIONS: &str = r#"
enum space { near far }
type literal
type small
type big
type real
type flag
type row<N: num, T>
type pair<T>
type ref<S: space, T>
type list<T>
type lists<T>
type plain
match number: literal | small | big | real

fn widen(big) -> big
fn widen(real) -> real
fn same[T: number](T, T) -> T
fn cross(big, real) -> big
fn cross(real, big) -> real
fn sum[T: number](pair<T>, T) -> pair<T>
fn store[S: space, T: number](ref<S, T>, T)
fn swap(@out a: real)
fn index(@const small) -> small
fn first[T](lists<T>) -> T
fn copy[T: plain](T) -> T
fn cast<T: number>(real) -> T
fn place<S: space, N: num>() -> ref<S, row<N, real>>
fn guess[T: number]() -> T
@since(2) @stage("mesh", "raygen") fn load[S: space](ref<S, real>) -> real
ctor widen(flag) -> flag
fn a_name_longer_than_a_key_1() -> big
fn a_name_longer_than_a_key_2() -> real
fn aaaaa() -> big
fn aaaaaa() -> real
op - [T: number](T) -> T
op - [T: number](T, T) -> flag
"#;

const RULES: &str = r#"
stage_names = ["raygen", "mesh", "pixel"]
attributes = { out = { on = ["parameter"] }, since = { takes = "number" } }
aliases = { "pair<T>" = "row<2, T>" }
families = { "lists<T>" = ["list<T>", "row<N, T>"] }
expand = { plain = "innermost(flag | real)" }
elements = { row = 1 }
converts_inside = { row = 1 }
calls = { compile_time = ["literal"], exact = ["out"] }
stages.near = { when.contains = "near", only = ["mesh", "pixel"] }

[conversions]
literal = { small = 1, big = 2, real = 3 }
small = { big = 1, real = 2 }
big = { real = 1 }
"#;

/// Each call, with its result or a piece of its refusal.
const CASES: &str = "\
widen(small) => big
widen(real) => real
widen(flag) => error: argument 1 is `flag`, not `big`
ctor widen(flag) => flag
a_name_longer_than_a_key_2() => real
a_name_longer_than_a_key_3() => error: there is no function
aaaaaa() => real
aaaa() => error: there is no function
same(small, real) => real
same(literal, literal) => literal
same(literal, small) => small
same(real, flag) => error: argument 2 binds `T` to `flag`, but it must be literal | small | big | real
cross(big, real) => big
cross(small, small) => error: `cross(small, small)` is ambiguous
sum(row<2, small>, real) => row<2, real>
sum(pair<literal>, literal) => row<2, literal>
sum(row<3, real>, real) => error: argument 1 is `row<3, real>`, not `row<2, T>`
store(ref<far, big>, small) => void
store(ref<far, small>, big) => error: argument 2 is `big`, but `T` is already `small`
store(ref<far, literal>, literal) => error: only when all arguments are constant
store(const ref<far, literal>, literal) => void
swap(real) => void
swap(small) => error: argument 1 is `small`, not `real`
index(literal) => small
index(const small) => small
index(small) => error: argument 1 must be known at compile time
first(list<flag>) => flag
first(row<9, big>) => big
first(flag) => error: argument 1 is `flag`
copy(row<4, flag>) => row<4, flag>
copy(row<4, small>) => row<4, real>
copy(list<real>) => error: but it must be plain
cast<big>(small) => big
cast<flag>(real) => error: template argument 1 binds `T` to `flag`
cast(real) => error: takes 1 template argument, not 0
place<near, 2147483647>() => ref<near, row<2147483647, real>>
place<near, 2147483648>() => error: `2147483648` is too large
place<2, near>() => error: template argument 1
guess() => error: nothing in the call determines `T` of the result
op -(small) => small
op -(small, big) => flag
op -(small, big, big) => error: takes 2 arguments, not 3
widen(near) => error: `near` is not a type
widen(row<real>) => error: `real` is not a number";

#[test]
fn each_rule_decides_calls_alike_in_every_resolver() {
    let sandbox = generate(&[("any.def", DEFINITIONS)], "any.def", RULES);
    let cases = Vec::from_iter(CASES.lines().map(|line| line.split_once(" => ").unwrap()));
    let mut calls = Vec::from_iter(cases.iter().map(|(call, _)| call.to_string()));
    let nested = |depth| format!("first({}flag{})", "list<".repeat(depth), ">".repeat(depth));
    calls.extend([nested(22), nested(23), nested(100_000)]);
    calls.extend(["load(ref<near, real>)", "load(ref<far, real>)"].map(String::from));

    let (answers, lines) =
        (ask_defgen(&sandbox, "any", &calls), describe_in_rust(&sandbox, &calls));
    assert_same(
        &calls,
        &answers,
        &Vec::from_iter(lines.iter().flat_map(|line| line.split('\t').next())),
    );
    for ((call, expected), answer) in cases.iter().zip(&answers) {
        match expected.strip_prefix("error: ") {
            Some(why) => {
                assert!(answer.starts_with("error: ") && answer.contains(why), "{call}: {answer}")
            }
            None => assert_eq!(answer, expected, "{call}"),
        }
    }
    let [largest, too_large, far_too_large, near, far] = &lines[cases.len()..] else { panic!() };
    assert!(largest.starts_with("list<list<"));
    assert!(
        [too_large, far_too_large].iter().all(|line| line.contains("over 23 names and numbers"))
    );
    assert!(near.contains("\tmesh\t") && near.ends_with("@since(2)"), "{near}");
    assert!(far.contains("\traygen;mesh\t"), "{far}");
    #[cfg(feature = "judges")]
    cpp::assert_describes(&sandbox, &calls, &lines);
}

#[test]
fn a_mistake_in_the_rules_is_shown_at_its_place() {
    let mistakes = [
        ("conversions.smal = { big = 1 }", "no type `smal`"),
        ("conversions.small = { rael = 1 }", "did you mean `real`?"),
        ("conversions.small = { small = 1 }", "needs no conversion to itself"),
        ("conversions.small = { big = 0 }", "nonzero"),
        ("conversions.row = { big = 1 }", "name it in `[converts_inside]`"),
        ("converts_inside.row = 0", "argument 0 of `row` is not a type"),
        ("calls.compile_time = ['nothing']", "no type `nothing`"),
        ("calls.exact = ['out']", "declares no `out` for parameters"),
        ("aliases.'two<T, T>' = 'row<2, T>'", "is not a name with parameters"),
        ("aliases.'two<T>' = 'row<T>'", "`row` takes 2 template arguments, not 1"),
        ("aliases.'two<T>' = 'row<2, two<T>>'", "leads back to itself"),
        ("aliases.two = 'small | big'", "is not one type"),
        ("families.'lsit<T>' = ['row<N, T>']", "no type `lsit`"),
    ];
    let definitions =
        "type small\ntype big\ntype real\ntype row<N: num, T>\ntype list<T>\nfn f(big)";
    for (rules, message) in mistakes {
        let sandbox = Sandbox::with(&[("a.def", definitions), ("a.rules.toml", rules)]);
        sandbox.run("resolve a.def f(big)").exits(2).says(message).says("a.rules.toml:1:");
    }
}

#[test]
fn an_overload_past_the_limits_is_refused_only_where_a_resolver_is_wanted() {
    let definitions = format!("type a\nfn wide({})", "a, ".repeat(65));
    let sandbox = Sandbox::with(&[("a.def", &definitions)]);
    sandbox
        .run("render a.def --out out")
        .exits(2)
        .says("too large for the resolver")
        .says("a.def:2:4");
    sandbox.run("render a.def --out out --outputs enum,tint").exits(0);
}
