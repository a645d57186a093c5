//! The functions through which a Tera template loads definitions and writes more than one file.

use super::{Sources, Templates};
use crate::base::{Diagnostics, Result};
use crate::derive::scramble::Scrambler;
use crate::project::Project;
use crate::render::emitter::Emitter;
use crate::view::{self, test::TestViews};
use std::sync::{Arc, Mutex};
use tera::{Context, Kwargs, State, Tera, TeraResult, Value};

/// The state of one run of a template.
pub struct Effects {
    project: Arc<Project>,
    emitter: Emitter,
    scrambler: Scrambler,
    /// Tera's errors hold only text, so those of a `.def` file travel here.
    errors: Option<Diagnostics>,
}

impl Effects {
    /// Runs the first of `sources`, and writes its text to `path`.
    pub fn run(
        project: &Arc<Project>,
        emitter: Emitter,
        sources: Sources,
        context: &Context,
        path: &str,
    ) -> Result<()> {
        let effects = Self {
            project: project.clone(),
            emitter,
            scrambler: Scrambler::default(),
            errors: None,
        };
        let shared = Arc::new(Mutex::new(effects));
        let (name, source) = sources[0].clone();
        let text = Templates::load(sources, |tera| register(tera, &shared))?.render(&name, context);
        let mut effects = shared.lock().unwrap();
        let text = text.map_err(|errors| effects.errors.take().unwrap_or(errors))?;
        effects.emitter.finish(path, text, &source)
    }

    fn load_intrinsics(&mut self, arguments: &Kwargs) -> TeraResult<Value> {
        let loaded = self.project.load_path(arguments.must_get("path")?);
        keep_errors(&mut self.errors, loaded.map(view::language::language))
    }

    fn permutations(&mut self, arguments: &Kwargs) -> TeraResult<Value> {
        let language =
            keep_errors(&mut self.errors, self.project.load_path(arguments.must_get("path")?))?;
        let builtin: &str = arguments.must_get("builtin")?;
        let (mut views, mut tests) = (TestViews::new(language), Vec::new());
        for id in language.builtin_overloads().filter(|&id| language.model[id].name() == builtin) {
            let kept = keep_errors(
                &mut self.errors,
                language.permutations(id).and_then(|all| all.pinned()),
            )?;
            self.emitter.note(language, kept);
            tests.extend(kept.iter().map(|permutation| views.test(permutation)));
        }
        Ok(tests.into())
    }

    fn write_file(&mut self, arguments: &Kwargs) -> TeraResult<Value> {
        silent(self.emitter.write(arguments.must_get("path")?, arguments.must_get("content")?))
    }

    fn set_comment_prefix(&mut self, arguments: &Kwargs) -> TeraResult<Value> {
        silent(self.emitter.set_comment_prefix(arguments.must_get("prefix")?))
    }

    fn scramble(&mut self, arguments: &Kwargs) -> TeraResult<Value> {
        let avoid: Vec<Value> = arguments.get("avoid")?.unwrap_or_default();
        let is_taken = |word: &str| avoid.iter().any(|taken| taken.as_str() == Some(word));
        Ok(self.scrambler.scramble(arguments.must_get("word")?, is_taken).into())
    }
}

fn register(tera: &mut Tera, shared: &Arc<Mutex<Effects>>) {
    type Function = fn(&mut Effects, &Kwargs) -> TeraResult<Value>;
    let functions: [(&'static str, Function); 5] = [
        ("load_intrinsics", Effects::load_intrinsics),
        ("permutations", Effects::permutations),
        ("write_file", Effects::write_file),
        ("set_comment_prefix", Effects::set_comment_prefix),
        ("scramble", Effects::scramble),
    ];
    for (name, function) in functions {
        let shared = shared.clone();
        tera.register_function(name, move |arguments: Kwargs, _: &State| {
            function(&mut shared.lock().unwrap(), &arguments)
        });
    }
}

/// Errors without a place are better shown at the template's call.
fn keep_errors<T>(slot: &mut Option<Diagnostics>, result: Result<T>) -> TeraResult<T> {
    result.map_err(|errors| {
        let message = tera::Error::message(&errors.0[0].message);
        *slot = errors.0[0].place.is_some().then_some(errors);
        message
    })
}

fn silent(done: Result<(), String>) -> TeraResult<Value> {
    done.map(|()| "".into()).map_err(tera::Error::message)
}
