//! `defgen build` on small source trees. The tests that need gn are in `gn.rs`.

mod checkout;
mod errors;
mod files;
#[cfg(feature = "judges")]
mod gn;
mod settings;
mod targets;
mod templates;

use checkout::Checkout;

/// A checkout whose `BUILD.txt` files list each target's files, `[targets]` and `<libraries>`.
fn outlined(files: &[(&str, &str)]) -> Checkout {
    Checkout::new(files).with_template("BUILD.txt.tmpl", include_str!("templates/BUILD.txt.tmpl"))
}

/// A tree with every sort of source, condition and dependency.
const SAMPLE: &[(&str, &str)] = &[
    ("base/text.h", "#include <string>\n"),
    ("base/text_test.cc", "#include \"src/tint/base/text.h\"\n#include \"gtest/gtest.h\"\n"),
    ("base/win.cc", "// GEN_BUILD:CONDITION(!(is_mac || is_linux))\n"),
    (
        "pack/BUILD.cfg",
        r#"{ "condition": "has_zip", /* both */ "test": { "Condition": "fast" }, }"#,
    ),
    ("pack/pack.h", "#include \"src/tint/base/text.h\"\n#  include <zip/a/b.h>\n"),
    ("pack/pack_test.cc", "#include \"src/tint/pack/pack.h\"\n"),
    ("pack/wire/wire.proto", ""),
    ("pack/wire/table.h.tmpl", "#include \"src/tint/pack/wire/wire.pb.h\"\n"),
    ("pack/wire/wire_fuzz.cc", "#include \"src/tint/pack/wire/table.h\"\n"),
    ("app/main.cc", "#if HAS_ZIP\n#include \"src/tint/pack/pack.h\"\n#endif\n"),
    ("app/main_test.cc", ""),
    (
        "app/BUILD.cfg",
        r#"{ "test_cmd": { "OutputName": "all",
             "AdditionalDependencies": { "Internal": ["**:test"], "External": ["gtest"] } } }"#,
    ),
];

const SAMPLE_OUTLINES: [&str; 5] =
    ["BUILD.txt", "app/BUILD.txt", "base/BUILD.txt", "pack/BUILD.txt", "pack/wire/BUILD.txt"];

fn sample_outline(checkout: &Checkout) -> String {
    checkout.build(&[], 0);
    SAMPLE_OUTLINES.map(|path| checkout.body(path)).concat()
}
