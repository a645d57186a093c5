//! Reads a `.def` file of 2021 by respelling it as today's.

use crate::base::inputs::Inputs;
use crate::base::{Diagnostics, HashMap, Source, Span};
use crate::def::syntax::ast::{Declaration, File, Matcher, MatcherOption, TypeName};
use crate::def::{self, Analysis, FrontEnd, Vocabulary, syntax};
use std::sync::Arc;

/// Files of that year have no imports.
pub struct Spelling;

impl FrontEnd for Spelling {
    fn analyze(&self, _: &Inputs, source: &Arc<Source>, vocabulary: &Vocabulary) -> Analysis {
        let respelled: String = source.text.split_inclusive('\n').map(respell).collect();
        let mut errors = Diagnostics::default();
        let mut file = syntax::parse(&Source::new(&source.path, respelled), &mut errors);
        qualify_entries(&mut file);
        def::resolve(file, vocabulary, errors)
    }
}

/// `[[stage("x")]] fn f<T>(T)` becomes ` @stage("x")   fn f[T](T)`. No column moves: the tables quote them.
fn respell(line: &str) -> String {
    let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
    let mut code = code.replace("[[", " @").replace("]]", "  ");
    let function = code
        .match_indices("fn ")
        .map(|(at, _)| at)
        .find(|&at| at == 0 || code[..at].ends_with(' '));
    if let Some(start) = function
        && let Some(head) = code[start..].split('(').next()
        && let Some((open, close)) = head.find('<').zip(head.rfind('>'))
    {
        code.replace_range(start + open..=start + open, "[");
        code.replace_range(start + close..=start + close, "]");
    }
    code + comment
}

/// Enum entries were global names. In a matcher, one gets its enum's name; in a signature, it gets
/// a matcher of its own name, declared at first use and in no file.
fn qualify_entries(file: &mut File) {
    let mut owners: HashMap<String, Span> = HashMap::default();
    let mut added = indexmap::IndexMap::new();
    for declaration in &file.declarations {
        if let Declaration::Enum(each) = declaration {
            owners.extend(
                each.entries.iter().map(|entry| (entry.name.text().to_owned(), each.name.clone())),
            );
        }
    }
    let member = |name: &Span| {
        Some(MatcherOption::Member {
            owner: owners.get(name.text())?.clone(),
            member: name.clone(),
        })
    };

    for declaration in &mut file.declarations {
        match declaration {
            Declaration::Matcher(matcher) => matcher.options.iter_mut().for_each(|option| {
                if let MatcherOption::Type(ty) = option
                    && let Some(qualified) = member(&ty.name)
                {
                    *option = qualified;
                }
            }),
            Declaration::Intrinsic(each) => {
                let mut pending: Vec<&TypeName> = each
                    .parameters
                    .iter()
                    .map(|parameter| &parameter.ty)
                    .chain(&each.returns)
                    .rev()
                    .collect();
                while let Some(ty) = pending.pop() {
                    pending.extend(ty.arguments.iter().rev());
                    if let Some(option) = member(&ty.name) {
                        added.entry(ty.name.text().to_owned()).or_insert(option);
                    }
                }
            }
            _ => {}
        }
    }
    file.declarations.extend(added.into_iter().map(|(name, option)| {
        let name = Source::new("", &name).span(0..name.len());
        Declaration::Matcher(Matcher { span: name.clone(), name, options: vec![option] })
    }));
}
