"""CGSum at the published size, with random weights, beside the PyTorch model that it is exported from.

Both have one thread. Loading is left out of both: Citance's time is that of several papers less that of one.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from harness import REPEATS, Bench, Row, median, run

sys.path.append(str(Path(__file__).parent.parent / "models"))
from training.cgsum.export import DecoderGraph, EncoderGraph, export
from training.cgsum.model import PUBLISHED, CGSum

NEIGHBOURS = 8
NEIGHBOUR_WORDS = 150
STEPS = 200
# Citance takes four steps for every three words asked for.
WORDS = STEPS * 3 // 4
PAPERS = 3


@torch.inference_mode()
def in_pytorch(model: CGSum, device: str) -> float:
    """A batched beam search in eager mode. It is spared trigram blocking and the ROUGE credit."""
    size, beam, started = PUBLISHED.vocab_size, PUBLISHED.beam_size, time.perf_counter()
    with torch.device(device):
        source = torch.randint(size, [PUBLISHED.max_enc_steps])
        neighbours = torch.randint(size, [NEIGHBOURS + 1, PUBLISHED.max_graph_enc_steps])
        lengths, edges = torch.tensor([1] + NEIGHBOURS * [NEIGHBOUR_WORDS]), torch.ones(NEIGHBOURS + 1, NEIGHBOURS + 1)
        tokens, keys, node_keys, *encoded = EncoderGraph(model)(source, neighbours, lengths, edges)
        state, memory, step = encoded[:4], (tokens, keys, encoded[4], node_keys), DecoderGraph(model)
        parents, previous, totals = torch.tensor([0]), torch.tensor([size - 2]), torch.zeros(1)
        for t in range(STEPS):
            *state, attention, _, p_gen, vocabulary = step(
                parents, previous, torch.tensor([float(t > 0)]), *state, *memory
            )
            chances = (p_gen[:, None] * vocabulary).index_add_(1, source, (1 - p_gen[:, None]) * attention)
            best, ids = chances.topk(2 * beam)
            totals, kept = (totals[:, None] + best.log()).flatten().topk(beam)
            parents, previous = kept // (2 * beam), ids.flatten()[kept]
        totals.cpu()
    return time.perf_counter() - started


def write_papers(folder: Path, words: list[str]) -> None:
    draw = random.Random(1)

    def text(length: int) -> list[str]:
        return [" ".join(["the", "of", "and", *draw.choices(words, k=7)]) for _ in range(length // 10)]

    cited: list[dict[str, object]] = [
        {"paper_id": f"n{n}", "abstract": text(NEIGHBOUR_WORDS)} for n in range(NEIGHBOURS)
    ]
    papers: list[dict[str, object]] = [
        {"paper_id": f"p{n}", "text": [text(PUBLISHED.max_enc_steps)], "references": [c["paper_id"] for c in cited]}
        for n in range(1 + PAPERS)
    ]
    for name, records in [("cited", cited), ("one", papers[:1]), ("more", papers)]:
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))


def rows(bench: Bench) -> Iterator[Row]:
    torch.set_num_threads(1)
    torch.manual_seed(1)
    folder, home, model = bench.folder(), bench.home(), CGSum(PUBLISHED).eval()
    words = [f"w{number}" for number in range(PUBLISHED.vocab_size)]
    (folder / "vocab").write_text("".join(f"{word}\t1\n" for word in words))
    export(model, folder / "vocab", folder / "cgsum")
    write_papers(folder, words)

    def command(papers: str, device: str = bench.device) -> list[str | Path]:
        options = [f"--words={WORDS}", f"--graph-file={folder / 'cited'}", f"--papers={folder / papers}"]
        return [bench.citance, f"--device={device}", "--models", folder, "eval", "abstracts", "--model=cgsum", *options]

    drafts = subprocess.check_output(command("more"), env=home)
    if any(len(json.loads(line)["summary"].split()) != STEPS for line in drafts.splitlines()):
        raise SystemExit(f"a search did not take {STEPS} steps: {drafts!r}")
    one, more = (median([run(command(papers), home) for _ in range(REPEATS)]).seconds for papers in ("one", "more"))
    ours = (more - one) / PAPERS
    device = bench.device if torch.cuda.is_available() else "cpu"
    theirs = statistics.median(in_pytorch(model.to(device), device) for _ in range(REPEATS))
    reference = f"PyTorch on {device.upper()}: {theirs:.2f} s, {theirs / ours:.1f} times as much"
    yield Row("CGSum at the published size", f"{ours:.2f} s", reference)
    if bench.device == "cuda":
        on_cpu = subprocess.check_output(command("more", "cpu"), env=home)
        same = sum(a == b for a, b in zip(drafts.splitlines(), on_cpu.splitlines(), strict=True))
        yield Row("Its drafts that are the CPU's, word for word", f"{same} of {1 + PAPERS}", "")
