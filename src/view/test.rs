//! The schema of a permutation, with its types spelled by the language's rules.

use super::language::{StageViews, attributes, number};
use super::outline::schema;
use super::{Attributes, Shared, Text, list};
use crate::base::HashMap;
use crate::def::Ty;
use crate::derive::{Language, Permutation, spell};
use crate::rules::{CODE, Call, Rules};
use indexmap::{IndexMap, IndexSet};
use tera::Value;

schema! {
    /// One way to call an overload with concrete types.
    pub struct Test {
        /// The name of the builtin, operator or constructor.
        pub builtin: Text,
        pub hash: Text,
        pub signature: Text,
        pub stages: Shared<Vec<Text>>,
        pub is_member_function: bool,
        pub must_use: bool,
        /// The explicit template arguments.
        pub explicit: Vec<Shared<SpelledType>>,
        pub parameters: Vec<Argument>,
        pub result: Option<Shared<SpelledType>>,
        pub tags: Tags,
        pub kind: &'static str,
        pub attributes: Attributes,
    }

    pub struct Argument {
        pub name: Text,
        pub r#type: Shared<SpelledType>,
        pub is_const: bool,
        pub test_value: f64,
        pub attributes: Attributes,
    }

    pub struct SpelledType {
        pub name: Text,
        pub text: Text,
        pub number: Option<i64>,
        pub arguments: Vec<Shared<SpelledType>>,
        /// For each class of the rules, whether the type is in it.
        pub is: IndexMap<String, bool>,
        /// What the `[spell]` rules give it. Templates see these beside the fields above.
        #[serde(flatten)]
        pub properties: IndexMap<String, String>,
    }
}

type Tags = Shared<IndexMap<String, Vec<String>>>;

/// The fields that `rules` add to those of the schema. A type or a declaration may lack any of them.
pub fn fields_of(rules: &Rules) -> impl Iterator<Item = &str> {
    let classes = rules.classes.iter().map(|class| class.id.as_str());
    let attributes = rules.vocabulary.attributes.keys().map(String::as_str);
    rules.properties().into_iter().chain(tag_names(rules)).chain(classes).chain(attributes)
}

fn tag_names(rules: &Rules) -> IndexSet<&str> {
    rules.tags.iter().map(|rule| rule.body.tag.as_str()).collect()
}

/// The views that the tests of one language share: thousands of them have a few hundred types.
#[derive(Default)]
pub struct Memo {
    tags: HashMap<Vec<Vec<String>>, Tags>,
    types: HashMap<(Ty, u64), Shared<SpelledType>>,
    pub(super) stages: StageViews,
}

pub struct TestViews<'a> {
    language: &'a Language,
    properties: IndexSet<&'a str>,
    tag_names: IndexSet<&'a str>,
    pub memo: Memo,
}

impl<'a> TestViews<'a> {
    pub fn new(language: &'a Language) -> Self {
        Self {
            language,
            properties: language.rules.properties(),
            tag_names: tag_names(&language.rules),
            memo: Memo::default(),
        }
    }

    pub fn test(&mut self, permutation: &Permutation) -> Value {
        let model = &self.language.model;
        let overload = &model[permutation.overload];
        let parameters = overload.parameters.iter().zip(&permutation.parameters);
        Value::from_serializable(&Test {
            builtin: model[overload.intrinsic].name.clone(),
            hash: permutation.hash.clone(),
            signature: permutation.signature.clone(),
            stages: self.memo.stages.of(&permutation.stages),
            is_member_function: overload.is_member_function,
            must_use: overload.must_use,
            explicit: list(permutation.explicit_arguments(model), |ty| self.spelled(ty, 1.0)),
            parameters: list(parameters, |(declared, ty)| Argument {
                name: declared.name.clone(),
                r#type: self.spelled(ty, declared.test_value),
                is_const: declared.is_const,
                test_value: declared.test_value,
                attributes: attributes(&declared.attributes),
            }),
            result: permutation.returns.as_ref().map(|ty| self.spelled(ty, 1.0)),
            tags: self.shared_tags(permutation.call(model)),
            kind: overload.decl.kind.name(),
            attributes: attributes(&overload.attributes),
        })
    }

    /// Whether the rules give `ty` a spelling.
    pub fn can_spell(&mut self, ty: &Ty) -> bool {
        self.spelled(ty, 1.0).properties.contains_key(CODE)
    }

    pub(super) fn shared_tags(&mut self, call: Call) -> Tags {
        let (rules, names) = (&self.language.rules, &self.tag_names);
        let values = list(names, |tag| list(rules.tag_values(tag, call), str::to_owned));
        let view = |values: &Vec<Vec<String>>| {
            let names = names.iter().map(|&name| name.to_owned());
            IndexMap::from_iter(names.zip(values.iter().cloned())).into()
        };
        self.memo.tags.entry(values).or_insert_with_key(view).clone()
    }

    pub(super) fn spelled(&mut self, ty: &Ty, test_value: f64) -> Shared<SpelledType> {
        let key = (ty.clone(), test_value.to_bits());
        if let Some(view) = self.memo.types.get(&key) {
            return view.clone();
        }
        let rules = &self.language.rules;
        let classes = rules.classes.iter();
        let property =
            |&name: &&str| Some((name.to_owned(), spell::property(rules, ty, test_value, name)?));
        let view = SpelledType {
            name: ty.name.clone(),
            text: ty.text.clone(),
            number: number(ty),
            arguments: list(&ty.arguments, |argument| self.spelled(argument, test_value)),
            is: classes.map(|class| (class.id.clone(), class.body.matches(ty, rules))).collect(),
            properties: self.properties.iter().filter_map(property).collect(),
        };
        self.memo.types.entry(key).or_insert(view.into()).clone()
    }
}
