//! What the `BUILD.cfg` files and the kinds add to folders and targets.

use super::condition::Condition;
use super::externals::External;
use super::ids::{ExternalId, FolderId, KindId, Table, TargetId};
use super::json::{Findings, Reader, Text};
use super::layout::Layout;
use super::pattern;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Result, Source, Span, paths};
use crate::dawn::build_rules::{BuildRules, Switch};
use jsonc_parser::ast::Value;
use std::sync::Arc;

pub const CONFIG_FILE: &str = "BUILD.cfg";

#[derive(Debug)]
pub struct Configuration {
    pub folder_conditions: Table<FolderId, Condition>,
    pub targets: Table<TargetId, TargetOptions>,
}

#[derive(Clone, Debug, Default)]
pub struct TargetOptions {
    pub condition: Condition,
    pub output_name: String,
    /// Dependencies that no include shows, each with the pattern that asks for it.
    pub internal: Vec<(TargetId, Span)>,
    pub external: Vec<ExternalId>,
}

pub(super) struct Configurer<'a> {
    pub inputs: &'a Inputs,
    pub rules: &'a BuildRules,
    /// Every file in the source tree, sorted.
    pub tree: &'a [&'a str],
    pub layout: &'a Layout,
    /// `None` if they could not be read.
    pub externals: Option<&'a Table<ExternalId, External>>,
}

impl Configurer<'_> {
    pub fn run(&self, findings: &mut Findings) -> Configuration {
        let inherits = self.rules.is_on(Switch::InheritConditions);
        let kind_conditions = self.kind_conditions(findings);
        let mut folder_conditions = Table::<FolderId, Condition>::default();
        let mut targets = self.layout.targets.map(|_| TargetOptions::default());
        for (id, folder) in self.layout.folders.entries() {
            let errors_before = findings.errors.0.len();
            let mut condition = self.read_folder(id, &mut targets, findings).unwrap_or_default();
            if findings.errors.0.len() > errors_before {
                // A misspelled key may have been the condition.
                condition = Condition::unreadable();
            }
            if let Some(parent) = folder.parent.filter(|_| inherits) {
                condition = folder_conditions[parent].narrowed(&condition);
            }
            for &target in &folder.targets {
                let own = &mut targets[target].condition;
                let joined = if inherits { condition.narrowed(own) } else { condition.and(own) };
                *own = joined.narrowed(&kind_conditions[self.layout.targets[target].kind]);
            }
            folder_conditions.push(condition);
        }
        Configuration { folder_conditions, targets }
    }

    fn kind_conditions(&self, findings: &mut Findings) -> Table<KindId, Condition> {
        let apply = self.rules.is_on(Switch::KindConditions);
        let conditions = self.rules.kinds.iter().map(|(name, kind)| {
            let text = if apply { kind.condition.as_str() } else { "" };
            let place = self.rules.places.of(&["build", "kinds", name, "condition"]);
            let is_own = !text.is_empty() && place.text().contains(text);
            let parsed = if is_own {
                findings.flags.condition(text, &place)
            } else {
                Condition::parse(text, &place)
            };
            findings.errors.absorb(parsed).unwrap_or_else(Condition::unreadable)
        });
        conditions.collect()
    }

    fn config_of(&self, folder: FolderId) -> Result<Option<Arc<Source>>> {
        let path = paths::child(&self.layout.folders[folder].path, CONFIG_FILE);
        let from_root = self.rules.in_sources(&path);
        let source = self.inputs.optional(&from_root, None)?;
        if source.is_none() && self.tree.binary_search(&path.as_str()).is_ok() {
            return Err(Diagnostic::error(format!(
                "cannot read `{from_root}`: it is a broken link"
            ))
            .into());
        }
        Ok(source)
    }

    /// Fills in the options of the folder's targets, and returns its own condition.
    fn read_folder(
        &self,
        folder: FolderId,
        targets: &mut Table<TargetId, TargetOptions>,
        findings: &mut Findings,
    ) -> Option<Condition> {
        let source = findings.errors.absorb(self.config_of(folder))??;
        let mut reader = Reader { source: &source, findings };
        let document = reader.document()?;
        let keys: Vec<&str> =
            self.rules.kinds.keys().map(String::as_str).chain(["Condition"]).collect();
        let fields = reader.fields(Some(&document), &keys);
        for (kind, name, rule) in self.rules.each_kind() {
            let Some((key, value)) = fields.entry(name) else { continue };
            let Some(target) = self.layout.target_in(folder, kind) else {
                let stems = rule.stems.iter().map(|stem| format!("{stem}.*"));
                let patterns: Vec<String> = rule.names.iter().cloned().chain(stems).collect();
                let error =
                    Diagnostic::error(format!("this folder has no files for a `{name}` target"));
                reader.findings.errors.push(
                    error.at(key).note(format!("they would be named {}", patterns.join(" or "))),
                );
                continue;
            };
            targets[target] = self.read_target(target, value, &mut reader);
            let needs_name = rule.needs_output_name && self.rules.is_on(Switch::RequireOutputNames);
            if needs_name && targets[target].output_name.is_empty() {
                let error = Diagnostic::error(format!("a `{name}` target needs an `OutputName`"));
                reader.findings.errors.push(error.at(key));
            }
        }
        Some(reader.condition(fields.get("Condition")))
    }

    fn read_target(&self, target: TargetId, value: &Value, reader: &mut Reader) -> TargetOptions {
        let fields =
            reader.fields(Some(value), &["OutputName", "Condition", "AdditionalDependencies"]);
        let added = reader.fields(fields.get("AdditionalDependencies"), &["Internal", "External"]);
        let mut options = TargetOptions {
            condition: reader.condition(fields.get("Condition")),
            output_name: output_name(fields.get("OutputName"), reader).unwrap_or_default(),
            ..TargetOptions::default()
        };
        for wanted in reader.texts(added.get("Internal")) {
            let others = self
                .targets_matching(&wanted, reader.findings)
                .into_iter()
                .filter(|&id| id != target);
            options.internal.extend(others.map(|id| (id, wanted.place.clone())));
        }
        for name in reader.texts(added.get("External")) {
            options.external.extend(self.external_named(&name, reader.findings));
        }
        options
    }

    fn targets_matching(&self, wanted: &Text, findings: &mut Findings) -> Vec<TargetId> {
        let names = self.layout.targets.iter().map(|target| target.name.as_str());
        let matching = self
            .layout
            .targets
            .ids()
            .zip(names.clone())
            .filter(|(_, name)| pattern::matches(&wanted.value, name));
        let ids: Vec<TargetId> = matching.map(|(id, _)| id).collect();
        if ids.is_empty() {
            let error = Diagnostic::error(format!("`{}` matches no target", wanted.value));
            findings.errors.push(error.at(&wanted.place).suggest(&wanted.value, names));
        }
        ids
    }

    fn external_named(&self, name: &Text, findings: &mut Findings) -> Option<ExternalId> {
        let names = self.externals?.iter().map(|external| external.name.as_str());
        let id = self.externals?.find(&name.value, |external| &external.name);
        if id.is_none() {
            let message = format!("`{}` is not declared in `{}`", name.value, self.rules.externals);
            findings
                .errors
                .push(Diagnostic::error(message).at(&name.place).suggest(&name.value, names));
        }
        id
    }
}

fn output_name(value: Option<&Value>, reader: &mut Reader) -> Option<String> {
    let Text { value, place } = reader.text(value)?;
    if let Some(letter) = value.chars().find(|&letter| pattern::breaks_build_files(letter)) {
        let message = format!("{letter:?} in an `OutputName` would break the BUILD files");
        reader.findings.errors.push(Diagnostic::error(message).at(&place));
    }
    Some(value)
}
