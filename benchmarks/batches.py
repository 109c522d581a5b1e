"""`batch` against the same questions asked one by one, and its rate with no latency.

python -m benchmarks.batches DATA

Every question reads 15 real pages at addresses of its own, with the cache off.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from benchmarks.against_peers import RESULTS, add_latency
from benchmarks.common import COMMAND, isolated_environment
from benchmarks.scripted import ScriptedModel
from tests.standin import StandIn

SERIAL_SAMPLE = 8


def _server(data: Path, *, with_latency: bool) -> StandIn:
    server = StandIn()
    if with_latency:
        add_latency(server)
    rows = {}
    for query, names in RESULTS.items():
        pages = {name: (data / "pages" / f"{name}.html").read_bytes() for name in names.split()}
        rows[query] = [
            server.add_page(f"/{n}", page, delay=0.5 * with_latency, listed=False) for n, page in pages.items()
        ]
    server.results = lambda query: [
        {"url": f"{url}?at={time.monotonic_ns()}", "content": "A page."} for url in rows[query]
    ]
    server.then = ScriptedModel(list(RESULTS))
    return server


def _timed(server: StandIn, count: int, *arguments: str) -> tuple[float, float, float]:
    """Seconds, the largest process's peak megabytes, and the pages read for each question."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "questions.txt").write_text("\n".join(f"What is in news item {n}?" for n in range(count)))
        variables = isolated_environment(home) | server.variables() | {"GROQ_API_KEY": "scripted-key"}
        started = time.perf_counter()
        command = ["/usr/bin/env", "time", "-f", "%M", COMMAND, *arguments, "--json", "--no-cache", "--verbose"]
        result = subprocess.run(command, env=variables, cwd=home, capture_output=True, text=True)
        reports = [json.loads(line) for line in result.stdout.splitlines()]
        assert len(reports) == count, result.stderr
        assert all(report["status"] == "complete" for report in reports), result.stderr
        seconds = time.perf_counter() - started
        pages = re.findall(r"^\[page\] .*: read$", result.stderr, re.MULTILINE)
        return seconds, int(result.stderr.split()[-1]) / 1000, len(pages) / count


def main(data: Path) -> None:
    server = _server(data, with_latency=True)
    alone = [_timed(server, 1, "What is in the news?") for _ in range(SERIAL_SAMPLE)]
    serial, _, pages = map(mean, zip(*alone, strict=True))
    print(f"One by one: {serial:.1f} s and {pages:.1f} pages a question")
    for count in (50, 200):
        seconds, megabytes, pages = _timed(server, count, "batch", "questions.txt")
        share = seconds / count / serial
        print(
            f"{count} questions: {seconds:.0f} s, {share:.3f} of the serial time; {megabytes:.0f} MB; {pages:.1f} pages"
        )
    seconds, *_ = _timed(_server(data, with_latency=False), 100, "batch", "questions.txt")
    print(f"With no latency: {100 / seconds * 60:.0f} questions a minute")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
