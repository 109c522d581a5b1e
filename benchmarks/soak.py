"""500 questions with a fifth of all requests failing, and `kill -9` at random points.

python -m benchmarks.soak [--questions 500] [--seed 1]
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
import threading
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.common import COMMAND, isolated_environment
from research_agent.memory.store import Store
from tests.standin import Raw, Says, Seen, StandIn, article, searches
from tests.support import failure

FAILING_SHARE = 0.2
KILLED_SHARE = 0.6
MODEL_FAULTS = [
    failure(429, "Please try again in 50ms"),
    failure(503, "Busy", **{"Retry-After": "0"}),
    failure(400, "Bad request"),
    Raw("<html>Gateway</html>"),
    *(Says("Town has [77", ending=ending) for ending in ("reset", "early", "error", "length")),
    Says(""),
    Says("It has 4 mills [999]. See https://invented.example/a"),
    Says(calls=[("browser.open", "{")]),
]
WEB_FAULTS = [Raw("", 500), Raw("<html>"), Raw(b"%PDF-1.4"), Raw("", 302, {"Location": "/nowhere"})]


class Soak:
    def __init__(self, seed: int, home: str) -> None:
        self.chance, self.home, self.server = random.Random(seed), Path(home), StandIn()
        self.server.then, self.server.results = self._model, self._results
        self.evidence_seen: set[str] = set()
        self.searched_again: list[str] = []
        self.reports: dict[str, dict[str, Any]] = {}
        self.megabytes: list[float] = []
        self.kills = 0
        self._is_resuming = ""

    def _fails(self) -> bool:
        return self.chance.random() < FAILING_SHARE

    def _model(self, seen: Seen) -> Says | Raw | str:
        if "You check citations" in seen.text:
            return "{}"
        town = re.findall(r"What has (Town\d+)", seen.text)[-1]
        if passage := re.search(rf"^(\[\d+\.\d+\]) ({town} has \d+ mills)", seen.text, re.MULTILINE):
            self.evidence_seen.add(town)
        if self._fails():
            return self.chance.choice(MODEL_FAULTS)
        return f"{passage[2]} {passage[1]}." if passage else searches(f"{town} mills")

    def _results(self, query: str) -> Raw | list[dict[str, str]]:
        town = re.findall(r"Town\d+", query)[0]
        if town == self._is_resuming and town in self.evidence_seen:
            self.searched_again.append(town)
        urls = []
        for n in range(3):
            page = article(
                town, f"{town} has {n + 11} mills.", *(f"Lane {k} of {town} is {n + k} km." for k in range(60))
            )
            urls.append(
                self.server.add_page(f"/{town}/{n}", page, listed=False) if not self._fails() else self._broken(town, n)
            )
        return self.chance.choice(WEB_FAULTS[:2]) if self._fails() else [{"url": url} for url in urls]

    def _broken(self, town: str, number: int) -> str:
        self.server.pages[f"/{town}/{number}"] = self.chance.choice(WEB_FAULTS)
        return f"{self.server.url}/{town}/{number}"

    def run(self, questions: list[str], *, may_kill: bool) -> list[str]:
        """One process, until it ends or is killed. Returns the questions that it never began."""
        stored = self._stored()
        self._is_resuming = re.findall(r"Town\d+", stored[-1])[0] if stored else ""
        variables = isolated_environment(self.home) | self.server.variables() | {"RESEARCH_AGENT_DEBUG": "1"}
        variables |= dict.fromkeys(("GROQ_API_KEY", "GEMINI_API_KEY", "OPENAI_API_KEY"), "scripted-key")
        command = [COMMAND, "--json", "--no-cache", "--provider", self.chance.choice(["groq", "gemini", "openai"])]
        with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as errors:
            source.write("\n".join(questions))
            source.seek(0)
            process = subprocess.Popen(
                [*command, *["--resume"] * bool(stored)],
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=variables,
                cwd=self.home,
            )
            killer = threading.Timer(self.chance.uniform(0.3, 6) if may_kill else 3600, process.kill)
            killer.start()
            self.megabytes = []
            for line in process.stdout or ():
                if line.endswith(b"\n"):
                    self._check(json.loads(line), process.pid)
            killer.cancel()
            self.kills += process.wait() == -9
            errors.seek(0)
            assert "Traceback" not in (text := errors.read()) and "not being saved" not in text, text[-3000:]
        begun = set(self._stored())
        return [question for question in questions if question not in begun]

    def _check(self, report: dict[str, Any], pid: int) -> None:
        assert set(re.findall(r"\[(\d+)\]", report["answer"])) == {str(source["n"]) for source in report["sources"]}
        assert "invented" not in report["answer"]
        self.reports[report["question"]] = report
        resident = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
        self.megabytes += [int(kilobytes) / 1000 for kilobytes in resident]

    def _stored(self) -> list[str]:
        store = Store(self.home)
        turns = store.load().turns if store.summaries() else []
        assert {turn.question for turn in turns if turn.report} >= self.reports.keys(), "a printed report was lost"
        return [turn.question for turn in turns]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--questions", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        soak, waiting = Soak(options.seed, home), [f"What has Town{n} got in mills?" for n in range(options.questions)]
        # The last stretch runs unbroken, to show what a long-lived process does to memory.
        while waiting:
            waiting = soak.run(waiting, may_kill=len(waiting) > options.questions * (1 - KILLED_SHARE))
        statuses = Counter(report["status"] for report in soak.reports.values())
        print(f"{options.questions} questions in one conversation, {soak.kills} kills; printed: {dict(statuses)}")
        print(f"Searched again after a resume although the evidence had been gathered: {len(soak.searched_again)}")
        print(f"Memory, last {len(soak.megabytes)} reports: {soak.megabytes[10]:.0f} to {soak.megabytes[-1]:.0f} MB")


if __name__ == "__main__":
    main()
