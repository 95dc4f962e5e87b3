"""Checkpoints in the authors' format: a dict of `state_dict` and `config`. Ours add what resuming needs."""

from dataclasses import asdict, fields
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch

from .model import PUBLISHED_SEARCH, CGSum, Config

# The variant that the authors published. Their code has others, which are not implemented here.
VARIANT = {
    "is_coverage": True,
    "pointer_gen": True,
    "pooling": "join",
    "share_encoder": False,
    "neighbor_process": "graph",
    "graph_input_type": "abstract",
    "sample_trick": "attention",
    "GNN": "GAT",
    "num_layers": 2,
    "residual": True,
    "f_t": "exp",
}


def load(path: Path, overrides: dict[str, Any] | None = None) -> tuple[CGSum, dict[str, Any]]:
    """The model, and everything that the file holds."""
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except UnpicklingError:
        raise SystemExit(f"{path} holds more than tensors and plain data, and so was not loaded") from None
    for key, expected in VARIANT.items():
        if saved["config"].get(key, expected) != expected:
            raise SystemExit(f"{path}: {key} is {saved['config'][key]!r}, and only {expected!r} is supported")
    known = {field.name: saved["config"][field.name] for field in fields(Config) if field.name in saved["config"]}
    is_ours = "reads_shortlist" in known
    model = CGSum(Config(**known | ({} if is_ours else PUBLISHED_SEARCH) | (overrides or {})))
    model.load_state_dict(saved["state_dict"])
    return model, saved


def save(path: Path, model: CGSum, **more: object) -> None:
    partial = path.with_suffix(".partial")
    torch.save({"state_dict": model.state_dict(), "config": VARIANT | asdict(model.config), **more}, partial)
    partial.replace(path)
