"""Whole commands, start-up included. The baseline is `cites`, which reads the manuscript and runs no model."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from harness import REPEATS, Bench, Row, Run, growth, median, run

WORKS = 30
CITANCES_PER_WORK = 10
SENTENCES_PER_CITANCE = 7
CITANCES_PER_CHAPTER = 50


def cold(bench: Bench, *arguments: str | Path) -> Run:
    return median([run([*bench.command, *arguments], bench.home()) for _ in range(REPEATS)])


def reading(bench: Bench, root: Path) -> str:
    return f"`cites`: {cold(bench, 'cites', root).seconds:.2f} s"


def draft(bench: Bench) -> Iterator[Row]:
    paper = bench.shared / "manuscripts/acl-semeval2014-natbib/semeval2014.tex"
    for name, root in [("a paper", paper), ("the thesis", bench.thesis)]:
        yield Row(f"A draft of {name}", f"{cold(bench, 'abstract', root).seconds:.2f} s", reading(bench, root))


def check(bench: Bench) -> Iterator[Row]:
    home, command = bench.home(), [*bench.command, "check", bench.thesis]
    run(command, home)
    seconds = cold(bench, "check", bench.thesis).seconds, median([run(command, home) for _ in range(REPEATS)]).seconds
    yield Row("`check` on the thesis", "{:.2f} s cold, {:.2f} s warm".format(*seconds), reading(bench, bench.thesis))


def write_thesis(bench: Bench, works: int) -> Path:
    """No sentence and no cited paper comes twice, so that a cache cannot flatter the longer thesis."""
    papers = [paper for paper in bench.records("acl-graph/train") if paper["title"] and paper["text"]]
    prose = (re.sub(r"[^A-Za-z,]+", " ", s).strip() for paper in papers for section in paper["text"] for s in section)
    folder, body, entries = bench.folder(), [], []
    for number, paper in enumerate(papers[:works]):
        title = re.sub(r"[{}\\$%]", "", paper["title"])
        entries.append(f"@misc{{k{number}, title = {{{title}}}, year = {{{paper.get('year')}}}}}")
        for _ in range(CITANCES_PER_WORK):
            body.append(". ".join(itertools.islice(prose, SENTENCES_PER_CITANCE)) + f"~\\cite{{k{number}}}.\n")
    (folder / "refs.bib").write_text("\n".join(entries))
    chapters = [*itertools.batched(body, CITANCES_PER_CHAPTER)]
    for number, chapter in enumerate(chapters):
        (folder / f"{number}.tex").write_text("\n".join(chapter))
    inputs = (f"\\input{{{number}}}" for number in range(len(chapters)))
    lines = [r"\documentclass{report}\begin{document}", *inputs, r"\bibliography{refs}\end{document}"]
    (folder / "main.tex").write_text("\n".join(lines))
    return folder / "main.tex"


def scale(bench: Bench) -> Iterator[Row]:
    roots = [write_thesis(bench, works) for works in (WORKS, 10 * WORKS)]
    for command in ["check", "abstract"]:
        one, ten = (cold(bench, command, root) for root in roots)
        yield Row(
            f"`{command}` on {10 * WORKS * CITANCES_PER_WORK:,} citations", growth(one, ten), f"A tenth of it: {one}"
        )
