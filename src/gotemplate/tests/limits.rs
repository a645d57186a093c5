//! Runaway templates end in an error that names the limit, and deep ones within it work.

use super::with_full_stack;
use super::zoo::Zoo;
use crate::gotemplate::limits;

#[track_caller]
fn assert_stopped(template: &str, step_limit: u64, wanted: &str) {
    let result = with_full_stack(|| Zoo::default().run(template, step_limit));
    let errors = result.map(|output| output.len()).expect_err(wanted).to_string();
    assert!(errors.starts_with(['t', 'i']) && errors.contains(wanted), "{errors}");
}

#[track_caller]
fn assert_refused(template: &str, wanted: &str) {
    assert_stopped(template, limits::STEPS, wanted);
}

fn output(template: &str) -> String {
    with_full_stack(|| Zoo::default().run(template, limits::STEPS)).unwrap()
}

fn nest(open: &str, inside: &str, close: &str, levels: usize) -> String {
    [&open.repeat(levels), inside, &close.repeat(levels)].concat()
}

#[test]
fn nesting() {
    assert_eq!(output(&nest("{{if 1}}", "x", "{{end}}", limits::NESTING)), "x");
    assert_refused(&nest("{{if 1}}", "x", "{{end}}", 50_000), "limit of 100 levels");
    assert_refused(&"{{block \"a\" 1}}".repeat(50_000), "limit of 100 levels");
    assert_refused(&nest("{{", &nest("(", "1", ")", 50_000), "}}", 1), "limit of 100 levels");
}

#[test]
fn long_chains_do_not_nest() {
    assert_eq!(
        output(&nest("{{if 0}}", &"{{else if 0}}".repeat(20_000), "{{else}}x{{end}}", 1)),
        "x"
    );
    assert_eq!(output(&nest("{{0", &"|Sum 1".repeat(20_000), "}}", 1)), "20000");
    let fields = ".m".repeat(20_000);
    assert_eq!(output(&nest(r#"{{$m := Map}}{{$m.Put "m" $m}}{{len $m"#, &fields, "}}", 1)), "1");
}

#[test]
fn size_of_an_action_and_a_scope() {
    assert_refused(&nest("{{", &" ".repeat(limits::ACTION_BYTES), "1}}", 1), "limit of 256 KiB");
    assert_refused(&"{{$x := 1}}".repeat(2000), "limit of 1000 variables");
    assert_refused(&"{{nope}}".repeat(2000), "stopping after 20 errors");
}

#[test]
fn recursion() {
    let countdown = r#"{{define "a"}}{{if .}}{{Eval "a" (Sum . -1)}}{{else}}done{{end}}{{end}}"#;
    assert_eq!(output(&[countdown, r#"{{template "a" 999}}"#].concat()), "done");
    assert_refused(&[countdown, r#"{{template "a" -1}}"#].concat(), "limit of 1000 levels");
    assert_refused(r#"{{block "a" 1}}{{template "a"}}{{end}}"#, "limit of 1000 levels");
    assert_refused(r#"{{Import "itself.inc"}}"#, "limit of 1000 levels");
}

#[test]
fn recursion_from_deep_inside_a_template() {
    let in_blocks = nest("{{range 1}}", r#"{{template "a"}}"#, "{{end}}", 98);
    let in_brackets = nest("{{", &nest("Map.Get (1 | or (", r#"Eval "a""#, "))", 49), "}}", 1);
    let after_arguments = nest("{{List", &" 1".repeat(100_000), r#" (Eval "a")}}"#, 1);
    for body in [in_blocks, in_brackets.replace("or", "or 0"), after_arguments] {
        assert_refused(&nest(r#"{{block "a" 1}}"#, &body, "{{end}}", 1), "call each other past");
    }
}

#[test]
fn size_of_text() {
    for template in [
        r#"{{Repeat "ab" 9223372036854775807}}"#,
        r#"{{$s := "a"}}{{range 99}}{{$s = print $s $s}}{{end}}"#,
        r#"{{$s := Repeat "a" 1000000}}{{range 9999}}{{$s}}{{end}}"#,
        r#"{{$s := Repeat "a" 1000000}}{{Replace $s "a" $s}}"#,
        r#"{{$s := Repeat "a" 100000}}{{Join (Split $s "") $s}}"#,
        r#"{{printf (Repeat "%[1]s" 9999) (Repeat "a" 1000000)}}"#,
        r#"{{$l := Repeat "a" 1000000}}{{range 60}}{{$l = List $l $l}}{{end}}{{$l}}"#,
    ] {
        assert_refused(template, "limit of 64 MiB");
    }
}

#[test]
fn size_of_lists() {
    assert_refused("{{Iterate 9999999999}}", "limit of 2000000 elements");
    assert_refused("{{$l := List 1}}{{range 99}}{{$l = Concat $l $l}}{{end}}", "2000000 elements");
}

#[test]
fn memory_counts_only_live_values() {
    let keep = |key| {
        format!(r#"{{{{range 40}}}}{{{{Globals.Put {key} (Repeat "a" 9999999)}}}}{{{{end}}}}"#)
    };
    assert_eq!(output(&keep("0")), "");
    assert_refused(&keep("."), "limit of 256 MiB");
}

#[test]
fn nested_values() {
    let deep = "{{$v := 0}}{{range 100000}}{{$m := Map}}{{$m.Put 0 (List $v)}}{{$v = $m}}{{end}}";
    assert_eq!(output(deep), "");
    assert_refused(&[deep, "{{$v}}"].concat(), "limit of 100 levels");
    assert_refused("{{$m := Map}}{{$m.Put 0 $m}}{{$m}}", "limit of 100 levels");
}

#[test]
fn steps() {
    for template in [
        "{{range 9223372036854775807}}{{end}}",
        r#"{{block "a" 60}}{{if .}}{{$_ := Next}}{{range 2}}{{template "a" Sum $ -1}}{{end}}{{end}}{{end}}"#,
        r#"{{$s := Repeat "a" 100000}}{{range 999}}{{if eq $s $s}}{{end}}{{end}}"#,
        r#"{{$s := Repeat "a" 100000}}{{range 999}}{{$_ := Globals.Get $s}}{{end}}"#,
        "{{range 999}}{{$_ := Iterate 10000}}{{end}}",
    ] {
        assert_stopped(template, 1_000_000, "limit of 1000000 steps");
    }
}
