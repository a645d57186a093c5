//! Nothing is ever lost: each fault ends with status 2 and leaves every file as it was.

use crate::support::{DEFGEN, Run, Sandbox};

const COLLISION: &str = include_str!("../fixtures/cases/collision.def");

/// A checkout with a stale output, which a run that fails must not write.
fn stale_checkout(files: &[(&str, &str)]) -> Sandbox {
    let tree = Sandbox::checkout(&[("src/tint/a.h.tmpl", "old\n")]);
    tree.run("sources").exits(0);
    tree.write("src/tint/a.h.tmpl", "new\n");
    files.iter().for_each(|(path, text)| tree.write(path, text));
    tree
}

/// Runs defgen after a line of shell, such as a `ulimit`.
#[cfg(unix)]
fn run_after(tree: &Sandbox, shell: &str, arguments: &str) -> Run {
    Run::of(
        tree.command("sh")
            .args(["-c", &format!("{shell}; exec \"$0\" {arguments}"), DEFGEN])
            .env("RAYON_NUM_THREADS", "2"),
    )
}

#[track_caller]
fn refused(tree: &Sandbox, arguments: &str) -> Run {
    let before = tree.snapshot();
    #[cfg(target_os = "linux")]
    let run = run_after(tree, "ulimit -v 2000000", arguments);
    #[cfg(not(target_os = "linux"))]
    let run = tree.run(arguments);
    assert!(tree.snapshot() == before, "files changed: {}", run.all());
    run.exits(2)
}

#[track_caller]
fn refused_template(ending: &str, text: &str) -> Run {
    refused(&stale_checkout(&[(&format!("src/tint/z.h.{ending}"), text)]), "sources")
}

#[test]
fn a_template_that_fails_late() {
    refused_template("tmpl", "{{WriteFile \"early.h\" \"text\"}}\n{{index (List) 1}}")
        .says("z.h.tmpl:2:");
    refused_template("tera", "{{ write_file(path=\"early.h\", content=\"text\") }}\n{{ nope }}")
        .says("z.h.tera:2:");
}

#[test]
fn a_mistake_in_a_def_file_that_a_template_loads() {
    for template in [
        ("src/tint/z.h.tmpl", "{{(LoadIntrinsics \"a.def\").Sem}}"),
        ("src/tint/z.h.tera", "{{ load_intrinsics(path=\"a.def\") }}"),
    ] {
        let tree = stale_checkout(&[template]);
        refused(&tree, "sources")
            .says("`a.def` does not exist")
            .says(&format!("{}:1:", template.0));
        tree.write("a.def", "fn weigh(gram)\n");
        refused(&tree, "sources").says("a.def:1:10").says("1 | fn weigh(gram)");
    }
}

#[test]
fn an_output_path_that_leaves_the_root() {
    let outside = Sandbox::with(&[]);
    for path in
        ["../../../escaped.h", &outside.path("escaped.h").to_string_lossy().replace('\\', "/")]
    {
        refused_template("tmpl", &format!("{{{{WriteFile \"{path}\" \"text\"}}}}"))
            .says("leaves the output root");
        refused_template(
            "tera",
            &format!("{{{{ write_file(path=\"{path}\", content=\"text\") }}}}"),
        )
        .says("leaves the output root");
    }
    refused_template("tmpl", "{{WriteFile \"../../.git/config\" \"text\"}}")
        .says("git's own folder");
    let project = Sandbox::with(&[
        ("a.def", ""),
        ("defgen.toml", "[languages.a]\ndef = \"a.def\"\nout = \"../a\"\n"),
    ]);
    refused(&project, "").says("defgen.toml:3:7").says("leaves the output root");
    assert!(outside.snapshot().is_empty());
}

#[cfg(unix)]
#[test]
fn a_link_that_leaves_the_root() {
    let outside = Sandbox::with(&[("file.h", "")]);
    for (link, target, written) in
        [("folder", "", "folder/deep/new.h"), ("file.h", "file.h", "file.h")]
    {
        let tree = stale_checkout(&[(
            "src/tint/z.h.tmpl",
            &format!("{{{{WriteFile \"{written}\" \"text\"}}}}"),
        )]);
        std::os::unix::fs::symlink(outside.path(target), tree.path("src/tint").join(link)).unwrap();
        refused(&tree, "sources --force").says("through a symbolic link");
    }
    assert_eq!(std::fs::read_dir(outside.root()).unwrap().count(), 1);
    assert_eq!(outside.read("file.h"), "");
}

#[test]
fn two_outputs_on_one_path() {
    refused_template("tmpl", "{{WriteFile \"./a.h\" \"text\"}}")
        .says("both `src/tint/a.h.tmpl` and `src/tint/z.h.tmpl`");
    refused_template("tmpl", "{{WriteFile \"b.h\" \"one\"}}{{WriteFile \"b.h\" \"two\"}}")
        .says("written twice");
    refused_template("tmpl", "{{WriteFile \"b\" \"one\"}}{{WriteFile \"b/c\" \"two\"}}")
        .says("as the folder of");
}

#[test]
fn two_overloads_with_one_hash() {
    let template = r#"{{$I := LoadIntrinsics "a.def"}}{{range $I.Sem.Builtins}}{{range .Overloads}}{{range $I.Permute .}}
        {{- WriteFile (print .Intrinsic.Name "/" .Hash ".wgsl") .Desc}}{{end}}{{end}}{{end}}"#;
    let tree = stale_checkout(&[("a.def", COLLISION), ("src/tint/z.h.tmpl", template)]);
    for arguments in ["sources", "render a.def --language wgsl --out out"] {
        refused(&tree, arguments)
            .says("1992a0")
            .says("fn weigh(load907: f32)")
            .says("fn weigh(count1717: i32)");
    }
}

#[test]
fn a_hand_written_file_in_the_way() {
    let tree =
        stale_checkout(&[("src/tint/z.h.tmpl", "generated\n"), ("src/tint/z.h", "// Mine.\n")]);
    refused(&tree, "sources").says("`src/tint/z.h` has no generated-file banner");
    tree.run("sources --check").exits(1).says("hand-written: src/tint/z.h");
    tree.run("sources --force").exits(0).says("2 files written");
    tree.write("src/tint/z.h", "");
    tree.run("sources").exits(0).says("1 file written");
}

#[test]
fn prune_spares_what_is_not_ours() {
    let tree = stale_checkout(&[
        ("src/tint/sub/b.h.tmpl", "text\n"),
        ("src/tint/mine.h", "// Do not modify this file directly\n"),
    ]);
    tree.run("sources").exits(0);
    tree.write("src/tint/elsewhere/copy.h", tree.read("src/tint/sub/b.h"));
    let before = tree.snapshot();
    tree.run("sources --prune").exits(0);
    assert!(tree.snapshot() == before);

    let folder = Sandbox::with(&[("a.def", "fn f()")]);
    folder.run("render a.def --out out/other").exits(0);
    folder.run("render a.def --out out --prune").exits(0).never_says("orphan");
}

#[test]
fn a_mistyped_command() {
    let tree = stale_checkout(&[]);
    refused(&tree, "sorces").says("did you mean `sources`");
    refused(&tree, "lnit").says("did you mean `lint`");
    refused(&tree, "tests folder").says("only `sources` takes a folder");
    refused(&tree, "sources tests").says("one stage at a time");
    refused(&tree, "--check --prune");
}

#[test]
fn endless_recursion() {
    refused_template("tmpl", "{{define \"a\"}}{{Eval \"a\" 1}}{{end}}{{Eval \"a\" 1}}")
        .says("z.h.tmpl:1:");
    refused_template("tmpl", "{{Import \"src/tint/z.h.tmpl\"}}").says("z.h.tmpl:1:");
    refused_template("tera", "{% component a() %}{{ <a /> }}{% endcomponent a %}{{ <a /> }}")
        .says("z.h.tera:1:");
    refused_template("tera", "{% include \"src/tint/z.h.tera\" %}").says("z.h.tera:1:");

    let chain = Sandbox::with(&[]);
    (0..200).for_each(|index| {
        chain.write(&format!("{index}.def"), format!("import \"{}.def\"\n", index + 1))
    });
    refused(&chain, "lint 0.def").says("imports nest deeper than the limit of 100");
}

#[test]
fn input_past_a_limit() {
    let deep = format!("type a<T>\nfn f({}T{})", "a<".repeat(100_000), ">".repeat(100_000));
    let wide = format!("type a\nfn f({})", "a, ".repeat(256));
    let folder = Sandbox::with(&[
        ("deep.def", &deep),
        ("wide.def", &wide),
        ("big.def", &" ".repeat((16 << 20) + 1)),
    ]);
    refused(&folder, "lint deep.def").says("types nest deeper than the limit of 64");
    refused(&folder, "lint wide.def").says("more parameters than the limit of 255");
    refused(&folder, "lint big.def").says("larger than the limit of 16 MiB");
    refused_template("tera", "{% set a %}{% for i in range(end=9999) %}0123456789{% endfor %}{% endset %}{% for i in range(end=99999) %}{{ a }}{% endfor %}")
        .says("larger than the limit of 128 MiB");
}

#[test]
fn too_many_permutations() {
    let types = "type a type b type c type d type e type f type g type h\nmatch m: a | b | c | d | e | f | g | h\n";
    let def = format!(
        "{types}type many<A, B, C, D, E, F, G, H, I, J>\nfn burst(many<m, m, m, m, m, m, m, m, m, m>)\n"
    );
    let template = r#"{{$I := LoadIntrinsics "a.def"}}{{$I.Permute (index (index $I.Sem.Builtins 0).Overloads 0)}}"#;
    let tree = stale_checkout(&[("a.def", &def), ("src/tint/z.h.tmpl", template)]);
    for arguments in ["sources", "render a.def --language wgsl --out out"] {
        refused(&tree, arguments).says("`burst` has 1073741824 permutations").says("a.def:4:4");
    }
    let each_is_legal: String =
        (0..20).map(|index| format!("fn f{index}(m, m, m, m, m)\n")).collect();
    tree.write("a.def", types.to_owned() + &each_is_legal);
    refused(&tree, "render a.def --language wgsl --out out")
        .says("`f15` takes the file past the limit");
}

#[cfg(unix)]
#[test]
fn a_full_disk() {
    let tree = stale_checkout(&[(
        "src/tint/z.h.tmpl",
        &format!("{{{{WriteFile \"new/big.h\" \"{}\"}}}}", "x".repeat(100_000)),
    )]);
    let before = tree.snapshot();
    run_after(&tree, "trap '' XFSZ; ulimit -f 16", "sources")
        .exits(2)
        .says("cannot write `src/tint/new/big.h`");
    assert!(tree.snapshot() == before && !tree.path("src/tint/new").exists());
}

/// Passing the file size limit is a signal that kills the process in the middle of a write.
#[cfg(unix)]
#[test]
fn a_kill_during_a_write_leaves_whole_files_and_the_next_run_no_debris() {
    let tree = stale_checkout(&[("src/tint/a.h.tmpl", &"x".repeat(100_000))]);
    let before = tree.snapshot();
    assert_eq!(run_after(&tree, "ulimit -c 0; ulimit -f 16", "sources").status, None);
    let after = tree.snapshot();
    assert!(
        after.len() == before.len() + 1 && before.iter().all(|(path, bytes)| after[path] == *bytes)
    );
    tree.run("sources").exits(0);
    assert!(tree.snapshot().keys().eq(before.keys()));
}

#[cfg(unix)]
#[test]
fn a_read_only_folder() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let tree = stale_checkout(&[("src/tint/locked/b.h.tmpl", "text\n")]);
    let set_mode = |path, mode| {
        std::fs::set_permissions(tree.path(path), PermissionsExt::from_mode(mode)).unwrap()
    };
    [("", 0o755), ("src/tint", 0o777), ("src/tint/locked", 0o555)]
        .into_iter()
        .for_each(|(path, mode)| set_mode(path, mode));
    // Root may write anywhere, so it runs a copy of the program as nobody.
    let tools = Sandbox::with(&[]);
    let mut command = tree.command(DEFGEN);
    if tree.root().metadata().unwrap().uid() == 0 {
        std::fs::set_permissions(tools.root(), PermissionsExt::from_mode(0o755)).unwrap();
        Run::of(tools.command("cp").args([DEFGEN, "defgen"])).exits(0);
        command = tree.command(tools.path("defgen").to_str().unwrap());
        command.uid(65534).gid(65534);
    }
    let before = tree.snapshot();
    Run::of(command.arg("sources"))
        .exits(2)
        .says("cannot write `src/tint/locked/b.h`: Permission denied");
    assert!(tree.snapshot() == before);
    set_mode("src/tint/locked", 0o755);
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let tree = stale_checkout(&[]);
    std::fs::set_permissions(tree.path("src/tint/a.h"), PermissionsExt::from_mode(0o750)).unwrap();
    tree.run("sources").exits(0).says("1 file written");
    assert_eq!(tree.path("src/tint/a.h").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

const MANY_FILES: (&str, &str) = (
    "src/tint/z.h.tmpl",
    "{{range Iterate 500}}{{WriteFile (print . \".h\") (Repeat \"text\\n\" 99)}}{{end}}",
);

#[test]
fn several_runs_at_once() {
    let [alone, together] = [1, 4].map(|runs| {
        let tree = stale_checkout(&[MANY_FILES]);
        std::thread::scope(|scope| {
            (0..runs).for_each(|_| drop(scope.spawn(|| tree.run("sources").exits(0))))
        });
        tree.snapshot()
    });
    assert!(alone == together);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    use std::process::Stdio;
    let tree = stale_checkout(&[MANY_FILES]);
    for arguments in ["sources --diff", "sources --check -v", "sources --check --format json"] {
        let mut command = tree.command(DEFGEN);
        let mut child = command
            .args(arguments.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let done = child.wait_with_output().unwrap();
        assert_eq!((done.status.code(), &done.stderr[..]), (Some(1), &b""[..]));
    }
}
