//! What a name means and, for an overload, what it generates.

use super::protocol::{AtPosition, Range};
use super::session::{Reading, Session};
use super::symbols::{self, Symbol};
use super::trial;
use crate::base::{Span, names, paths};
use crate::def::{Group, Model, Overload, OverloadId};
use crate::explain;
use crate::render::tera::escape;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Of a declaration, and of a list.
const MOST_LINES: usize = 24;

pub fn hover(session: &Session, at: AtPosition) -> Option<Value> {
    let (reading, byte) = session.cursor(&at)?;
    let mention = reading.mention(byte)?;
    let symbol = symbols::symbol(reading.model, &mention.declared_at)?;
    let mut sections = describe(reading.model, symbol);
    if let Symbol::Overload(id, _) = symbol {
        sections.extend(twins(session, reading, &reading.model[id]));
        sections.push(permutations(session, reading, id));
    }
    let contents = json!({ "kind": "markdown", "value": sections.join("\n\n") });
    Some(json!({ "contents": contents, "range": Range::of(&mention.at) }))
}

/// Paragraphs of Markdown: the declaration, its comment, and the options that it stands for.
pub fn describe(model: &Model, symbol: Symbol) -> Vec<String> {
    let extent = symbol.extent();
    let doc = if symbol.is_local() { String::new() } else { model.doc(extent) };
    let written = match symbol {
        Symbol::Parameter(parameter, _) => parameter.to_string(),
        Symbol::Template(template) => template.to_string(),
        _ if doc.is_empty() => with_comments(model, extent),
        _ => extent.text().to_owned(),
    };
    let mut sections = vec![code_block(&written)];
    sections.extend(doc.split("\n\n").filter(|it| !it.is_empty()).map(prose));
    sections.extend(options(model, symbol));
    if let Symbol::Entry(owner, _) = symbol {
        sections.push(format!("An entry of {}.", code(&owner.name)));
    }
    sections
}

/// A declaration with the plain comments above it. Dawn's files have no other kind.
fn with_comments(model: &Model, declaration: &Span) -> String {
    let above = model.text(declaration).into_iter().flat_map(|it| it.comments_above(declaration));
    let mut lines: Vec<_> = above.take(MOST_LINES / 2).collect();
    lines.retain(|comment| comment.text().contains(char::is_alphanumeric));
    Vec::from_iter(lines.iter().rev().chain([declaration]).map(Span::text)).join("\n")
}

/// With the matchers that a matcher lists written out.
fn options(model: &Model, symbol: Symbol) -> Option<String> {
    let names: Vec<_> = match symbol {
        Symbol::TypeMatcher(it) => it.types.iter().map(|&id| code(&model[id].name)).collect(),
        Symbol::EnumMatcher(it) => {
            it.options.iter().map(|&index| code(&model.entry(it.enum_id, index).name)).collect()
        }
        Symbol::Template(it) => {
            return options(model, symbols::global(model, it.constraint.as_ref()?.name.text())?);
        }
        _ => return None,
    };
    Some(format!("**{}:** {}", names::count(names.len(), "option"), names.join(", ")))
}

/// For each language that mirrors this one or is mirrored by it, the overloads that share a call.
fn twins(session: &Session, reading: Reading, overload: &Overload) -> Vec<String> {
    let ours = &reading.analysed.entry;
    let shape = reading.analysed.language.shaper().overload(overload).shape;
    let mirrored = reading.unit.languages.iter().filter(|it| {
        ours.mirrors.as_ref() == Some(&it.entry.name)
            || it.entry.mirrors.as_ref() == Some(&ours.name)
    });
    let sections = mirrored.map(|other| {
        let (model, language) = (&other.language.model, escape::markdown(&other.entry.name));
        let group = model.group(reading.model[overload.intrinsic].group);
        let namesakes = group.filter(|it| *it.name == *overload.name());
        let twins = namesakes.flat_map(|it| other.language.shaper().all(it));
        let twins = twins.filter(|it| shape.align(&it.shape).is_some()).map(|twin| {
            let decl = &twin.overload.decl;
            let (file, line) =
                (paths::file_name(&decl.name.source().path), decl.name.line_column().0);
            let path = reading.unit.home.path_of(&decl.name);
            let uri = path.map(|path| format!("{}#L{line}", session.editor.uri(&path)));
            format!("{} at {}", code(&decl.to_string()), link(&format!("{file}:{line}"), uri))
        });
        match &twins.collect::<Vec<_>>()[..] {
            [] => format!("**No twin in {language}**"),
            twins => format!("**Twin in {language}**\n\n{}", list(twins)),
        }
    });
    sections.collect()
}

fn permutations(session: &Session, reading: Reading, id: OverloadId) -> String {
    let judged = match explain::judged(&reading.analysed.language, id) {
        Ok(judged) => judged,
        Err(errors) => return errors.iter().map(|error| prose(&error.message)).collect(),
    };
    let (mut kept, mut excluded) = (IndexSet::new(), IndexMap::<_, usize>::new());
    for (permutation, excluder) in judged {
        match excluder {
            Some(it) => {
                *excluded.entry((it.section, &it.rule.id, &it.rule.body.why)).or_default() += 1
            }
            None => _ = kept.insert(&*permutation.signature),
        }
    }
    let tests = tests(session, reading, &reading.model[id]);
    let count = match &tests {
        Some(tests) => names::count(tests.values().map(Vec::len).sum(), "test"),
        None => "tests unknown until the project generates without errors".to_owned(),
    };
    let tests = tests.unwrap_or_default();
    let folder = common_folder(tests.values().flatten());
    let rows = kept.iter().map(|&signature| {
        let links = tests.get(signature).into_iter().flatten().map(|test| {
            let path = Some(reading.unit.home.root.join(test)).filter(|path| path.is_file());
            let name = paths::below(folder, test).unwrap_or(test);
            format!(" {}", link(name, path.map(|path| session.editor.uri(&path))))
        });
        code(signature) + &links.collect::<String>()
    });
    let place = if folder.is_empty() { String::new() } else { format!(" in {}", code(folder)) };
    let total = kept.len() + excluded.values().sum::<usize>();
    let mut parts = vec![format!("**{}, {count}**{place}", names::count(total, "permutation"))];
    parts.extend((!kept.is_empty()).then(|| list(&rows.collect::<Vec<_>>())));
    parts.extend(excluded.iter().map(|((section, id, why), count)| {
        format!("{count} left out by {}: {}", code(&format!("{section}.{id}")), prose(why))
    }));
    parts.join("\n\n")
}

/// The paths of an overload's tests, by signature. `None` if the templates cannot run.
fn tests(
    session: &Session,
    reading: Reading,
    overload: &Overload,
) -> Option<BTreeMap<String, Vec<String>>> {
    let home = &reading.unit.home;
    let is_unlisted = home.lone.is_some() && home.is_in_project();
    if is_unlisted || reading.model[overload.intrinsic].group != Group::Builtins {
        return Some(BTreeMap::new());
    }
    let snapshot = trial::snapshot(reading.unit, session.editor.texts()).ok()?;
    let builtins = explain::builtins(&snapshot, overload.name()).ok()?;
    let place = |it: &Overload| (it.decl.name.range(), home.path_of(&it.decl.name));
    let overloads = builtins.into_iter().flat_map(|builtin| builtin.overloads);
    let mut tests = BTreeMap::<_, Vec<_>>::new();
    for same in overloads.filter(|it| place(it.overload) == place(overload)) {
        for (permutation, paths) in same.tested {
            tests.entry(permutation.signature.to_string()).or_default().extend(paths);
        }
    }
    Some(tests)
}

fn common_folder<'a>(mut files: impl Iterator<Item = &'a String> + Clone) -> &'a str {
    let mut folders = files.next().into_iter().flat_map(|first| paths::ancestors(first));
    let holds_all = |folder: &&str| files.clone().all(|it| paths::below(folder, it).is_some());
    folders.find(holds_all).unwrap_or_default()
}

fn list(items: &[String]) -> String {
    let mut lines: Vec<_> = items.iter().take(MOST_LINES).map(|item| format!("- {item}")).collect();
    if items.len() > MOST_LINES {
        lines.push(format!("- and {} more", items.len() - MOST_LINES));
    }
    lines.join("\n")
}

fn link(text: &str, uri: Option<String>) -> String {
    uri.map_or_else(|| code(text), |uri| format!("[{}]({uri})", code(text)))
}

/// More backticks than `text` has in a row, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code(text: &str) -> String {
    let (fence, space) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", text.replace('\n', " "))
}

fn code_block(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().take(MOST_LINES + 1).collect();
    lines.iter_mut().skip(MOST_LINES).for_each(|line| *line = "…");
    let fence = fence(text, 3);
    format!("{fence}defgen\n{}\n{fence}", lines.join("\n"))
}

/// A paragraph in which only pairs of backticks are markup.
fn prose(text: &str) -> String {
    let last = text.matches('`').count();
    let pieces = text.split('`').enumerate().map(|(index, piece)| match index % 2 {
        1 if index < last && !piece.is_empty() => code(piece),
        1 => escape::markdown(&format!("`{piece}{}", if index < last { "`" } else { "" })),
        _ => Vec::from_iter(piece.split([' ', '\n']).map(escape::markdown)).join(" "),
    });
    pieces.collect()
}
