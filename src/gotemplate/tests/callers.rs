//! An error shows the calls that led to it.

use super::with_full_stack;
use super::zoo::Zoo;
use crate::gotemplate::limits;

/// `Display` leaves out related places and notes, so this looks in the first error's `Debug` form.
#[track_caller]
fn assert_error_holds(template: &str, wanted: &str) {
    let errors = with_full_stack(|| Zoo::default().run(template, limits::STEPS)).unwrap_err();
    let shown = format!("{:?}", errors.0[0]);
    assert!(shown.contains(wanted), "{shown}");
}

#[test]
fn calls_are_listed_from_the_innermost() {
    let template = r#"{{define "inner"}}{{Import "failing.inc"}}{{end}}
{{define "outer"}}{{Eval "inner" 1}}{{end}}
{{template "outer"}}"#;
    let callers = [
        r#"(t:1:21, "`failing.inc` is imported here")"#,
        r#"(t:2:21, "`inner` is called here")"#,
        r#"(t:3:12, "`outer` is called here")"#,
    ];
    assert_error_holds(template, &format!("related: [{}]", callers.join(", ")));
}

#[test]
fn a_long_chain_is_cut_short() {
    let template = r#"{{define "a"}}{{template "b"}}{{end}}
{{define "b"}}{{template "a"}}{{end}}
{{template "a"}}"#;
    let ending = r#"(t:3:12, "`a` is called here")], notes: ["the chain has 994 more calls"]"#;
    assert_error_holds(template, ending);
}

#[test]
fn another_files_errors_get_no_chain() {
    assert_error_holds(r#"{{block "a" 1}}{{Load}}{{end}}"#, "related: []");
}
