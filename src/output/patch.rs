//! Unified diffs, in the form that `git apply` and `patch -p1` take from the output root.
//! They are made of bytes, since what is on disk need not be UTF-8.

use super::{Comparison, Licence, Orphan, Was};
use crate::base::{Diagnostic, Result, parallel, paths};
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{ChangeTag, DiffOp};
use std::time::{Duration, Instant};

/// The edits that turn the pieces `old` into `new`, such as lines or words.
pub fn edits(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    // After the deadline the edits are still right, but may be more than they need be.
    let deadline = Some(Instant::now() + Duration::from_millis(200));
    let mut edits = Compact::new(Replace::new(Capture::new()), old, new);
    // Naming the one algorithm keeps the others out of the build.
    let Ok(()) = myers::diff_deadline(&mut edits, old, 0..old.len(), new, 0..new.len(), deadline);
    edits.into_inner().into_inner().into_ops()
}

/// The hunks that turn `old` into `new`.
pub fn hunks(old: &[u8], new: &[u8]) -> Vec<u8> {
    let [old, new]: [Vec<&[u8]>; 2] =
        [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect());
    let mut text = Vec::new();
    for hunk in similar::group_diff_ops(edits(&old, &new), 3) {
        text.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|edit| edit.iter_changes(&old, &new)) {
            text.push(match change.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            text.extend(change.value());
            if !change.value().ends_with(b"\n") {
                text.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    text
}

/// The patch that a run with this licence amounts to, in pieces.
pub fn whole(comparison: &Comparison, licence: Licence) -> Result<Vec<Vec<u8>>> {
    comparison.permits(licence)?;
    let root = paths::real(&comparison.root);
    // A run writes through links, and git patches nothing beyond one.
    let real = |path: &str| paths::display(&root, &paths::real(&root.join(path)));
    let updates = parallel::map(&comparison.updates, |update| {
        let path = real(&update.path);
        let from = if update.was == Was::Missing { "/dev/null".into() } else { name("a", &path) };
        Ok([
            format!("--- {from}\n+++ {}\n", name("b", &path)).into(),
            hunks(&update.old, update.new.text().as_bytes()),
        ]
        .concat())
    });
    let doomed = comparison.doomed(licence).flat_map(Orphan::files);
    let top = paths::repository(&root).unwrap_or(&root);
    let deletions = parallel::map(doomed, |path| {
        let file = paths::real(&root.join(paths::parent(path))).join(paths::file_name(path));
        let link = file.read_link().map(|target| paths::to_slash(&target).into_bytes());
        let old = link
            .or_else(|_| std::fs::read(&file))
            .map_err(|error| Diagnostic::error(format!("cannot read `{path}`: {error}")))?;
        // Only git's own form can delete an empty file, and git reads its paths from the top of the repository.
        let head = if old.is_empty() {
            let path = paths::display(top, &file);
            format!(
                "diff --git {} {}\ndeleted file mode 100644\nindex e69de29..0000000\n\n",
                quoted("a", &path),
                quoted("b", &path)
            )
        } else {
            format!("--- {}\n+++ /dev/null\n", name("a", &paths::display(&root, &file)))
        };
        Ok([head.into(), hunks(&old, b"")].concat())
    });
    updates.into_iter().chain(deletions).collect()
}

/// A tab ends a name that has spaces.
fn name(side: &str, path: &str) -> String {
    quoted(side, path) + if path.contains(' ') { "\t" } else { "" }
}

fn quoted(side: &str, path: &str) -> String {
    let path = format!("{side}/{path}");
    if path.contains(['"', '\\', '\t', '\n']) { format!("{path:?}") } else { path }
}
