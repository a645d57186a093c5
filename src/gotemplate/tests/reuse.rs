//! What is kept between calls and between executions, and what is not.

use super::zoo::{self, Zoo};
use crate::base::Source;
use crate::dawn::functions::Engine;
use crate::gotemplate::{Value, limits};
use std::path::Path;

#[test]
fn a_sub_template_without_effects_runs_once_for_each_argument() {
    let template = r#"{{define "a"}}{{$m := Map}}{{$m.Put 0 (Twice .)}}{{$m.Get 0}}{{end}}
        {{- range List 1 2 1 2}}{{template "a" .}}{{Eval "a" .}}{{end}}"#;
    let mut zoo = Zoo::default();
    assert_eq!(zoo.run(template, limits::STEPS).unwrap(), "22442244");
    assert_eq!(zoo.calls_of_twice, 2);
}

#[test]
fn a_call_with_pairs_is_repeated_only_if_a_value_changes_or_it_looks_into_a_map() {
    let run = |body: &str| {
        let template = r#"{{define "a"}}{{Twice .n}}BODY{{end}}{{$m := Map}}
            {{- range List 1 1 2 2}}{{Eval "a" "n" . "m" $m}}{{$m.Put (len $m) 0}} {{end}}"#;
        let mut zoo = Zoo::default();
        (zoo.run(&template.replace("BODY", body), limits::STEPS).unwrap(), zoo.calls_of_twice)
    };
    assert_eq!(run("{{$unused := .m}}"), ("2 2 4 4 ".to_owned(), 2));
    assert_eq!(run(":{{len .m}}"), ("2:0 2:1 4:2 4:3 ".to_owned(), 4));
    assert_eq!(run("{{if .m}}+{{end}}"), ("2 2+ 4+ 4+ ".to_owned(), 4));
    assert_eq!(run("{{Next}}").1, 4);
}

#[test]
fn threads_share_an_engine_but_no_state() {
    let inputs = zoo::inputs();
    let engine = Engine::new(&inputs);
    let text = r#"{{len Globals}} {{Import "lib/setup.inc"}}{{template "greet" Globals.ticket}}"#;
    let source = Source::new("t", text);
    std::thread::scope(|scope| {
        for ticket in 0..4 {
            let (engine, source) = (&engine, &source);
            scope.spawn(move || {
                let output = engine.run(source, &mut Zoo { ticket, ..Zoo::default() }, Value::Nil);
                assert_eq!(output.unwrap(), format!("0 hello {}", ticket + 1));
            });
        }
    });
    assert_eq!(inputs.files_read(), ["greet.inc", "lib/setup.inc"].map(Path::new));
}

#[test]
fn new_text_under_an_old_path_is_parsed_again() {
    let inputs = zoo::inputs();
    let engine = Engine::new(&inputs);
    for text in ["old", "new"] {
        let output = engine.run(&Source::new("t", text), &mut Zoo::default(), Value::Nil);
        assert_eq!(output.unwrap(), text);
    }
}
