//! A loop gives the same, whether or not other threads help with it.

use super::zoo;
use crate::base::{Source, limits::STACK_BYTES};
use crate::dawn::functions::Engine;
use crate::gotemplate::{Args, Host, Reply, Value, symbols};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

symbols! {
    pub enum Member { None }
}

symbols! {
    pub enum Function { Log, Count, Meet }
}

/// Whether a helper has come to a `Meet`.
type Meeting = (Mutex<bool>, Condvar);

struct Logger<'m> {
    log: Vec<i64>,
    is_branch: bool,
    merged: usize,
    meeting: &'m Meeting,
}

impl<'a> Host<'a> for Logger<'_> {
    type Object = ();
    type Member = Member;
    type Function = Function;

    fn field(&self, (): &(), _: Member) -> Option<Value<'a, ()>> {
        None
    }

    fn call(&mut self, function: Function, args: Args<'_, 'a, ()>) -> Reply<'a, ()> {
        let (has_come, changed) = self.meeting;
        match function {
            Function::Log => self.log.push(args.int(0)?),
            Function::Count => return Ok(self.log.len().into()),
            Function::Meet if self.is_branch => {
                *has_come.lock().unwrap() = true;
                changed.notify_all();
            }
            Function::Meet => {
                let patience = Duration::from_secs(30);
                let waited =
                    changed.wait_timeout_while(has_come.lock().unwrap(), patience, |it| !*it);
                assert!(!waited.unwrap().1.timed_out(), "no helper came");
            }
        }
        Ok("".into())
    }

    fn is_effect(_: Function) -> bool {
        true
    }

    fn can_wait(function: Function) -> bool {
        function != Function::Count
    }

    fn branch(&self) -> Option<Self> {
        Some(Self { log: Vec::new(), is_branch: true, merged: 0, meeting: self.meeting })
    }

    fn merge(&mut self, branch: Self) {
        self.log.extend(branch.log);
        self.merged += 1;
    }

    fn type_name(&self, (): &()) -> &'static str {
        "struct {}"
    }

    fn print(&self, (): &(), _: &mut String) {}
}

/// Runs `body` for 0 to 39, with and without threads, and says whether the work of helpers counted.
/// The first round is long enough to call them. `{{MEET}}` makes the second wait until one has come.
#[track_caller]
fn is_helped(before: &str, body: &str) -> bool {
    let body = body.replace("{{MEET}}", "{{if $n}}{{Meet}}{{end}}");
    let long = "{{if not $n}}{{$_ := Iterate 30000}}{{end}}";
    let text = format!("{before}{{{{range $n := 40}}}}{long}{body}{{{{end}}}}");
    let run = |threads| {
        let meeting = (Mutex::new(threads == 1), Condvar::new());
        let mut host = Logger { log: Vec::new(), is_branch: false, merged: 0, meeting: &meeting };
        let pool =
            rayon_core::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let (inputs, source) = (zoo::inputs(), Source::new("t", &text));
        let engine = Engine::new(&inputs).with_step_limit(1_000_000);
        let printed = pool.build().unwrap().install(|| engine.run(&source, &mut host, Value::Nil));
        let printed = printed.map_err(|errors| errors.0[0].message.clone());
        ((printed, host.log), host.merged > 0)
    };
    let ((alone, _), (together, is_helped)) = (run(1), run(4));
    assert_eq!(alone, together);
    assert!(alone.1.len() > 10, "{alone:?}");
    is_helped
}

#[test]
fn text_and_effects_stay_in_order() {
    let before = r#"{{Import "greet.inc"}}{{$all := List "a" 1.5 true}}{{$word := "w"}}"#;
    let body = r#"{{MEET}}{{$own := 0}}{{$own = $n}}{{Log $own}}{{if eq $n 38}}{{continue}}{{end}}
        {{template "greet" $n}} {{$all}} {{$word}}"#;
    assert!(is_helped(before, body));
}

#[test]
fn rounds_that_depend_on_each_other_get_no_help() {
    assert!(!is_helped("{{$sum := 0}}", "{{range 2}}{{$sum = Sum $sum $n}}{{end}}{{Log $sum}}"));
    assert!(!is_helped("{{$seen := Map}}", "{{$seen.Put $n 1}}{{Log (len $seen)}}"));
    assert!(!is_helped("", "{{Log $n}}{{if eq $n 20}}{{break}}{{end}}"));
}

#[test]
fn help_is_dropped_after_an_effect_whose_order_matters() {
    for at in [1, 39] {
        for effect in ["{{Count}}", r#"{{(Globals).Put 1 2}}"#, r#"{{Import "greet.inc"}}"#] {
            let body =
                format!("{{{{MEET}}}}{{{{Log $n}}}}{{{{if eq $n {at}}}}}{effect}{{{{end}}}}");
            let greeting = r#"{{template "greet" $n}}"#;
            assert!(!is_helped(r#"{{define "greet"}}hi{{end}}"#, &(body + greeting)));
        }
    }
}

#[test]
fn the_first_error_is_the_one_reported() {
    assert!(!is_helped("", r#"{{MEET}}{{Log $n}}{{if gt $n 20}}{{Error "at %v" $n}}{{end}}"#));
    assert!(!is_helped("", "{{MEET}}{{Log $n}}{{if eq $n 39}}{{range 1000000000}}{{end}}{{end}}"));
}
