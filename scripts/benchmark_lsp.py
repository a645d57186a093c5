#!/usr/bin/env python3
"""Time `defgen lsp` beside `defgen dump` on a .def file, and on ten times its functions.

A keystroke's time runs from sending the whole text to receiving the diagnostics of that version.
The file is enlarged in place and then restored. Memory is read from /proc, so this needs Linux.
"""

import argparse
import itertools
import json
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

FUNCTION = 12
TYPED = "@must_use implicit(N: num, T) fn benchmarked(value: vec<N, T>) -> T"


class Editor:
    def __init__(self, defgen: Path, file: Path) -> None:
        pipe = subprocess.PIPE
        self.server = subprocess.Popen([defgen, "lsp"], stdin=pipe, stdout=pipe)
        self.uri, self.text, self.counter = file.as_uri(), file.read_text(), 0
        tree = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}
        self.ask("initialize", capabilities={"textDocument": tree})
        document = {"uri": self.uri, "version": 0, "text": self.text}
        self.send(self.encode("textDocument/didOpen", {"textDocument": document}))
        self.ask("workspace/symbol", query="?")

    def encode(self, method: str, params: object, **more: int) -> bytes:
        body = json.dumps(
            {"jsonrpc": "2.0", "method": method, "params": params, **more}
        )
        return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()

    def send(self, message: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(message)
        self.server.stdin.flush()

    def receive(self, is_wanted: Callable[[Any], bool]) -> Any:
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().split()[1])
            message = json.loads(self.server.stdout.read(length + 2))
            if is_wanted(message):
                return message

    def ask(self, method: str, **params: object) -> Any:
        self.counter += 1
        params["textDocument"] = {"uri": self.uri}
        self.send(self.encode(method, params, id=self.counter))
        return self.receive(lambda message: message.get("id") == self.counter)["result"]

    def keystroke(self, text: str) -> float:
        self.counter += 1
        document = {"uri": self.uri, "version": self.counter}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        change = self.encode("textDocument/didChange", params)
        start = time.perf_counter()
        self.send(change)
        self.receive(lambda it: it.get("params", {}).get("version") == self.counter)
        return time.perf_counter() - start

    def functions(self) -> list[Any]:
        symbols = self.ask("textDocument/documentSymbol")
        return [symbol for symbol in symbols if symbol["kind"] == FUNCTION]

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ms(samples: list[float]) -> str:
    return f"{statistics.median(samples) * 1000:.1f} ms"


def measure(defgen: Path, file: Path, edits: int) -> Editor:
    def dump() -> None:
        command = [str(defgen), "dump", str(file)]
        subprocess.run(command, cwd=file.parent, stdout=subprocess.DEVNULL, check=True)

    editor = Editor(defgen, file)
    lines = itertools.cycle(TYPED[:end] for end in range(1, len(TYPED) + 1))
    keystrokes, dumps, memory = [], [], []
    for edit in range(1, edits + 1):
        keystrokes.append(editor.keystroke(f"{editor.text}\n{next(lines)}\n"))
        # In turn, so that a busy machine slows both alike.
        if edit % 10 == 0:
            dumps.append(seconds(dump))
        if edit in (edits // 10, edits // 2, edits):
            memory.append(f"{editor.megabytes():.0f} MB after {edit}")
    editor.keystroke(editor.text)

    slowest = statistics.quantiles(keystrokes, n=20)[-1]
    print(f"{file.name}, {len(editor.text) // 1000} kB")
    print(f"  dump        {ms(dumps)}")
    print(f"  keystroke   {ms(keystrokes)}; 95 in 100 within {ms([slowest])}")
    print(f"  memory      {', '.join(memory)} edits")
    position = editor.functions()[0]["selectionRange"]["start"]
    for request in ("definition", "references", "documentSymbol", "hover", "rename"):
        ask = partial(
            editor.ask, f"textDocument/{request}", position=position, newName="renamed"
        )
        print(f"  {request:<14} {ms([seconds(ask) for _ in range(5)])}", flush=True)
    return editor


def tenfold(editor: Editor) -> str:
    """The text, and nine copies of each function's overloads under other names."""
    lines, copies = editor.text.split("\n"), []
    for copy, function in itertools.product(range(9), editor.functions()):
        start, end = (function["range"][side]["line"] for side in ("start", "end"))
        text = "\n".join(lines[start : end + 1])
        copies.append(re.sub(r"\bfn\s+(\w+)", rf"fn \1_copy{copy}", text))
    return "\n".join([editor.text, *copies, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", type=Path, help="such as src/tint/lang/core/core.def of Dawn"
    )
    parser.add_argument("--defgen", type=Path, default=Path("target/release/defgen"))
    parser.add_argument("--edits", type=int, default=1000)
    options = parser.parse_args()
    defgen, file = options.defgen.resolve(), options.file.resolve()
    original = file.read_bytes()
    editor = measure(defgen, file, options.edits)
    larger = tenfold(editor)
    editor.server.communicate()
    try:
        file.write_text(larger)
        measure(defgen, file, options.edits).server.communicate()
    finally:
        file.write_bytes(original)


if __name__ == "__main__":
    main()
