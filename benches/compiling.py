"""The README's first build, from nothing, beside the same with every dependency optimised as the hot ones are."""

import resource
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, run

MANIFEST = Path(__file__).parent.parent / "Cargo.toml"


def rows(bench: Bench) -> Iterator[Row]:
    def cpu_seconds() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    def build(*options: str) -> str:
        before = cpu_seconds()
        done = run(
            ["cargo", "build", "--locked", "--manifest-path", MANIFEST, "--target-dir", bench.folder(), *options]
        )
        return f"{done.seconds / 60:.1f} minutes; {(cpu_seconds() - before) / 60:.1f} of CPU time"

    yield Row(
        "The first `cargo run`", build(), "All optimised: " + build('--config=profile.dev.package."*".opt-level=1')
    )
