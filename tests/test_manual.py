"""The examples in the README and the manual run."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import BRIDGE, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [b for page in PAGES for b in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)]


COMMANDS = re.findall(r"^(?:uv run )?research-agent (.*)", "\n".join(blocks("sh")), re.MULTILINE)


@pytest.fixture(autouse=True)
def readers_files(web):
    shutil.copytree(ROOT / "docs", "docs")
    Path("report.md").write_text(f"{BRIDGE} <{web.url}/bridge>")
    Path("claims.jsonl").write_text(f'{{"claim": "{BRIDGE}", "sources": ["{BRIDGE}"]}}')
    for name in ("questions.txt", "questions.csv", "simpleqa.csv"):
        Path(name).write_text("problem,answer\nHow long is the bridge?,312 metres")


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code):
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(web, command, monkeypatch):
    if "3f2a" in command:
        run("heat pumps")
        command = command.replace("3f2a", run("sessions").stdout[:4])
    if "groq" in command:
        monkeypatch.setenv("GROQ_API_KEY", "key")
    web.then = "It is 312 metres long [1]."
    result = run(*shlex.split(command.replace("example.com/report.pdf", f"{web.url}/bridge"), comments=True))
    assert result.returncode == 0, result.stderr


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
