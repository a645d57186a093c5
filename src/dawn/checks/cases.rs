//! Compares the enums that `.def` files generate with the lists of their entries in hand-written code.

use super::checklist::{self, Gap, Leftover};
use super::enums::{self, Enum, Tie};
use super::knowledge::KNOWN;
use super::lists::{self, Kind, List};
use super::*;
use crate::base::{HashMap, HashSet, Source, names, paths};
use memchr::memmem;
use std::sync::Arc;

/// How many files are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// The few that most new entries must go into.
    UsualFiles,
    /// All of Tint but its tests; once an entry is known to be new or gone, all that could name it.
    Everywhere,
}

/// A list, and what it has of one enum.
pub struct Reading {
    pub list: List,
    /// An index into the enums.
    pub of: usize,
    pub tie: Tie,
    /// The indices of the entries that it names.
    pub named: HashSet<usize>,
}

/// The entries of one enum that a change is still bringing in or taking out.
#[derive(Default)]
pub struct Change {
    /// As indices.
    pub new: HashSet<usize>,
    /// As C++ spells them.
    gone: HashSet<String>,
}

pub fn check(
    tint: &Tint,
    focus: &[&Language],
    search: Search,
    before: Option<&Tint>,
) -> Result<Vec<Finding>> {
    if focus.is_empty() {
        return Ok(Vec::new());
    }
    let enums = enums::of(&tint.languages);
    let earlier = before.map(|before| enums::of(&before.languages)).unwrap_or_default();
    let by_name: HashMap<_, _> = earlier.iter().map(|each| (each.full_name(), each)).collect();
    // An enum that is new as a whole has no list to keep up with.
    let change = |now: &Enum| by_name.get(&now.full_name()).map(|then| Change::between(then, now));
    let mut changes: Vec<_> = enums.iter().map(|each| change(each).unwrap_or_default()).collect();

    let mut readings = read(tint, &files(tint, search, false)?, &enums, &[]);
    let mut known = Faults::default();
    if let Some(before) = before {
        let faulty = readings.iter().filter(|it| !Faults::of([*it], &enums).0.is_empty());
        let files: HashSet<_> = faulty.map(|it| it.list.at.source().path.clone()).collect();
        known = Faults::of(&read(before, &Vec::from_iter(files), &earlier, &[]), &earlier);
    }
    // An entry that a switch must name and does not is taken for new, and a stray one for gone.
    for reading in &readings {
        let (of, change) = (&enums[reading.of], &mut changes[reading.of]);
        let is_news = |name: &str| !known.has(reading, of, name);
        change.new.extend(reading.required(of).filter(|&it| is_news(&of.entries[it].constant)));
        change.gone.extend(reading.strays(of).map(|it| it.0.clone()).filter(|it| is_news(it)));
    }
    let files_in_focus: HashSet<_> =
        focus.iter().flat_map(|it| &it.model.texts).map(|text| &text.source.path).collect();
    for (of, change) in enums.iter().zip(&mut changes) {
        if !of.entries.iter().any(|entry| files_in_focus.contains(&entry.at.source().path)) {
            *change = Change::default();
        }
    }
    if changes.iter().all(Change::is_empty) {
        return Ok(Vec::new());
    }

    readings = read(tint, &files(tint, search, true)?, &enums, &changes);
    readings.sort_by_key(|reading| reading.of);
    let mut findings = Vec::new();
    for readings in readings.chunk_by(|a, b| a.of == b.of) {
        let (of, change) = (&enums[readings[0].of], &changes[readings[0].of]);
        if !change.new.is_empty() {
            let mut gaps: Vec<_> =
                readings.iter().filter_map(|it| Gap::in_list(it, of, change)).collect();
            if search == Search::Everywhere {
                gaps.extend(companions(tint, of, change, &gaps)?);
            }
            let answered = match of.ty == KNOWN.cases.builtins_enum {
                true => needs::side_effect_switches(tint, of.owner)?,
                false => Vec::new(),
            };
            findings.extend(checklist::missing(of, gaps, &answered));
        }
        let strays = readings.iter().flat_map(|reading| reading.strays(of));
        let strays = strays.filter(|(name, _)| change.gone.contains(name));
        findings.extend(checklist::left_over(of, strays.map(|(name, at)| Leftover { name, at })));
    }
    Ok(findings)
}

impl Change {
    fn between(then: &Enum, now: &Enum) -> Self {
        let is_in = |other: &Enum, constant: &str| other.find(constant, Tie::Itself).is_some();
        let new = (0..now.entries.len()).filter(|&it| !is_in(then, &now.entries[it].constant));
        let gone = then.entries.iter().map(|entry| &entry.constant).filter(|it| !is_in(now, it));
        Self { new: new.collect(), gone: gone.cloned().collect() }
    }

    fn is_empty(&self) -> bool {
        self.new.is_empty() && self.gone.is_empty()
    }
}

impl Reading {
    /// Whether the build fails if the list lacks the entry.
    pub fn must_name(&self, entry: &enums::Entry) -> bool {
        match (self.tie, self.list.kind) {
            (Tie::Itself, Kind::ClosedSwitch) => true,
            (Tie::Proto, Kind::ClosedSwitch | Kind::Declaration) => !entry.is_internal,
            _ => false,
        }
    }

    /// The entries that it must name and does not.
    fn required(&self, of: &Enum) -> impl Iterator<Item = usize> {
        (0..of.entries.len())
            .filter(|it| self.must_name(&of.entries[*it]) && !self.named.contains(it))
    }

    /// The names in it that the enum lacks.
    fn strays(&self, of: &Enum) -> impl Iterator<Item = &(String, Span)> {
        self.list.names.iter().filter(|(name, _)| {
            self.tie == Tie::Itself
                && of.find(name, self.tie).is_none()
                && !enums::is_sentinel(name)
        })
    }
}

/// The entries that files lack or have too many, by file, enum and name.
#[derive(Default)]
struct Faults(HashSet<[String; 3]>);

impl Faults {
    fn of<'a>(readings: impl IntoIterator<Item = &'a Reading>, enums: &[Enum]) -> Self {
        let faults = readings.into_iter().flat_map(|reading| {
            let of = &enums[reading.of];
            let lacking = reading.required(of).map(|index| &of.entries[index].constant);
            let names = lacking.chain(reading.strays(of).map(|(name, _)| name));
            names.map(|name| Self::key(reading, of, name))
        });
        Self(faults.collect())
    }

    fn has(&self, reading: &Reading, of: &Enum, name: &str) -> bool {
        self.0.contains(&Self::key(reading, of, name))
    }

    fn key(reading: &Reading, of: &Enum, name: &str) -> [String; 3] {
        [reading.list.at.source().path.clone(), of.ty.clone(), name.to_owned()]
    }
}

/// The hand-written files to read.
fn files(tint: &Tint, search: Search, is_thorough: bool) -> Result<Vec<String>> {
    let cases = &KNOWN.cases;
    if search == Search::UsualFiles {
        return Ok(cases.usual_files.clone());
    }
    let mut files = Vec::new();
    let further = cases.further_folders.iter().filter(|_| is_thorough);
    for folder in std::iter::once(&cases.folder).chain(further) {
        let listing = tint.inputs.list(folder)?;
        let generated: HashSet<_> = listing.iter().filter_map(|it| paths::output_of(it)).collect();
        let is_wanted = |path: &&String| {
            let name = paths::output_of(path).unwrap_or(path);
            cases.endings.iter().any(|ending| name.ends_with(ending))
                && !generated.contains(path.as_str())
                && (is_thorough || !is_test(name))
        };
        files.extend(listing.iter().filter(is_wanted).cloned());
    }
    Ok(files)
}

pub fn is_test(path: &str) -> bool {
    KNOWN.cases.tests.iter().any(|glob| names::matches(glob, path))
}

/// The lists in `files` that are about one of `enums`; if `changes` are given, one that changed.
fn read(tint: &Tint, files: &[String], enums: &[Enum], changes: &[Change]) -> Vec<Reading> {
    let changed = enums.iter().zip(changes).filter(|(_, change)| !change.is_empty());
    let changed: Vec<_> = changed.map(|(of, _)| memmem::Finder::new(&of.ty)).collect();
    let types: HashSet<_> = enums.iter().map(|each| each.ty.as_str()).collect();
    let gone: HashSet<_> = changes.iter().flat_map(|it| &it.gone).map(String::as_str).collect();
    let is_gone = |name: &str| gone.contains(name);
    // Most files have no such list, and are ruled out before they are scanned.
    let is_promising = |source: &Arc<Source>| match changes {
        [] => source.path.ends_with(".proto") || has_case_of(source.text.as_bytes(), &types),
        _ => changed.iter().any(|ty| ty.find(source.text.as_bytes()).is_some()),
    };
    let files = files.iter().map(|file| (file.clone(), file));
    let readings = tint.inputs.read_each(files, |source, file| {
        let Some(source) = source.ok().flatten().filter(is_promising) else { return Vec::new() };
        let lists = lists::scan(&source, &is_gone);
        let declared = declared_for(tint, file, &lists);
        let readings = lists.into_iter().filter_map(|list| {
            let (of, tie) = enums::identify(enums, &list, declared.contains(&list.ty))?;
            let named = list.names.iter().filter_map(|(name, _)| enums[of].find(name, tie));
            Some(Reading { named: named.collect(), list, of, tie })
        });
        readings.collect()
    });
    readings.into_iter().flatten().collect()
}

/// The enums that a file with these `lists` declares, or else the hand-written header of its name.
fn declared_for(tint: &Tint, file: &str, lists: &[List]) -> Vec<String> {
    let declared = |lists: &[List]| {
        Vec::from_iter(
            lists.iter().filter(|it| it.kind == Kind::Declaration).map(|it| it.ty.clone()),
        )
    };
    let has_bare_name =
        lists.iter().any(|list| list.kind != Kind::Declaration && !list.ty.contains("::"));
    let header = file.strip_suffix(".cc").filter(|_| has_bare_name).map(|stem| format!("{stem}.h"));
    let is_generated = |header: &String| {
        paths::TEMPLATE_ENDINGS.iter().any(|ending| tint.inputs.exists([header, *ending].concat()))
    };
    let header = header.filter(|it| !is_generated(it)).and_then(|it| tint.inputs.source(it).ok());
    [declared(lists), header.map_or_else(Vec::new, |it| declared(&lists::scan(&it, &|_| false)))]
        .concat()
}

/// Whether a `case` label in the text goes through one of `types`.
fn has_case_of(text: &[u8], types: &HashSet<&str>) -> bool {
    memmem::find_iter(text, "case ").any(|at| {
        let label = text[at + "case ".len()..].split(u8::is_ascii_whitespace).next();
        let label = str::from_utf8(label.unwrap_or_default()).unwrap_or_default();
        label.split("::").any(|scope| types.contains(scope))
    })
}

/// The files of other formats that list an enum, if the search has not found them already.
fn companions(tint: &Tint, of: &Enum, change: &Change, found: &[Gap]) -> Result<Vec<Gap>> {
    let mut gaps = Vec::new();
    for file in KNOWN.cases.companions.get(&of.ty).into_iter().flatten() {
        if !found.iter().any(|gap| gap.at.source().path == *file) {
            let source = tint.inputs.optional(file, None)?;
            gaps.extend(source.and_then(|source| Gap::in_text(&source, of, change)));
        }
    }
    Ok(gaps)
}
