//! A real client performs each feature, set up by the very lines of the manual.

use super::*;
use crate::support::{DEFGEN, Run};
use std::path::Path;

#[test]
fn neovim_performs_each_feature() {
    let setup = crate::support::page::Page::at("docs/editors.md").block("lua");
    let (files, home) = (project(), Sandbox::with(&[("init.lua", &setup)]));
    home.write("features.lua", include_str!("features.lua"));
    files.write("windows.def", "LIBRARY scales\r\nEXPORTS\r\n  weigh @1\r\n");
    home.write("lone.def", "/* 🎨 */ type gram\r\n/* 🎨 */ fn f(gram, grem)\r\n");
    files.run("tests").exits(0);
    let before = files.snapshot();

    let others = std::env::var_os("PATH").unwrap();
    let folders = [Path::new(DEFGEN).parent().unwrap().to_owned()];
    let path = std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&others)));
    let mut neovim = files.command("nvim");
    neovim.env("PATH", path.unwrap()).env("XDG_STATE_HOME", home.root());
    neovim.args(["--headless", "--clean", "-n", "-u"]).arg(home.path("init.lua"));
    neovim.arg("-l").args([home.path("features.lua"), home.path("lone.def")]);
    Run::of(&mut neovim).exits(0).says("performed 12 features");
    assert!(files.snapshot() == before);
}
