import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDefinitions } from "./recognise";

const EXTENSION = join(__dirname, "..");

test("every bundled .def file is recognised, with either line end", () => {
  const folder = join(EXTENSION, "../../defs");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".def"));
  assert.ok(names.length > 5);
  for (const name of names) {
    const text = readFileSync(join(folder, name), "utf8");
    assert.ok(isDefinitions(name, text) && isDefinitions(name, text.replaceAll("\n", "\r\n")), name);
  }
});

test("the other kinds of .def file are left alone", () => {
  for (const text of [
    "LIBRARY scales\r\nEXPORTS\r\n  weigh @1\r\n",
    "; exported\nEXPORTS\n  type DATA\n  @weigh@4\n",
    "#ifndef UNIT\n#define UNIT(name)\n#endif\nenum unit {\nUNIT(gram)\n};\n",
    "DEFINITION MODULE Scales;\nEND Scales.\n",
    "",
  ]) {
    assert.ok(!isDefinitions("a.def", text), text);
  }
  assert.ok(!isDefinitions("a.rs", "fn weigh()"));
});

test("the manifest claims .def files only below src/tint", () => {
  const manifest = JSON.parse(readFileSync(join(EXTENSION, "package.json"), "utf8"));
  const [{ extensions, filenamePatterns }] = manifest.contributes.languages;
  assert.deepEqual([extensions, filenamePatterns], [undefined, ["**/src/tint/**/*.def"]]);
});
