//! The functions through which a Tera template loads definitions and writes more than one file.

use super::check::Signature;
use super::limits::meter;
use super::{Names, Sources, Templates};
use crate::base::{Diagnostics, HashMap, Result, names};
use crate::def::{Group, Model, OverloadId};
use crate::derive::scramble::Scrambler;
use crate::project::{LanguageEntry, Project};
use crate::render::emitter::Emitter;
use crate::render::stages::RESOLVER;
use crate::view::test::{Memo, TestViews};
use std::path::Path;
use std::sync::{Arc, Mutex};
use tera::value::Key;
use tera::{Kwargs, Map, State, Tera, TeraResult, Value};

type Function = fn(&mut Effects, &Kwargs) -> TeraResult<Value>;

const FUNCTIONS: [(Signature, Function); 5] = [
    (("load_intrinsics", &["path"]), Effects::load_intrinsics),
    (("permutations", &["path", "builtin", "operator", "constructor"]), Effects::permutations),
    (("write_file", &["path", "content"]), Effects::write_file),
    (("set_comment_prefix", &["prefix"]), Effects::set_comment_prefix),
    (("scramble", &["word", "avoid"]), Effects::scramble),
];

/// What one call of a function, and one permutation that it gives, count against the limit.
const STEPS_OF_A_CALL: usize = 20;

/// The state of one run of a template.
pub struct Effects {
    project: Arc<Project>,
    /// The language that the template runs for. Those of a Dawn checkout run for none.
    entry: Option<LanguageEntry>,
    /// The languages that it has named, by name and file.
    loaded: HashMap<(String, String), Loaded>,
    emitter: Emitter,
    scrambler: Scrambler,
    /// Tera's errors hold only text, so those of a `.def` file travel here.
    errors: Option<Diagnostics>,
}

/// A language, and what was made of it for earlier calls.
#[derive(Default)]
struct Loaded {
    entry: LanguageEntry,
    view: Option<Value>,
    memo: Memo,
}

impl Loaded {
    fn among(all: &mut HashMap<(String, String), Self>, entry: LanguageEntry) -> &mut Self {
        all.entry((entry.name.clone(), entry.def.clone()))
            .or_insert(Self { entry, ..Self::default() })
    }
}

impl Effects {
    /// Runs the first of `sources`, and writes its text to `path`.
    pub fn run(
        project: &Arc<Project>,
        emitter: Emitter,
        sources: Sources,
        variables: &Map,
        path: &str,
    ) -> Result<()> {
        let language = variables.get(&Key::Str("language")).and_then(Value::as_str);
        let mut entries = project.settings.languages.iter();
        let effects = Self {
            project: project.clone(),
            entry: entries.find(|entry| Some(entry.name.as_str()) == language).cloned(),
            loaded: HashMap::default(),
            emitter,
            scrambler: Scrambler::default(),
            errors: None,
        };
        let shared = Arc::new(Mutex::new(effects));
        let (name, source) = sources[0].clone();
        let signatures = FUNCTIONS.map(|(signature, _)| signature);
        let templates = Templates::parse(sources, with_functions(&shared), &signatures)?;
        let text = templates.render(&name, &crate::view::context(variables));
        let mut effects = shared.lock().unwrap();
        effects.errors.take().map_or(Ok(()), Err)?;
        // After the run, since the languages that it loads bring fields of their own.
        templates.check_names(|| effects.names(variables))?;
        effects.emitter.finish(path, text?, &source)
    }

    fn names(&self, variables: &Map) -> Names {
        let given: Vec<&str> = variables.keys().filter_map(Key::as_str).collect();
        let names = Names::of(&self.project, &given);
        let names = variables.get(&Key::Str(RESOLVER)).into_iter().fold(names, Names::with_keys);
        let loaded = self.loaded.values().filter_map(|each| self.project.load(&each.entry).ok());
        loaded.fold(names, |names, language| names.with_rules(&language.rules))
    }

    /// The language that `path` names, or else the one that the template runs for.
    fn entry(&mut self, arguments: &Kwargs) -> TeraResult<LanguageEntry> {
        let path: &str = match (&self.entry, arguments.get::<&str>("path")?) {
            (Some(entry), None) => return Ok(entry.clone()),
            _ => arguments.must_get("path")?,
        };
        let is_name =
            !path.contains(['/', '\\', '.']) && !self.project.inputs.root().join(path).is_file();
        match is_name {
            true => keep_errors(&mut self.errors, self.project.entry_named(Path::new(path), None)),
            false => Ok(self.project.entry_for(Path::new(path), None)),
        }
    }

    fn load_intrinsics(&mut self, arguments: &Kwargs) -> TeraResult<Value> {
        let entry = self.entry(arguments)?;
        let Loaded { entry, view, .. } = Loaded::among(&mut self.loaded, entry);
        if view.is_none() {
            let made = keep_errors(&mut self.errors, crate::render::view(&self.project, entry))?;
            *view = Some(Value::from_serializable(&made));
        }
        Ok(view.clone().into())
    }

    fn permutations(&mut self, arguments: &Kwargs) -> TeraResult<Value> {
        let entry = self.entry(arguments)?;
        let language = keep_errors(&mut self.errors, self.project.load(&entry))?;
        let memo = &mut Loaded::among(&mut self.loaded, entry).memo;
        let (mut views, mut tests) = (TestViews::new(language), Vec::new());
        views.memo = std::mem::take(memo);
        for id in overloads(&language.model, arguments)? {
            let kept = keep_errors(
                &mut self.errors,
                language.permutations(id).and_then(|all| all.pinned()),
            )?;
            self.emitter.note(language, kept);
            self.emitter.spare(language, id);
            tests.extend(kept.iter().map(|permutation| views.test(permutation)));
        }
        *memo = views.memo;
        meter::spend(tests.len() * STEPS_OF_A_CALL, 0).map(|()| tests.into())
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

/// The overloads of the one builtin, operator or constructor that `arguments` name.
fn overloads(model: &Model, arguments: &Kwargs) -> TeraResult<Vec<OverloadId>> {
    const KINDS: [(&str, &[Group]); 3] = [
        ("builtin", &[Group::Builtins]),
        ("operator", &[Group::UnaryOperators, Group::BinaryOperators]),
        ("constructor", &[Group::ConstructorsAndConverters]),
    ];
    let is_given =
        |(kind, _): &&(&str, _)| arguments.iter().any(|(key, _)| key.as_str() == Some(kind));
    let [(kind, groups)] = KINDS.iter().filter(is_given).collect::<Vec<_>>()[..] else {
        return Err(tera::Error::message(
            "`permutations` takes one of `builtin`, `operator` and `constructor`",
        ));
    };
    let name: &str = arguments.must_get(kind)?;
    let known = || model.intrinsics.iter().filter(|each| groups.contains(&each.group));
    let named = known().filter(|each| *each.name == *name);
    let ids: Vec<_> = named.flat_map(|each| each.overloads.iter().copied()).collect();
    if ids.is_empty() {
        let closest = names::closest(name, known().map(|each| &*each.name));
        let advice = closest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        return Err(tera::Error::message(format!("there is no {kind} `{name}`{advice}")));
    }
    Ok(ids)
}

fn with_functions(shared: &Arc<Mutex<Effects>>) -> Tera {
    let mut tera = Tera::new();
    for ((name, _), function) in FUNCTIONS {
        let shared = shared.clone();
        tera.register_function(name, move |arguments: Kwargs, _: &State| {
            meter::spend(STEPS_OF_A_CALL, 0)?;
            if let Some((name, _)) = arguments.iter().find(|(_, value)| value.is_undefined()) {
                return Err(tera::Error::message(format!("the value of `{name}` is not defined")));
            }
            function(&mut shared.lock().unwrap(), &arguments)
        });
    }
    tera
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
