"""Prints the table of docs/speed.md. It needs Linux, GNU time, a quiet machine, and `pip install badness pypdfium2`."""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cgsum
import commands
import compiling
import editing
import extraction
import hover
import reading
import ssn
import unread
from harness import REPEATS, Bench, Row, growth, median, run


def bibliography(bench: Bench) -> Iterator[Row]:
    measure = bench.module("big_bib").measure
    ours, theirs = measure([bench.citance, "lsp"], bench.home()), measure(["badness", "lsp"])
    for name, key, unit in [
        ("ready", "ready_s", "s"),
        ("memory", "peak_mb", "MB"),
        ("completion", "completion_ms", "ms"),
    ]:
        reference = f"badness: {theirs[key]} {unit}, {theirs[key] / ours[key]:.1f} times as much"
        yield Row(f"80,000 entries: {name}", f"{ours[key]} {unit}", reference)
    folder = bench.folder()
    bench.module("big_bib").write_project(folder)
    [file] = folder.glob("*.bib")
    text, runs = file.read_text(), []
    for copies in (1, 3):
        file.write_text("".join(re.sub(r"(?m)^(@\w+\{)", rf"\1{'x' * copy}", text) for copy in range(copies)))
        runs.append(median([run([bench.citance, "cites", folder / "main.tex"], bench.home()) for _ in range(REPEATS)]))
    yield Row("`cites` with 80,000 entries", str(runs[0]), f"Three times the entries: {growth(*runs)}")


PARTS = {
    "verdicts": reading.throughput,
    "verdicts-check": reading.check,
    "bibliography": bibliography,
    "cgsum": cgsum.rows,
    "draft": commands.draft,
    "first-hover": hover.rows,
    "hover": editing.hover,
    "unread": unread.rows,
    "typing": editing.typing,
    "check": commands.check,
    "scale": commands.scale,
    "memory": editing.memory,
    "pdfs": extraction.rows,
    "ssn": ssn.rows,
    "build": compiling.rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citance", type=Path, help="a release build")
    parser.add_argument("shared", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="cuda needs onnxruntime-gpu")
    args = parser.parse_args()
    print("| Work | Citance | In the same run |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.citance.resolve(), args.shared.resolve(), Path(scratch), args.device)
        for row in (row for part in args.only for row in PARTS[part](bench)):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
