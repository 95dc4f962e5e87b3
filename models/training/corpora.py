"""The labelled citations of several corpora, in the two forms that `citance eval` reads."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .common import read_examples

Record = dict[str, Any]

# A wrong paper is the one whose title is most like the right one's among so many drawn from its corpus.
BIOMED_DRAWS = 10


@dataclass(frozen=True)
class Paper:
    id: str
    title: str
    abstract: tuple[str, ...]
    body: tuple[str, ...] = ()

    def without_body(self) -> "Paper":
        return replace(self, body=())

    def title_alone(self) -> "Paper":
        return replace(self, abstract=(), body=())


@dataclass(frozen=True)
class Pair:
    sentence: str
    marker: str | None
    paper: Paper
    # The paper that the sentence really cites.
    cited: str
    is_supported: bool = True

    def record(self) -> Record:
        passages = [*self.paper.abstract, *self.paper.body]
        return {
            "id": 0,
            "sentence": self.sentence,
            "marker": self.marker,
            "title": self.paper.title,
            "passages": passages,
        }


def swapped(pairs: list[Pair], draws: int = 1) -> list[Pair]:
    """Each sentence with the paper of another of the pairs."""
    generator, papers = random.Random(13), list({pair.paper.id: pair.paper for pair in pairs}.values())

    def wrong(right: Paper) -> Paper:
        drawn = [paper for paper in generator.sample(papers, draws + 1) if paper.id != right.id][:draws]
        return max(drawn, key=lambda paper: len({*paper.title.lower().split()} & {*right.title.lower().split()}))

    return [replace(pair, paper=wrong(pair.paper), is_supported=False) for pair in pairs]


def first_author(paper: Record) -> str | None:
    return next((name.split(",")[0].split()[-1] for name in paper.get("authors", []) if name.strip()), None)


@dataclass
class Corpora:
    folder: Path

    def read(self, *names: str) -> list[Record]:
        return list(read_examples(self.folder / f"{name}.jsonl.gz" for name in names))

    def clscisumm(self, *parts: str) -> list[Pair]:
        citances = self.read(*(f"clscisumm/{part}.citances" for part in parts))
        return list(self.linguistics(citances, "papers", {}))

    def weak(self, papers: int, each: int) -> list[Pair]:
        """Some citances of some of the papers whose spans were marked by a program. Only who cites whom is used."""
        known = self.read("acl-graph/train", "acl-graph/context")
        markers = {paper["paper_id"]: author for paper in known if (author := first_author(paper))}
        by_paper: dict[str, list[Record]] = {}
        for citance in self.read("clscisumm/weak"):
            if citance["topic"] in markers:
                by_paper.setdefault(citance["topic"], []).append(citance)
        chosen = random.Random(13).sample(sorted(by_paper), papers)
        return list(self.linguistics((c for topic in chosen for c in by_paper[topic][:each]), "weak-papers", markers))

    def linguistics(self, citances: Iterable[Record], file: str, markers: dict[str, str]) -> Iterator[Pair]:
        def paper(record: Record) -> Paper:
            texts = [(s["section"] == "Abstract", s["text"]) for s in record["sentences"] if s["section"] != "Title"]
            abstract, body = (tuple(text for part, text in texts if part == wanted) for wanted in (True, False))
            return Paper(record["id"], record["title"] or "", abstract, body)

        papers = {record["id"]: paper(record) for record in self.read(f"clscisumm/{file}")}
        for citance in citances:
            topic = citance["topic"]
            yield Pair(citance["text"], citance["marker"] or markers.get(topic), papers[topic], topic)

    def biomed(self, *splits: str) -> list[Pair]:
        """The splits are those of the citing papers."""
        papers = {paper["paper_id"]: paper for paper in self.read("biomed/train", "biomed/val", "biomed/test")}

        def pair(sentence: str, cited: Record) -> Pair:
            body = tuple(text for section in cited["text"] for text in section)
            paper = Paper(cited["paper_id"], cited["title"], (cited["abstract"],), body)
            return Pair(sentence, first_author(cited), paper, paper.id)

        citances = (citance for citance in self.read("biomed/citances") if citance["split"] in splits)
        return [pair(citance["sentence"], papers[citance["cited_id"]]) for citance in citances]

    def scifact(self, part: str) -> Iterator[Pair]:
        """A claim is unsupported where the abstract that it cites says nothing of it. Contradictions are left out."""
        papers = {paper["doc_id"]: paper for paper in self.read("scifact/corpus")}
        for claim in self.read(f"scifact/claims_{part}"):
            for cited in claim["cited_doc_ids"]:
                labels = {found["label"] for found in claim["evidence"].get(str(cited), [])}
                if "CONTRADICT" not in labels:
                    paper = Paper(str(cited), papers[cited]["title"], tuple(papers[cited]["abstract"]))
                    yield Pair(claim["claim"], None, paper, paper.id, bool(labels))

    def citation_integrity(self, part: str) -> Iterator[Pair]:
        """Accurate citations against irrelevant ones."""
        for row in self.read(f"citation-integrity/{part}"):
            if row["label"] != "NOT_ACCURATE":
                paper = Paper(f"integrity-{row['cited_paper']}", "", tuple(row["passages"]))
                yield Pair(row["sentence"], None, paper, paper.id, row["label"] == "ACCURATE")

    def reference_errors(self) -> Iterator[Pair]:
        """`FULL` against `NONE`. Where there is no abstract, the title is all there is."""
        for row in self.read("reference-errors/pairs"):
            if row["label"] != "PARTIAL":
                paper = Paper(str(row["id"]), "", (row["cited_title"], row["cited_abstract"] or ""))
                yield Pair(row["sentence"], None, paper, paper.id, row["label"] == "FULL")

    def scifact_rationales(self, part: str) -> tuple[list[Record], list[Record]]:
        """Papers and citances in CL-SciSumm's form. A claim's rationales together are its reference span."""
        citances = [
            {"topic": topic, "citance": claim["id"], "citing": claim["id"], "text": claim["claim"]}
            | {"gold": [{"annotator": None, "sids": sorted({sid for one in found for sid in one["sentences"]})}]}
            for claim in self.read(f"scifact/claims_{part}")
            for topic, found in claim["evidence"].items()
        ]
        topics = {citance["topic"] for citance in citances}
        papers = [
            {"id": str(paper["doc_id"]), "title": paper["title"]}
            | {"sentences": [{"sid": n, "section": "Abstract", "text": t} for n, t in enumerate(paper["abstract"])]}
            for paper in self.read("scifact/corpus")
            if str(paper["doc_id"]) in topics
        ]
        return papers, sorted(citances, key=lambda citance: citance["topic"])
