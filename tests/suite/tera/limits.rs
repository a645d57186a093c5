//! A template that would not end, or would fill the memory, is refused; the counting changes no output.

use super::{build_template, refused, refused_at, rendered, scales, test_template};
use crate::support::Sandbox;

/// `break` keeps the test quick: a loop's rounds are counted when it starts.
const ENDLESS: &str = "{% set all = range(end=9999) %}{% for a in all %}{% for b in §all %}{% break %}{% endfor %}{% endfor %}";
const STEPS: &str = "more steps than the limit";

/// A template that sets `v` to `start`, and then to `next` again and again.
fn growing(start: &str, next: &str) -> String {
    format!(
        "{{% set v = {start} %}}{{% for a in range(end=999) %}}{{% set_global v = {next} %}}{{% endfor %}}"
    )
}

#[test]
fn endless_work_is_refused_in_every_kind_of_template() {
    refused_at(ENDLESS).says(STEPS);
    let endless = ENDLESS.replace('§', "");
    build_template(&endless).run("build").exits(2).says(STEPS);
    Sandbox::checkout(&[("src/tint/a.h.tera", &endless)]).run("sources").exits(2).says(STEPS);
    test_template(&endless).run("").exits(2).says(STEPS).never_says("in the test of");
}

#[test]
fn work_is_counted_without_a_for_tag_too() {
    let comprehension =
        "{% set all = range(end=9999) %}{{ [1 for a in all if [1 for b in all if false]] }}";
    // The limit of a test is the lower one.
    test_template(comprehension).run("").exits(2).says(STEPS);
    let calls = "{{ <c n={n - 1} /> }}".repeat(9);
    let text = "-".repeat(1 << 20);
    let tree =
        format!("{{% component c(n) %}}{{% if n %}}{calls}{{% endif %}}{text}{{% endcomponent %}}");
    refused(&format!("{tree}{{% set all %}}{{{{ <c n={{15}} /> }}}}{{% endset %}}"))
        .says("more text than the limit");
}

#[test]
fn a_growing_value_is_refused() {
    for next in ["v ~ v", "(v or '') ~ (v or '')", "[v, v] | join", "v | replace(from='x', to=v)"] {
        refused(&growing("'xx'", next)).says("longer than the limit of 64 MiB");
    }
    refused(&growing("range(end=99999)", "[...v, ...v, ...v, ...v, ...v, ...v, ...v]"))
        .says("more items than the limit");
    for next in ["[v, a]", "{'rest': v}", "v %}{% set w = [v] %}{% set_global v = w"] {
        refused(&growing("[]", next)).says("nested deeper than the limit");
    }
    refused("{% set v = 'x' %}{% for a in range(end=99) %}{% set_global v %}{{ v }}{{ v }}{% endset %}{% endfor %}")
        .says("longer than the limit");
}

#[test]
fn endless_output_is_refused() {
    let text = "-".repeat(1 << 20);
    refused(&format!("{{% for a in range(end=999) %}}{text}{{% endfor %}}"))
        .says("limit of 128 MiB");
}

#[test]
fn endless_recursion_is_refused_at_the_call() {
    refused_at("{% component leaf() %}{% endcomponent %}{% component a() %}{{ <leaf /> }}{{ <§b /> }}{% endcomponent %}\
        {% component b() %}{{ <a /> }}{% endcomponent %}{{ <a /> }}")
    .says("nested deeper than the limit of 20");
    let project = scales(&[
        ("templates/t.txt.tera", "{% include 'a.tera.inc' %}"),
        ("templates/a.tera.inc", "\n{% include 'a.tera.inc' %}"),
    ]);
    project.run("").exits(2).says("leads back to this file").says("a.tera.inc:2:12");
}

#[test]
fn counting_changes_neither_values_nor_white_space() {
    for (template, text) in [
        ("{%- component c(x) -%}\n  <{{x~x}}> \n{%- endcomponent -%}\n{{-<c x='a'/>-}}", "<aa>"),
        (
            "{%set s%} {%if true-%}\n more than sixteen bytes {%-else%}{%endif%} {%endset%}[{{s}}]",
            "[ more than sixteen bytes ]",
        ),
        ("{% for x in [1] if false else [2, 3] %}{{ -x ~ x }}{% endfor %}", "-22-33"),
        ("{{ [[a ~ b for b in 'xy'] | join for a in range(end=3)[1:] if a != 2] }}", "[\"1x1y\"]"),
        (
            "{{ [1, none, 'a', [2]] | join(sep='-') }} {{ 'aba' | replace(from='a', to='') }}",
            "1--a-[2] b",
        ),
    ] {
        assert_eq!(rendered(template), text);
    }
}
