"""Times the first hover on a paper of 300 sentences, on one core, beside BM25 in Python over the same sentences.

Each run starts a server of its own and hovers at once, before the background pass can have prepared anything. The
first hover of a process also loads ONNX Runtime and the models; the second is on another paper of the same length.
"""

import argparse
import gzip
import importlib
import json
import math
import os
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

SENTENCES = 300
REPEATS = 15


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in gzip.open(path)]


def bm25(query: str, sentences: list[str]) -> float:
    """The seconds that ranking them takes."""
    started = time.perf_counter()
    words, *bags = (Counter(re.findall(r"\w+", text.lower())) for text in [query, *sentences])
    containing, mean = Counter(word for bag in bags for word in bag), statistics.mean(bag.total() for bag in bags)
    idf = {word: math.log((len(bags) + 1) / (containing[word] + 0.5)) for word in words}
    bags.sort(key=lambda bag: sum(idf[w] * bag[w] / (bag[w] + 0.3 + 0.9 * bag.total() / mean) for w in words))
    return time.perf_counter() - started


def write_project(folder: Path, cited: list[tuple[str, list[str]]]) -> None:
    records = [
        {"paper_id": n, "title": f"The invented title of paper {n}", "text": [c[1]]} for n, c in enumerate(cited)
    ]
    (folder / "graph.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    (folder / "citance.toml").write_text('graph = "graph.jsonl"')
    (folder / "refs.bib").write_text("".join(f"@misc{{k{r['paper_id']}, title={{{r['title']}}}}}" for r in records))
    body = "\n\n".join(f"{re.sub(r'[^A-Za-z]+', ' ', text)}\n\\cite{{k{n}}}." for n, (text, _) in enumerate(cited))
    (folder / "main.tex").write_text(
        f"\\documentclass{{article}}\\begin{{document}}{body}\\bibliography{{refs}}\\end{{document}}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citance", type=Path)
    parser.add_argument("shared", type=Path)
    args = parser.parse_args()
    sys.path.append(str(args.shared / "bench"))
    client = importlib.import_module("lsp")
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    data = args.shared / "data" / "clscisumm"
    citances = {citance["topic"]: citance["text"] for citance in read(data / "dev2016.citances.jsonl.gz")}
    citances |= {citance["topic"]: citance["text"] for citance in read(data / "test2016.citances.jsonl.gz")}
    long = (p for p in read(data / "papers.jsonl.gz") if len(p["sentences"]) >= SENTENCES and p["id"] in citances)
    cited = [(citances[paper["id"]], [s["text"] for s in paper["sentences"][:SENTENCES]]) for paper in long][:2]

    seconds: dict[str, list[float]] = {"First hover of a process": [], "First on another paper": [], "Again": []}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_project(folder, cited)
        for _ in range(REPEATS):
            with client.Server([args.citance.resolve(), "--graph", folder / "none", "lsp"], folder) as server:
                server.open(folder / "main.tex")
                for times, line in zip(seconds.values(), (1, 4, 4), strict=True):
                    hover, taken = server.at("hover", folder / "main.tex", line, 7)
                    if "\n> " not in hover["contents"]["value"]:
                        raise SystemExit(f"the hover has no quote: {hover}")
                    times.append(taken)
    seconds["BM25 in Python"] = [bm25(*cited[1]) for _ in range(REPEATS)]
    for name, times in seconds.items():
        print(f"{name}: {1000 * statistics.median(times):.0f} ms, at most {1000 * max(times):.0f}")


if __name__ == "__main__":
    main()
