//! Every way to call an overload with concrete types, in Dawn's order, judged by the rules.

use super::signature;
use crate::base::{Diagnostic, Result};
use crate::def::syntax::Joined;
use crate::def::*;
use crate::rules::{Call, Rules, Selector, StageLimit};

pub struct Permutation {
    pub overload: OverloadId,
    /// A type, number or enum entry for each of the overload's template parameters.
    pub bindings: Vec<Ty>,
    pub parameters: Vec<Ty>,
    pub returns: Option<Ty>,
    pub stages: Stages,
    pub signature: Name,
    pub hash: Name,
}

impl Permutation {
    pub fn call<'a>(&'a self, model: &'a Model) -> Call<'a> {
        Call::bound(&model[self.overload], &self.parameters, self.returns.as_ref())
    }

    pub fn explicit_arguments(&self, model: &Model) -> &[Ty] {
        &self.bindings[..model[self.overload].decl.explicit.len()]
    }
}

#[derive(Default)]
pub struct Permutations {
    pub kept: Vec<Permutation>,
    /// Each with the index of the `[drop]` rule that rejected it.
    pub dropped: Vec<(usize, Permutation)>,
    /// Set if a kept permutation leaves the return type open; it has the first choice there.
    pub open_return_type: Option<Diagnostic>,
}

impl Permutations {
    /// The kept ones, if each has one return type.
    pub fn pinned(&self) -> Result<&[Permutation]> {
        self.open_return_type.clone().map_or(Ok(&self.kept), |error| Err(error.into()))
    }
}

pub struct Permuter<'a> {
    model: &'a Model,
    rules: &'a Rules,
    id: OverloadId,
    overload: &'a Overload,
    /// An unused template parameter takes one value, since more would only repeat permutations.
    in_use: Vec<bool>,
}

/// The rules that may apply to one overload, going by its names.
struct Judges<'a> {
    /// With their indices.
    drop: Vec<(usize, &'a Selector)>,
    stages: Vec<&'a StageLimit>,
    /// The template parameters that signatures show.
    shown: Vec<usize>,
}

impl<'a> Permuter<'a> {
    pub fn new(model: &'a Model, rules: &'a Rules, id: OverloadId) -> Self {
        Self { model, rules, id, overload: &model[id], in_use: model[id].templates_in_use() }
    }

    /// How many permutations there are at most, before any rule drops one.
    pub fn count(&self) -> u64 {
        let used = self.overload.templates.iter().zip(&self.in_use).filter(|(_, used)| **used);
        let templates = used.map(|(template, _)| match template.constraint() {
            Some(constraint) => self.count_choices(constraint),
            None => self.domain(template, &[]).len() as u64,
        });
        let parameters =
            self.overload.parameters.iter().map(|parameter| self.count_choices(&parameter.ty));
        // An empty choice must not hide how much enumerating the others would cost.
        templates.chain(parameters).fold(1, |total, count| total.saturating_mul(count.max(1)))
    }

    fn count_choices(&self, ty: &Ty) -> u64 {
        let counts =
            ty.walk().map(|part| self.alternatives(part).map_or(1, |all| all.len().max(1) as u64));
        counts.fold(1, u64::saturating_mul)
    }

    pub fn run(&self) -> Result<Permutations> {
        let mut found = Permutations::default();
        let mut bindings = vec![Ty::number(0); self.overload.templates.len()];
        self.bind(&self.judges(), &binding_order(self.overload), &mut bindings, &mut found)?;
        Ok(found)
    }

    fn judges(&self) -> Judges<'a> {
        let may_apply = |when: &Selector| when.matches_names(self.overload);
        let drop = self.rules.drop.iter().map(|rule| &rule.body.when).enumerate();
        let stages = self.rules.stages.iter().map(|rule| &rule.body);
        // Dawn leaves explicit numbers out of the signature, which works while they have one value.
        let is_shown = |&at: &usize| {
            let template = &self.overload.templates[at];
            !matches!(template.kind, TemplateKind::Number) || self.numbers(template).len() > 1
        };
        Judges {
            drop: drop.filter(|(_, when)| may_apply(when)).collect(),
            stages: stages.filter(|limit| may_apply(&limit.when)).collect(),
            shown: (0..self.overload.explicit_templates().len()).filter(is_shown).collect(),
        }
    }

    fn bind(
        &self,
        judges: &Judges,
        unbound: &[usize],
        bindings: &mut [Ty],
        found: &mut Permutations,
    ) -> Result<()> {
        let [index, rest @ ..] = unbound else {
            let choices: Vec<_> = self
                .overload
                .parameters
                .iter()
                .map(|each| self.choices(&each.ty, bindings, usize::MAX))
                .collect();
            let returns = self
                .overload
                .returns
                .iter()
                .flat_map(|ty| self.choices(ty, bindings, 2))
                .collect::<Vec<_>>();
            combinations(&choices)
                .for_each(|parameters| self.judge(judges, bindings, parameters, &returns, found));
            return Ok(());
        };
        let template = &self.overload.templates[*index];
        let values = match template.constraint() {
            Some(constraint) if !self.in_use[*index] => self.choices(constraint, bindings, 1),
            _ => self.domain(template, bindings),
        };
        if values.is_empty() && matches!(template.kind, TemplateKind::Number) {
            let error = Diagnostic::error(format!(
                "no rule gives the number `{}` any values",
                template.name
            ));
            return Err(error
                .at(&template.span)
                .help("add `[numbers.default]` with `values = [2, 3, 4]` to the rules")
                .into());
        }
        for value in values.into_iter().take(if self.in_use[*index] { usize::MAX } else { 1 }) {
            bindings[*index] = value;
            self.bind(judges, rest, bindings, found)?;
        }
        Ok(())
    }

    fn domain(&self, template: &Template, bindings: &[Ty]) -> Vec<Ty> {
        match &template.kind {
            TemplateKind::Type(Some(constraint)) => self.choices(constraint, bindings, usize::MAX),
            TemplateKind::Type(None) => self.plain_types().collect(),
            TemplateKind::Enum(id, None) => {
                self.public_entries(*id, 0..self.model[*id].entries.len() as u32)
            }
            TemplateKind::Enum(id, Some(matcher)) => {
                self.public_entries(*id, self.model[*matcher].options.iter().copied())
            }
            TemplateKind::Number => self
                .numbers(template)
                .iter()
                .map(|&number| self.model.pool.number(number))
                .collect(),
        }
    }

    fn numbers(&self, template: &Template) -> &[i64] {
        number_values(self.rules, self.overload, &template.name)
    }

    fn plain_types(&self) -> impl Iterator<Item = Ty> {
        let ids = (0..self.model.types.len() as u32).map(TypeId);
        ids.filter(|&id| self.model[id].templates.is_empty()).map(|id| self.model.plain_type(id))
    }

    fn public_entries(&self, id: EnumId, indices: impl Iterator<Item = u32>) -> Vec<Ty> {
        let public = indices.filter(|&index| !self.model[id].entries[index as usize].is_internal);
        public.map(|index| self.model.entry(id, index)).collect()
    }

    /// What a matcher or a placeholder type stands for; `None` for any other name.
    fn alternatives(&self, ty: &Ty) -> Option<Vec<Ty>> {
        Some(match ty.target {
            Target::TypeMatcher(id) => {
                self.model[id].types.iter().map(|&id| self.model.plain_type(id)).collect()
            }
            Target::EnumMatcher(id) => {
                self.public_entries(self.model[id].enum_id, self.model[id].options.iter().copied())
            }
            Target::Type(_) => {
                let rule = self.rules.expand.iter().find(|rule| rule.id == *ty.name)?;
                self.plain_types().filter(|ty| rule.body.matches(ty, self.rules)).collect()
            }
            _ => return None,
        })
    }

    /// The first `most` concrete types that `ty` stands for.
    fn choices(&self, ty: &Ty, bindings: &[Ty], most: usize) -> Vec<Ty> {
        if let Target::Template(index) = ty.target {
            return vec![bindings[index as usize].clone()];
        }
        self.alternatives(ty).unwrap_or_else(|| {
            if ty.arguments.is_empty() {
                return vec![ty.clone()];
            }
            let arguments: Vec<_> = ty
                .arguments
                .iter()
                .map(|argument| self.choices(argument, bindings, most))
                .collect();
            combinations(&arguments)
                .take(most)
                .map(|arguments| self.model.pool.get(&ty.name, ty.target, &arguments))
                .collect()
        })
    }

    fn judge(
        &self,
        judges: &Judges,
        bindings: &[Ty],
        parameters: Vec<Ty>,
        return_choices: &[Ty],
        found: &mut Permutations,
    ) {
        let (overload, rules) = (self.overload, self.rules);
        let returns = return_choices.first().cloned();
        let call = Call::bound(overload, &parameters, returns.as_ref());
        let applies = |when: &Selector| when.matches_types(call, rules);
        let dropped_by = judges.drop.iter().find(|(_, when)| applies(when)).map(|(rule, _)| *rule);
        let limits = judges.stages.iter().filter(|limit| applies(&limit.when));
        let stages = limits.fold(overload.stages.clone(), |stages, limit| {
            stages.filter(|stage| limit.only.iter().any(|name| name == stage))
        });

        let shown = |&at: &usize| format!("{}: {}", overload.templates[at].name, bindings[at]);
        let shown = Joined("<", &Vec::from_iter(judges.shown.iter().map(shown)), ">").to_string();
        let text = signature::text(overload, &shown, parameters.iter(), returns.as_ref());
        let (hash, signature) = (signature::hash(&text).into(), text.into());
        let permutation = Permutation {
            overload: self.id,
            bindings: bindings.to_vec(),
            parameters,
            returns,
            stages,
            signature,
            hash,
        };

        if let Some(rule) = dropped_by {
            return found.dropped.push((rule, permutation));
        }
        if let Some(written) = overload.decl.returns.as_ref().filter(|_| return_choices.len() != 1)
        {
            found.open_return_type.get_or_insert_with(|| {
                let error = Diagnostic::error(format!(
                    "the return type `{written}` does not come to one type"
                ));
                error.at(&written.name).help("replace the matcher in it by a template parameter")
            });
        }
        found.kept.push(permutation);
    }
}

/// The last template parameter varies slowest, except that one comes before those that mention it.
fn binding_order(overload: &Overload) -> Vec<usize> {
    fn visit(templates: &[Template], index: usize, order: &mut Vec<usize>) {
        if !order.contains(&index) {
            let mentioned = templates[index].constraint().into_iter().flat_map(Ty::templates);
            mentioned.for_each(|other| visit(templates, other, order));
            order.push(index);
        }
    }
    let mut order = Vec::new();
    (0..overload.templates.len())
        .rev()
        .for_each(|index| visit(&overload.templates, index, &mut order));
    order
}

/// The most names in one type of a permutation. Nested constraints can double them at each level.
pub const TYPE_NAMES: usize = 1000;

/// How many names the largest type in a permutation of `overload` has.
pub fn largest_type(overload: &Overload) -> usize {
    let size = |ty: &Ty, sizes: &[usize]| {
        let parts = ty.walk().map(|part| match part.target {
            Target::Template(index) => sizes[index as usize],
            _ => 1,
        });
        parts.fold(0, usize::saturating_add)
    };
    let mut sizes = vec![1; overload.templates.len()];
    for index in binding_order(overload) {
        sizes[index] = overload.templates[index].constraint().map_or(1, |ty| size(ty, &sizes));
    }
    let signature = overload.parameters.iter().map(|each| &each.ty).chain(&overload.returns);
    signature.map(|ty| size(ty, &sizes)).chain(sizes.iter().copied()).max().unwrap_or(0)
}

/// The values that permutations give to the number template `name`.
pub fn number_values<'a>(rules: &'a Rules, overload: &Overload, name: &str) -> &'a [i64] {
    let rule = rules.numbers.iter().map(|rule| &rule.body).find(|rule| {
        rule.template.as_ref().is_none_or(|template| template == name)
            && rule.when.matches(Call::declared(overload), rules)
    });
    rule.map_or(&[], |rule| &rule.values)
}

/// One item from each list, in every way; the first list varies fastest.
fn combinations(lists: &[Vec<Ty>]) -> impl Iterator<Item = Vec<Ty>> {
    let total = lists.iter().fold(1usize, |total, list| total.saturating_mul(list.len()));
    (0..total).map(move |mut serial| {
        let picks = lists.iter().map(|list| {
            let pick = list[serial % list.len()].clone();
            serial /= list.len();
            pick
        });
        picks.collect()
    })
}
