//! What the generated C++ needs from the hand-written C++ of a Dawn checkout. `defs/dawn/lint.toml`
//! says where to look. A check whose landmark is absent, as in another era, is skipped.

use super::cpp_text::{self, Words};
use super::*;
use crate::base::toml_file;
use crate::base::{HashMap, HashSet, names};
use crate::def::{Group, Model, Overload};
use crate::derive::Language;
use crate::project::bundled;
use crate::workspace::Workspace;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Knowledge {
    paste_macros: Vec<String>,
    side_effects: Need,
    type_functions: Need,
    const_functions: Need,
    operator_names: HashMap<String, String>,
    usages: Usages,
    largest: HashMap<String, u64>,
    indices: Vec<Index>,
}

/// Text that must stand in hand-written C++ for each name of some kind.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Need {
    files: Vec<String>,
    /// The files of the languages that have their own.
    #[serde(default)]
    files_of: HashMap<String, Vec<String>>,
    landmark: String,
    /// If given, only the text from the landmark to this counts.
    end: Option<String>,
    /// If this stands there, nothing is needed.
    unless: Option<String>,
    phrases: Vec<String>,
    message: String,
    help: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Usages {
    language: String,
    r#enum: String,
    /// For the names that the C++ adds by hand.
    extra: Need,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Index {
    counts: Counted,
    file: String,
    landmark: String,
    /// How many of the type's values cannot be a count.
    reserved: u64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Counted {
    OverloadsOfOneName,
    Overloads,
    Parameters,
    Templates,
    Matchers,
    MatcherIndices,
    ConstFunctions,
}

pub fn check(workspace: &Workspace, languages: &[Loaded]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if workspace.checkout.is_none() {
        return Ok(findings);
    }
    let source = bundled::def_file("dawn/lint.toml").expect("it is built in");
    let knowledge = toml_file::parse(&source)?;
    // Tint's own languages only: the others are not compiled against these files.
    let is_tints = |entry: &LanguageEntry| {
        matches!(entry.role, crate::project::Role::Loaded)
            && workspace.settings.languages.iter().any(|listed| listed.def == entry.def)
    };
    for Loaded { entry, language } in languages.iter().filter(|loaded| is_tints(loaded.entry)) {
        let checker = Checker { workspace, knowledge: &knowledge, language, name: &entry.name };
        findings.extend(checker.side_effects()?);
        findings.extend(checker.type_functions()?);
        findings.extend(checker.const_functions()?);
        findings.extend(checker.parameter_usages()?);
        for index in &knowledge.indices {
            findings.extend(checker.overflows(index)?);
        }
    }
    Ok(findings)
}

struct Checker<'a> {
    workspace: &'a Workspace,
    knowledge: &'a Knowledge,
    language: &'a Language,
    name: &'a str,
}

/// A name that the C++ must know.
struct Subject<'a> {
    name: &'a str,
    at: &'a Span,
    scope: Span,
}

impl Checker<'_> {
    fn model(&self) -> &Model {
        &self.language.model
    }

    fn side_effects(&self) -> Result<Vec<Finding>> {
        let builtins = self.model().group(Group::Builtins).map(|builtin| {
            let first = &self.model()[builtin.overloads[0]];
            Subject { name: &builtin.name, at: &first.decl.name, scope: first.decl.span.clone() }
        });
        self.unmet(MISSING_SIDE_EFFECTS, &self.knowledge.side_effects, None, builtins)
    }

    fn type_functions(&self) -> Result<Vec<Finding>> {
        let types = self.model().types.iter();
        let types = types.map(|ty| Subject {
            name: &ty.name,
            at: &ty.decl.name,
            scope: ty.decl.name.clone(),
        });
        self.unmet(MISSING_TYPE_FUNCTIONS, &self.knowledge.type_functions, None, types)
    }

    fn const_functions(&self) -> Result<Vec<Finding>> {
        let mut seen = HashSet::default();
        let functions = self.model().overloads.iter().filter_map(|overload| {
            let name = overload.const_eval.as_deref().filter(|name| seen.insert(*name))?;
            let name = self.knowledge.operator_names.get(name).map_or(name, String::as_str);
            let attribute = overload.decl.attributes.iter().find(|it| it.name.text() == "const")?;
            let at = attribute.values.first().map_or(&attribute.name, |value| &value.span);
            Some(Subject { name, at, scope: overload.decl.span.clone() })
        });
        self.unmet(UNKNOWN_CONST_FUNCTION, &self.knowledge.const_functions, None, functions)
    }

    /// `place` is where to mend it, if not at the landmark.
    fn unmet<'s>(
        &self,
        rule: &'static str,
        need: &Need,
        place: Option<&Span>,
        subjects: impl Iterator<Item = Subject<'s>>,
    ) -> Result<Vec<Finding>> {
        let Some((words, landmark)) = self.read(need)? else { return Ok(Vec::new()) };
        if need.unless.as_ref().is_some_and(|phrase| words.has(phrase)) {
            return Ok(Vec::new());
        }
        let place = place.unwrap_or(&landmark).to_string();
        let findings = subjects.filter_map(|Subject { name, at, scope }| {
            let fill = |text: &str| {
                text.replace("{name}", name).replace("{Name}", &names::pascal_case(name))
            };
            let missing = need.phrases.iter().map(|it| fill(it)).filter(|it| !words.has(it));
            let missing = Some(quoted(missing)).filter(|missing| !missing.is_empty())?;
            let say =
                |text: &str| fill(text).replace("{missing}", &missing).replace("{place}", &place);
            let mut warning =
                Diagnostic::warning(rule, say(&need.message)).at(at).help(say(&need.help));
            // Where the name is copied into the C++ as written, it may be a slip.
            if let Some((lead, _)) = need.phrases.iter().find_map(|it| it.split_once("{name}")) {
                let close = names::closest(name, words.after(lead));
                warning.notes.extend(close.map(|close| format!("did you mean `{close}`?")));
            }
            Some(Finding::new(warning, name, &scope))
        });
        Ok(findings.collect())
    }

    /// The words of the files that have the landmark, and its place in the first of them.
    fn read(&self, need: &Need) -> Result<Option<(Words, Span)>> {
        let (mut text, mut first) = (String::new(), None);
        for file in need.files_of.get(self.name).unwrap_or(&need.files) {
            let file = file.replace("{language}", self.name);
            let Some(landmark) = self.find(&file, &need.landmark)? else { continue };
            let (whole, start) = (&landmark.source().text, landmark.range().start);
            text += match &need.end {
                Some(end) => whole[start..].split(end).next().unwrap_or_default(),
                None => whole,
            };
            text.push('\n');
            first.get_or_insert(landmark);
        }
        Ok(first.map(|first| (Words::of(&text, &self.knowledge.paste_macros), first)))
    }

    fn find(&self, file: &str, landmark: &str) -> Result<Option<Span>> {
        let source = self.workspace.inputs.optional(file, None)?;
        Ok(source.and_then(|source| {
            source.text.find(landmark).map(|at| source.span(at..at + landmark.len()))
        }))
    }

    fn parameter_usages(&self) -> Result<Vec<Finding>> {
        let Usages { language, r#enum, extra } = &self.knowledge.usages;
        let Some(entry) =
            self.workspace.settings.languages.iter().find(|entry| entry.name == *language)
        else {
            return Ok(Vec::new());
        };
        let owner = self.workspace.load(entry)?;
        let list = owner.model.enums.iter().find(|each| *each.name == **r#enum);
        let mut known: HashSet<_> =
            owner.parameter_names().iter().map(|it| names::pascal_case(it)).collect();
        let named = self.model().overloads.iter().flat_map(|overload| {
            overload
                .decl
                .parameters
                .iter()
                .filter_map(move |each| Some((each.name.as_ref()?, overload)))
        });
        let unknown = named.filter(|(at, _)| known.insert(names::pascal_case(at.text()))).map(
            |(at, overload)| Subject { name: at.text(), at, scope: overload.decl.span.clone() },
        );
        self.unmet(UNKNOWN_PARAMETER_USAGE, extra, list.map(|list| &list.decl.name), unknown)
    }

    /// The width is read from the checkout, so that widening the type ends the warning.
    fn overflows(&self, index: &Index) -> Result<Vec<Finding>> {
        let Some(landmark) = self.find(&index.file, &index.landmark)? else {
            return Ok(Vec::new());
        };
        let (source, line) = (landmark.source(), landmark.line_column().0);
        let mut words = cpp_text::words(source.text.lines().nth(line - 1).unwrap_or_default());
        let Some((ty, largest)) = words.find_map(|word| self.knowledge.largest.get_key_value(word))
        else {
            return Ok(Vec::new());
        };
        let most = largest - index.reserved;
        let too_many =
            self.counts(index.counts).into_iter().filter(|(count, ..)| *count as u64 > most);
        let findings = too_many.map(|(count, what, overload)| {
            let message = format!("{} has {count} {what}, but a `{ty}` allows {most}", self.name);
            let warning = Diagnostic::warning(INDEX_OVERFLOW, message)
                .at(&overload.decl.name)
                .help(format!("widen the `{ty}` at {landmark}"));
            Finding::in_overload(warning, overload)
        });
        Ok(findings.collect())
    }

    /// Each count with what it counts, and the last overload that adds to it.
    fn counts(&self, counted: Counted) -> Vec<(usize, String, &Overload)> {
        let (model, table) = (self.model(), self.language.table());
        let (count, what) = match counted {
            Counted::OverloadsOfOneName => {
                let counts = model.intrinsics.iter().filter_map(|each| {
                    let what = format!("overloads of `{}`", each.name);
                    Some((each.overloads.len(), what, &model[*each.overloads.last()?]))
                });
                return counts.collect();
            }
            Counted::Overloads => (table.overloads.len(), "rows of overloads"),
            Counted::Parameters => (table.parameters.len(), "rows of parameters"),
            Counted::Templates => (table.templates.len(), "rows of template parameters"),
            Counted::Matchers => (
                table.matcher_indices.iter().max().map_or(0, |last| last + 1),
                "types and matchers",
            ),
            Counted::MatcherIndices => (table.matcher_indices.len(), "matcher indices"),
            Counted::ConstFunctions => (table.const_eval_functions.len(), "`@const` functions"),
        };
        model.overloads.last().map(|last| (count, what.to_owned(), last)).into_iter().collect()
    }
}
