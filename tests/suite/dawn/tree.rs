//! Work trees of Dawn's revisions, from the clone that `DAWN_GIT` names. The clone is only read.

use crate::support::{Run, Sandbox};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const TIP: &str = "1e975e28f9";

/// What the generator reads and writes in any supported revision, and the headers that its C++ needs.
const PATTERNS: &str = "/DEPS\n/.clang-format*\n/CMakeLists.txt\n/scripts/*.gni\n/include/\n\
    /src/tint/\n/src/utils/\n/tools/src/\n/test/tint/builtins/gen/\n\
    /src/*.def\n/src/*.tmpl\n/src/*.inl\n/src/sem/\n/test/intrinsics/\n!*.expected.*\n";

#[track_caller]
pub fn git(folder: &Path, arguments: &[&str]) -> String {
    Run::of(Command::new("git").current_dir(folder).args(arguments)).exits(0).stdout
}

/// The tip, to read only. It is laid out once, and kept for later runs.
pub fn tip() -> &'static Path {
    static TREE: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("dawn");
        std::fs::create_dir_all(&folder).unwrap();
        go_to(&folder, TIP);
        folder
    });
    &TREE
}

/// A tree that a test may change.
pub fn at(revision: &str) -> Sandbox {
    let tree = Sandbox::with(&[]);
    go_to(tree.root(), revision);
    tree
}

/// Makes `folder` a clean work tree of `revision`, with the clone's history.
pub fn go_to(folder: &Path, revision: &str) {
    let clone = std::env::var_os("DAWN_GIT").expect("DAWN_GIT should name a clone of Dawn");
    let ask = |arguments: &[&str]| git(clone.as_ref(), &[&["rev-parse"], arguments].concat());
    let objects = ask(&["--path-format=absolute", "--git-path", "objects"]);
    let commit = ask(&["--verify", &format!("{revision}^{{commit}}")]);

    git(folder, &["init", "-q"]);
    git(folder, &["config", "core.sparseCheckout", "true"]);
    git(folder, &["config", "core.autocrlf", "false"]);
    std::fs::create_dir_all(folder.join(".git/info")).unwrap();
    std::fs::write(folder.join(".git/info/sparse-checkout"), PATTERNS).unwrap();
    std::fs::write(folder.join(".git/objects/info/alternates"), objects).unwrap();
    git(folder, &["checkout", "-qf", "--detach", commit.trim()]);
    git(folder, &["clean", "-qfdx"]);
}
