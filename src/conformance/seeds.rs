//! The valid calls that stand for an overload, and the tests of what must be accepted.

use super::neighbours::Change;
use super::trials::Trials;
use super::{Call, naming};
use crate::base::HashSet;
use crate::def::{Name, Overload, Target, TemplateKind, Ty};
use crate::derive::{Permutation, Permutations};
use crate::rules::Rules;

/// How many permutations of one overload are tried, and how many types in one place.
pub const MOST: usize = 8;

/// A call that passes just the types of a permutation.
pub struct Seed<'a> {
    pub overload: &'a Overload,
    pub permutation: &'a Permutation,
    pub call: Call,
    pub returns: Option<Ty>,
    /// Whether all arguments are constants. Compilers check those calls with other code.
    pub is_const: bool,
    pub lot: u64,
}

impl<'a> Seed<'a> {
    fn new(permutation: &'a Permutation, is_const: bool, trials: &Trials<'a>) -> Self {
        let model = &trials.language.model;
        let canonical = |ty| trials.language.expand_aliases(ty);
        let explicit = permutation.explicit_arguments(model).iter().map(canonical).collect();
        let mut seed = Self {
            overload: &model[permutation.overload],
            permutation,
            call: Call { explicit, arguments: Vec::new() },
            returns: permutation.returns.as_ref().map(canonical),
            is_const,
            lot: lot(permutation, trials),
        };
        let parameters = permutation.parameters.iter().enumerate();
        seed.call.arguments =
            parameters.map(|(index, ty)| trials.argument(&seed, index, &canonical(ty))).collect();
        seed
    }
}

/// Few permutations that between them have each type, number and entry in each place; or why none.
/// The last of them comes again with constants, if the overload can be evaluated at compile time.
pub fn choose<'a>(all: &'a Permutations, trials: &Trials<'a>) -> Result<Vec<Seed<'a>>, String> {
    if let Some(error) = &all.open_return_type {
        return Err(error.message.clone());
    }
    let mut left: Vec<_> = all.kept.iter().map(|each| (each, features(each))).collect();
    left.sort_by_cached_key(|(each, _)| lot(each, trials));
    let (mut seeds, mut covered) = (Vec::new(), HashSet::default());
    let mut why = "no types that a shader can name fit it";
    while seeds.len() < MOST {
        let gain = |features: &[_]| features.iter().filter(|each| !covered.contains(*each)).count();
        let gains = left.iter().enumerate().map(|(index, (_, features))| (gain(features), index));
        let mut gains: Vec<_> = gains.filter(|&(gain, _)| gain > 0 || seeds.is_empty()).collect();
        gains.sort_unstable_by(|a, b| b.cmp(a));
        let best = gains.into_iter().find_map(|(_, index)| {
            let seed = Seed::new(left[index].0, false, trials);
            let is_refused = || {
                trials
                    .choice(seed.overload, &seed.call)
                    .is_none()
                    .then_some("its own calls are ambiguous")
            };
            let obstacle = trials
                .obstacle(seed.overload, &seed.call, seed.returns.as_ref())
                .or_else(is_refused);
            why = obstacle.unwrap_or(why);
            obstacle.is_none().then_some((seed, index))
        });
        let Some((seed, index)) = best else { break };
        covered.extend(left.remove(index).1);
        seeds.push(seed);
    }

    let varies = |seed: &&Seed| seed.call.arguments.iter().any(|(_, is_const)| !is_const);
    let constant = seeds.iter().rfind(varies).filter(|seed| seed.overload.const_eval.is_some());
    seeds.extend(constant.map(|seed| Seed::new(seed.permutation, true, trials)));
    if seeds.is_empty() { Err(why.into()) } else { Ok(seeds) }
}

/// Unlike the permutation's hash, this stays as it is when a parameter is renamed.
fn lot(permutation: &Permutation, trials: &Trials) -> u64 {
    let model = &trials.language.model;
    let types = permutation.explicit_arguments(model).iter().chain(&permutation.parameters);
    naming::lot(0, types.map(|ty| &*ty.text).chain([model[permutation.overload].name()]))
}

/// The names in a permutation, each with its place.
fn features(permutation: &Permutation) -> Vec<(usize, usize, &Name)> {
    let types = permutation.bindings.iter().chain(&permutation.parameters).enumerate();
    types
        .flat_map(|(place, ty)| {
            ty.walk().enumerate().map(move |(part, ty)| (place, part, &ty.name))
        })
        .collect()
}

/// All the items, from the one at `start` on, so that parameters do not all begin with the same.
pub fn rotated<T>(items: &[T], start: usize) -> impl Iterator<Item = &T> + Clone {
    items.iter().cycle().skip(start % items.len().max(1)).take(items.len())
}

pub fn accept_all(seeds: &[Seed], trials: &mut Trials) {
    for seed in seeds {
        trials.accept(seed, seed.call.clone());
    }
    let mut sources = indexmap::IndexSet::new();
    let overload = seeds[0].overload;
    for (index, parameter) in overload.parameters.iter().enumerate() {
        sources.extend(convert_one(seeds, index, trials));
        if is_open(&parameter.ty, overload, &trials.language.rules) {
            reshape(seeds, index, trials);
        }
    }
    for source in sources {
        seeds.iter().any(|seed| convert_all(seed, &source, trials));
    }
}

/// A test for each type that converts to the parameter at `index`. Returns those types.
fn convert_one(seeds: &[Seed], index: usize, trials: &mut Trials) -> Vec<Ty> {
    let mut sources = Vec::new();
    for seed in rotated(seeds, index) {
        let own = &seed.call.arguments[index].0;
        for near in trials.neighbours.of(own).iter() {
            if !sources.contains(&near.part) && trials.resolver.converts(&near.ty, own) {
                let call = seed.call.with_argument(index, trials.argument(seed, index, &near.ty));
                sources.extend(trials.accept(seed, call).then(|| near.part.clone()));
            }
        }
    }
    sources
}

/// A test in which every argument that can be converted from `source` is.
fn convert_all(seed: &Seed, source: &Ty, trials: &mut Trials) -> bool {
    let mut call = seed.call.clone();
    for (index, argument) in call.arguments.iter_mut().enumerate() {
        let neighbours = trials.neighbours.of(&argument.0);
        let near = neighbours
            .iter()
            .find(|near| near.part == *source && trials.resolver.converts(&near.ty, &argument.0));
        *argument = near.map_or(argument.clone(), |near| trials.argument(seed, index, &near.ty));
    }
    call != seed.call && trials.accept(seed, call)
}

/// Permutations give an open parameter only simple types; these tests give it each container.
fn reshape(seeds: &[Seed], index: usize, trials: &mut Trials) {
    let mut containers = Vec::new();
    for seed in seeds {
        let neighbours = trials.neighbours.of(&seed.call.arguments[index].0);
        for near in neighbours.iter().filter(|near| near.change == Change::Nesting) {
            if containers.len() == MOST || containers.contains(&near.part.target) {
                continue;
            }
            let call = seed.call.with_argument(index, trials.argument(seed, index, &near.ty));
            let chosen = trials.choice(seed.overload, &call).map(|choice| choice.overload);
            if chosen == Some(seed.permutation.overload) && trials.accept(seed, call) {
                containers.push(near.part.target);
            }
        }
    }
}

/// Whether `ty` has a part that stands for any type, or for those of an `[expand]` rule.
fn is_open(ty: &Ty, overload: &Overload, rules: &Rules) -> bool {
    ty.any(&|part| match part.target {
        Target::Template(index) => match &overload.templates[index as usize].kind {
            TemplateKind::Type(constraint) => {
                constraint.as_ref().is_none_or(|ty| is_open(ty, overload, rules))
            }
            _ => false,
        },
        _ => rules.expand.iter().any(|rule| rule.id == *part.name),
    })
}
