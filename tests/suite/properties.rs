//! Seeded properties of the `.def` language.

use crate::support::Sandbox;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;

const VOCABULARY: &str = "enum shelf { top @internal floor bottom }\ntype gram\n@precedence(-2) type ounce\n\
    @display(\"row{N} of {T}\") type row<N: num, T>\ntype bin<S: shelf, T>\nmatch mass: ounce | gram\nmatch high: shelf.top\n";

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn type_name() -> impl Strategy<Value = String> + Clone {
    let nested = |inner| {
        (select(&["row<N, ", "bin<S, ", "bin<high, "][..]), inner)
            .prop_map(|(open, inner)| format!("{open}{inner}>"))
    };
    select(&["gram", "ounce", "T", "U"][..]).prop_map(String::from).prop_recursive(3, 4, 1, nested)
}

fn overloads() -> impl Strategy<Value = String> {
    let attributes = select(
        &[
            "",
            "@const",
            "@const(\"Eval\") @deprecated",
            "@stage(\"compute\", \"vertex\")",
            "@must_use @member_function",
        ][..],
    );
    let head = select(
        &[
            "implicit(N: num, S: shelf, U, T: mass) fn NAME",
            "fn NAME<U: row<N, mass>>[N: num S: high T]",
            "ctor NAME[N: num, S: high, T, U]",
        ][..],
    );
    let parameter = (select(&["", "@const", "@test_value(-0.5)"][..]), type_name());
    let overload = (attributes, head, prop::collection::vec(parameter, 1..4), type_name());
    prop::collection::vec(overload, 1..6).prop_map(|overloads| {
        let lines =
            overloads.iter().enumerate().map(|(serial, (attributes, head, parameters, result))| {
                let parameters: String = parameters
                    .iter()
                    .enumerate()
                    .map(|(index, (attribute, ty))| format!("{attribute} p{index}: {ty},"))
                    .collect();
                format!(
                    "{attributes} {}({parameters}) -> {result}\n",
                    head.replace("NAME", &format!("f{serial}"))
                )
            });
        lines.collect()
    })
}

fn dump(def: &str) -> Value {
    Sandbox::with(&[("a.def", def)]).run("dump a.def").model()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn each(list: &Value, separator: &str, print: impl Fn(&Value) -> String) -> String {
    list.as_array().unwrap().iter().map(print).collect::<Vec<_>>().join(separator)
}

fn flag<'a>(is_set: &Value, attribute: &'a str) -> &'a str {
    if is_set == true { attribute } else { "" }
}

fn templates(list: &Value) -> String {
    each(list, ", ", |template| {
        match (text(&template["kind"]), template["constraint"]["text"].as_str()) {
            ("number", _) => format!("{}: num", text(&template["name"])),
            (_, Some(constraint)) => format!("{}: {constraint}", text(&template["name"])),
            (_, None) => text(&template["name"]).to_owned(),
        }
    })
}

fn print_overload(name: &str, overload: &Value) -> String {
    let parameters = each(&overload["parameters"], ", ", |parameter| {
        let value = &parameter["test_value"];
        let value = if value == 1.0 { String::new() } else { format!("@test_value({value})") };
        format!(
            "{}{value} {}: {}",
            flag(&parameter["is_const"], "@const "),
            text(&parameter["name"]),
            text(&parameter["type"]["text"])
        )
    });
    format!(
        "@stage({}) {}{}{}{} implicit({}) {} {name}<{}>({parameters}) -> {}",
        each(&overload["stages"], ", ", Value::to_string),
        flag(&overload["must_use"], "@must_use "),
        flag(&overload["is_member_function"], "@member_function "),
        flag(&overload["is_deprecated"], "@deprecated "),
        overload["const_eval"]
            .as_str()
            .map(|name| format!("@const(\"{name}\")"))
            .unwrap_or_default(),
        templates(&overload["implicit_templates"]),
        if overload["kind"] == "builtin" { "fn" } else { "ctor" },
        templates(&overload["explicit_templates"]),
        text(&overload["result"]["text"]),
    )
}

/// A dump as a `.def` file, in another spelling and order than the one it came from.
fn print(model: &Value) -> String {
    let intrinsics = |group: &str| {
        each(&model[group], "\n", |it| {
            each(&it["overloads"], "\n", |overload| print_overload(text(&it["name"]), overload))
        })
    };
    let enums = each(&model["enums"], "\n", |it| {
        let entries = each(&it["entries"], ", ", |entry| {
            format!("{}{}", flag(&entry["is_internal"], "@internal "), text(&entry["name"]))
        });
        format!("@ns({}) enum {} {{ {entries} }}", it["namespace"], text(&it["name"]))
    });
    let types = each(&model["types"], "\n", |it| {
        let display = each(&it["display"], "", |part| {
            part["text"]
                .as_str()
                .map_or_else(|| format!("{{{}}}", text(&part["template"])), String::from)
        });
        format!(
            "@display(\"{display}\") @precedence({}) type {}<{}>",
            it["precedence"],
            text(&it["name"]),
            templates(&it["templates"])
        )
    });
    let type_matchers = each(&model["type_matchers"], "\n", |it| {
        format!("match {}: {}", text(&it["name"]), each(&it["types"], " | ", |ty| text(ty).into()))
    });
    let enum_matchers = each(&model["enum_matchers"], "\n", |it| {
        format!(
            "match {}: {}",
            text(&it["name"]),
            each(&it["options"], " | ", |entry| format!("{}.{}", text(&it["enum"]), text(entry)))
        )
    });
    [
        intrinsics("constructors_and_converters"),
        intrinsics("builtins"),
        enum_matchers,
        type_matchers,
        types,
        enums,
    ]
    .join("\n")
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn a_model_printed_as_def_parses_to_the_same_model(overloads in overloads()) {
        let model = dump(&format!("{VOCABULARY}{overloads}"));
        prop_assert_eq!(dump(&print(&model)), model);
    }
}

const SPLINTERS: &[&str] = &[
    "", "<", ">", "(", ")", "[", "@", "\"", ",", ":", "|", ".", "{", "/*", "\n", "é", "fn ",
    "type ", "T", "N", "mass", "shelf", "num", "-1",
];

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_mutated_def_file_gives_output_or_errors(overloads in overloads(), edits in prop::collection::vec((any::<Index>(), 0..4usize, select(SPLINTERS)), 1..4)) {
        let mut words: Vec<&str> = [VOCABULARY, &overloads].into_iter().flat_map(|text| text.split_inclusive([' ', '<', '(', ','])).collect();
        for (at, length, splinter) in edits {
            let at = at.index(words.len());
            words.splice(at..(at + length).min(words.len()), [splinter]);
        }
        let run = Sandbox::with(&[("a.def", &words.concat())]).run("render a.def --out out --language wgsl --check -q");
        prop_assert!(run.status == Some(1) || (run.status == Some(2) && run.stderr.contains("--> a.def:")), "{}", run.all());
    }
}
