#!/usr/bin/env python3
"""Time the generating of WGSL's conformance tests, and `defgen judge` beside `xargs -P`.

Usage: benchmark_judge.py DEFGEN [COMPILER]

COMPILER is a program that takes the name of a test. The default, `true`, does nothing, so all that
is measured is the runner's own cost. Needs hyperfine.
"""

import os
import shlex
import subprocess
import sys
import tempfile


def hyperfine(*arguments: str) -> None:
    subprocess.run(["hyperfine", "--runs", "5", *arguments], check=True)


def main(defgen: str, compiler: str = "true") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        defgen, out, jobs = (
            shlex.quote(defgen),
            shlex.quote(f"{scratch}/out"),
            os.cpu_count(),
        )
        render = f"{defgen} render wgsl --outputs conformance --out {out}"
        hyperfine(
            "--prepare", f"rm -rf {out}", "-n", "generate into an empty folder", render
        )
        hyperfine("-n", "generate again", render)

        judge = f"{defgen} judge {out} -j {jobs} --with {shlex.quote(compiler)}"
        xargs = f"find {out} -type f -print0 | xargs -0 -n 1 -P {jobs} {compiler}"
        # A surprise makes the judge exit with 1, and a refusal makes xargs fail.
        hyperfine(
            "--ignore-failure", "-n", "defgen judge", judge, "-n", "xargs -P", xargs
        )


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
