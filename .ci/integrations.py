"""Tries what `citance check` gives to other programs on those programs: a browser, SARIF's schema and the CI tools."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import yaml
from playwright.sync_api import expect, sync_playwright

REPOSITORY = Path(__file__).resolve().parent.parent
# This crate carries the schema as OASIS publishes it.
SCHEMA_CRATE, SCHEMA_VERSION = "serde-sarif", "0.8.0"
SOURCES = "https://example.org/moss/blob/main"
MARKUP = '<img src=x onerror="document.title=1"></script><b>Moss</b>'


@dataclass
class Project:
    """The example, with a retracted work, an undefined key, and markup in its titles."""

    citance: Path
    folder: Path

    def __post_init__(self) -> None:
        shutil.copytree(REPOSITORY / "examples", self.folder, ignore=shutil.ignore_patterns("markdown"))
        self.replace("latex/paper.tex", "Watering Moss", MARKUP)
        self.replace("latex/paper.tex", "{lindqvist2020}", "{lindqvist2020,absent}")
        self.replace("references.bib", "Handbook of", MARKUP)
        self.replace("graph.jsonl", '"year": 2018', '"year": 2018, "notices": [{"kind": "retraction"}]')
        self.replace("graph.jsonl", "bare bitumen", MARKUP.replace('"', '\\"'))

    def replace(self, name: str, old: str, new: str) -> None:
        path = self.folder / name
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")

    def run(self, *command: str | Path, status: int = 0, **environment: str) -> str:
        done = subprocess.run(command, cwd=self.folder, env=os.environ | environment, capture_output=True, text=True)
        if done.returncode != status:
            raise SystemExit(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def check(self, form: str) -> str:
        return self.run(self.citance, "check", "--format", form, "--source-url", SOURCES, status=1)


def sarif_is_valid(project: Project) -> None:
    project.run("cargo", "info", "--quiet", f"{SCHEMA_CRATE}@{SCHEMA_VERSION}")
    registry = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry", "src")
    schema = next(registry.glob(f"*/{SCHEMA_CRATE}-{SCHEMA_VERSION}/src/schema.json"))
    log = json.loads(project.check("sarif"))
    jsonschema.validate(log, json.loads(schema.read_bytes()), format_checker=jsonschema.FormatChecker())
    assert {"retracted", "undefined-key"} <= {result["ruleId"] for result in log["runs"][0]["results"]}


def the_page_works_in_a_browser(project: Project) -> None:
    path = project.folder / "report.html"
    path.write_text(project.check("html"), encoding="utf-8")
    with sync_playwright() as playwright:
        page, events = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("request", lambda request: events.append(request.url))
        page.on("pageerror", lambda error: events.append(error.message))
        page.goto(path.as_uri())
        for selector in ("h1", "cite", "blockquote"):
            expect(page.locator(selector, has_text="</script><b>Moss</b>").first).to_be_visible()
        expect(page.locator("img, b")).to_have_count(0)
        citations = page.locator("article:visible code")
        expect(citations).to_have_count(6)
        page.select_option("[name=verdict]", "without-text")
        expect(citations).to_have_text(["handbook2015"])
        page.select_option("[name=verdict]", "")
        page.select_option("[name=state]", "retracted")
        expect(citations).to_have_text(["amsel2018"])
        page.locator("[data-key=vale2019]").press("Enter")
        expect(citations).to_have_text(["vale2019", "vale2019"])
        expect(page.locator(".map path.own")).to_have_count(2)
        links = page.locator("article:visible").first.locator("a").evaluate_all("all => all.map(link => link.href)")
        assert links == [f"{SOURCES}/latex/paper.tex?plain=1#L14", "https://doi.org/10.5555/invented.2019.1"], links
        page.fill("[name=words]", "")
        page.set_viewport_size({"width": 360, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.emulate_media(media="print", color_scheme="dark")
        expect(page.locator("select").first).to_be_hidden()
        expect(citations).to_have_count(6)
        expect(page.locator("body")).to_have_css("color", "rgb(0, 0, 0)")
        assert events == [path.as_uri()], events


def the_action_passes_actionlint_and_runs(project: Project) -> None:
    """Its steps become a workflow's, since actionlint reads no others. The check is then run as a runner would."""
    action = yaml.safe_load((REPOSITORY / "action.yml").read_text(encoding="utf-8"))
    inputs = {name: given | {"type": "string"} for name, given in action["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    workflows = project.folder / ".github" / "workflows"
    workflows.mkdir(parents=True)
    (workflows / "steps.yml").write_text(yaml.dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}}))
    example = (REPOSITORY / "examples" / "ci" / "github.yml").read_text(encoding="utf-8")
    (workflows / "example.yml").write_text(example.replace("OWNER/citance@COMMIT", "./"))
    shutil.copy(REPOSITORY / "action.yml", project.folder)
    project.run("git", "init", "--quiet")
    project.run("actionlint")

    home = project.folder / ".home"
    (home / "bin").mkdir(parents=True)
    (home / "bin" / "citance").symlink_to(project.citance)
    (home / "cache").symlink_to(Path(os.environ["CITANCE_HOME"], "cache"))
    summary, [script] = home / "summary.md", (step["run"] for step in job["steps"] if step.get("id") == "check")
    given = {"CITANCE_HOME": str(home), "MANUSCRIPT": ".", "STRICT": "true", "REPORT": "from action.html"}
    given |= {"SOURCE_URL": SOURCES, "GITHUB_STEP_SUMMARY": str(summary)}

    def check(base: str, status: int) -> str:
        summary.write_text("")
        return project.run("bash", "-eo", "pipefail", "-c", script, status=status, BASE=base, **given)

    assert "::error file=latex/paper.tex,line=" in check("", 1)
    assert "<h1>" in (project.folder / given["REPORT"]).read_text(encoding="utf-8")
    assert f"| error | retracted | [paper.tex:27]({SOURCES}/latex/paper.tex?plain=1#L27) |" in summary.read_text()

    project.run("git", "add", "latex", "references.bib", "graph.jsonl", "citance.toml")
    project.run("git", "-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "--quiet", "--message=Base")
    project.replace("latex/paper.tex", "\\maketitle", "\\maketitle\n\n")
    assert "::" not in check("HEAD", 0) and "that the baseline has too" in summary.read_text()
    project.replace("latex/paper.tex", "{okoro2021}", "{okoro2021,mistyped}")
    [new] = (line for line in check("HEAD", 1).splitlines() if line.startswith("::"))
    assert "`mistyped`" in new


def the_hook_is_valid_and_runs(project: Project) -> None:
    """With the program that is built already, in place of the one that pre-commit would build."""
    manifest = REPOSITORY / ".pre-commit-hooks.yaml"
    project.run("pre-commit", "validate-manifest", manifest)
    hooks = [hook | {"language": "system"} for hook in yaml.safe_load(manifest.read_text(encoding="utf-8"))]
    (project.folder / ".pre-commit-config.yaml").write_text(yaml.dump({"repos": [{"repo": "local", "hooks": hooks}]}))
    project.run("git", "init", "--quiet")
    project.run("git", "add", ".")
    path = f"{project.citance.parent}{os.pathsep}{os.environ['PATH']}"
    printed = project.run("pre-commit", "run", status=1, PATH=path, PRE_COMMIT_HOME=str(project.folder.parent / "home"))
    assert "`amsel2018` has been retracted" in printed


def the_gitlab_job_is_valid(project: Project) -> None:
    project.run("check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", "ci/gitlab.yml")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citance", type=Path)
    citance = parser.parse_args().citance.resolve()
    for test in (
        sarif_is_valid,
        the_page_works_in_a_browser,
        the_action_passes_actionlint_and_runs,
        the_hook_is_valid_and_runs,
        the_gitlab_job_is_valid,
    ):
        with tempfile.TemporaryDirectory() as folder:
            test(Project(citance, Path(folder, "paper")))
        print(f"{test.__name__}: ok", flush=True)


if __name__ == "__main__":
    main()
