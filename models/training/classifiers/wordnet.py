"""Reads the words and the hierarchy from WordNet's database files, in the format of wndb(5WN)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
HYPERNYM_POINTERS = ("@", "@i")

Key = tuple[str, str]
"""A synset's part of speech and its offset in that part's file."""


@dataclass
class WordNet:
    hypernyms: dict[Key, list[Key]]
    senses: dict[str, set[Key]]
    """Of single words alone, irregular forms included."""

    def depth(self, synset: Key, below: frozenset[Key] = frozenset()) -> int:
        """The number of synsets on the longest way up. `below` guards against the cycle among the verbs."""
        above = (hypernym for hypernym in self.hypernyms[synset] if hypernym not in below)
        return 1 + max((self.depth(hypernym, below | {synset}) for hypernym in above), default=0)

    def synsets_in_use(self) -> list[Key]:
        """The words' senses and all that is above them."""
        found: set[Key] = set()
        level = set().union(*self.senses.values())
        while level:
            found |= level
            level = {hypernym for synset in level for hypernym in self.hypernyms[synset]} - found
        return sorted(found)


def records(path: Path) -> Iterator[list[str]]:
    """The fields of each line. The indented lines at the top are the licence."""
    return (line.split() for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


def read(folder: Path) -> WordNet:
    hypernyms: dict[Key, list[Key]] = {}
    senses: defaultdict[str, set[Key]] = defaultdict(set)
    for part in PARTS_OF_SPEECH:
        for offset, _, _, word_count, *fields in records(folder / f"data.{part}"):
            count, *pointers = fields[2 * int(word_count, 16) :]
            links = zip(pointers[: 4 * int(count) : 4], pointers[1::4], strict=False)
            hypernyms[part, offset] = [(part, target) for kind, target in links if kind in HYPERNYM_POINTERS]
        offsets = {word: fields[-int(count) :] for word, _, count, *fields in records(folder / f"index.{part}")}
        for form, *words in [*([word, word] for word in offsets), *records(folder / f"{part}.exc")]:
            if form.isalpha():
                senses[form].update((part, offset) for word in words for offset in offsets.get(word, []))
    return WordNet(hypernyms, senses)
