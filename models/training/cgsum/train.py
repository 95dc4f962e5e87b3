"""Trains CGSum until it has had the given minutes in all. Run again on the same folder, it resumes.

On the CPU the minutes are CPU time, and each worker is a process that updates the shared weights without locks
(Hogwild: Recht, Ré, Wright and Niu, 2011). The decoder's small steps gain nothing from threads.
"""

import argparse
import json
import multiprocessing
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from ..common import read_examples
from ..teacher import Teacher
from . import checkpoint
from .examples import Example, batches, count_words, read_words
from .loss import losses
from .model import PUBLISHED, CGSum, Config

BATCH = 8
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.02
EMBEDDING_SCALE = 0.3
STEPS_PER_SAVE = 50
STEPS_PER_VALIDATION = 1000
SEED = 13


@dataclass
class Run:
    model: CGSum
    examples: list[Example]
    validation: list[Example]
    folder: Path
    minutes: float
    # The steps begun and the minutes spent, shared by the workers.
    progress: Any

    def work(self) -> None:
        clock = time.monotonic if self.model.W_h.weight.is_cuda else time.process_time
        optimiser = torch.optim.AdamW(self.model.parameters(), weight_decay=WEIGHT_DECAY)
        epoch_of = lru_cache(1)(lambda epoch: batches(self.examples, BATCH, SEED + epoch))
        while self.progress[1] < self.minutes:
            started = clock()
            with self.progress.get_lock():
                step, spent = int(self.progress[0]), self.progress[1] / self.minutes
                self.progress[0] += 1
            epoch, number = divmod(step, -(-len(self.examples) // BATCH))
            torch.manual_seed(SEED + step)
            # The rate falls evenly, to a twentieth.
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * max(0.05, 1 - spent)
            likelihood, coverage = losses(self.model, epoch_of(epoch)[number])
            optimiser.zero_grad()
            torch.autograd.backward(likelihood + coverage * (epoch > 0))
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 2)
            optimiser.step()
            with self.progress.get_lock():
                self.progress[1] += (clock() - started) / 60
            if (step + 1) % STEPS_PER_SAVE == 0:
                self.save(validate=(step + 1) % STEPS_PER_VALIDATION == 0)

    @torch.no_grad()
    def save(self, validate: bool) -> None:
        with self.progress.get_lock():
            progress = {"steps": int(self.progress[0]), "minutes": self.progress[1]}
            checkpoint.save(self.folder / "checkpoint.pt", self.model, progress=progress)
        if validate:
            self.model.eval()
            total = sum(losses(self.model, b)[0].item() * len(b) for b in batches(self.validation, BATCH, SEED))
            self.model.train()
            print(json.dumps(progress | {"validation": total / len(self.validation)}), flush=True)


def records(files: list[Path]) -> Iterator[dict[str, Any]]:
    """One at a time, since SSN's do not fit in memory as text."""
    return (record for record in read_examples(files) if record["input"]["source"])


def untrained(config: Config, files: list[Path], vocab: Path) -> CGSum:
    vocab.write_text(count_words(records(files), config.vocab_size), encoding="utf-8")
    words = read_words(vocab.read_text(encoding="utf-8"), config.vocab_size)
    model = CGSum(replace(config, vocab_size=len(words)))
    # SSN is large enough to learn its words from, as the authors do.
    if config.reads_shortlist:
        size = min(config.emb_dim, len(words))
        vectors = torch.from_numpy(Teacher().word_vectors(list(words), size))
        model.encoder.embedding.weight.data[:, :size] = EMBEDDING_SCALE * vectors
    return model


def train(
    folder: Path, config: Config, train_files: list[Path], validation_files: list[Path], minutes: float, workers: int
) -> None:
    torch.set_flush_denormal(True)
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    folder.mkdir(parents=True, exist_ok=True)
    path, vocab = folder / "checkpoint.pt", folder / "vocab"
    model, saved = checkpoint.load(path) if path.exists() else (untrained(config, train_files, vocab), {})
    words = read_words(vocab.read_text(encoding="utf-8"), model.config.vocab_size)
    examples, validation = (
        [Example.of(record, words, model.config) for record in records(files)]
        for files in (train_files, validation_files)
    )
    progress = multiprocessing.Array("d", list(saved.get("progress", {"steps": 0, "minutes": 0}).values()))
    on_gpu = torch.cuda.is_available()
    run = Run(model.cuda() if on_gpu else model.share_memory(), examples, validation, folder, minutes, progress)
    others = [multiprocessing.get_context("fork").Process(target=run.work) for _ in range(0 if on_gpu else workers - 1)]
    for other in others:
        other.start()
    run.work()
    for other in others:
        other.join()
    run.save(validate=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the checkpoint and the vocabulary")
    parser.add_argument("--train", type=Path, nargs="+", required=True)
    parser.add_argument("--validation", type=Path, nargs="+", required=True)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--ssn", action="store_true", help="the examples are SSN's, and the sizes the published ones")
    parser.add_argument("--set", type=json.loads, default={}, metavar="JSON", help="other sizes for a new model")
    args = parser.parse_args()
    config = replace(PUBLISHED if args.ssn else Config(reads_shortlist=True), **args.set)
    train(args.folder, config, args.train, args.validation, args.minutes, args.workers)


if __name__ == "__main__":
    main()
