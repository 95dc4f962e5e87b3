"""What the benchmarks share: the program in a home of its own, the shared LSP client, and clocks."""

import gzip
import importlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import onnxruntime

REPEATS = 5
# Large inputs stay here from run to run.
KEPT = Path(__file__).parent.parent / "target" / "bench"


class Row(NamedTuple):
    work: str
    ours: str
    reference: str


class Run(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.{1 + (self.seconds < 10)}f} s, {self.megabytes:.0f} MB"


@dataclass
class Bench:
    citance: Path
    shared: Path
    scratch: Path
    device: str = "cpu"

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def home(self, verdicts: bool = False) -> dict[str, str]:
        """An environment with an empty cache, in which nothing needs installing or fetching."""
        [runtime] = Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.so*")
        places = {"CITANCE_HOME": self.folder(), "CITANCE_WEIGHTS": self.weights if verdicts else self.folder()}
        return os.environ | {name: str(place) for name, place in (places | {"ORT_DYLIB_PATH": runtime}).items()}

    @cached_property
    def weights(self) -> Path:
        folder = (KEPT / "weights").resolve()
        run([self.citance, "models", "fetch"], os.environ | {"CITANCE_WEIGHTS": str(folder)})
        return folder

    def module(self, name: str) -> Any:  # noqa: ANN401
        sys.path.append(str(self.shared / "bench"))
        return importlib.import_module(name)

    def records(self, name: str) -> list[dict[str, Any]]:
        with gzip.open(self.shared / "data" / f"{name}.jsonl.gz") as lines:
            return [json.loads(line) for line in lines]

    @cached_property
    def command(self) -> list[str | Path]:
        """The program, with acl-graph in its store."""
        command: list[str | Path] = [self.citance, f"--device={self.device}", "--graph", self.scratch / "acl.sqlite"]
        files = [path for path in (self.shared / "data/acl-graph").glob("*.jsonl.gz") if "citances" not in path.name]
        run([*command, "graph", "import", *files], self.home())
        return command

    @cached_property
    def thesis(self) -> Path:
        """The root of a copy of the largest shared thesis."""
        copy = shutil.copytree(self.shared / "manuscripts/thesis-mt-biblatex", self.scratch / "thesis")
        return Path(copy) / "dissertation.tex"


def run(command: list[str | Path], environment: dict[str, str] | None = None) -> Run:
    """GNU time stands between, because a child's peak memory starts from that of its parent."""
    started = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], env=environment, capture_output=True, text=True)
    # Findings are no failure of `check`. Any other command that exits with 1 has not done the work that is timed.
    if done.returncode and not (done.returncode == 1 and "check" in command):
        raise SystemExit(f"{command} failed: {done.stderr}")
    return Run(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024)


def quoted(server: Any, place: tuple[Path, int, int]) -> tuple[dict[str, Any], float]:  # noqa: ANN401
    """Hovers until the work has been read. Returns that hover, and the seconds since the first."""
    started = time.perf_counter()
    while "Still reading this work" in (hover := server.at("hover", *place)[0])["contents"]["value"]:
        pass
    return hover, time.perf_counter() - started


def growth(one: Run, ten: Run) -> str:
    return f"{ten.seconds / one.seconds:.1f} times the time, {ten.megabytes / one.megabytes:.1f} times the memory"


def median(runs: list[Run]) -> Run:
    return Run(*map(statistics.median, zip(*runs, strict=True)))


def milliseconds(seconds: list[float], percentile: int = 50) -> str:
    return f"{1000 * statistics.quantiles(seconds, n=100, method='inclusive')[percentile - 1]:.1f} ms"
