//! The eras of Dawn's tool, and the evidence by which a checkout is placed among them.
//! `defs/dawn/timeline.toml` has the data and explains the keys.

use super::build_rules::Switch;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Result};
use crate::rules::RulesFile;
use indexmap::IndexMap;
use serde::Deserialize;
use std::ops::Range;

/// Files lose text for many reasons, but seldom gain a phrase by chance.
const COST_OF_STRAY_PHRASE: u32 = 2;
const COST_OF_ABSENT_PHRASE: u32 = 1;

/// An era is known by its position, from the newest. The position past the last is all earlier time.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timeline {
    #[serde(default)]
    too_old: Vec<String>,
    pub eras: Vec<Era>,
    #[serde(default)]
    witnesses: IndexMap<String, Witness>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Era {
    pub name: String,
    commit: String,
    differs_in: Option<Part>,
    #[serde(default)]
    pub rules: RulesFile,
    pub formatter: Option<Formatter>,
    #[serde(default)]
    pub switches_off: Vec<Switch>,
    pub lists: Option<Vec<String>>,
}

/// What one stage generates.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Sources,
    Tests,
    Build,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Formatter {
    pub program: String,
    endings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Witness {
    #[serde(default)]
    known_by: String,
    phrases: Vec<Phrase>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Phrase {
    has: String,
    #[serde(default, rename = "in")]
    always: Vec<String>,
    #[serde(default)]
    maybe: Vec<String>,
}

/// Where a checkout stands.
#[derive(Default)]
pub struct Dating {
    /// Of the eras that fit, the newest.
    pub era: usize,
    /// The parts on which those eras disagree, each with the error that says so.
    pub doubts: Vec<(Part, Diagnostic)>,
    /// Whether no file of Dawn's was there to ask.
    pub is_assumed: bool,
}

impl Formatter {
    pub fn applies_to(&self, path: &str) -> bool {
        self.endings.iter().any(|ending| path.ends_with(ending))
    }
}

impl Timeline {
    pub fn named(&self, name: &str) -> Result<Dating, Box<Diagnostic>> {
        let names = || self.eras.iter().map(|era| era.name.as_str());
        let era = self.position(name).ok_or_else(|| {
            let error = Diagnostic::error(format!("unknown era `{name}`"))
                .note(format!("the eras are: {}", names().collect::<Vec<_>>().join(", ")));
            let is_date = humantime::parse_rfc3339(&format!("{name}T00:00:00Z")).is_ok();
            match names().find(|era| is_date && era.get(..name.len()) <= Some(name)) {
                Some(era) => error.help(format!("that day ends in the era `{era}`")),
                None => error.suggest(name, names()),
            }
        })?;
        Ok(Dating { era, ..Dating::default() })
    }

    /// Takes the era that the witnesses contradict least, so that no one edit can move a checkout.
    pub fn detect(&self, inputs: &Inputs) -> Result<Dating> {
        if let Some(file) = self.too_old.iter().find(|file| inputs.exists(file)) {
            return Err(self.refusal().note(format!("it still has `{file}`")).into());
        }
        let mut costs = vec![0; self.eras.len() + 1];
        let mut silent = Vec::new();
        for (file, witness) in &self.witnesses {
            let bytes = inputs.bytes(file).ok();
            match bytes.filter(|bytes| contains(bytes, &witness.known_by)) {
                Some(bytes) => self.hear(witness, &bytes, &mut costs),
                None => silent.push((file.as_str(), witness)),
            }
        }
        if silent.len() == self.witnesses.len() {
            return Ok(Dating { is_assumed: !silent.is_empty(), ..Dating::default() });
        }
        let least = costs.iter().min();
        let fitting: Vec<usize> =
            (0..costs.len()).filter(|&era| Some(&costs[era]) == least).collect();
        if fitting[0] == self.eras.len() {
            return Err(self.refusal().into());
        }
        let doubts = [Part::Sources, Part::Tests, Part::Build]
            .into_iter()
            .filter_map(|part| Some((part, self.doubt(part, &fitting, &silent)?)));
        Ok(Dating { era: fitting[0], doubts: doubts.collect(), is_assumed: false })
    }

    fn hear(&self, witness: &Witness, bytes: &[u8], costs: &mut [u32]) {
        for phrase in &witness.phrases {
            let is_there = contains(bytes, &phrase.has);
            let (always, maybe) = (self.among(&phrase.always), self.among(&phrase.maybe));
            for (era, cost) in costs.iter_mut().enumerate() {
                *cost += match (is_there, always(era)) {
                    (true, false) if !maybe(era) => COST_OF_STRAY_PHRASE,
                    (false, true) => COST_OF_ABSENT_PHRASE,
                    _ => 0,
                };
            }
        }
    }

    /// An error, if the `fitting` eras do not all generate `part` alike.
    fn doubt(
        &self,
        part: Part,
        fitting: &[usize],
        silent: &[(&str, &Witness)],
    ) -> Option<Diagnostic> {
        let changes = |era| self.eras.get(era).is_none_or(|it: &Era| it.differs_in == Some(part));
        let newest = fitting[0];
        let rival = *fitting.iter().find(|&&era| (newest + 1..=era).any(changes))?;
        let name = |era| self.eras.get(era).map_or("an older one", |it: &Era| &it.name);
        let tells_apart = |phrase: &Phrase| {
            let always = self.among(&phrase.always);
            always(newest) != always(rival)
        };
        let wanted = silent.iter().filter(|(_, witness)| witness.phrases.iter().any(tells_apart));
        let error = Diagnostic::error("cannot tell the era of this checkout").note(format!(
            "its files fit both {} and {}, which generate different files",
            name(newest),
            name(rival)
        ));
        let error = wanted
            .fold(error, |error, (file, _)| error.note(format!("Dawn's `{file}` would tell")));
        Some(error.help("pass `--era NAME`, or set `era` under `[dawn]` in defgen.toml"))
    }

    fn refusal(&self) -> Diagnostic {
        let Era { name, commit, .. } = &self.eras[self.eras.len() - 1];
        Diagnostic::error("this revision of Dawn is too old for defgen")
            .note(format!("its files predate {commit} ({name})"))
            .help("use the checkout's own generator")
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.eras.iter().position(|era| era.name == name)
    }

    /// Tells whether an era lies in one of `periods`, each an era's name or `A..B`.
    fn among(&self, periods: &[String]) -> impl Fn(usize) -> bool + use<> {
        let past = |name| 1 + self.position(name).expect("the timeline names only its own eras");
        let range = |period| match str::split_once(period, "..") {
            None => past(period) - 1..past(period),
            Some(("", until)) => past(until)..usize::MAX,
            Some((from, "")) => 0..past(from),
            Some((from, until)) => past(until)..past(from),
        };
        let ranges: Vec<Range<usize>> = periods.iter().map(String::as_str).map(range).collect();
        move |era| ranges.iter().any(|range| range.contains(&era))
    }
}

fn contains(bytes: &[u8], phrase: &str) -> bool {
    memchr::memmem::find(bytes, phrase.as_bytes()).is_some()
}
