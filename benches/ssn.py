"""SSN's import beside Python's reading of it, and searches of that store beside plain BM25 on the same index.

The archives are made by the shared make_ssn.py. With their stores they take about 5 GB.
"""

import json
import random
import re
import sqlite3
import sys
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from harness import KEPT, Bench, Row, Run, growth, milliseconds, run

PAPERS = 140_799
QUERIES = 100


def read_in_python(archive: Path) -> float:
    started = time.perf_counter()
    with zipfile.ZipFile(archive) as files:
        for line in files.open("SSN/papers.SSN.jsonl"):
            json.loads(line)
        json.load(files.open("SSN/citation_relations.json"))
    return time.perf_counter() - started


def archive_of(bench: Bench, papers: int) -> Path:
    archive = KEPT / f"ssn-{papers}.zip"
    if not zipfile.is_zipfile(archive):
        KEPT.mkdir(parents=True, exist_ok=True)
        run([sys.executable, "-B", bench.shared / "bench" / "make_ssn.py", archive, str(papers)])
    return archive


def plain_search(store: Path, query: str) -> float:
    expression = " OR ".join(f'"{word}"' for word in re.findall(r"[a-z]+", query.lower()))
    connection, started = sqlite3.connect(store), time.perf_counter()
    connection.execute("SELECT rowid FROM heads(?) ORDER BY rank LIMIT 10", [expression]).fetchall()
    return time.perf_counter() - started


def rows(bench: Bench) -> Iterator[Row]:
    def imported(papers: int) -> tuple[Run, Path]:
        store = bench.folder() / "store"
        return run([bench.citance, "--graph", store, "graph", "import", archive_of(bench, papers)], bench.home()), store

    (tenth, _), (whole, store) = imported(PAPERS // 10), imported(PAPERS)
    ours, python = f"{whole}; a store of {store.stat().st_size / 1e9:.1f} GB", read_in_python(archive_of(bench, PAPERS))
    reference = f"Python's unzip and parse: {python:.1f} s. Against a tenth: {growth(tenth, whole)}"
    yield Row("SSN's import, with its index", ours, reference)

    citances = random.Random(13).sample([row["text"] for row in bench.records("clscisumm/weak")], QUERIES)
    words = [" ".join(re.findall(r"\b[a-z]{5,}\b", citance)[:3]) or citance for citance in citances]
    home = bench.home()
    for name, queries in ("three words", words), ("a sentence", citances):
        times = [run([bench.citance, "--graph", store, "search", "--", query], home).seconds for query in queries]
        theirs = [plain_search(store, query) for query in queries]
        ours, reference = (f"{milliseconds(it)}, 95th percentile {milliseconds(it, 95)}" for it in (times, theirs))
        yield Row(f"`search` of that store for {name}", ours, f"One BM25 query in Python's SQLite: {reference}")
