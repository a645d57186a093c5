//! Generates the resolvers of WGSL and of a tenfold WGSL, and builds the program that times the C++.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(status.success(), "{command:?}");
}

fn generate(defgen: &Path, folder: &Path, def: &str, templates: &[&str]) {
    fs::create_dir_all(folder.join("templates")).unwrap();
    fs::write(folder.join("wgsl.def"), def).unwrap();
    let settings = "[languages.wgsl]\ndef = 'wgsl.def'\nout = 'out'\noutputs = ['cpp', 'rust']";
    fs::write(folder.join("defgen.toml"), settings).unwrap();
    for template in templates.iter().map(Path::new) {
        println!("cargo::rerun-if-changed={}", template.display());
        fs::copy(template, folder.join("templates").join(template.file_name().unwrap())).unwrap();
    }
    run(Command::new(defgen).args(["--prune", "--root"]).arg(folder));

    let sources =
        fs::read_dir(folder.join("out/intrinsic")).unwrap().map(|file| file.unwrap().path());
    let sources = sources.filter(|path| path.extension().is_some_and(|ending| ending == "cc"));
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-O2", "-flto", "src/timing.cc", "-I"]).arg(folder.join("out"));
    run(compiler.args(sources).arg("-o").arg(folder.join("timing")));
}

fn main() {
    let defgen =
        PathBuf::from(env::var_os("DEFGEN").unwrap_or("../../target/release/defgen".into()));
    println!("cargo::rerun-if-env-changed=DEFGEN");
    println!("cargo::rerun-if-changed={}", defgen.display());
    println!("cargo::rerun-if-changed=src/timing.cc");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let templates = ["tenfold.def.tera", "../../tests/suite/resolve/permutations.txt.tera"];
    generate(&defgen, &out.join("plain"), "import \"wgsl\"", &templates);
    let tenfold = fs::read_to_string(out.join("plain/out/tenfold.def")).unwrap();
    generate(&defgen, &out.join("tenfold"), &tenfold, &[]);
}
