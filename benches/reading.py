"""The model that reads: beside PyTorch on the same questions, and under a whole `check` of real citing sentences."""

import itertools
import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from harness import REPEATS, Bench, Row, growth, median, run

sys.path.append(str(Path(__file__).parent.parent / "models"))
from training.common import through
from training.corpora import Corpora
from training.verdict.export import INPUTS, restore

MODELS = Path(__file__).parent.parent / "models"
QUESTIONS = 300
WORKS, CITANCES_PER_WORK = 100, 3

Inputs = dict[str, Any]


def inputs_of(question: dict[str, Any]) -> Inputs:
    tokens, chances = ([shown[field] for shown in question["premise"]] for field in ("tokens", "chance"))
    given = question["ids"], tokens, np.array([question["support"]], np.float32), np.array(chances, np.float32)
    return dict(zip(INPUTS, map(np.array, given), strict=True))


def answers(model: Callable[[Inputs], Any], questions: list[Inputs]) -> tuple[list[int], float]:
    """The verdict on each, and how many come in a CPU-second."""
    limits, started = json.loads((MODELS / "verdict/thresholds.json").read_text()), time.process_time()
    chances = [model(question)[0] for question in questions]
    verdicts = [2 if no >= limits["contradicted"] else int(yes >= limits["supported"]) for yes, _, no in chances]
    return verdicts, len(questions) / (time.process_time() - started)


def throughput(bench: Bench) -> Iterator[Row]:
    corpora, options = Corpora(bench.shared / "data"), onnxruntime.SessionOptions()
    pairs = itertools.chain(*zip(corpora.scifact("dev"), corpora.citation_integrity("dev"), strict=False))
    command: list[str | Path] = ["env", f"CITANCE_WEIGHTS={bench.weights}", bench.citance, "training-data", "verdict"]
    asked = through([*command, "--pairs"], (pair.record() for pair in pairs))
    questions = [inputs_of(question) for question in asked if question][:QUESTIONS]
    [pretrained] = bench.weights.iterdir()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(pretrained))
    graph, provider = MODELS / f"verdict/{bench.device}.onnx", f"{bench.device.upper()}ExecutionProvider"
    session = onnxruntime.InferenceSession(graph.read_bytes(), options, [provider])
    ours, pace = answers(lambda question: session.run(None, question), questions)
    torch.set_num_threads(1)
    served = restore(MODELS / "verdict").requires_grad_(False)
    theirs, their_pace = answers(lambda question: served(*map(torch.from_numpy, question.values())), questions)
    same = sum(a == b for a, b in zip(ours, theirs, strict=True))
    reference = f"PyTorch in fp32: {their_pace:.1f}, so {pace / their_pace:.1f} times as many"
    yield Row("Verdicts in a CPU-second", f"{pace:.1f}", f"{reference}; {same} of {len(questions)} are the same")


def write_project(bench: Bench, works: int) -> Path:
    """Each sentence cites a paper of its own field, of which the store has the full text."""
    folder, papers = bench.folder(), {paper["id"]: paper for paper in bench.records("clscisumm/weak-papers")}
    by_paper = itertools.groupby(bench.records("clscisumm/weak"), lambda citance: citance["topic"])
    groups = ((topic, [*itertools.islice(own, CITANCES_PER_WORK)]) for topic, own in by_paper)
    cited = [group for group in groups if len(group[1]) == CITANCES_PER_WORK]
    records, entries, body = [], [], ["A first sentence that cites nothing."]
    for number, (topic, citances) in zip(range(works), itertools.cycle(cited)):
        title, sentences = f"The invented title of work {number}", [s["text"] for s in papers[topic]["sentences"]]
        records.append(json.dumps({"paper_id": number, "title": title, "text": [sentences]}))
        entries.append(f"@misc{{k{number}, title = {{{title}}}}}")
        words = (re.sub(r"\(.*?\)|[^A-Za-z,]+", " ", citance["text"]) for citance in citances)
        body += [f"{text}~\\cite{{k{number}}}." for text in words]
    lines = [r"\documentclass{report}\begin{document}", *body, r"\bibliography{refs}\end{document}"]
    for name, parts in ("papers.jsonl", records), ("refs.bib", entries), ("main.tex", lines):
        (folder / name).write_text("\n\n".join(parts))
    run([bench.citance, "--graph", folder / "store", "graph", "import", folder / "papers.jsonl"], bench.home())
    return folder / "main.tex"


def check(bench: Bench) -> Iterator[Row]:
    runs = []
    for works in WORKS, 10 * WORKS:
        root, home = write_project(bench, works), bench.home(verdicts=True)
        command: list[str | Path] = [bench.citance, f"--device={bench.device}", "--graph", root.with_name("store")]
        command += ["check", root]
        first, again = run(command, home), median([run(command, home) for _ in range(REPEATS)])
        root.write_text(root.read_text().replace("cites nothing", "still cites nothing"))
        edited = run(command, home)
        root.write_text(root.read_text().replace("~\\cite{k7}", " in most cases~\\cite{k7}", 1))
        runs.append((first, again, edited, run(command, home)))
    names = (
        "First `check` of 300 citations with full text",
        "The same again",
        "After an edit",
        "After an edit to a citance",
    )
    for name, one, ten in zip(names, *runs, strict=True):
        yield Row(name, str(one), f"Ten times the citations: {growth(one, ten)}")
