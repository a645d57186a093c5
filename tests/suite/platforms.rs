//! What differs between systems: line ends, the spelling of paths, and on Windows, open files.

use crate::support::{DEFGEN, Run, Sandbox};

#[test]
fn a_checkout_with_crlf_is_up_to_date_and_keeps_its_line_ends() {
    let project = Sandbox::project();
    project.run("").exits(0);
    project.snapshot().keys().for_each(|path| project.edit(path, "\n", "\r\n"));
    project.run("--check").exits(0);
    project.edit("defs/wgsl.def", "dpdx", "dpdy");
    project.run("--prune").exits(0).says("orphans deleted");
    let header = project.read("generated/wgsl/builtin_fn.h");
    assert!(header.contains("kDpdy") && !header.replace("\r\n", "").contains('\n'));
}

#[test]
fn paths_in_the_spelling_of_the_system_do_not_reach_the_output() {
    let files = [("defs/a.def", "import \"units/b.def\""), ("lib/units/b.def", "fn weigh()")];
    let [typed, native] = [(); 2].map(|()| Sandbox::with(&files));
    typed.run("render defs/a.def -I lib --out out/a --depfile out/a.d").exits(0);
    // On Windows these have a drive letter and backslashes, and the first begins with `\\?\`.
    let whole = |path| std::path::absolute(native.path(path)).unwrap();
    let mut command = native.command(DEFGEN);
    command.arg("render").arg(whole("defs/a.def").canonicalize().unwrap());
    command.arg("-I").arg(whole("lib")).arg("--root").arg(whole("."));
    command.arg("--out").arg(std::path::Path::new("out").join("a"));
    Run::of(command.arg("--depfile").arg(whole("out/a.d"))).exits(0);
    assert_eq!(typed.read("out/a.d"), native.read("out/a.d"));
    assert!(typed.snapshot() == native.snapshot());
}

#[cfg(windows)]
mod windows {
    use super::*;
    use std::os::windows::fs::OpenOptionsExt;

    /// As most programs do: others may read and write, but not rename or delete.
    fn hold_open(project: &Sandbox, path: &str) -> std::fs::File {
        std::fs::File::options().read(true).share_mode(3).open(project.path(path)).unwrap()
    }

    #[test]
    fn a_file_that_stays_open_undoes_the_run_and_one_that_is_closed_soon_does_not() {
        for path in ["generated/wgsl/builtin_fn.h", "generated/wgsl/tests/var/dpdx/32520c.wgsl"] {
            let project = Sandbox::project();
            project.run("").exits(0);
            project.edit("defs/wgsl.def", "dpdx", "dpdy");
            let (before, open) = (project.snapshot(), hold_open(&project, path));
            project.run("--prune").exits(2).says(path).says("another program may have it open");
            assert!(project.snapshot() == before);

            let mut waiting = project.command(DEFGEN).args(["--prune", "-q"]).spawn().unwrap();
            // The new folder shows that the run has begun to write.
            while !project.has("generated/wgsl/tests/var/dpdy")
                && waiting.try_wait().unwrap().is_none()
            {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            std::thread::sleep(std::time::Duration::from_millis(300));
            drop(open);
            assert!(waiting.wait().unwrap().success());
            project.run("--check").exits(0);
        }
    }

    #[test]
    fn names_that_windows_reserves_are_refused() {
        let project = Sandbox::project();
        project.edit("defs/wgsl.def", "dpdx", "aux");
        project.run("").exits(2).says("Windows keeps the name `aux` for a device");
        for (name, reason) in
            [("NUL.h", "`NUL`"), ("com1/a.h", "`com1`"), ("ab:c", "no `:`"), ("a./b", "a dot")]
        {
            let template = format!("{{{{WriteFile {name:?} \"text\"}}}}");
            let tree = Sandbox::checkout(&[("src/tint/a.h.tmpl", &template)]);
            tree.run("sources").exits(2).says("a.h.tmpl:1:").says(reason);
        }
    }

    #[test]
    fn the_root_may_be_typed_in_another_case() {
        let project = Sandbox::project();
        project.run("").exits(0);
        let shouted = project.root().to_str().unwrap().to_uppercase();
        let mut command = project.command(DEFGEN);
        command.args(["--check", "--root", &shouted, "--only", r"generated\wgsl\*.h"]);
        Run::of(&mut command).exits(0);
    }
}
