//! Runs the examples of the pages about templates and projects.

use super::{SCALES, rendered};
use crate::support::Sandbox;
use crate::support::page::Page;

const TEMPLATES: &str = include_str!("../../../docs/templates.md");
const PROJECTS: &str = include_str!("../../../docs/projects.md");

/// The rows of the first table after `lead`, each of which is two code spans.
fn pairs(lead: &str) -> Vec<(String, &'static str)> {
    let rows =
        TEMPLATES.split_once(lead).unwrap().1.lines().skip_while(|line| !line.starts_with("| `"));
    let cells =
        rows.map_while(|row| row.strip_prefix("| `")?.strip_suffix("` |")?.split_once("` | `"));
    let pairs: Vec<_> = cells.map(|(left, right)| (left.replace("\\|", "|"), right)).collect();
    assert!(pairs.len() >= 10);
    pairs
}

#[test]
fn the_examples_show_what_happens() {
    Page::at("docs/templates.md").follow(&Sandbox::with(&[]));
    Page::at("docs/projects.md").follow(&Sandbox::with(&[]));
    Page::at("docs/go-templates.md").follow(&Sandbox::checkout(&[]));
}

#[test]
fn the_filters_give_what_the_table_says() {
    let (expressions, texts): (Vec<_>, Vec<_>) = pairs("## Filters").into_iter().unzip();
    assert_eq!(rendered(&format!("{{{{ {} }}}}", expressions.join(" }}\n{{ "))), texts.join("\n"));
}

#[test]
fn each_name_of_go_gives_what_its_name_in_tera_does() {
    let rows = pairs("The model's names");
    let mut tera = "{% set I = load_intrinsics(path='a.def') %}{% set enum = I.enums[0] %}{% set type = I.types[2] %}\
        {% set matcher = I.type_matchers[0] %}{% set builtin = I.builtins[0] %}\
        {% set overload = builtin.overloads[0] %}{% set parameter = overload.parameters[0] %}".to_owned();
    for (_, expression) in &rows {
        let expression = expression.replace("\\|", "|");
        tera += &format!(
            "{{% set x = {expression} %}}{{{{ 'len ' ~ x | length if x is array else x }}}}\n"
        );
    }
    let checkout = Sandbox::checkout(&[("a.def", SCALES), ("src/tint/tera.txt.tera", &tera)]);
    let last_lines = |path: &str| {
        checkout.run("sources").exits(0);
        let text = checkout.read(path);
        Vec::from_iter(text.lines().skip(text.lines().count() - rows.len()).map(str::to_owned))
    };
    let expected = last_lines("src/tint/tera.txt");

    let mut go = "{{$I := LoadIntrinsics `a.def`}}{{$enum := index $I.Sem.Enums 0}}{{$type := index $I.Sem.Types 2}}\
        {{$matcher := index $I.Sem.TypeMatchers 0}}{{$builtin := index $I.Sem.Builtins 0}}\
        {{$overload := index $builtin.Overloads 0}}{{$parameter := index $overload.Parameters 0}}".to_owned();
    for ((expression, _), line) in rows.iter().zip(&expected) {
        let length = if line.starts_with("len ") { "len {{len" } else { "{{" };
        go += &format!("{length} {expression}}}}}\n");
    }
    checkout.write("src/tint/go.txt.tmpl", go);
    assert_eq!(last_lines("src/tint/go.txt"), expected);
}

#[test]
fn every_key_of_the_schema_and_of_the_settings_is_explained() {
    let project = super::scales(&[]);
    let dump = project.run("dump scales").exits(0).stdout;
    for (key, _) in dump.lines().filter_map(|line| line.trim().strip_prefix('"')?.split_once("\":"))
    {
        assert!(TEMPLATES.contains(&format!("`{key}`")), "{key}");
    }
    for settings in ["unknown = 1", "[languages.a]\nunknown = 1"] {
        project.write("defgen.toml", settings);
        let said = project.run("").exits(2).all();
        for key in
            said.split_once("expected one of ").unwrap().1.lines().next().unwrap().split(", ")
        {
            let key = key.trim_matches('`');
            assert!(
                [format!("`{key}`"), format!("`[{key}")].iter().any(|it| PROJECTS.contains(it)),
                "{key}"
            );
        }
    }
}
