"""Trains CGSum on SSN at the published size, and exports it as OUT/cgsum, for `citance --models OUT`.

Run again on the same OUT, it resumes.
"""

import argparse
import json
import subprocess
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from . import checkpoint
from .export import export
from .model import PUBLISHED
from .train import train

# SSN.zip is not split. One paper in so many is held out, which is about the authors' share.
HELD_OUT = 22


def split(archive: Path, folder: Path) -> None:
    """Writes SSN.zip as a split download has it, with each paper's references in its record."""
    with (
        zipfile.ZipFile(archive) as ssn,
        (folder / "train.jsonl").open("w") as kept,
        (folder / "val.jsonl").open("w") as held,
    ):
        links = json.load(ssn.open("SSN/citation_relations.json"))
        for paper in map(json.loads, ssn.open("SSN/papers.SSN.jsonl")):
            paper["references"] = links.get(paper["paper_id"], {}).get("references", [])
            print(json.dumps(paper), file=kept if zlib.crc32(paper["paper_id"].encode()) % HELD_OUT else held)


def write_examples(citance: str, papers: Path, graph: Path, hops: int, tokens: int, out: Path) -> None:
    command = [citance, "training-data", "cgsum", "--ssn", f"--papers={papers}", f"--graph-file={graph}"]
    partial = out.with_suffix(".partial")
    with partial.open("w") as examples:
        done = subprocess.run([*command, f"--hops={hops}", f"--source-tokens={tokens}"], stdout=examples)
    # The status is 1 if it skipped a record, which it has then named.
    if done.returncode not in (0, 1):
        raise SystemExit(done.returncode)
    partial.replace(out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ssn", type=Path, help="SSN.zip, or the folder of a split with train.jsonl and val.jsonl")
    parser.add_argument("out", type=Path)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--hops", type=int, choices=[1, 2], default=1)
    parser.add_argument("--set", type=json.loads, default={}, metavar="JSON", help="other sizes for a new model")
    parser.add_argument("--citance", default="citance", help="the program that makes the examples")
    args = parser.parse_args()
    config = replace(PUBLISHED, n_hop=args.hops, **args.set)
    work = args.out / "training"
    work.mkdir(parents=True, exist_ok=True)
    examples = {part: work / f"{part}-examples.jsonl" for part in ("train", "val")}
    if not examples["val"].exists():
        papers = args.ssn if args.ssn.is_dir() else work
        if papers == work:
            split(args.ssn, work)
        for part, out in examples.items():
            # Neighbours are training papers alone, so that no held-out abstract is ever read.
            graph = papers / "train.jsonl"
            write_examples(args.citance, papers / f"{part}.jsonl", graph, args.hops, config.max_enc_steps, out)
    train(work, config, [examples["train"]], [examples["val"]], args.minutes, args.workers)
    export(checkpoint.load(work / "checkpoint.pt")[0], work / "vocab", args.out / "cgsum")


if __name__ == "__main__":
    main()
