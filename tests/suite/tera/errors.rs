//! An error in a template has its place, and says what to do.

use super::{build_template, refused, refused_at, rendered, scales, test_template};
use crate::support::Sandbox;

#[test]
fn a_syntax_error_comes_with_advice() {
    for (template, advice) in [
        ("{% §for b in builtins %}{% if b %}{% endif %}", "end it with `{% endfor %}`"),
        ("{% for b in builtins %}{% §endif %}", "end it with `{% endfor %}`"),
        ("{% if true %}{% §end %}", "end it with `{% endif %}`"),
        ("{% if true %}{% §endfi %}", "did you mean `endif`?"),
        ("{% §endfor %}", "no block is open"),
        ("{% §macro row() %}", "Tera 2 has components"),
        ("{{ §.Name }}", "looks like Go's"),
        ("int a[1][2] = {{1§, 2}};", "{% raw %}"),
        ("{% if a %}{% else §if b %}{% endif %}", "write `elif`"),
        ("{% if a §&& b %}{% endif %}", "`and`, `or` and `not`"),
        ("{% if a |§| b %}{% endif %}", "`and`, `or` and `not`"),
        ("{{ language.§upper() }}", "there are no methods"),
        ("{{ language | replace(§'a', 'b') }}", "each argument needs its name"),
        ("{% component c() %}{% endcomponent %}{{ §c() }}", "a component is called as `<c"),
        ("{{ language ~ language ~ §}}", "expected"),
    ] {
        refused_at(template).says(advice).never_says("__");
    }
}

#[test]
fn an_error_of_a_run_shows_the_text_as_written() {
    refused_at("{% for b in builtins | reverse %}{{ b.name ~ b.name | upper }}{{ b.§must_use }}{% endfor %}")
        .says("there are: name, offset, overloads");
    refused_at("{{ §builtins[9].name }}").says("this is not defined, and so has no field `name`");
    refused_at("{{ §write_file(path='a.h', content=types[99]) }}")
        .says("the value of `content` is not defined");
    refused_at("{% for x in §version %}{% endfor %}").says("iteration not possible");
    refused_at("{{ language | upper }}{{ §throw(message='No Scales.') }}")
        .says("error: No Scales.\n");
    refused_at("{% set all = builtins | reverse %}{% set s %}{{ §all[0].must_use }}{% endset %}")
        .says("`all[0].must_use` is not defined");
}

#[test]
fn an_error_in_a_partial_shows_the_calls_that_led_there() {
    let project = scales(&[
        ("templates/t.txt.tera", "\n{{ language ~ language }}{% include 'a.tera.inc' %}"),
        ("templates/a.tera.inc", "{{ <half of={language} /> }}"),
        ("templates/b.tera.inc", "{% component half(of) %}\n\n{{ of / 2 }}{% endcomponent %}"),
    ]);
    project.run("").exits(2).says("b.tera.inc:3:4").says("a.tera.inc:1:").says("t.txt.tera:2:37");
    project.edit("templates/t.txt.tera", "a.tera.inc", "a.tera");
    project.run("").exits(2).says("t.txt.tera:2:37").says("did you mean `a.tera.inc`?");
    project.write("templates/t.txt.tera", "{% component a() %}{% endcomponent %}{% component half() %}{% endcomponent %}{{ <half /> }}");
    project.run("").exits(2).says("`half` is defined twice").says("b.tera.inc:1:14");
}

#[test]
fn an_error_in_a_test_names_the_permutation() {
    test_template("{{ test.result.code }}").run("").exits(2).says("in the test of `fn tare()`");
}

#[test]
fn conflict_markers_are_refused_in_every_kind_of_template() {
    let conflict = "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\n";
    for run in [
        refused(conflict),
        scales(&[("templates/t.txt.tera", "-"), ("templates/unused.tera.inc", conflict)]).run(""),
        test_template(conflict).run(""),
        build_template(conflict).run("build"),
        Sandbox::checkout(&[("src/tint/a.h.tera", conflict)]).run("sources"),
    ] {
        run.exits(2).says("merge conflict marker").says(":2:1");
    }
    assert_eq!(rendered("Heading\n=======\n"), "Heading\n=======\n");
}

#[test]
fn a_template_cut_off_anywhere_causes_no_panic() {
    let whole = "é{%- component a.b(x, ...r) -%}{{ x?['k'].y[1:] | join(sep=\"\\\"é\") }}{% endcomponent %}\
        {# #}{% raw %}{% endraw %}{% for k, v in {'a': [y ~ y for y in (types) if y]} %}{% <a.b x={k}> %}{% </a.b> %}{% endfor %}";
    let project = scales(&[]);
    for (at, _) in whole.char_indices() {
        project.write(&format!("templates/start{at}.txt.tera"), &whole[..at]);
        project.write(
            &format!("templates/gap{at}.txt.tera"),
            whole[..at].to_owned() + &whole[whole.ceil_char_boundary(at + 2)..],
        );
    }
    project.run("").exits(2).never_says("panicked");
}
