"""Runs the manual's examples. A comment after a `print` is what it must print."""

import contextlib
import inspect
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import statesearch
from statesearch.engine.best_first import best_first
from tests.conftest import ROOT, skip_unless

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize(
        "page",
        [each for each in PAGES if blocks(each, language)],
        ids=lambda page: str(page.relative_to(ROOT)),
    )


@pages_with("python")
def test_the_python_prints_what_it_says(page, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, printed = "\n".join(blocks(page, "python")), io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(compile(source, write("page.py", source), "exec"), {"__name__": __name__})
    assert printed.getvalue().splitlines() == re.findall(r"^print\(.*  # (.*)", source, re.MULTILINE)


@pytest.mark.long
@pages_with("sh")
def test_the_commands_succeed(page, tmp_path):
    skip_unless(shutil.which("sh"), "there is no shell")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = "\n".join(blocks(page, "sh"))
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=os.environ | path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert all(shown in done.stdout for shown in blocks(page, "text"))


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / (file or page.name)
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [
                    heading.lower().replace(".", "").replace(" ", "-") for heading in headings
                ], (
                    page.name,
                    anchor,
                )


def test_the_architecture_page_shows_the_loop_as_it_is():
    assert inspect.getsource(best_first) in (ROOT / "docs/internals/architecture.md").read_text("utf-8")


@pytest.mark.long
def test_the_site_builds_with_no_warning_and_has_every_public_name(tmp_path):
    command = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", ROOT / "docs", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "reference/api.html").read_text("utf-8")
    assert [name for name in statesearch.__all__ if f'id="statesearch.{name}"' not in page] == []
