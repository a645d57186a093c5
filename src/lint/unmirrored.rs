//! What a change gives one language and not the language that it mirrors. The two differ on purpose
//! in many places, so a difference counts only if the earlier revision had none like it.

use super::overloads::MOST_COMPARED;
use super::{Finding, MIRROR_MISSING, MIRROR_STAGES, in_overload, mirror, quoted};
use crate::base::{Diagnostic, HashSet};
use crate::def::shape::{Shaped, Shaper};
use crate::def::{Intrinsic, Model, Name, Overload, Stages, Target, Ty};
use crate::derive::Language;

/// A language, and the one that it mirrors.
type Pair<'a> = (&'a Language, &'a Language);

pub fn check(now: Pair, before: Pair) -> Vec<Finding> {
    let (front, back) = now;
    let [theirs, ours_before, theirs_before] = [back, before.0, before.1].map(mirror::by_name);
    let [words, their_words] = [before.0, before.1].map(|it| mirror::vocabulary(&it.model));
    let exclusive: HashSet<_> = words.difference(&their_words).copied().collect();
    let is_shared = |overload: &Overload| !needs_any(&front.model, overload, &exclusive);

    let [mut shapers, mut shapers_before] = [now, before].map(|(a, b)| (a.shaper(), b.shaper()));
    let mut findings = Vec::new();
    for intrinsic in &front.model.intrinsics {
        let key = (intrinsic.group, &intrinsic.name);
        let counterpart = theirs.get(&key).copied();
        let (was, counterpart_was) = (ours_before.get(&key), theirs_before.get(&key).copied());
        let is_apart = was.is_some() && counterpart_was.is_none() && counterpart.is_none();
        if is_apart || intrinsic.overloads.len() > MOST_COMPARED {
            continue;
        }
        let twinned = Twinned::all(&mut shapers, intrinsic, counterpart);
        let odd: Vec<_> =
            twinned.iter().filter(|it| !it.agrees() && is_shared(it.own.overload)).collect();
        let Some(first) = odd.first() else { continue };
        if counterpart.is_none() {
            findings.push(missing(now, first.own.overload, &format!("`{}`", intrinsic.name), None));
            continue;
        }
        let earlier = was
            .map(|was| Twinned::all(&mut shapers_before, was, counterpart_was))
            .unwrap_or_default();
        for each in odd {
            let overload = each.own.overload;
            if let Some(twin) = each.twins.first() {
                let was_so =
                    earlier.iter().any(|old| old.stages() == each.stages() && !old.agrees());
                findings.extend((!was_so).then(|| other_stages(now, overload, twin)));
            } else if !earlier.iter().any(|old| old.twins.is_empty() && old.is_like(each)) {
                let what = format!("this overload of `{}`", intrinsic.name);
                let last =
                    counterpart.and_then(|it| it.overloads.last()).map(|&id| &back.model[id]);
                findings.push(missing(now, overload, &what, last));
            }
        }
    }
    findings
}

/// Whether every call of the overload has one of `words` among its argument types.
fn needs_any(model: &Model, overload: &Overload, words: &HashSet<&Name>) -> bool {
    let constraints = overload.templates.iter().filter_map(|template| template.constraint());
    let types = overload.parameters.iter().map(|parameter| &parameter.ty).chain(constraints);
    types.flat_map(Ty::walk).any(|ty| match ty.target {
        Target::TypeMatcher(id) => {
            model[id].types.iter().all(|&id| words.contains(&model[id].name))
        }
        Target::Type(_) => words.contains(&ty.name),
        _ => false,
    })
}

/// An overload, with those of the mirrored language that share a call with it.
struct Twinned<'a> {
    own: Shaped<'a>,
    twins: Vec<&'a Overload>,
}

impl<'a> Twinned<'a> {
    fn all(
        (front, back): &mut (Shaper<'a>, Shaper<'a>),
        own: &Intrinsic,
        other: Option<&Intrinsic>,
    ) -> Vec<Self> {
        let theirs = other.map(|it| back.all(it)).unwrap_or_default();
        let twinned = front.all(own).into_iter().map(|own| {
            let shares_a_call = |it: &&Shaped| own.shape.without([&it.shape]).is_shared;
            let twins = theirs.iter().filter(shares_a_call).map(|it| it.overload).collect();
            Self { own, twins }
        });
        twinned.collect()
    }

    fn agrees(&self) -> bool {
        self.twins.iter().any(|twin| twin.stages == self.own.overload.stages)
    }

    fn stages(&self) -> (&Stages, Option<&Stages>) {
        (&self.own.overload.stages, self.twins.first().map(|twin| &twin.stages))
    }

    /// Whether the two could be one overload before and after an edit.
    fn is_like(&self, other: &Twinned) -> bool {
        let heads = |it: &Twinned| -> Vec<Option<Name>> {
            let types = it.own.overload.parameters.iter().map(|parameter| &parameter.ty);
            types.map(|ty| (!ty.arguments.is_empty()).then(|| ty.name.clone())).collect()
        };
        self.own.shape.align(&other.own.shape).is_some() || heads(self) == heads(other)
    }
}

fn missing(
    (front, back): Pair,
    overload: &Overload,
    what: &str,
    last: Option<&Overload>,
) -> Finding {
    let message = format!("{} has {what}, and {} does not", front.name, back.name);
    let file = back.model.texts.first().map(|text| text.source.path.clone()).unwrap_or_default();
    let help = match last {
        Some(last) => format!("declare it there too, after the overload at {}", last.decl.name),
        None => format!("declare it in {file} too"),
    };
    in_overload(
        Diagnostic::warning(MIRROR_MISSING, message).at(&overload.decl.name).help(help),
        overload,
    )
}

fn other_stages((front, back): Pair, overload: &Overload, twin: &Overload) -> Finding {
    let [ours, theirs] = [overload, twin].map(|each| quoted(each.stages.iter()));
    let message = format!(
        "{}'s `{}` runs in {ours}, and {}'s in {theirs}",
        front.name,
        overload.name(),
        back.name
    );
    let warning = Diagnostic::warning(MIRROR_STAGES, message)
        .at(&overload.decl.name)
        .also(&twin.decl.name, "its twin")
        .help("give both the same `@stage`");
    in_overload(warning, overload)
}
