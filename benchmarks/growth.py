"""Each feature through the installed command, at its usual size and at ten times that.

python -m benchmarks.growth DATA
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import pexpect

from benchmarks.common import COMMAND, isolated_environment, read_rows
from citations.text import sentence_spans
from research_agent.memory.store import Store
from tests.standin import StandIn, article
from tests.support import pdf_of

Prepared = Callable[[], object]


class Features:
    """Each method prepares an input of some size in a new folder, and returns what is to be timed."""

    def __init__(self, data: Path, folder: Path, server: StandIn) -> None:
        self._data, self._folder, self._server = data, folder, server
        self._variables = isolated_environment(folder / "home") | server.variables() | {"TERM": "xterm"}

    def _command(self, *arguments: str) -> Prepared:
        def run() -> None:
            result = subprocess.run([COMMAND, *arguments], cwd=self._folder, env=self._variables, capture_output=True)
            assert result.returncode in (0, 3), result.stderr

        return run

    def _texts(self, name: str, count: int) -> list[str]:
        return [row["text"] for row in islice(cycle(read_rows(self._data / "qa" / f"{name}.documents.jsonl")), count)]

    def docs(self, files: int) -> Prepared:
        (self._folder / "docs").mkdir()
        for number, text in enumerate(self._texts("xquad-en", files)):
            (self._folder / "docs" / f"{number}.html").write_text(article("Page", *text.split("\n")), encoding="utf-8")
        return self._command("--docs", "docs", "When did the Seven Years' War end?")

    def docs_again(self, files: int) -> Prepared:
        (run := self.docs(files))()
        return run

    def pdf(self, pages: int) -> Prepared:
        lines = [
            " ".join(text.encode("ascii", "ignore").decode().replace("(", "").replace(")", "").split())
            for text in self._texts("xquad-en", pages)
        ]
        (self._folder / "book.pdf").write_bytes(pdf_of(*(line[:3000] for line in lines)))
        return self._command("--docs", "book.pdf", "When did the Seven Years' War end?")

    def check_links(self, links: int) -> Prepared:
        claims = []
        for number, text in enumerate(self._texts("xquad-en", links)):
            url = self._server.add_page(f"/{links}/{number}", article("Page", *text.split("\n")), delay=0.5)
            claims.append(f"Indeed, {text[slice(*next(sentence_spans(text)))][:-1]} ({url}).")
        (self._folder / "report.md").write_text("\n\n".join(claims), encoding="utf-8")
        return self._command("check", "report.md")

    def check_pairs(self, lines: int) -> Prepared:
        rows = islice(cycle(read_rows(self._data / "claims" / "expertqa.jsonl")), lines)
        (self._folder / "pairs.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        return self._command("check", "--pairs", "pairs.jsonl", "--json")

    def _stored(self, conversations: int) -> None:
        self.docs_again(5)
        store = Store(self._folder / "home")
        saved = store.load()
        for number in range(conversations):
            store.write(replace(saved, id=f"{number:08x}", revision=0))

    def search_the_store(self, conversations: int) -> Prepared:
        self._stored(conversations)
        return self._command("sessions", "search", "treaty")

    def resume(self, conversations: int) -> Prepared:
        self._stored(conversations)
        return self._command("--resume", "Who signed the treaty?")

    def _arabic_report(self, words: int) -> None:
        """Stores a report of that many words, with a citation and a verdict for each sentence."""
        text = " ".join(" ".join(self._texts("xquad-ar", 24 + words // 300)).split()[:words])
        (self._folder / "source.txt").write_text(text, encoding="utf-8")
        claims = [f"**{text[start:end].rstrip('.')}** [1](source.txt)." for start, end in sentence_spans(text)]
        (self._folder / "report.md").write_text("\n\n".join(claims), encoding="utf-8")
        self._command("check", "report.md", "-o", "report.json")()
        self._stored(0)
        store = Store(self._folder / "home")
        saved = store.load()
        saved.turns[-1].report = json.loads((self._folder / "report.json").read_bytes())
        store.write(saved)

    def show_arabic(self, words: int) -> Prepared:
        self._arabic_report(words)
        return lambda: pexpect.spawn(COMMAND, ["export"], env=self._variables, maxread=65536).read()

    def export_html(self, words: int) -> Prepared:
        self._arabic_report(words)
        return self._command("export", "-o", "report.html", "--force")


SIZES = [
    ("`--docs`, HTML files", Features.docs, 100),
    ("`--docs`, a second question", Features.docs_again, 100),
    ("`--docs`, pages of one PDF", Features.pdf, 70),
    ("`check`, links that take 0.5 s", Features.check_links, 20),
    ("`check --pairs`, lines", Features.check_pairs, 1000),
    ("`sessions search`, conversations", Features.search_the_store, 1000),
    ("`--resume`, conversations", Features.resume, 1000),
    ("An Arabic report on a terminal, words", Features.show_arabic, 5000),
    ("`export` to HTML, Arabic words", Features.export_html, 5000),
]


def main() -> None:
    print("| Feature | Size | Time | At ten times the size | Ratio |\n|---|---|---|---|---|")
    for name, prepare, size in SIZES:
        times = []
        for each in (size, size * 10):
            with tempfile.TemporaryDirectory() as folder:
                run = prepare(Features(Path(sys.argv[1]).resolve(), Path(folder), StandIn()), each)
                started = time.perf_counter()
                run()
                times.append(time.perf_counter() - started)
        print(f"| {name} | {size:,} | {times[0]:.2f} s | {times[1]:.2f} s | {times[1] / times[0]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
