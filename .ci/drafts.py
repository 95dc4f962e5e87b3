"""Scores the drafts with the shared scorer, and fails if the default drops below its record or is not sound.

The checks of soundness share no code with the product's own filters: they find each drafted sentence in the paper.
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import ratchet
from ratchet import Figure
from rouge_score.rouge_scorer import RougeScorer

MODELS = Path(__file__).parent.parent / "models"
# The words asked for.
CORPORA = {"acl-graph": 110, "pmlr": 165, "biomed": 205, "trials": 270}
ROUGE_NOISE = 0.2
MOST_DANGLING = 0.02

POINTER = re.compile(
    r"\b(?:Sec(?:tion|t?\.)|Chapter|Appendix|Table|Fig(?:ure|\.)?|Theorem|Lemma|Eq(?:uation|n?\.)|Algorithm)s?"
    r" ?\(?(?:\d|[A-Z]\b)"
    r"|\b(?:[Tt]his|next|previous|last|following) (?:section|chapter|table|figure)\b"
    r"|\b(?:rest|remainder) of th\w+ paper|\b(?:see|described|mentioned|discussed|shown) (?:above|below)\b"
    r"|\bas follows\b|\bet al\b|\[[1-9]\d*(?:, ?\d+)*\]|\([A-Z][a-z]+[^()]*, (?:19|20)\d\d[a-z]?\)"
)
# An opening that refers back, unless it is to the paper itself or is the "it" of "it is known that".
ANAPHOR = re.compile(
    r"(?!.{0,12}\bthis (?:\S+ ){0,3}?(?:paper|work|study|article|trial|research|report|note|review|project|manuscript))"
    r"(?!it .{0,50}\b(?:that|to|whether|how)\b)"
    r"(?:(?:\w+ )?(?:this|these|such)|it|its|they|their|he|she|those|both|the (?:latter|former)|another|however|but"
    r"|thus|therefore|hence|moreover|furthermore|instead|also|in (?:contrast|addition,)|for (?:example|instance)"
    r"|[^;]{1,80}, however,)(?!\w)",
    re.IGNORECASE,
)
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
FIGURE = re.compile(r"\d+\.\d+|\d{2,}")

Paper = dict[str, Any]


def dangling(draft: str, paper: Paper) -> Iterator[str]:
    """The pointers in a draft, and its sentences that refer back to one that it does not have before them."""
    yield from POINTER.findall(draft)
    body = [set(re.findall(r"\w+", sentence.lower())) for section in paper["text"] for sentence in section]
    previous = -2
    for sentence in re.split(r"(?:(?<=[.?!])|(?<=\.”))(?<!\b[A-Z]\.)(?<!\b[ei]\.[ge]\.)(?<!\bvs\.) (?=[A-Z])", draft):
        words = set(re.findall(r"\w+", sentence.lower()))
        source = max(range(len(body)), key=lambda number: len(words & body[number]) / (len(words | body[number]) or 1))
        if ANAPHOR.match(sentence) and source - previous not in (0, 1):
            yield sentence
        previous = source


def invented(draft: str, paper: Paper) -> set[str]:
    return set(NUMBER.findall(draft)) - set(NUMBER.findall(" ".join(s for section in paper["text"] for s in section)))


def gives_figures(draft: str, paper: Paper) -> bool | None:
    """Whether it has two of the figures in the results of the true abstract, if those have four."""
    results = " ".join(it["text"] for it in paper.get("abstract_sentences") or [] if it["role"] == "result")
    true = {*FIGURE.findall(results)} - {"95", "0.05", "0.01", "0.001"}
    return len(true & {*FIGURE.findall(draft)}) >= 2 if len(true) >= 4 else None


def check_the_checks() -> None:
    paper = {"text": [["Moss dries in 3 days.", "Ferns wilt.", "They die, as Table 2 shows."]]}
    assert len([*dangling("Moss dries in 3 days. They die, as Table 2 shows.", paper)]) == 2
    assert not any(dangling("Ferns wilt. They die.", paper))
    assert invented("Moss dries in 3 or 3.2 days.", paper) == {"3.2"}


@dataclass
class Variant:
    name: str
    options: tuple[str, ...] = ()
    has_graph: bool = True
    # Settings that replace those of CGSum's checkpoint.
    settings: dict[str, float] | None = None


DEFAULT = Variant("Default")
FREE = ("--model=cgsum",)
# The default without the graph, and without CGSum.
ABLATIONS = [Variant("Default, no graph", has_graph=False), Variant("Selector alone", ("--model=selector",))]
TABLE = [
    DEFAULT,
    *ABLATIONS,
    Variant("Free, one hop", (*FREE, "--hops=1")),
    Variant("Free, two hops", (*FREE, "--hops=2")),
    Variant("Free, no graph", FREE, has_graph=False),
    Variant("Free, no neighbour selection", FREE, settings={"sample_num": 32}),
    Variant("Free, no ROUGE credit", FREE, settings={"constant_weight": 0}),
]


@dataclass
class Evaluation:
    citance: Path
    shared: Path
    split: str
    scratch: Path
    # By variant and corpus.
    drafts: dict[tuple[str, str], list[tuple[str, Paper]]] = field(default_factory=dict)

    def convert(self, run: Path, variant: Variant) -> Path:
        folder = self.scratch / variant.name
        files = [run.resolve() / "checkpoint.pt", run.resolve() / "vocab", folder / "cgsum"]
        export = [sys.executable, "-m", "training.cgsum.export", "--set", json.dumps(variant.settings or {})]
        subprocess.run([*export, *files], cwd=MODELS, check=True)
        return folder

    def score(self, corpus: str, variant: Variant, models: Path | None) -> dict[str, float]:
        data = self.shared / "data" / corpus
        gold, predictions = data / f"{self.split}.jsonl.gz", self.scratch / f"{corpus}.jsonl"
        graphs = [path for path in sorted(data.glob("*.jsonl.gz")) if variant.has_graph and "citances" not in path.name]
        asked = CORPORA[corpus]
        command = [str(self.citance), f"--graph={self.scratch / 'empty'}", *([f"--models={models}"] if models else [])]
        command += ["eval", "abstracts", f"--papers={gold}", f"--words={asked}", *variant.options]
        # A paper that gets no draft makes the status 1, and scores 0.
        done = subprocess.run([*command, *(f"--graph-file={path}" for path in graphs)], stdout=subprocess.PIPE)
        if done.returncode not in (0, 1):
            done.check_returncode()
        predictions.write_bytes(done.stdout)
        scorer = self.shared / "eval" / "score_rouge.py"
        scores: dict[str, float] = json.loads(
            subprocess.check_output([sys.executable, "-B", scorer, gold, predictions])
        )
        with gzip.open(gold, "rt", encoding="utf-8") as lines:
            papers = {paper["paper_id"]: paper for paper in map(json.loads, lines)}
        drafts = [(line["summary"], papers[line["paper_id"]]) for line in map(json.loads, done.stdout.splitlines())]
        self.drafts[variant.name, corpus] = drafts
        given = [it for draft in drafts if (it := gives_figures(*draft)) is not None]
        if given:
            print(f"{corpus}: {sum(given)} of {len(given)} drafts give two figures of the true abstract's results")
            scores["figures"] = sum(given) / len(given)
        return scores | {
            "dangling": sum(any(dangling(*draft)) for draft in drafts),
            "invented": sum(bool(invented(*draft)) for draft in drafts),
            "off_length": sum(abs(len(text.split()) - asked) > asked / 10 for text, _ in drafts),
        }

    def effect(self, corpus: str, without: Variant) -> str:
        """The default's gain in ROUGE-1 over a variant, with a 95% interval from a bootstrap over the papers."""
        scorer = RougeScorer(["rouge1"], use_stemmer=True)

        def rouge(draft: str, paper: Paper) -> float:
            true = paper["abstract"]
            return 100 * float(
                scorer.score(true if isinstance(true, str) else " ".join(true), draft)["rouge1"].fmeasure
            )

        pairs = [*zip(self.drafts[DEFAULT.name, corpus], self.drafts[without.name, corpus], strict=True)]
        gains = np.array([rouge(*ours) - rouge(*other) for ours, other in pairs])
        low, high = np.quantile(np.random.default_rng(13).choice(gains, (10_000, len(gains))).mean(1), [0.025, 0.975])
        changed = sum(ours[0] != other[0] for ours, other in pairs)
        return f"{gains.mean():+.2f} ({low:+.2f} to {high:+.2f}); {changed} of {len(gains)} differ"


def figures(scores: dict[str, dict[str, float]]) -> Iterator[Figure]:
    for corpus, found in scores.items():
        for measure in ("rouge1", "rouge2", "rougeLsum"):
            yield Figure(f"{corpus}: {measure}", found[measure], ROUGE_NOISE)
        if "figures" in found:
            yield Figure(f"{corpus}: gives the figures", found["figures"], 0.03)


def unsound(scores: dict[str, dict[str, float]]) -> Iterator[str]:
    for corpus, found in scores.items():
        if found["dangling"] > MOST_DANGLING * found["papers"]:
            yield f"{corpus}: {found['dangling']} drafts have a dangling pointer"
        if found["invented"]:
            yield f"{corpus}: {found['invented']} drafts have an invented number"


def main() -> None:
    parser = ratchet.parser(__doc__)
    parser.add_argument("--split", choices=["test", "val"], default="test")
    parser.add_argument("--table", type=Path, metavar="RUN", help="score all variants of the CGSum trained in RUN")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--effects", action="store_true", help="print what CGSum and the graph add, with intervals")
    args = parser.parse_args()
    check_the_checks()
    cell = "{rouge1:.1f}/{rouge2:.1f}/{rougeLsum:.1f} ({words})"
    print("ROUGE-1/2/Lsum (mean words), and the drafts with each fault in each corpus\n")
    print(
        "| |",
        " | ".join([*CORPORA, "Dangling", "Invented number", "Length off"]),
        "|\n" + "| --- " * (len(CORPORA) + 4) + "|",
    )
    missed: list[str] = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        evaluation = Evaluation(args.citance, args.shared, args.split, Path(scratch))
        for variant in TABLE if args.table else [DEFAULT, *(ABLATIONS if args.effects else [])]:
            models = evaluation.convert(args.table, variant) if args.table else None
            jobs = {corpus: pool.submit(evaluation.score, corpus, variant, models) for corpus in CORPORA}
            scores = {corpus: job.result() for corpus, job in jobs.items()}
            faults = (
                ", ".join(str(s[fault]) for s in scores.values()) for fault in ("dangling", "invented", "off_length")
            )
            print(
                "|", " | ".join([variant.name, *(cell.format(**s) for s in scores.values()), *faults]), "|", flush=True
            )
            if variant is DEFAULT:
                missed += unsound(scores)
                # The records are those of the built-in weights on the test papers.
                if args.split == "test" and not args.table:
                    missed += ratchet.hold("drafts", figures(scores), args.record)
        for variant in ABLATIONS if args.effects else []:
            print(f"| Gain over: {variant.name} |", " | ".join(evaluation.effect(it, variant) for it in CORPORA), "|")
    sys.exit("\n".join(missed) or 0)


if __name__ == "__main__":
    main()
