//! A template's text goes to its output, and so would the marks of a merge conflict.

use crate::base::{Diagnostic, Result, Source};
use std::sync::Arc;

/// Fails at the first marker. `=======` alone is none, since it also underlines headings.
pub fn refuse_conflict(source: &Arc<Source>) -> Result<()> {
    let mut start = 0;
    for line in source.text.split_inclusive('\n') {
        let is_marker = |marker: &&str| {
            line.strip_prefix(marker)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\n']))
        };
        if let Some(marker) = ["<<<<<<<", "|||||||", ">>>>>>>"].into_iter().find(is_marker) {
            let error = Diagnostic::error(format!("merge conflict marker `{marker}`"));
            return Err(error.at(&source.span(start..start + marker.len())).into());
        }
        start += line.len();
    }
    Ok(())
}
