//! A name that means nothing is an error wherever it stands, and an optional one is not.

use super::{body, build_template, refused_at, rendered, scales, test_template};
use crate::support::Sandbox;

#[test]
fn a_misspelled_variable_is_refused_wherever_it_stands() {
    for template in [
        "{% if §biultins %}x{% endif %}",
        "{% if false %}{% elif not §biultins %}{% endif %}",
        "{% if false %}{{ §biultins }}{% endif %}",
        "{{ §biultins == 1 }}",
        "{{ 1 < §biultins }}",
        "{{ 'a' ~ §biultins }}",
        "{{ true or §biultins }}",
        "{{ §biultins or 'none' }}",
        "{{ 1 if true else §biultins }}",
        "{{ §biultins is none }}",
        "{{ §biultins in [1] }}",
        "{{ [§biultins] | length }}",
        "{{ {'a': §biultins} | length }}",
        "{{ 1 | default(value=§biultins) }}",
        "{% set unused = §biultins %}",
        "{% for x in [] %}{{ types[§biultins] }}{% endfor %}",
        "{{ [x for x in [] if §biultins] }}",
        "{{ write_file(path='e.h', content=§biultins) }}",
        "{% component c(a) %}{% endcomponent %}{{ <c a={§biultins} /> }}",
        "{% component c(biultins) %}{% endcomponent %}{{ <c §biultins /> }}",
    ] {
        refused_at(template)
            .says("there is no variable `biultins`")
            .says("did you mean `builtins`?");
    }
}

#[test]
fn a_misspelled_field_is_refused_wherever_it_stands() {
    for template in [
        "{% if builtins[0].§nmae %}x{% endif %}",
        "{% if builtins[0][§'nmae'] %}x{% endif %}",
        "{% for b in [] %}{{ b.overloads[0].result.§nmae }}{% endfor %}",
        "{{ [b.§nmae for b in builtins] | join(sep=',') }}",
        "{{ builtins[0]?.§nmae or 'none' }}",
        "{% if builtins[0].§nmae.text is defined %}{% endif %}",
        "{{ [] | sort(attribute=§'nmae') }}",
        "{% component unused(b) %}{{ b.§nmae }}{% endcomponent %}",
        "{% for key, group in builtins | group_by(attribute='name') %}{{ group[0].§nmae == 1 }}{% endfor %}",
    ] {
        refused_at(template).says("nothing has a field `nmae`").says("did you mean `name`?");
    }
    refused_at("{% if vars.§extra %}{% endif %}").says("test it with `is defined`");
}

#[test]
fn a_field_of_another_kind_of_value_is_refused() {
    for template in [
        "{% for b in builtins %}{% if b.§must_use %}x{% endif %}{% endfor %}",
        "{% if builtins[0].§must_use %}x{% endif %}",
        "{% set b = builtins[0] %}{% set all = b.overloads %}{{ [o.result.§must_use == 1 for o in all] }}",
        "{% for b in builtins %}{% endfor %}{% for b in unary_operators %}{{ b.§must_use or 1 }}{% endfor %}",
    ] {
        refused_at(template).says("this value never has the field `must_use`").says("name");
    }
    for doubtful in [
        "{% for b in builtins %}{% for b in b.overloads %}{% if b.must_use %}{% endif %}{% endfor %}{% endfor %}",
        "{% for b in builtins %}{% if b.must_use is defined and b.must_use %}{% endif %}{% endfor %}",
        "{% for o in builtins | first | get(key='overloads') %}{% if o.must_use %}{% endif %}{% endfor %}",
        "{% set builtins = builtins[0].overloads %}{% if builtins[0].must_use %}{% endif %}",
        "{% for b in builtins[:1] %}{% if b['overloads'][0].must_use %}{% endif %}{% endfor %}",
    ] {
        assert_eq!(rendered(&format!("{doubtful}-")), "-", "{doubtful}");
    }
}

#[test]
fn a_variable_counts_only_where_it_can_be_seen() {
    refused_at("{% for b in builtins %}{% set last = b %}{% endfor %}{% if §last %}{% endif %}")
        .says("unless `set_global` sets it");
    refused_at("{{ [b for b in builtins] | length }}{{ §b == 1 }}");
    refused_at("{% if §loop.last %}{% endif %}");
    refused_at("{% component c() %}{% if §builtins %}{% endif %}{% endcomponent %}{{ <c /> }}")
        .says("add `@builtins`");
    refused_at("{% component c(a) %}{% endcomponent %}{% if §a %}{% endif %}");
}

#[test]
fn all_the_mistakes_are_reported_at_once() {
    refused_at("{{ §a }}{{ b }}{{ types[0].c }}").says("`a`").says("`b`").says("`c`");
}

#[test]
fn what_is_bound_or_optional_is_accepted() {
    for (template, text) in [
        ("{% if extra is defined %}{{ extra.anything }}{% endif %}-", "-"),
        ("{% if vars.extra is not undefined %}{{ vars.extra.more }}{% endif %}-", "-"),
        ("{% if 'extra' in vars %}{{ vars.extra }}{% endif %}-", "-"),
        ("{{ extra | default(value=1) }}{{ (vars.extra) | default(value=2) }}", "12"),
        ("{{ extra?.more or 1 }}{{ vars.extra?.more or 2 }}", "12"),
        ("{{ builtins[1].overloads[0].result.name | default(value='void') }}", "void"),
        ("{% if builtins[0].overloads[0].attributes.feature %}{% endif %}-", "-"),
        ("{% set m = {'own': 1} %}{{ m.own }}{{ m['own'] }}", "11"),
        ("{% for k, v in {'a': 1} %}{{ k }}{{ v }}{{ loop.index }}{% endfor %}", "a11"),
        ("{{ [k ~ v for k, v in {'a': 1} if v < 2] | first }}", "a1"),
        ("{% for b in builtins %}{% set_global n = b.name %}{% endfor %}{{ n }}", "tare"),
        ("{% set s | upper %}a{% endset %}{% filter lower %}{{ s }}{% endfilter %}", "a"),
        (
            "{% set g = builtins | group_by(attribute='name') %}{% set h = g %}{{ h.tare | length }}",
            "1",
        ),
        (
            "{% component a.b(x: integer = 1, @language, ...rest) %}{{ x }}{{ language }}{{ rest.more }}{{ body }}{% endcomponent a.b %}\
          {% <a.b more='m'> %}!{% </a.b> %}",
            "1scalesm!",
        ),
        (
            "{# {{ no }} #}{% raw %}{{ no | no }}{% endraw %}{{ '}} {{ no \\' ' }}",
            "{{ no | no }}}} {{ no ' ",
        ),
    ] {
        assert_eq!(rendered(template), text, "{template}");
    }
}

#[test]
fn a_partial_sees_the_variables_of_the_place_that_includes_it() {
    let project = scales(&[
        ("templates/t.txt.tera", "{% for b in builtins %}{% include 'row.tera.inc' %}{% endfor %}"),
        ("templates/row.tera.inc", "{% if b %}{{ language }}.{{ b.name }} {% endif %}"),
        (
            "templates/u.txt.tera",
            "{% extends 'base.tera.inc' %}{% block it %}{{ title }}{% endblock %}",
        ),
        ("templates/base.tera.inc", "{% set title = language %}<{% block it %}{% endblock it %}>"),
    ]);
    project.run("").exits(0);
    assert_eq!(body(&project, "out/t.txt"), "scales.weigh scales.tare ");
    assert_eq!(body(&project, "out/u.txt"), "<scales>");
    project.edit("templates/row.tera.inc", "if b", "if c");
    project.run("").exits(2).says("no variable `c`").says("templates/row.tera.inc:1:7");
}

#[test]
fn a_field_may_come_from_any_language_that_the_template_meets() {
    let project = scales(&[
        (
            "templates/t.txt.tera",
            "{% set far = load_intrinsics(path='far.def') %}{{ vars.brand or '-' }} {{ far.vars.depth }}",
        ),
        ("far.def", ""),
        ("far.rules.toml", "[vars]\ndepth = 3"),
        ("near.def", ""),
        ("near.rules.toml", "[vars]\nbrand = \"Acme\""),
    ]);
    project.run("").exits(2).says("nothing has a field `brand`").never_says("`depth`");
    let near = "[languages.near]\ndef = \"near.def\"\nout = \"near\"\n";
    project.write("defgen.toml", project.read("defgen.toml") + near);
    project.run("").exits(0);
    assert_eq!([body(&project, "out/t.txt"), body(&project, "near/t.txt")], ["- 3", "Acme 3"]);
}

#[test]
fn the_template_of_a_test_has_the_properties_of_the_rules() {
    let template = "{{ variant }}{{ stage }}{{ vars.bias.low }}{% for p in test.parameters %}{{ p.type.suffix or '' }}{% endfor %}";
    let project = test_template(template);
    project.run("").exits(0);
    project.edit("templates/tests/t.tera", "suffix", "sufix");
    project.run("").exits(2).says("did you mean `suffix`?");
    project.write("templates/tests/t.tera", "{% if builtins %}{% endif %}");
    project.run("").exits(2).says("there are: stage, test, variant, vars");
}

#[test]
fn build_templates_and_those_of_a_checkout_are_checked_too() {
    let template = "-{% for t in folder.targets %}{% if t.condition %}{{ t.condition.is_negative }}{% endif %}{% endfor %}";
    build_template(template).run("build").exits(0);
    build_template(&template.replace("is_negative", "negative_is"))
        .run("build")
        .exits(2)
        .says("`negative_is`");
    build_template("{% if foldr %}{% endif %}")
        .run("build")
        .exits(2)
        .says("did you mean `folder`?");

    let template = "{% set core = load_intrinsics(path='src/tint/lang/core/core.def') %}{% if core.enmus %}{% endif %}";
    let checkout = Sandbox::checkout(&[("src/tint/a.h.tera", template)]);
    checkout.run("sources").exits(2).says("src/tint/a.h.tera:1:80").says("did you mean `enums`?");
}

#[test]
fn calls_and_their_arguments_are_checked() {
    for (template, meant) in [
        ("{{ 'a' | §pascalcase }}", "pascal_case"),
        ("{% filter §uper %}{% endfilter %}", "upper"),
        ("{{ 1 is not §evn }}", "even"),
        ("{{ §writefile() }}", "write_file"),
        ("{{ [1] | join(§seep=',') }}", "sep"),
        ("{{ range(end=3, §strat=1) }}", "start"),
        ("{{ load_intrinsics(§pth='x') }}", "path"),
        ("{{ §permutations(builtin='wiegh') }}", "weigh"),
        ("{% component row(cells) %}{% endcomponent %}{{ <§rwo /> }}", "row"),
        (
            "{% component row(cells=1) %}{% endcomponent %}{{ false and <row §cels={2} /> }}",
            "cells",
        ),
    ] {
        refused_at(template).says(&format!("did you mean `{meant}`?"));
    }
}

#[test]
fn every_filter_and_test_that_is_offered_exists() {
    for (mistake, usage) in [("{{ 1 | §qqqqqqqq }}", "|"), ("{{ 1 is §qqqqqqqq }}", "is")] {
        let said = refused_at(mistake).all();
        let offered = said.split_once("there are: ").unwrap().1.lines().next().unwrap();
        let uses: String =
            offered.split(", ").map(|name| format!("{{{{ 1 {usage} {name} }}}}")).collect();
        assert!(uses.len() > 200);
        assert_eq!(rendered(&format!("{{% if false %}}{uses}{{% endif %}}-")), "-");
    }
}
