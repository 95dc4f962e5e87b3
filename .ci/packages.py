"""Installs each package as a user would, and runs it outside the checkout with an empty home folder."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
# The dev profile, so that what the tests compiled serves again.
CARGO_INSTALL = ["cargo", "install", "--quiet", "--locked", "--debug", "--target-dir", str(REPOSITORY / "target")]


def wheel(packages: Path, folder: Path) -> tuple[Path, Path]:
    [built] = packages.glob("*.whl")
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    subprocess.check_call(["uv", "tool", "install", "-q", "--python", sys.executable, built], env=os.environ | places)
    return folder / "bin" / "citance", folder / "tools"


def archive(packages: Path, folder: Path) -> tuple[Path, Path]:
    [built] = packages.glob("*.tar.gz")
    with tarfile.open(built) as packed:
        packed.extractall(folder, filter="data")
    [top] = folder.iterdir()
    for name, words in {
        "citance.1": ".TH",
        "completions/_citance": "#compdef",
        "THIRD-PARTY-LICENSES": "WordNet",
    }.items():
        assert words in (top / name).read_text(encoding="utf-8"), name
    (folder / "link").symlink_to(top / "citance")
    return folder / "link", top


def from_git(_: Path, folder: Path) -> tuple[Path, Path]:
    subprocess.check_call([*CARGO_INSTALL, "--root", folder, "--git", REPOSITORY.as_uri(), "citance"])
    return folder / "bin" / "citance", folder / "home"


def from_crate(_: Path, folder: Path) -> tuple[Path, Path]:
    packing = ["cargo", "package", "--quiet", "--locked", "--no-verify", "--allow-dirty", "--target-dir", str(folder)]
    subprocess.check_call(packing, cwd=REPOSITORY)
    [crate] = folder.glob("package/*.crate")
    with tarfile.open(crate) as packed:
        packed.extractall(folder, filter="data")
    subprocess.check_call([*CARGO_INSTALL, "--root", folder, "--path", folder / crate.stem])
    return folder / "bin" / "citance", folder / "home"


def try_out(install: Callable[[Path, Path], tuple[Path, Path]], packages: Path, folder: Path) -> None:
    """`install` returns the program, and the folder that its ONNX Runtime must come from."""
    program, runtime = install(packages, folder)
    home = folder / "home"
    home.mkdir()
    paper = shutil.copytree(REPOSITORY / "examples", folder / "my paper")
    # pip keeps its settings, which say where packages come from.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("CITANCE", "XDG", "ORT"))}
    options = [] if runtime == home else ["--offline"]

    def run(*arguments: str) -> str:
        command = [str(program), *options, *arguments]
        return subprocess.check_output(command, cwd=paper, env=environment | {"HOME": str(home)}, text=True)

    assert "retained 62% of summer rainfall" in run("evidence", "latex/paper.tex")
    assert "controller" in run("abstract", "markdown/paper.md")
    assert Path(json.loads(run("doctor", "--format=json"))["runtime"]).is_relative_to(runtime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="what packaging/build.py wrote")
    packages = parser.parse_args().packages.resolve()
    for install in (wheel, archive, from_git, from_crate):
        with tempfile.TemporaryDirectory() as folder:
            try_out(install, packages, Path(folder).resolve())
        print(f"{install.__name__}: ok", flush=True)


if __name__ == "__main__":
    main()
