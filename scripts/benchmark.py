#!/usr/bin/env python3
"""Time defgen and a peer program in turn on one Dawn tree, and print the ratios.

The peer takes the command line of Dawn's `gen` tool and must work on TREE. Both programs
rewrite generated files there, so TREE must be a git work tree with no changes; it is restored.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TESTS = "test/tint/builtins/gen"


@dataclass
class Sample:
    seconds: float
    megabytes: float


def measure(argv: list[str], tree: Path) -> Sample:
    start = time.perf_counter()
    child = subprocess.Popen(argv, cwd=tree, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    # A run that fails may have stopped early, and its time would mean nothing.
    if status:
        sys.exit(f"{' '.join(argv)} failed")
    return Sample(seconds, usage.ru_maxrss / 1024)


def compare(
    label: str,
    arguments: list[str],
    options: argparse.Namespace,
    prepare: Callable[[], None] = lambda: None,
) -> None:
    samples: tuple[list[Sample], list[Sample]] = ([], [])
    for _ in range(options.runs):
        for program, taken in zip((options.peer, options.defgen), samples):
            prepare()
            taken.append(measure([str(program), *arguments], options.tree))
    peer, ours = (statistics.median(s.seconds for s in taken) for taken in samples)
    memory = " | ".join(f"{max(s.megabytes for s in t):.0f} MB" for t in samples)
    times = f"{peer:.2f} s | {ours * 1000:.0f} ms | {peer / ours:.1f}x"
    print(f"| {label} | {times} | {memory} |", flush=True)


def git(tree: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=tree, text=True)


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=absolute)
    parser.add_argument("peer", type=absolute)
    parser.add_argument("--defgen", type=absolute, default="target/release/defgen")
    parser.add_argument("--runs", type=int, default=5, help="the median is shown")
    options = parser.parse_args()
    tree: Path = options.tree
    if git(tree, "status", "--porcelain"):
        sys.exit(f"{tree} has changes, which the benchmark would lose")

    def delete_tests() -> None:
        for test in (tree / TESTS).glob("*/*/??????.wgsl"):
            test.unlink()
        os.sync()

    try:
        # The checks must pass, whichever gn is installed and whatever the year.
        measure([str(options.peer)], tree)
        print("| Work | Peer | defgen | Ratio | Peer's memory | defgen's memory |")
        print("|---|---|---|---|---|---|")
        compare("`--check-stale`, all stages", ["--check-stale"], options)
        for stage in ("sources", "tests", "build"):
            compare(f"`{stage} --check-stale`", [stage, "--check-stale"], options)
        compare("all tests written from nothing", ["tests"], options, delete_tests)
    finally:
        git(tree, "checkout", "--quiet", "--", ".")


if __name__ == "__main__":
    main()
