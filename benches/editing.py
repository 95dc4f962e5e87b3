"""The server on the largest shared thesis, with acl-graph, seen from a client."""

import itertools
import json
import os
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from commands import WORKS, write_thesis
from harness import REPEATS, Bench, Row, milliseconds, quoted

EDITS = 2000
IDLE_SECONDS = 5
# By then the server has unloaded its models.
UNLOADED_SECONDS = 75
KEYSTROKES = 200
# Longer than the pause after which the server starts to index.
PAUSE = 0.45

Place = tuple[Path, int, int]


def citations(bench: Bench) -> list[Place]:
    """Those of works that there is some text of."""
    command = [*bench.command, "evidence", bench.thesis, "--format=json"]
    listed = json.loads(subprocess.check_output(command, env=bench.home(), cwd=bench.thesis.parent))["citations"]
    return [(bench.thesis.parent / c["file"], c["line"] - 1, c["column"]) for c in listed if c["basis"] != "none"]


@dataclass
class Typist:
    """Types a wrong key at the top of the chapter that cites most, one letter after another."""

    server: Any
    path: Path
    versions: Iterator[int] = field(default_factory=lambda: itertools.count(2))
    typed: str = ""

    @classmethod
    def start(cls, bench: Bench, places: list[Place], verdicts: bool = False) -> "Typist":
        server = bench.module("lsp").Server([*bench.command, "lsp"], places[0][0].parent, bench.home(verdicts))
        [(path, _)] = Counter(path for path, _, _ in places).most_common(1)
        server.open(path)
        return cls(server, path)

    def key(self) -> float:
        """The seconds until the diagnostics tell of it."""
        version, uri = next(self.versions), self.path.as_uri()
        place = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": len(self.typed)}}
        self.typed, started = f"\\cite{{typed{version}}} ", time.perf_counter()
        change = {
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"range": place, "text": self.typed}],
        }
        self.server.notify("textDocument/didChange", change)
        if not self.server.wait(
            lambda: any(f"typed{version}`" in d["message"] for d in self.server.diagnostics.get(uri, [])), 20
        ):
            raise SystemExit("no diagnostic came")
        return time.perf_counter() - started

    def draft(self) -> None:
        """Asks for one, and does not wait for it."""
        params = {
            "command": "citance.draftAbstract",
            "arguments": [{"uri": self.path.as_uri(), "mode": "comment", "preview": True}],
        }
        self.server.replies.pop("draft", None)
        self.server._send({"id": "draft", "method": "workspace/executeCommand", "params": params})

    def status(self, name: str) -> int:
        return int(Path(f"/proc/{self.server.process.pid}/status").read_text().split(f"{name}:")[1].split()[0])

    def cpu_seconds(self) -> float:
        ticks = Path(f"/proc/{self.server.process.pid}/stat").read_text().split()[13:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def settle(self) -> None:
        before = -1.0
        while before != (before := self.cpu_seconds()):
            time.sleep(2 * PAUSE)


def hover(bench: Bench) -> Iterator[Row]:
    places, start = citations(bench), bench.module("lsp").Server
    cold = []
    for place in places[:: len(places) // (4 * REPEATS)]:
        with start([*bench.command, "lsp"], bench.thesis.parent, bench.home()) as server:
            server.open(place[0])
            cold.append(quoted(server, place)[1])
    warm, with_quotes = [], []
    for command in [[*bench.command, "lsp"], ["badness", "lsp"]]:
        with start(command, bench.thesis.parent, bench.home()) as server:
            for path in {path for path, _, _ in places}:
                server.open(path)
            time.sleep(5)
            hovers = [server.at("hover", *place) for place in places]
            times = [server.at("hover", *place)[1] for place in REPEATS * places]
            warm.append(f"{milliseconds(times)}, 95th percentile {milliseconds(times, 95)}")
            with_quotes.append(sum("\\n> " in json.dumps(hover) for hover, _ in hovers))
    work = f"Hover on the thesis, warm ({with_quotes[0]} of {len(places)} have quotes)"
    yield Row(work, warm[0], f"badness, with no quotes: {warm[1]}")
    yield Row(
        "From a server's first request until it has quotes", f"{milliseconds(cold)}, at most {1000 * max(cold):.0f}", ""
    )


def typing(bench: Bench) -> Iterator[Row]:
    places, busy = citations(bench), []
    for _ in range(REPEATS):
        typist = Typist.start(bench, places)
        with typist.server:
            typist.key()
            for _ in range(5):
                time.sleep(PAUSE)
                typist.draft()
                while "draft" not in typist.server.replies:
                    busy.append(typist.key())
                if "result" not in typist.server.replies["draft"]:
                    raise SystemExit(f"no draft: {typist.server.replies['draft']}")

    def idle(places: list[Place]) -> list[float]:
        typist = Typist.start(bench, places)
        with typist.server:
            typist.settle()
            return [typist.key() for _ in range(KEYSTROKES)]

    quiet = idle(places)
    one, ten = (idle([(write_thesis(bench, works).with_name("0.tex"), 0, 0)]) for works in (WORKS, 10 * WORKS))
    ours = f"{milliseconds(quiet)}, 95th percentile {milliseconds(quiet, 95)}"
    yield Row("Keystroke to diagnostics in the thesis", ours, f"While it indexes and drafts: {milliseconds(busy, 95)}")
    yield Row("The same with 3,000 citations", milliseconds(ten), f"With 300: {milliseconds(one)}")


def memory(bench: Bench) -> Iterator[Row]:
    places = citations(bench)
    typist, megabytes = Typist.start(bench, places, verdicts=True), []
    with typist.server:
        for place in places:
            typist.server.at("hover", *place)
        for _ in range(10):
            typist.draft()
            for _ in range(EDITS // 10):
                typist.key()
            typist.settle()
            megabytes.append(typist.status("VmRSS") // 1024)
        time.sleep(UNLOADED_SECONDS)
        before = typist.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        idle = typist.cpu_seconds() - before
        rested, peak = (typist.status(name) // 1024 for name in ("VmRSS", "VmHWM"))
    work = f"The server's memory with its models idle, after every hover, {EDITS:,} edits and ten drafts"
    loaded = f"With them loaded: {megabytes[0]} MB after a tenth of that, {megabytes[-1]} after all, at most {peak}"
    yield Row(work, f"{rested} MB", loaded)
    yield Row(f"Its CPU time in {IDLE_SECONDS} idle seconds", f"{idle:.2f} s", "")
