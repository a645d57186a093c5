//! The names that the generated C++ expects the hand-written C++ to declare.

use super::knowledge::{KNOWN, Need, Usages};
use super::words::Words;
use super::*;
use crate::base::finding::quoted;
use crate::base::{Diagnostic, HashMap, HashSet, names};
use crate::def::Group;
use std::rc::Rc;

/// Each suggestion scans every name; past a screenful of warnings nobody reads them.
const MOST_SUGGESTIONS: usize = 100;

pub fn check(tint: &Tint, focus: &[&Language]) -> Result<Vec<Finding>> {
    let mut checker = Checker { tint, read: HashMap::default(), findings: Vec::new() };
    for language in focus {
        checker.side_effects(language)?;
        checker.type_functions(language)?;
        checker.const_functions(language)?;
        checker.parameter_usages(language)?;
    }
    Ok(checker.findings)
}

/// The switches that `missing-side-effects` answers for.
pub fn side_effect_switches(tint: &Tint, language: &str) -> Result<Vec<Span>> {
    let need = &KNOWN.side_effects;
    let landmarks = need.files_for(language).map(|file| tint.find(&file, &need.landmark));
    landmarks.filter_map(Result::transpose).map(|landmark| Ok(need.region(&landmark?))).collect()
}

impl Need {
    fn files_for(&self, language: &str) -> impl Iterator<Item = String> {
        let files = self.files_of.get(language).unwrap_or(&self.files);
        files.iter().map(move |file| file.replace("{language}", language))
    }

    fn region(&self, landmark: &Span) -> Span {
        let (source, start) = (landmark.source(), landmark.range().start);
        let Some(end) = &self.end else { return source.span(0..source.text.len()) };
        source
            .span(start..source.text[start..].find(end).map_or(source.text.len(), |at| start + at))
    }
}

/// A file's landmark, and the words that count.
type Reading = Rc<(Span, Words)>;

struct Checker<'a> {
    tint: &'a Tint<'a>,
    /// By rule and file, since the languages share most files.
    read: HashMap<(&'static str, String), Option<Reading>>,
    findings: Vec<Finding>,
}

/// A name that the C++ must know.
struct Subject<'a> {
    name: &'a str,
    at: &'a Span,
    scope: &'a Span,
}

impl Checker<'_> {
    fn side_effects(&mut self, language: &Language) -> Result<()> {
        let builtins = language.model.group(Group::Builtins).map(|builtin| {
            let first = &language.model[builtin.overloads[0]].decl;
            Subject { name: &builtin.name, at: &first.name, scope: &first.span }
        });
        self.require(MISSING_SIDE_EFFECTS, &KNOWN.side_effects, language, None, builtins)
    }

    fn type_functions(&mut self, language: &Language) -> Result<()> {
        let types = language.model.types.iter();
        let types =
            types.map(|ty| Subject { name: &ty.name, at: &ty.decl.name, scope: &ty.decl.span });
        self.require(MISSING_TYPE_FUNCTIONS, &KNOWN.type_functions, language, None, types)
    }

    fn const_functions(&mut self, language: &Language) -> Result<()> {
        let mut seen = HashSet::default();
        let functions = language.model.overloads.iter().filter_map(|overload| {
            let name = overload.const_eval.as_deref().filter(|name| seen.insert(*name))?;
            let name = KNOWN.operator_names.get(name).map_or(name, String::as_str);
            let attribute = overload.decl.attributes.iter().find(|it| it.name.text() == "const")?;
            let at = attribute.values.first().map_or(&attribute.name, |value| &value.span);
            Some(Subject { name, at, scope: &overload.decl.span })
        });
        self.require(UNKNOWN_CONST_FUNCTION, &KNOWN.const_functions, language, None, functions)
    }

    fn parameter_usages(&mut self, language: &Language) -> Result<()> {
        let Usages { language: owner, r#enum, extra } = &KNOWN.usages;
        let owner = self.tint.languages.iter().find(|each| each.name == *owner);
        let Some(owner) = owner.filter(|owner| owner.name != language.name) else { return Ok(()) };
        let list = owner.model.enums.iter().find(|each| *each.name == **r#enum);
        let mut known: HashSet<_> =
            owner.parameter_names().iter().map(|it| names::pascal_case(it)).collect();
        let named = language.model.overloads.iter().flat_map(|overload| {
            let names = overload.decl.parameters.iter().filter_map(|each| each.name.as_ref());
            names.map(|at| Subject { name: at.text(), at, scope: &overload.decl.span })
        });
        let unknown = named.filter(|subject| known.insert(names::pascal_case(subject.name)));
        let place = list.map(|list| &list.decl.name);
        self.require(UNKNOWN_PARAMETER_USAGE, extra, language, place, unknown)
    }

    /// `place` is where to mend it, if not at the landmark.
    fn require<'s>(
        &mut self,
        rule: &'static str,
        need: &Need,
        language: &Language,
        place: Option<&Span>,
        subjects: impl Iterator<Item = Subject<'s>>,
    ) -> Result<()> {
        let mut subjects = subjects.peekable();
        if subjects.peek().is_none() {
            return Ok(());
        }
        let readings = self.read(rule, need, &language.name)?;
        let texts = || readings.iter().map(|reading| &reading.1);
        let is_waived = need.unless.iter().any(|phrase| texts().any(|words| words.has(phrase)));
        let Some(first) = readings.first().filter(|_| !is_waived) else { return Ok(()) };
        let place = place.unwrap_or(&first.0).to_string();
        let phrases = need.phrases.iter().filter_map(|phrase| {
            let (lead, placeholder) = phrase.split_at(phrase.find('{')?);
            let endings: HashSet<_> = texts().flat_map(|words| words.endings(lead)).collect();
            Some((lead, placeholder, endings))
        });
        let phrases: Vec<_> = phrases.collect();

        for Subject { name, at, scope } in subjects {
            let pascal = names::pascal_case(name);
            let lacking = phrases.iter().filter_map(|(lead, placeholder, endings)| {
                let ending = if *placeholder == "{name}" { name } else { &pascal };
                (!endings.contains(ending)).then(|| format!("{lead}{ending}"))
            });
            let missing = quoted(lacking);
            if missing.is_empty() {
                continue;
            }
            let say = |text: &str| {
                let text = text.replace("{name}", name).replace("{Name}", &pascal);
                text.replace("{missing}", &missing).replace("{place}", &place)
            };
            let mut warning =
                Diagnostic::warning(rule, say(&need.message)).at(at).help(say(&need.help));
            // Where the name is copied into the C++ as written, it may be a slip.
            let verbatim = phrases.iter().find(|(_, placeholder, _)| *placeholder == "{name}");
            if let Some((.., endings)) = verbatim.filter(|_| self.findings.len() < MOST_SUGGESTIONS)
            {
                let close = names::closest(name, endings.iter().copied());
                warning.notes.extend(close.map(|close| format!("did you mean `{close}`?")));
                warning.replacement = close.filter(|_| at.text() == name).map(str::to_owned);
            }
            self.findings.push(Finding::new(warning, name, scope));
        }
        Ok(())
    }

    /// The files that have the landmark.
    fn read(&mut self, rule: &'static str, need: &Need, language: &str) -> Result<Vec<Reading>> {
        let mut readings = Vec::new();
        for key in need.files_for(language).map(|file| (rule, file)) {
            if !self.read.contains_key(&key) {
                let reading = self.tint.find(&key.1, &need.landmark)?.map(|landmark| {
                    let words = Words::of(need.region(&landmark).text(), &KNOWN.paste_macros);
                    Rc::new((landmark, words))
                });
                self.read.insert(key.clone(), reading);
            }
            readings.extend(self.read[&key].clone());
        }
        Ok(readings)
    }
}
