//! What templates can reach, in both engines.

use super::checkout::{Checkout, assert_mentions};
use super::{SAMPLE, outlined, sample_outline};

#[test]
fn tera_sees_the_same_graph() {
    let tera = Checkout::new(SAMPLE)
        .with_template("BUILD.txt.tera", include_str!("templates/BUILD.txt.tera"))
        .with_template("members.tera.inc", include_str!("templates/members.tera.inc"));
    assert_eq!(sample_outline(&tera), sample_outline(&outlined(SAMPLE)));
    assert_mentions(
        &tera.with_template("BUILD.txt.tmpl", "").build(&[], 2),
        &["`BUILD.txt` is written by both"],
    );
}

/// Each case is an expression, and what it prints in the folder `base`.
#[track_caller]
fn assert_prints(template: &str, preamble: &str, cases: &[(&str, &str)]) {
    let checkout = Checkout::new(SAMPLE);
    checkout.write("base/mac.mm", "// GEN_BUILD:CONDITION(!tint_build_is_win && (b || a))");
    checkout.write("../../defgen.toml", "[build.bazel.externals]\nzip = ['@zip//:a', '@zip//:b']");
    let lines: String =
        cases.iter().map(|(expression, _)| format!("{{{{ {expression} }}}}\n")).collect();
    let checkout = checkout.with_template(template, &format!("{preamble}{lines}"));
    checkout.build(&["--only", "**/base/BUILD.x"], 0);
    let body = checkout.body("base/BUILD.x");
    let printed: Vec<_> =
        cases.iter().map(|(expression, _)| *expression).zip(body.lines()).collect();
    assert_eq!(printed, cases);
}

#[test]
fn go_templates_reach_the_whole_graph() {
    let preamble = r#"{{$p := .Project}}{{$lib := $p.Target $ "lib"}}{{$main := $p.File "app/main.cc"}}
        {{- $c := ($p.File "base/mac.mm").Condition}}{{$wire := $p.Directory "pack/wire"}}{{$parts := .DecomposedConditionals}}"#;
    assert_prints(
        "BUILD.x.tmpl",
        preamble,
        &[
            ("$p.Directories.Keys", "[ app base pack pack/wire]"),
            (r#"(index $p.Targets "app:cmd").Kind.IsCmd"#, "true"),
            (r#"$p.Files.Contains "pack/wire/wire.pb.cc""#, "true"),
            ("$p.AllTemplatePaths", "[pack/wire/table.h.tmpl]"),
            (r#"$p.TargetName $ "fuzz""#, "base:fuzz"),
            (r#"$p.Target $ "fuzz""#, "<nil>"),
            ("print $wire.Depth $wire.Parent.Name $wire.Condition", "1packhas_zip"),
            (".Parent.SubdirectoryNames.List", "[app base pack]"),
            (
                r#"($p.Target $wire "proto").GeneratedProtobufSources"#,
                "[pack/wire/wire.pb.cc, pack/wire/wire.pb.h]",
            ),
            (".TargetNames.ContainsAny $wire.TargetNames", "false"),
            (r#"and .HasObjcSrcs (eq $lib.Kind "lib") $lib.Conditionals.HasSourceFiles"#, "true"),
            ("$lib.Conditionals.HasDependencies", "false"),
            ("print (index $main.Includes 0).Line (index $main.Includes 0).Condition", "2 has_zip"),
            ("len $main.TransitiveDependencies.Internal", "2"),
            ("len $main.Target.Dependencies.UnconditionalInternal", "1"),
            (r#"$main.Target.Dependencies.ContainsExternal "zip""#, "true"),
            (r#"$c.Format " and " " or " "not ""#, "(not tint_build_is_win) and (b or a)"),
            ("$c.Key", "tint_build_is_win!&&b||a"),
            ("len ($c.AssumeTrue $c)", "0"),
            ("print $c.IsNegative $c.PositiveVarsOfNegative", "false [tint_build_is_win]"),
            (
                "print (len $parts.Ands) $parts.Ors $parts.Unarys",
                "2 [b || a] [a b (!is_linux) (!is_mac) (!tint_build_is_win)]",
            ),
            (
                "print (ShouldSkipAnds $c) (ShouldSkipOrs (index $c 0)) (ShouldSkipUnary (index $c 1 0))",
                "false true false",
            ),
            (r#"ConditionTargetLabel "a" true"#, "//src/tint:a_false"),
            (r#"PlatformLabel "tint_build_is_mac""#, "@platforms//os:macos"),
            (
                "ExternalDependencyTarget (index $main.Target.Dependencies.ConditionalExternal 0)",
                r#""@zip//:a", "@zip//:b","#,
            ),
            (
                "print (HasCppSrcs (index $lib.Conditionals 0)) (HasCppSrcs (index $lib.Conditionals 1))",
                "true false",
            ),
            ("HasSupportedDeps (index $main.Target.Conditionals 0)", "true"),
        ],
    );
}

#[test]
fn tera_templates_reach_the_whole_graph() {
    assert_prints(
        "BUILD.x.tera",
        "{% set c = folder.targets[0].files[0].condition %}",
        &[
            ("project.folders[4].targets[2].derived[1].name", "wire.pb.h"),
            (
                "project.folders[4].targets[0].templates[0].includes[0]",
                "src/tint/pack/wire/wire.pb.h",
            ),
            ("project.externals[1].bazel_labels | join(sep=' ')", "@zip//:a @zip//:b"),
            ("c.clauses[0].literals[0].bazel_label", "@platforms//os:windows"),
            ("c.negated_variables[0]", "tint_build_is_win"),
            ("folder.condition_parts.clauses[0].text", "b || a"),
        ],
    );
}

#[test]
fn a_failing_template_names_its_line_and_folder() {
    for (text, phrases) in [
        ("\n{{range .Targets}}{{.Nmae}}{{end}}", ["BUILD.x.tmpl:2", "`src/tint/app`"]),
        (r#"{{.Project.Target $ "lob"}}"#, ["BUILD.x.tmpl:1", "`lob` is not a kind"]),
        (
            "{{range .Targets}}{{range .Dependencies.External}}{{ExternalDependencyTarget .}}{{end}}{{end}}",
            ["`zip` has no Bazel labels", "[build.bazel.externals]"],
        ),
    ] {
        let checkout = outlined(SAMPLE).with_template("BUILD.x.tmpl", text);
        assert_mentions(&checkout.build(&[], 2), &phrases);
        assert!(!checkout.path("BUILD.txt").exists());
    }
    assert_mentions(&Checkout::new(SAMPLE).build(&[], 2), &["has no BUILD templates"]);
}
