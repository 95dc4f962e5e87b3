"""Trains CGSum until it has had the given minutes in all. Run again on the same folder, it resumes."""

import argparse
import json
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from ..common import read_examples
from . import checkpoint
from .examples import Example, batches, count_words, read_words
from .loss import losses
from .model import CGSum, Config

BATCH = 8
LEARNING_RATE = 4e-3
STEPS_PER_SAVE = 50
STEPS_PER_VALIDATION = 400
SEED = 13


@dataclass
class Progress:
    steps: int = 0
    minutes: float = 0.0


@torch.no_grad()
def validate(model: CGSum, examples: list[Example]) -> float:
    model.eval()
    total = sum(losses(model, batch)[0].item() * len(batch) for batch in batches(examples, BATCH, SEED))
    model.train()
    return total / len(examples)


def train(folder: Path, train_files: list[Path], validation_files: list[Path], minutes: float) -> None:
    torch.manual_seed(SEED)
    records, held_out = (
        [record for record in read_examples(files) if record["input"]["source"]]
        for files in (train_files, validation_files)
    )
    folder.mkdir(parents=True, exist_ok=True)
    path, vocab = folder / "checkpoint.pt", folder / "vocab"
    if path.exists():
        model, saved = checkpoint.load(path)
    else:
        vocab.write_text(count_words(records, Config.vocab_size), encoding="utf-8")
        size = len(read_words(vocab.read_text(encoding="utf-8"), Config.vocab_size))
        model, saved = CGSum(Config(vocab_size=size, reads_shortlist=True)), {}
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    optimiser = torch.optim.Adam(model.parameters())
    if "optimiser" in saved:
        optimiser.load_state_dict(saved["optimiser"])
    progress = Progress(**saved.get("progress", {}))
    words = read_words(vocab.read_text(encoding="utf-8"), model.config.vocab_size)
    examples, validation = (
        [Example.of(record, words, model.config) for record in part] for part in (records, held_out)
    )

    while progress.minutes < minutes:
        epoch, done = divmod(progress.steps, -(-len(examples) // BATCH))
        for batch in batches(examples, BATCH, SEED + epoch)[done:]:
            started = time.monotonic()
            # The rate falls to a twentieth over the second half of the time.
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * max(0.05, min(1, 2 * (1 - progress.minutes / minutes)))
            likelihood, coverage = losses(model, batch)
            optimiser.zero_grad()
            torch.autograd.backward(likelihood + coverage * (epoch > 0))
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2)
            optimiser.step()
            progress.steps += 1
            progress.minutes += (time.monotonic() - started) / 60
            is_last = progress.minutes >= minutes
            if is_last or progress.steps % STEPS_PER_SAVE == 0:
                checkpoint.save(path, model, optimiser=optimiser.state_dict(), progress=asdict(progress))
                report = asdict(progress) | {"loss": likelihood.item()}
                if is_last or progress.steps % STEPS_PER_VALIDATION == 0:
                    report["validation"] = validate(model, validation)
                print(json.dumps(report), flush=True)
            if is_last:
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the checkpoint and the vocabulary")
    parser.add_argument("--train", type=Path, nargs="+", required=True)
    parser.add_argument("--validation", type=Path, nargs="+", required=True)
    parser.add_argument("--minutes", type=float, required=True)
    args = parser.parse_args()
    torch.set_flush_denormal(True)
    train(args.folder, args.train, args.validation, args.minutes)


if __name__ == "__main__":
    main()
