"""Takes both ways to weights for SSN as far as a draft: converting the authors' checkpoint, and training on SSN.

The checkpoint is the small one that their code wrote, and the SSN files are synthetic, so the drafts are nonsense.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from fractions import Fraction
from pathlib import Path

import torch

REPOSITORY = Path(__file__).resolve().parent.parent
SMALL = {
    "vocab_size": 300,
    "emb_dim": 8,
    "hidden_dim": 8,
    "max_enc_steps": 40,
    "max_graph_enc_steps": 20,
    "max_dec_steps": 20,
}


def module(name: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-B", "-m", f"training.cgsum.{name}", *map(str, arguments)]
    return subprocess.run(command, cwd=REPOSITORY / "models", capture_output=True, text=True)


def check_drafts(citance: Path, models: Path) -> None:
    command = [str(citance), f"--models={models}", f"--graph={models / 'empty'}", "abstract", "--words=40"]
    for options in (["--model=default"], ["--model=cgsum", "--hops=2"]):
        draft = subprocess.check_output([*command, *options, "examples/latex/paper.tex"], cwd=REPOSITORY, text=True)
        assert len(draft.split()) >= 10, draft


def check_conversion(citance: Path, reference: Path, scratch: Path) -> None:
    done = module("export", reference / "tiny.pt", reference / "vocab", scratch / "converted" / "cgsum")
    assert done.returncode == 0, done.stderr
    config = json.loads((scratch / "converted" / "cgsum" / "config.json").read_text())
    assert config["constant_weight"] == 1 and not config["reads_shortlist"], config
    check_drafts(citance, scratch / "converted")

    # Any object at all takes code to rebuild.
    torch.save(torch.load(reference / "tiny.pt", weights_only=True) | {"more": Fraction(1, 2)}, scratch / "object.pt")
    done = module("export", scratch / "object.pt", reference / "vocab", scratch / "refused")
    assert "was not loaded" in done.stderr and not (scratch / "refused").exists(), done.stderr


def write_split(archive: Path, folder: Path) -> None:
    """The layout of the inductive and transductive downloads."""
    with zipfile.ZipFile(archive) as ssn:
        links = json.load(ssn.open("SSN/citation_relations.json"))
        records = [
            {"paper_id": paper["paper_id"], "abstract": " ".join(paper["abstract"])}
            | {"introduction": " ".join(paper["text"][0]), "references": links[paper["paper_id"]]["references"]}
            for paper in map(json.loads, ssn.open("SSN/papers.SSN.jsonl"))
        ]
    folder.mkdir()
    for part, papers in (("train", records[5:]), ("val", records[:5])):
        (folder / f"{part}.jsonl").write_text("".join(json.dumps(paper) + "\n" for paper in papers))


def check_training(citance: Path, ssn: Path, out: Path) -> None:
    done = module("ssn", ssn, out, "--minutes=0.01", "--hops=2", f"--set={json.dumps(SMALL)}", f"--citance={citance}")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1])["steps"] > 0, done.stdout
    inputs = [
        json.loads(line)["input"] for line in (out / "training" / "train-examples.jsonl").read_text().splitlines()
    ]
    assert all(read["source"] for read in inputs) and any(read["neighbours"] for read in inputs)
    check_drafts(citance, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citance", type=lambda path: Path(path).resolve())
    parser.add_argument("shared", type=lambda path: Path(path).resolve())
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, archive = Path(folder), Path(folder, "SSN.zip")
        check_conversion(args.citance, args.shared / "data" / "cgsum-reference", scratch)
        subprocess.run([sys.executable, "-B", args.shared / "bench" / "make_ssn.py", archive, "60", "12"], check=True)
        write_split(archive, scratch / "split")
        check_training(args.citance, archive, scratch / "from-archive")
        check_training(args.citance, scratch / "split", scratch / "from-split")
    print("converted, trained and drafted")


if __name__ == "__main__":
    main()
