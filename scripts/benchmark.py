#!/usr/bin/env python3
"""Time defgen on a Dawn tree, and print the tables of docs/performance.md.

The first table runs defgen, a peer program and the floor in turn. The peer takes the command line of Dawn's
`gen` tool and must work on TREE. Both programs rewrite generated files there, so TREE must be a git
work tree with no changes; it is restored. The second runs every command, and each call of the library,
on a small project, on a copy of Dawn's input and on ten times as much. The exit status is 1 if one grows
more than 15-fold. First run `cargo build --release --bins --example library`.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

TESTS = "test/tint/builtins/gen"
WGSL = "src/tint/lang/wgsl/wgsl.def"
CORE = "src/tint/lang/core/core.def"
MOST_GROWTH = 15
# A function's declaration: all before its name, the name, all up to its parameters, and the rest.
FUNCTION = re.compile(
    r"^((?:\s*(?:@\w+(?:\([^)]*\))?|implicit\([^)]*\)))*\s*fn\s+)(\w+)([^(]*\()"
    r"((?:[^()]|\([^()]*\))*\)(?:\s*->.*)?)",
    re.MULTILINE,
)


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:.0f} ms"


@dataclass
class Run:
    argv: Sequence[str | Path]
    folder: Path
    prepare: Callable[[], object] = lambda: None
    stdin: Path = Path(os.devnull)

    def measure(self) -> Cost:
        self.prepare()
        with self.stdin.open() as stdin, tempfile.TemporaryFile("w+") as said:
            start = time.perf_counter()
            child = subprocess.Popen(
                self.argv, cwd=self.folder, stdin=stdin, stdout=said, stderr=said
            )
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            # A run that fails may have stopped early, and its time would mean nothing.
            if status:
                said.seek(0)
                sys.exit(f"{' '.join(map(str, self.argv))} failed:\n{said.read(2000)}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def in_turn(runs: list[Run], times: int) -> list[Cost]:
    """The median times and the peak memory of each run."""
    rounds = [[run.measure() for run in runs] for _ in range(times)]
    return [
        Cost(
            statistics.median(cost.seconds for cost in costs),
            statistics.median(cost.cpu_seconds for cost in costs),
            max(cost.megabytes for cost in costs),
        )
        for costs in zip(*rounds)
    ]


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---|" + "--:|" * (len(cells) - 1))


def git(tree: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=tree, text=True)


def ratios(tree: Path, peer: Path, defgen: Path, scratch: Path, times: int) -> None:
    floor = scratch / "floor"
    source = Path(__file__).with_name("floor.rs")
    subprocess.run(["rustc", "-O", "--edition=2024", "-o", floor, source], check=True)

    # With another gn than Dawn's, or in another year, the peer wants other BUILD files.
    Run([peer], tree).measure()
    changed = [tree / name for name in git(tree, "diff", "--name-only").splitlines()]
    theirs = {path: path.read_bytes() for path in changed}
    git(tree, "checkout", "--quiet", "--", ".")
    ours = {path: path.read_bytes() for path in changed}

    def lay(files: dict[Path, bytes]) -> Callable[[], None]:
        def write() -> None:
            for path, text in files.items():
                path.write_bytes(text)
            os.sync()

        return write

    def delete_tests() -> None:
        for test in (tree / TESTS).glob("*/*/??????.wgsl"):
            test.unlink()
        os.sync()

    def show(label: str, old: Cost, new: Cost, least: Cost | None) -> None:
        with_cpu = [
            f"{it} ({it.cpu_seconds * 1000:.0f})" if it else "" for it in (new, least)
        ]
        memory = [f"{it.megabytes:.0f} MB" for it in (old, new)]
        ratio = f"{old.seconds / new.seconds:.0f}x"
        row(label, f"{old.seconds:.2f} s", with_cpu[0], ratio, with_cpu[1], *memory)

    heading(
        "Work",
        "Peer",
        "defgen (CPU)",
        "Ratio",
        "Floor (CPU)",
        "Peer's peak",
        "defgen's peak",
    )
    for stage, reads in {
        "all": ["src/tint", "test/tint"],
        "sources": ["src/tint:4096"],
        "tests": ["test/tint"],
        "build": ["src/tint"],
    }.items():
        check = [stage, "--check-stale"]
        runs = [
            Run([peer, *check], tree, lay(theirs)),
            Run([defgen, *check], tree, lay(ours)),
        ]
        old, new, least = in_turn([*runs, Run([floor, *reads], tree)], times)
        show(f"`{' '.join(check)}`", old, new, least)
    old, new = in_turn(
        [Run([it, "tests"], tree, delete_tests) for it in (peer, defgen)], times
    )
    show("`tests`, written from nothing", old, new, None)


def multiplied(definitions: str, factor: int, clashes: Counter[str]) -> str:
    """With copies of every function. Each has a further parameter, so that no table can share it."""
    copies = []
    for copy in range(1, factor):
        for before, name, opening, rest in FUNCTION.findall(
            re.sub(r"//.*", "", definitions)
        ):
            name += f"Copy{copy}"
            parameter = (
                f"copy{copy}{'x' * clashes[name]}: bool{'' if rest[0] == ')' else ', '}"
            )
            copies.append(f"{before.strip()} {name}{opening}{parameter}{rest}\n")
    return "\n".join([definitions, *copies])


def make_checkout(tree: Path, checkout: Path, factor: int, defgen: Path) -> None:
    """Dawn with `factor` times its functions and C++ files, generated and committed."""
    for folder in ("src/tint", "tools/src/cmd/gen"):
        shutil.copytree(tree / folder, checkout / folder)
    (checkout / TESTS).mkdir(parents=True)
    for file in ("DEPS", f"{TESTS}/gen.wgsl.tmpl"):
        shutil.copy(tree / file, checkout / file)
    no_sources = shutil.ignore_patterns("*.tmpl", "*.def", "BUILD.[bg]*", "BUILD.cmake")
    for copy in range(1, factor):
        for folder in ("lang", "utils"):
            place = checkout / f"src/tint/copy{copy}/{folder}"
            shutil.copytree(tree / "src/tint" / folder, place, ignore=no_sources)
    # Among so many tests, some hashes clash by chance. Another name for a parameter mends that.
    clashes: Counter[str] = Counter()
    while True:
        for file in (WGSL, CORE):
            (checkout / file).write_text(
                multiplied((tree / file).read_text(), factor, clashes)
            )
        done = subprocess.run(
            [defgen], cwd=checkout, capture_output=True, text=True, check=False
        )
        if not done.returncode:
            break
        clashing = set(
            re.findall(r"both tests would be `\S*/(\w+Copy\d+)/", done.stderr)
        )
        clashes.update(clashing or sys.exit(done.stderr))
    commit(checkout)


def make_small(project: Path, defgen: Path) -> None:
    """The project that `defgen init` starts, generated and committed."""
    project.mkdir()
    for arguments in (["init"], []):
        Run([defgen, *arguments], project).measure()
    commit(project)


def commit(checkout: Path) -> None:
    git(checkout, "init", "--quiet")
    git(checkout, "add", ".")
    identity = ["-c", "user.name=benchmark", "-c", "user.email=", "-c", "gc.auto=0"]
    git(checkout, *identity, "commit", "--quiet", "--message", "Start")


def editor_session(file: Path) -> str:
    """What an editor sends to open a file, ask for its outline and quit."""
    document = {
        "uri": file.as_uri(),
        "languageId": "def",
        "version": 1,
        "text": file.read_text(),
    }
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "initialized", "params": {}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        {
            "id": 2,
            "method": "textDocument/documentSymbol",
            "params": {"textDocument": document},
        },
        {"id": 3, "method": "shutdown"},
        {"method": "exit"},
    ]
    texts = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    return "".join(f"Content-Length: {len(text)}\r\n\r\n{text}" for text in texts)


@dataclass
class Subject:
    """A project, and what the commands name in it."""

    root: Path
    definitions: str
    tests: str
    calls: int


def commands(subject: Subject, defgen: Path) -> dict[str, Run]:
    """Every command and every call of the library, as they run in one project."""
    root, file = subject.root, subject.root / subject.definitions
    beside = root.with_suffix(".more")
    beside.mkdir()
    (beside / "calls").write_text("dot(vec<3, f32>, vec<3, f32>)\n" * subject.calls)
    (beside / "session").write_text(editor_session(file), newline="")
    committed = file.read_text()
    edited = committed.replace("fn abs", "fn magnitude")
    test = min((root / subject.tests).glob("*/dot/*.wgsl"))
    programs = {"defgen": defgen, "library": defgen.parent / "examples" / "library"}
    places = {"DIR": beside / "out", "TEST": test, "TESTS": root / subject.tests}

    def run(line: str, text: str = committed, stdin: Path = Path(os.devnull)) -> Run:
        def prepare() -> None:
            file.write_text(text)
            shutil.rmtree(beside / "out", ignore_errors=True)

        program, *words = shlex.split(line)
        arguments = [places.get(word, word) for word in words]
        return Run([programs[program], *arguments], root, prepare, stdin)

    stages = ["sources", "tests", *(["build"] if (root / "DEPS").exists() else [])]
    plain = ["--check", *(f"{stage} --check" for stage in stages), "lint", "diff"]
    plain += ["explain TEST", "explain dot", "dump wgsl", "render wgsl --out DIR"]
    judge = "defgen judge TESTS --only '*/abs*/*' --with 'true {}'"
    return {f"`{line}`": run(f"defgen {line}") for line in plain} | {
        "`diff` after renaming a builtin": run("defgen diff", edited),
        "`lint --since HEAD` after the same": run("defgen lint --since HEAD", edited),
        "`resolve wgsl -`": run("defgen resolve wgsl -", stdin=beside / "calls"),
        "`judge` of `abs`, with `true`": run(judge),
        "`lsp`: start, open, outline": run("defgen lsp", stdin=beside / "session"),
        "Library: `plan`": run("library plan"),
        "Library: `load`": run("library load wgsl"),
        "Library: `render`, `write`": run("library render wgsl DIR"),
    }


def growth(tree: Path, defgen: Path, scratch: Path, times: int) -> float:
    """Returns the worst."""
    make_small(scratch / "small", defgen)
    project = Subject(scratch / "small", "defs/wgsl.def", "generated/wgsl/tests", 10)
    in_small, sizes = commands(project, defgen), []
    for factor in (1, 10):
        checkout = scratch / f"times{factor}"
        make_checkout(tree, checkout, factor, defgen)
        sizes.append(commands(Subject(checkout, WGSL, TESTS, 10_000 * factor), defgen))
    heading(
        "Command", "Small", "Dawn's input", "Ten times that", "Growth", "In CPU time"
    )
    worst = 0.0
    for label in sizes[0]:
        small = in_turn([in_small[label]], times)[0] if label in in_small else ""
        usual, large = in_turn([runs[label] for runs in sizes], times)
        grown, in_cpu = (
            large.seconds / usual.seconds,
            large.cpu_seconds / usual.cpu_seconds,
        )
        row(label, small, usual, large, f"{grown:.1f}", f"{in_cpu:.1f}")
        worst = max(worst, grown)
    return worst


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=absolute)
    parser.add_argument(
        "peer", type=absolute, nargs="?", help="without one, only growth is shown"
    )
    parser.add_argument("--defgen", type=absolute, default="target/release/defgen")
    parser.add_argument("--runs", type=int, default=5, help="the median is shown")
    parser.add_argument("--no-growth", action="store_true")
    options = parser.parse_args()
    tree: Path = options.tree
    if git(tree, "status", "--porcelain"):
        sys.exit(f"{tree} has changes, which the benchmark would lose")
    with tempfile.TemporaryDirectory() as folder:
        scratch = absolute(folder)
        if options.peer:
            try:
                ratios(tree, options.peer, options.defgen, scratch, options.runs)
            finally:
                git(tree, "checkout", "--quiet", "--", ".")
        if options.no_growth:
            return 0
        return int(growth(tree, options.defgen, scratch, options.runs) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
