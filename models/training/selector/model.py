"""The network. It passes messages between a paper's sentences and the words and word pairs that stand in them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

# The title, and each `Part` of src/drafting/document.rs.
PARTS = 9
# The abstract is asked whether it has a word at least once, at least twice, and so on up to these.
WORD_REPEATS, PAIR_REPEATS = 12, 2
WORD_SIZE, PAIR_SIZE, TAG_SIZE = 32, 12, 16
WIDTH, SENTENCE_WIDTH, MESSAGE, CUES = 64, 64, 16, 8
DROPOUT = 0.15


class Features(NamedTuple):
    """As in src/drafting/selector/features.rs, but `words`, `pairs` and `tags` are rows of their tables."""

    words: Tensor
    shapes: Tensor
    pairs: Tensor
    pair_words: Tensor
    token_pairs: Tensor
    token_sentences: Tensor
    parts: Tensor
    tags: Tensor


class Forecast(NamedTuple):
    """Logits of each word's and pair's repeats in the abstract, and of each sentence's overlap and place."""

    word_chances: Tensor
    pair_chances: Tensor
    scores: Tensor
    places: Tensor


def total(values: Tensor, groups: Tensor, like: Tensor) -> Tensor:
    """The sum of the rows in each group. There are as many groups as `like` has rows."""
    zeros = values.new_zeros(like.shape[0], values.shape[1])
    if torch.jit.is_tracing():  # type: ignore[attr-defined, no-untyped-call]
        # The faster `index_add` is exported as an assignment, which loses all but one row of a group.
        return zeros.scatter_add(0, groups[:, None].expand_as(values), values)
    return zeros.index_add(0, groups, values)


def layers(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Table(nn.Module):
    """Embeddings. Row 0 stands for all that has no row of its own."""

    def __init__(self, rows: int, size: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.02 * torch.randn(rows, size))

    def forward(self, rows: Tensor) -> Tensor:
        if self.training:
            rows = rows * (torch.rand(rows.shape) > DROPOUT)
        return functional.embedding(rows, self.weight).float()


class Selector(nn.Module):
    rarity: Tensor

    def __init__(self, rarity: Tensor, pairs: int, tags: int) -> None:
        """`rarity` is each known word's inverse document frequency."""
        super().__init__()
        self.register_buffer("rarity", rarity)
        self.words, self.pairs, self.tags = (
            Table(len(rarity), WORD_SIZE),
            Table(pairs, PAIR_SIZE),
            Table(tags, TAG_SIZE),
        )
        counts = PARTS + 1
        self.read_word = nn.Linear(WORD_SIZE + 5 + counts + PARTS, WIDTH)
        self.read_pair = nn.Linear(PAIR_SIZE + counts, MESSAGE)
        self.halves = nn.Linear(WIDTH, 2 * MESSAGE)
        self.read_sentence = nn.Linear(WIDTH + MESSAGE + TAG_SIZE + PARTS + 1, SENTENCE_WIDTH)
        self.context = nn.ModuleList(
            nn.Conv1d(SENTENCE_WIDTH, SENTENCE_WIDTH, 3, padding=d, dilation=d) for d in (1, 2)
        )
        self.cues = nn.Linear(SENTENCE_WIDTH, CUES)
        self.read_cues = nn.Linear(2 * CUES, SENTENCE_WIDTH)
        self.message = nn.Linear(SENTENCE_WIDTH, MESSAGE)
        self.reread_word = nn.Linear(WIDTH + MESSAGE, WIDTH)
        self.reread_sentence = layers(WIDTH + SENTENCE_WIDTH, SENTENCE_WIDTH, 2)
        self.word_output = layers(WIDTH, WIDTH, WORD_REPEATS)
        self.halves_again = nn.Linear(WIDTH, 2 * MESSAGE)
        self.pair_output = layers(3 * MESSAGE, 2 * MESSAGE, PAIR_REPEATS)

    def forward(self, *inputs: Tensor) -> Forecast:
        paper = Features(*inputs)
        first, second = paper.pair_words.unbind(1)
        token_words = second.index_select(0, paper.token_pairs)
        parts = functional.one_hot(paper.parts, PARTS).float()
        token_parts = parts.index_select(0, paper.token_sentences)
        lengths = total(token_parts, paper.token_sentences, parts).sum(1, keepdim=True)

        def by_sentence(values: Tensor, rows: Tensor) -> Tensor:
            return total(values.index_select(0, rows), paper.token_sentences, parts) / (lengths + 5)

        def by_pair(values: Tensor) -> Tensor:
            a, b = values.chunk(2, 1)
            return a.index_select(0, first) + b.index_select(0, second)

        def logarithms(counts: Tensor) -> Tensor:
            return torch.cat([counts, counts.sum(1, keepdim=True)], 1).log1p()

        # A word is known by what it is, and by how often each part of the paper has it.
        pair_counts = total(token_parts, paper.token_pairs, paper.pairs)
        word_counts = total(pair_counts, second, paper.words)
        sizes = (token_parts.sum(0).log1p() / 8).expand_as(word_counts)
        known = [self.words(paper.words), self.rarity[paper.words, None], paper.shapes, logarithms(word_counts), sizes]
        words = self.read_word(torch.cat(known, 1)).relu()
        pairs = self.read_pair(torch.cat([self.pairs(paper.pairs), logarithms(pair_counts)], 1))
        pairs = (pairs + by_pair(self.halves(words))).relu()

        # A sentence is known by its words, its place, the cues that come before and after it, and its neighbours.
        own = [by_sentence(words, token_words), by_sentence(pairs, paper.token_pairs), self.tags(paper.tags).sum(1)]
        sentences = self.read_sentence(torch.cat([*own, parts, lengths / 30], 1)).relu()
        cues = (self.cues(sentences) - 2).sigmoid()
        so_far = cues.cumsum(0)
        sentences = sentences + self.read_cues(torch.cat([so_far - cues, so_far[-1:] - so_far], 1).log1p())
        for convolution in self.context:
            sentences = sentences + convolution(sentences.T[None])[0].T.relu()

        # Each word and pair then learns what kind of sentences it stands in.
        messages = functional.softplus(self.message(sentences)).index_select(0, paper.token_sentences)
        to_pairs = total(messages, paper.token_pairs, paper.pairs)
        to_words = total(to_pairs, second, paper.words)
        words = words + self.reread_word(torch.cat([words, to_words.log1p()], 1)).relu()
        pairs = torch.cat([pairs, to_pairs.log1p(), by_pair(self.halves_again(words))], 1)
        scores, places = self.reread_sentence(torch.cat([by_sentence(words, token_words), sentences], 1)).unbind(1)
        return Forecast(self.word_output(words), self.pair_output(pairs), scores, places)
