#!/usr/bin/env python3
"""Prints how the CPU time of `defgen diff` grows when one kind of declaration grows tenfold.

Usage: benchmark_diff.py DEFGEN [SIZE]

Each case is a repository with SIZE (default 1,000) and then ten times as many declarations of its
kind, and an edit in the work tree that reaches all of them. The time includes that of git.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

RUNS = 3
SETTINGS = "[languages.own]\ndef = 'own.def'\nout = 'out'\noutputs = ['enum']\n"
AUTHOR = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]


def choice(is_edited: bool) -> str:
    return "type a\ntype b\ntype c\nmatch some: a | b" + (
        " | c\n" if is_edited else "\n"
    )


def entries(size: int, is_edited: bool) -> dict[str, str]:
    names = " ".join(
        f"{'new' if is_edited and n % 2 else 'old'}{n}" for n in range(size)
    )
    users = "".join(f"fn use{n}[M: mode](boxed<M>)\n" for n in range(20))
    return {"own.def": f"enum mode {{ {names} }}\ntype boxed<M: mode>\n{users}"}


def imports(size: int, is_edited: bool) -> dict[str, str]:
    parts = {
        f"parts/{n}.def": f"fn f{n}({'b' if is_edited else 'a'})\n" for n in range(size)
    }
    return {
        "own.def": choice(False) + "".join(f'import "{path}"\n' for path in parts),
        **parts,
    }


def builtins(size: int, is_edited: bool) -> dict[str, str]:
    return {
        "own.def": choice(is_edited) + "".join(f"fn f{n}(some)\n" for n in range(size))
    }


def overloads(size: int, is_edited: bool) -> dict[str, str]:
    each = "".join(f"type t{n}\nfn f(t{n}, some)\n" for n in range(size))
    return {"own.def": choice(is_edited) + each}


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text)


def measure(
    defgen: str, case: Callable[[int, bool], dict[str, str]], size: int
) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(folder, {"defgen.toml": SETTINGS, **case(size, False)})
        for step in (["init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "start"]):
            subprocess.run(
                ["git", "-c", "gc.auto=0", *AUTHOR, *step], cwd=folder, check=True
            )
        write(folder, case(size, True))
        return min(cpu_seconds([defgen, "diff"], folder) for _ in range(RUNS))


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    defgen = str(Path(sys.argv[1]).resolve())
    size = int(sys.argv[2]) if len(sys.argv) == 3 else 1000
    for case in (entries, imports, builtins, overloads):
        small, large = (measure(defgen, case, count) for count in (size, 10 * size))
        print(
            f"{case.__name__:10} {small * 1e3:7.0f} ms {large * 1e3:7.0f} ms {large / small:5.1f}x"
        )


if __name__ == "__main__":
    main()
