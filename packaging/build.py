"""Builds the wheel, the archive and the VS Code extension for this platform, in dist/.

It needs Rust, Node.js, and a Python with maturin and pip.
"""

import argparse
import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from licences import third_party_licences

REPOSITORY = Path(__file__).resolve().parent.parent
EXTENSION = REPOSITORY / "editors" / "vscode"
SYSTEM = {"Linux": "linux", "Darwin": "darwin", "Windows": "win32"}[platform.system()]
# As VS Code names it.
TARGET = f"{SYSTEM}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"
PROGRAM = "citance.exe" if SYSTEM == "win32" else "citance"
COMPLETIONS = {"bash": "citance.bash", "zsh": "_citance", "fish": "citance.fish", "powershell": "_citance.ps1"}


def run(program: str | Path, *arguments: str | Path, cwd: Path = REPOSITORY) -> bytes:
    # On Windows npm is a batch file, which only its full name starts.
    return subprocess.check_output([shutil.which(program) or program, *arguments], cwd=cwd)


def unpack(wheel: Path, pattern: str, folder: Path) -> None:
    """Puts the members whose paths match straight into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(wheel) as archive:
        members = [name for name in archive.namelist() if re.search(pattern, name)]
        if not members:
            raise SystemExit(f"{wheel.name} has nothing like {pattern}")
        for member in members:
            path = folder / Path(member).name
            path.write_bytes(archive.read(member))
            path.chmod(0o755 if path.name == PROGRAM else 0o644)


def add_runtime(folder: Path, work: Path) -> None:
    """The version that the program would install by itself."""
    [version] = re.findall(r'const VERSION: &str = "(.+)"', (REPOSITORY / "src/inference/library.rs").read_text())
    run(sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--dest", work, f"onnxruntime=={version}")
    [wheel] = work.glob("onnxruntime-*.whl")
    unpack(wheel, r"capi/(lib)?onnxruntime(_providers_shared)?\.([\d.]*dylib|dll|so[\d.]*)$", folder)
    unpack(wheel, r"^onnxruntime/(LICENSE|ThirdPartyNotices\.txt)$", folder / "onnxruntime-licences")


def build_extension(server: Path, licences: str, target: Path, work: Path) -> None:
    run("npm", "run", "--silent", "build", cwd=EXTENSION)
    shutil.copytree(server, work / "server")
    shutil.copytree(EXTENSION / "dist", work / "dist")
    for file in [EXTENSION / "package.json", EXTENSION / "README.md", *REPOSITORY.glob("LICENSE*")]:
        shutil.copy(file, work)
    (work / "THIRD-PARTY-LICENSES").write_text(licences, encoding="utf-8")
    vsce = EXTENSION / "node_modules" / "@vscode" / "vsce" / "vsce"
    options = ["--no-dependencies", "--allow-missing-repository", "--target", TARGET]
    run("node", vsce, "package", *options, "--out", target, cwd=work)


def build_archive(folder: Path, licences: str, target: Path) -> None:
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_bytes(run(folder / PROGRAM, "completions", shell))
    (folder / "citance.1").write_bytes(run(folder / PROGRAM, "manual"))
    (folder / "THIRD-PARTY-LICENSES").write_text(licences, encoding="utf-8")
    for file in [REPOSITORY / "README.md", *REPOSITORY.glob("LICENSE*")]:
        shutil.copy(file, folder)
    shutil.make_archive(str(target), "zip" if SYSTEM == "win32" else "gztar", folder.parent, folder.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="release", help="Cargo's; dev is for trying the packages quickly")
    parser.add_argument("--out", type=Path, default=REPOSITORY / "dist")
    args = parser.parse_args()
    out = args.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    metadata = json.loads(run("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform=host-tuple"))
    [version] = (package["version"] for package in metadata["packages"] if package["name"] == "citance")
    if json.loads((EXTENSION / "package.json").read_bytes())["version"] != version:
        raise SystemExit(f"editors/vscode/package.json must have the version {version}")
    name = f"citance-{version}-{TARGET}"
    run("npm", "ci", "--silent", cwd=EXTENSION)
    licences = third_party_licences(metadata, REPOSITORY)
    # The wheel takes it from here.
    (REPOSITORY / "THIRD-PARTY-LICENSES").write_text(licences, encoding="utf-8")

    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        run("maturin", "build", "--locked", "--profile", args.profile, "--out", work)
        [wheel] = work.glob("citance-*.whl")
        shutil.copy(wheel, out)
        unpack(wheel, rf"/scripts/{PROGRAM}$", work / name)
        add_runtime(work / name, work)
        build_extension(work / name, licences, out / f"{name}.vsix", work / "extension")
        build_archive(work / name, licences, out / name)
    print(*sorted(out.glob(f"citance-{version}-*")), sep="\n")


if __name__ == "__main__":
    main()
