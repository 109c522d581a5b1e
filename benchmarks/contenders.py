"""Installing each contender in an environment of its own, and timing it as a whole process."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import isolated_environment
from tests.standin import StandIn

ROOT = Path(__file__).parent.parent
_PACKAGES = {
    "research-agent": [
        "--reinstall-package",
        "research-agent",
        "--constraints",
        str(ROOT / "constraints.txt"),
        str(ROOT),
    ],
    "gpt-researcher": ["gpt-researcher==0.16.1"],
    "smolagents": ["smolagents[openai]==1.26.0", "markdownify", "requests"],
}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


class Contenders:
    def __init__(self, folder: Path, python: str) -> None:
        """All run on one Python, which gpt-researcher needs to be 3.12."""
        self.folder = folder.resolve()
        for name, packages in _PACKAGES.items():
            environment = self.folder / name
            if not environment.exists():
                subprocess.run(["uv", "venv", "-q", "--python", python, environment], check=True)
            subprocess.run(
                ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", environment, *packages], check=True
            )
        # litellm ships tiktoken's vocabularies, so nothing is downloaded.
        self._tokenizers = str(next(self.folder.glob("gpt-researcher/lib/*/site-packages/litellm/*/tokenizers")))

    def token_counter(self) -> Callable[[str], int]:
        import tiktoken

        os.environ["TIKTOKEN_CACHE_DIR"] = self._tokenizers
        encoding = tiktoken.get_encoding("o200k_base")
        return lambda text: len(encoding.encode_ordinary(text))

    def installed_megabytes(self, name: str) -> float:
        return sum(file.lstat().st_size for file in (self.folder / name).rglob("*")) / 1e6

    def ours(self, *arguments: str) -> list[str]:
        return [str(self.folder / "research-agent/bin/research-agent"), *arguments]

    def peer(self, name: str, *questions: str) -> list[str]:
        script = ROOT / "benchmarks" / "peers" / f"ask_{name.replace('-', '_')}.py"
        return [str(self.folder / name / "bin/python"), str(script), *questions]

    def variables(self, server: StandIn, home: str) -> dict[str, str]:
        keys = dict.fromkeys(("GROQ_API_KEY", "GEMINI_API_KEY", "OPENAI_API_KEY"), "scripted-key")
        peers = {
            "ALLOW_PRIVATE_URLS": "true",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "TIKTOKEN_CACHE_DIR": self._tokenizers,
        }
        # Anything that a contender would send elsewhere ends at the stand-in.
        fence = {"HTTPS_PROXY": server.url, "HTTP_PROXY": server.url, "NO_PROXY": "127.0.0.1"}
        return isolated_environment(home) | server.variables() | keys | peers | fence

    def run(self, command: Sequence[str], server: StandIn) -> Run:
        """With an empty home, so that no cache helps."""
        with (
            tempfile.TemporaryDirectory() as home,
            tempfile.TemporaryFile("w+") as sink,
        ):
            started = time.perf_counter()
            # GNU time measures it, since our own child would start with our peak memory as its own.
            timed = ["/usr/bin/env", "time", "-f", "\n%M", *command]
            subprocess.run(
                timed, env=self.variables(server, home), cwd=home, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink
            )
            seconds = time.perf_counter() - started
            sink.seek(0)
            output, _, kilobytes = sink.read().rstrip().rpartition("\n")
        return Run(seconds, int(kilobytes) / 1000, output)
