//! What Dawn's tool adds to Go templates, whatever data they are given.

mod common;
mod lists;
mod strings;

use crate::base::inputs::Inputs;
use crate::base::{HashMap, Result, Source, paths};
use crate::gotemplate::{self, Fault, Host, Symbol, Template, Value, Vocabulary, limits};
use common::{Common, Function, MapMethod};
use elsa::sync::FrozenVec;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

/// Runs templates for the hosts whose functions are `F` and whose members are `M`. Share one
/// between all executions and threads: it parses each file once.
pub struct Engine<'i, F, M> {
    files: Files<'i>,
    step_limit: u64,
    symbols: PhantomData<fn(F, M)>,
}

impl<'i, F: Symbol, M: Symbol> Engine<'i, F, M> {
    /// `Import` reads from `inputs`.
    pub fn new(inputs: &'i Inputs) -> Self {
        let vocabulary = Vocabulary {
            host_functions: F::NAMES,
            members: M::NAMES,
            library_functions: Function::NAMES,
            map_methods: MapMethod::NAMES,
        };
        let files =
            Files { inputs, vocabulary, parsed: FrozenVec::new(), latest: Mutex::default() };
        Self { files, step_limit: limits::STEPS, symbols: PhantomData }
    }

    #[cfg(test)]
    pub fn with_step_limit(self, step_limit: u64) -> Self {
        Self { step_limit, ..self }
    }

    /// What the template prints. The thread needs [`crate::base::limits::STACK_BYTES`] of stack.
    pub fn run<'a, H: Host<'a, Function = F, Member = M>>(
        &'a self,
        source: &Arc<Source>,
        host: &mut H,
        data: Value<'a, H::Object>,
    ) -> Result<String> {
        let template = self.files.parse(source)?;
        let files = &self.files;
        let new_library = || Common::new(files);
        gotemplate::execute(template, host, &new_library, data, self.step_limit)
    }
}

/// The templates parsed so far.
struct Files<'i> {
    inputs: &'i Inputs,
    vocabulary: Vocabulary,
    parsed: FrozenVec<Box<Template>>,
    /// For each path, a position in `parsed`.
    latest: Mutex<HashMap<String, usize>>,
}

impl Files<'_> {
    fn cached(&self, path: &str) -> Option<&Template> {
        self.parsed.get(*self.latest.lock().unwrap().get(path)?)
    }

    fn parse(&self, source: &Arc<Source>) -> Result<&Template> {
        let is_same = |other: &Arc<Source>| Arc::ptr_eq(source, other) || source.text == other.text;
        if let Some(template) = self.cached(&source.path).filter(|old| is_same(old.source())) {
            return Ok(template);
        }
        let position = self.parsed.push_get_index(Template::parse(source, self.vocabulary)?.into());
        self.latest.lock().unwrap().insert(source.path.clone(), position);
        Ok(self.parsed.get(position).expect("it was just added"))
    }

    /// `path` starts at the root, with or without a `/`.
    fn import(&self, path: &str) -> Result<&Template, Fault> {
        if path.contains("..") {
            return Err(format!("the import path `{path}` must not contain `..`").into());
        }
        let path = paths::join("", path.trim_start_matches('/'))
            .ok_or_else(|| format!("the import path `{path}` must start at the root"))?;
        if let Some(template) = self.cached(&path) {
            return Ok(template);
        }
        match self.inputs.optional(&path, None) {
            Ok(Some(source)) => Ok(self.parse(&source)?),
            Ok(None) => Err(format!("cannot import `{path}`: it does not exist").into()),
            // These have no place of their own, and get that of the call.
            Err(errors) => {
                Err(errors.0.into_iter().map(|it| it.message).collect::<String>().into())
            }
        }
    }
}
