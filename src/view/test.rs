//! A permutation as plain data, with its types spelled by the language's rules.

use super::language::{list, parameter};
use crate::base::HashMap;
use crate::def::{Target, Ty};
use crate::derive::{Language, Permutation, spell};
use indexmap::IndexSet;
use tera::value::Key;
use tera::{Map, Value};

/// Remembers each type's view: thousands of tests share a few hundred types.
pub struct TestViews<'a> {
    language: &'a Language,
    properties: Vec<(&'a str, Key<'static>)>,
    tags: Vec<(&'a str, Key<'static>)>,
    types: HashMap<(Ty, u64), Value>,
}

impl<'a> TestViews<'a> {
    pub fn new(language: &'a Language) -> Self {
        let keyed = |names: IndexSet<&'a str>| {
            names.into_iter().map(|name| (name, name.to_owned().into())).collect()
        };
        let tags = language.rules.tags.iter().map(|rule| rule.body.tag.as_str()).collect();
        Self {
            language,
            properties: keyed(language.rules.properties()),
            tags: keyed(tags),
            types: HashMap::default(),
        }
    }

    pub fn test(&mut self, permutation: &Permutation) -> Value {
        let Language { model, rules, .. } = self.language;
        let (overload, call) = (&model[permutation.overload], permutation.call(model));
        let tags: Map = self
            .tags
            .iter()
            .map(|(tag, key)| (key.clone(), list(rules.tag_values(tag, call), Value::from)))
            .collect();
        let parameters = overload.parameters.iter().zip(&permutation.parameters);
        object! {
            builtin: overload.name(),
            hash: &*permutation.hash,
            signature: &*permutation.signature,
            stages: permutation.stages.names(),
            is_member_function: overload.is_member_function,
            must_use: overload.must_use,
            explicit: list(permutation.explicit_arguments(model), |ty| self.ty(ty, 1.0)),
            parameters: list(parameters, |(declared, ty)| parameter(declared, self.ty(ty, declared.test_value))),
            result: permutation.returns.as_ref().map(|ty| self.ty(ty, 1.0)),
            tags: tags,
        }
    }

    /// Whether the rules give `ty` a spelling.
    pub fn can_spell(&mut self, ty: &Ty) -> bool {
        self.ty(ty, 1.0).get_from_path(crate::rules::CODE).is_some()
    }

    fn ty(&mut self, ty: &Ty, test_value: f64) -> Value {
        let key = (ty.clone(), test_value.to_bits());
        if let Some(view) = self.types.get(&key) {
            return view.clone();
        }
        let rules = &self.language.rules;
        let classes = rules
            .classes
            .iter()
            .map(|class| (class.id.clone().into(), class.body.matches(ty, rules).into()));
        let built_in = object! {
            name: &*ty.name,
            text: &*ty.text,
            number: if let Target::Number(number) = ty.target { Some(number) } else { None },
            arguments: list(&ty.arguments, |argument| self.ty(argument, test_value)),
            is: classes.collect::<Map>(),
        };
        let mut view = built_in.into_map().unwrap_or_default();
        view.extend(self.properties.iter().filter_map(|(name, key)| {
            Some((key.clone(), spell::property(rules, ty, test_value, name)?.into()))
        }));
        self.types.entry(key).or_insert(view.into()).clone()
    }
}
