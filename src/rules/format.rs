//! Text with placeholders, such as `vec{0}<{1.code}>`. `{{` and `}}` stand for braces.

use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Format(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    Text(String),
    /// `{1.0.value}` is the property `value` of argument 0 of argument 1. `{1}` is `{1.code}`.
    Property {
        path: Vec<usize>,
        name: String,
    },
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (mut pieces, mut rest) = (Vec::new(), text.as_str());
        while let Some(at) = rest.find(['{', '}']) {
            let (before, from_brace) = rest.split_at(at);
            pieces.push(Piece::Text(before.into()));
            if from_brace.starts_with("{{") || from_brace.starts_with("}}") {
                pieces.push(Piece::Text(from_brace[..1].into()));
                rest = &from_brace[2..];
                continue;
            }
            let unpaired = || {
                format!(
                    "the braces in `{text}` do not pair up; `{{{{` and `}}}}` give plain braces"
                )
            };
            let (inside, after) = from_brace
                .strip_prefix('{')
                .and_then(|open| open.split_once('}'))
                .ok_or_else(unpaired)?;
            let path: Vec<usize> = inside.split('.').map_while(|step| step.parse().ok()).collect();
            let name =
                inside.splitn(path.len() + 1, '.').nth(path.len()).unwrap_or(super::CODE).into();
            pieces.push(Piece::Property { path, name });
            rest = after;
        }
        pieces.push(Piece::Text(rest.into()));
        Ok(Self(pieces))
    }
}

impl Format {
    pub fn properties(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Property { name, .. } => Some(name.as_str()),
            Piece::Text(_) => None,
        })
    }

    /// The text, or `None` if `lookup` lacks one of its properties.
    pub fn fill<S: AsRef<str>>(
        &self,
        mut lookup: impl FnMut(&[usize], &str) -> Option<S>,
    ) -> Option<String> {
        let mut filled = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => filled.push_str(text),
                Piece::Property { path, name } => filled.push_str(lookup(path, name)?.as_ref()),
            }
        }
        Some(filled)
    }
}
