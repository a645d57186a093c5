//! Evidence in a checkout's files of which revision it is.

use crate::base::Result;
use crate::base::inputs::Inputs;
use serde::Deserialize;

/// Holds if `file` exists, contains `has` and does not contain `lacks`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    pub file: String,
    has: Option<String>,
    lacks: Option<String>,
}

impl Sign {
    pub fn holds(&self, inputs: &Inputs) -> Result<bool> {
        Ok(inputs.optional(&self.file, None)?.is_some_and(|source| {
            let contains = |phrase: &String| source.text.contains(phrase);
            self.has.as_ref().is_none_or(contains) && !self.lacks.as_ref().is_some_and(contains)
        }))
    }
}
