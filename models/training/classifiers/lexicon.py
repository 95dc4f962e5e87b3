"""Derives the lexicon: WordNet's hierarchy, VADER's valences, and the word pairs that mark a citation."""

import argparse
import gzip
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from ..common import read_examples, through
from . import wordnet

GREATEST_VALENCE = 4
# A pair is significant if it is seen with this many cited papers, and this much more often than chance, in bits.
LEAST_PAPERS = 8
LEAST_PMI = 1.0


def stems(stemmer: list[str | Path], texts: Iterable[str]) -> dict[str, list[str]]:
    distinct = sorted(set(texts))
    return dict(zip(distinct, through(stemmer, distinct), strict=True))


def hierarchy(stemmer: list[str | Path], folder: Path) -> dict[str, Any]:
    net = wordnet.read(folder)
    ids = {synset: number for number, synset in enumerate(net.synsets_in_use())}
    senses: defaultdict[str, set[int]] = defaultdict(set)
    for word, stems_of_word in stems(stemmer, net.senses).items():
        for stem in stems_of_word:
            senses[stem].update(ids[synset] for synset in net.senses[word])
    return {
        "synsets": [{"depth": net.depth(key), "hypernyms": [ids[up] for up in net.hypernyms[key]]} for key in ids],
        "senses": {stem: sorted(synsets) for stem, synsets in senses.items() if synsets},
    }


def valences() -> dict[str, float]:
    lexicon: dict[str, float] = SentimentIntensityAnalyzer().lexicon
    return {word: valence / GREATEST_VALENCE for word, valence in lexicon.items() if word.isalpha() and word.islower()}


def citations(papers: Path, citances: Path) -> Iterator[tuple[str, str, str]]:
    """The cited paper, the citance, and a sentence that it cites."""
    texts = {(paper["id"], one["sid"]): one["text"] for paper in read_examples([papers]) for one in paper["sentences"]}
    for citance in read_examples([citances]):
        for sid in sorted({sid for answer in citance["gold"] for sid in answer["sids"]}):
            yield citance["topic"], citance["text"], texts[citance["topic"], sid]


def significant_pairs(stemmer: list[str | Path], cited: list[tuple[str, str, str]]) -> dict[str, dict[str, float]]:
    stemmed = stems(stemmer, (text for _, *texts in cited for text in texts))
    words = {text: {stem for stem in found if stem.isalpha()} for text, found in stemmed.items()}
    in_citances = Counter(stem for _, text, _ in cited for stem in words[text])
    in_sentences = Counter(stem for _, _, text in cited for stem in words[text])
    together: Counter[tuple[str, str]] = Counter()
    by_paper: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for paper, citing, sentence in cited:
        found = set(product(words[citing], words[sentence]))
        together.update(found)
        by_paper[paper] |= found
    pairs: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (a, b), papers in Counter(pair for found in by_paper.values() for pair in found).items():
        pmi = math.log2(together[a, b] * len(cited) / (in_citances[a] * in_sentences[b]))
        if papers >= LEAST_PAPERS and pmi >= LEAST_PMI:
            pairs[a][b] = round(pmi, 1)
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, required=True, help="the folder of WordNet's database files")
    parser.add_argument("--papers", type=Path, required=True, help="papers that no classifier is trained or tested on")
    parser.add_argument("--citances", type=Path, required=True, help="the citances of those papers")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("stemmer", nargs="+", help="`citance training-data stems --texts`")
    args = parser.parse_args()
    pairs = significant_pairs(args.stemmer, list(citations(args.papers, args.citances)))
    lexicon = {**hierarchy(args.stemmer, args.wordnet), "valences": valences(), "pairs": pairs}
    print(", ".join(f"{len(lexicon[name])} {name}" for name in ("synsets", "senses", "valences")), end=", ")
    print(sum(map(len, pairs.values())), "pairs")
    args.out.write_bytes(gzip.compress(json.dumps(lexicon, separators=(",", ":"), sort_keys=True).encode(), mtime=0))


if __name__ == "__main__":
    main()
