#!/usr/bin/env python3
"""Prints the CPU time of `dump` and of Tera templates: on the starter, on Dawn's WGSL, and on ten times that.

Usage: benchmark_templates.py DEFGEN DAWN_TREE

Each run but `dump` is a `--check` of files that are up to date. DAWN_TREE is only read.
"""

import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmark import WGSL, Run, heading, in_turn, multiplied, row

RUNS = 3
STARTER = Path(__file__).parent.parent / "defs/starter/wgsl.def"
# Among so many tests of textures, two hashes would collide.
RULES = (
    "extends = 'wgsl'\n[omit.many]\nwhen.builtins = ['texture*']\nwhy = 'too many'\n"
)
OWN = {
    "every overload": "{% component ty(t) %}{{ t.name }}"
    "{% for a in t.arguments %}_{{ <ty t={a} /> }}{% endfor %}{% endcomponent %}"
    "{% for b in builtins %}{% for o in b.overloads %}{{ b.name | pascal_case }}"
    "{% for p in o.parameters %} {{ <ty t={p.type} /> }}{% endfor %}\n{% endfor %}{% endfor %}",
    "every permutation": "{% for b in builtins %}{% for p in permutations(builtin=b.name) %}"
    "{{ p.hash ~ ' ' ~ p.signature }}\n{% endfor %}{% endfor %}",
}


def project(folder: Path, definitions: str, tree: Path, case: str) -> None:
    """`case` is an output or a key of OWN."""
    (folder / "templates").mkdir()
    (folder / "wgsl.def").write_text(definitions)
    if case == "tests":
        (folder / "wgsl.rules.toml").write_text(RULES)
    if case in OWN:
        (folder / "templates/own.txt.tera").write_text(OWN[case])
    outputs = [] if case in OWN or case == "dump" else [case]
    (folder / "defgen.toml").write_text(
        f"import_paths = [{str(tree)!r}]\n"
        f"[languages.wgsl]\ndef = 'wgsl.def'\nout = 'out'\noutputs = {outputs}\n"
    )


def main(defgen: Path, tree: Path) -> None:
    dawn = (tree / WGSL).read_text()
    sizes = [STARTER.read_text(), dawn, multiplied(dawn, 10, Counter())]
    heading("Case", "Starter", "Dawn's WGSL", "Ten times", "Growth")
    for case in ["dump", "enum", "cpp", "rust", "tint", "docs", "tests", *OWN]:
        times = []
        for definitions in sizes:
            folder = Path(tempfile.mkdtemp())
            project(folder, definitions, tree, case)
            Run([defgen], folder).measure()
            arguments = ["dump", "wgsl"] if case == "dump" else ["--check"]
            [cost] = in_turn([Run([defgen, *arguments], folder)], RUNS)
            times.append(cost.cpu_seconds * 1000)
            shutil.rmtree(folder)
        row(case, *(f"{time:.0f} ms" for time in times), f"{times[2] / times[1]:.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
