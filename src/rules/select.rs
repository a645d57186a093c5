//! Which overloads and permutations a rule applies to.

use super::{Exclusion, Glob, Pattern, Rule, Rules};
use crate::def::{Overload, Ty};
use serde::Deserialize;

/// The `when` of a rule. All the conditions given must hold.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selector {
    /// The builtin's name matches one of these, if there are any.
    builtins: Option<Vec<Glob>>,
    except: Vec<Glob>,
    /// A parameter has this name.
    parameter_name: Option<Glob>,
    /// A parameter has this type.
    pub parameter: Option<Pattern>,
    /// A parameter's type is this, or has it nested inside.
    pub contains: Option<Pattern>,
    /// As `contains`, but the return type counts too.
    pub uses: Option<Pattern>,
    pub returns: Option<Pattern>,
}

/// An overload with its types as declared, or as one permutation binds them.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    overload: &'a Overload,
    bound: Option<&'a [Ty]>,
    returns: Option<&'a Ty>,
}

impl<'a> Call<'a> {
    pub fn declared(overload: &'a Overload) -> Self {
        Self { overload, bound: None, returns: overload.returns.as_ref() }
    }

    pub fn bound(overload: &'a Overload, parameters: &'a [Ty], returns: Option<&'a Ty>) -> Self {
        Self { overload, bound: Some(parameters), returns }
    }

    pub fn parameters(self) -> impl Iterator<Item = &'a Ty> {
        let declared = self.overload.parameters.iter().filter(move |_| self.bound.is_none());
        declared.map(|parameter| &parameter.ty).chain(self.bound.into_iter().flatten())
    }

    /// Whether `test` holds for a type anywhere in the signature.
    pub fn uses(self, test: &impl Fn(&Ty) -> bool) -> bool {
        self.parameters().chain(self.returns).any(|ty| ty.any(test))
    }
}

impl Selector {
    pub fn matches(&self, call: Call, rules: &Rules) -> bool {
        self.matches_names(call.overload) && self.matches_types(call, rules)
    }

    /// Whether the conditions hold that are about types.
    pub fn matches_types(&self, call: Call, rules: &Rules) -> bool {
        self.parameter
            .as_ref()
            .is_none_or(|pattern| call.parameters().any(|ty| pattern.matches(ty, rules)))
            && self.contains.as_ref().is_none_or(|pattern| {
                call.parameters().any(|ty| ty.any(&|ty| pattern.matches(ty, rules)))
            })
            && self.uses.as_ref().is_none_or(|pattern| call.uses(&|ty| pattern.matches(ty, rules)))
            && self
                .returns
                .as_ref()
                .is_none_or(|pattern| call.returns.is_some_and(|ty| pattern.matches(ty, rules)))
    }

    /// Whether the conditions hold that are not about types.
    pub fn matches_names(&self, overload: &Overload) -> bool {
        let (name, parameters) = (overload.name(), &overload.parameters);
        self.builtins.as_ref().is_none_or(|globs| globs.iter().any(|glob| glob.matches(name)))
            && !self.except.iter().any(|glob| glob.matches(name))
            && self
                .parameter_name
                .as_ref()
                .is_none_or(|glob| parameters.iter().any(|each| glob.matches(&each.name)))
    }

    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        [&self.parameter, &self.contains, &self.uses, &self.returns].into_iter().flatten()
    }
}

impl Rules {
    /// The first `[omit]` rule that matches.
    pub fn omission(&self, call: Call) -> Option<&Rule<Exclusion>> {
        self.omit.iter().find(|rule| rule.body.when.matches(call, self))
    }

    /// The first `[omit]` rule that matches every permutation of `overload`, whatever its types.
    pub fn omission_of_all(&self, overload: &Overload) -> Option<&Rule<Exclusion>> {
        let mut by_name =
            self.omit.iter().filter(|rule| rule.body.when.patterns().next().is_none());
        by_name.find(|rule| rule.body.when.matches(Call::declared(overload), self))
    }

    /// The values of the `[tags]` rules that match and give `tag`.
    pub fn tag_values<'a>(&'a self, tag: &'a str, call: Call<'a>) -> impl Iterator<Item = &'a str> {
        let mut decided = Vec::new();
        let rules = self.tags.iter().map(|rule| &rule.body);
        rules.filter(move |rule| rule.tag == tag && rule.when.matches(call, self)).filter_map(
            move |rule| {
                let is_first = rule.first_of.as_ref().is_none_or(|word| !decided.contains(&word));
                decided.extend(&rule.first_of);
                is_first.then_some(rule.value.as_str())
            },
        )
    }
}
