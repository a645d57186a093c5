//! `defgen build` with the real gn, which must be on `PATH`.

use super::checkout::{Checkout, assert_mentions};
use crate::support::Run;

const UNFORMATTED: &str = r#"
{{range .Targets}}group("{{.Name}}"){sources=[{{range .SourceFiles}}"{{.Name}}",{{end}}"a.h"]}{{end}}"#;

fn folders() -> Checkout {
    Checkout::new(&[("a/x.cc", ""), ("b/y.cc", ""), ("c/z.cc", "")])
}

#[test]
fn each_file_is_formatted_from_any_folder() {
    let checkout = folders().with_template("BUILD.gn.tmpl", UNFORMATTED);
    Run::of(checkout.command(&["build"]).current_dir(checkout.path("b"))).exits(0);
    for (folder, file) in [("a", "x.cc"), ("b", "y.cc"), ("c", "z.cc")] {
        let formatted = format!(
            "\ngroup(\"{folder}\") {{\n  sources = [\n    \"a.h\",\n    \"{file}\",\n  ]\n}}\n"
        );
        assert_eq!(checkout.body(&format!("{folder}/BUILD.gn")), formatted);
    }
    assert_eq!(checkout.body("BUILD.gn"), "");
    checkout.build(&["--check"], 0);
}

#[test]
fn text_that_gn_refuses_is_traced_to_its_file() {
    let checkout =
        folders().with_template("BUILD.gn.tmpl", r#"a = {{if eq .Name "c"}}]{{else}}1{{end}}"#);
    assert_mentions(&checkout.build(&[], 2), &["gn cannot format `src/tint/c/BUILD.gn`", "a = ]"]);
    assert!(!checkout.path("a/BUILD.gn").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_checkouts_own_gn_needs_no_path() {
    let checkout = folders().with_template("BUILD.gn.tmpl", "a=1");
    let own = checkout.path("../../buildtools/linux64/gn");
    std::fs::create_dir_all(own.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(which::which("gn").unwrap(), own).unwrap();
    Run::of(checkout.command(&["build"]).env("PATH", "")).exits(0);
    assert_eq!(checkout.body("a/BUILD.gn"), "a = 1\n");
}

const REPEATS: &str = "deps = [ \"a/b:b\", \"a/b:a\", \"c\", \"c\" ]\npublic_deps = [ \"d/e:e\" ]";

#[test]
fn the_era_decides_how_lists_are_tidied_whichever_gn_it_is() {
    let checkout = folders().with_template("BUILD.gn.tmpl", REPEATS);
    for (era, expected) in [
        ("2025-09-20", r#"deps=["a/b","a/b:a","c",]public_deps=["d/e"]"#),
        ("2025-08-27", r#"deps=["a/b:a","a/b:b","c","c",]public_deps=["d/e:e"]"#),
    ] {
        checkout.build(&["--era", era], 0);
        assert_eq!(checkout.body("BUILD.gn").replace([' ', '\n'], ""), expected);
    }
}

/// As the `gn` of depot_tools does, which finds the real one from its folder.
#[cfg(unix)]
#[test]
fn gn_may_insist_on_running_in_the_checkout() {
    use std::os::unix::fs::PermissionsExt;
    let checkout = folders().with_template("BUILD.gn.tmpl", "a=1");
    let real = which::which("gn").unwrap();
    checkout.write("../../bin/gn", format!("#!/bin/sh\n[ -f DEPS ] && exec {real:?} \"$@\"\n"));
    std::fs::set_permissions(checkout.path("../../bin/gn"), PermissionsExt::from_mode(0o755))
        .unwrap();
    Run::of(checkout.command(&["build"]).env("PATH", checkout.path("../../bin"))).exits(0);
    assert_eq!(checkout.body("a/BUILD.gn"), "a = 1\n");
}
