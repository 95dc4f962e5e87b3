"""Prints SSN records with all the neighbours that a corpus knows of, as SSN records again.

`inferred_references` join `references`, and each work of a `bibliography` becomes a paper that has only a title.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from ..common import read_examples

Record = dict[str, Any]

# The salience gate keeps eight neighbours, so a few more are enough for it to learn to choose.
TITLES = 12


def title_only(paper: Record) -> list[Record]:
    titles = [work["title"] for work in paper.get("bibliography", []) if work.get("title")][:TITLES]
    return [{"paper_id": f"{paper['paper_id']}/{number}", "title": title} for number, title in enumerate(titles)]


def with_all_references(paper: Record) -> Record:
    more = [*paper.get("inferred_references", []), *(work["paper_id"] for work in title_only(paper))]
    return paper | {"references": [*paper["references"], *more], "bibliography": None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("print", choices=["papers", "titles"])
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    for paper in read_examples(args.files):
        for record in title_only(paper) if args.print == "titles" else [with_all_references(paper)]:
            print(json.dumps(record))


if __name__ == "__main__":
    main()
