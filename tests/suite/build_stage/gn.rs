//! `defgen build` with the real gn, which must be on `PATH`.

use super::checkout::{Checkout, assert_mentions, run};

const UNFORMATTED: &str = r#"
{{range .Targets}}group("{{.Name}}"){sources=[{{range .SourceFiles}}"{{.Name}}",{{end}}"a.h"]}{{end}}"#;

fn folders() -> Checkout {
    Checkout::new(&[("a/x.cc", ""), ("b/y.cc", ""), ("c/z.cc", "")])
}

#[test]
fn each_file_is_formatted_from_any_folder() {
    let checkout = folders().with_template("BUILD.gn.tmpl", UNFORMATTED);
    run(checkout.command(&["build"]).current_dir(checkout.path("b")), 0);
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
    run(checkout.command(&["build"]).env("PATH", ""), 0);
    assert_eq!(checkout.body("a/BUILD.gn"), "a = 1\n");
}
