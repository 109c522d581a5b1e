"""Speed, memory and size beside gpt-researcher and smolagents, in one run, on one loopback stand-in.

python -m benchmarks.against_peers DATA ENVIRONMENTS [--python 3.12] [--repeats 3]
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import pexpect

from benchmarks.common import read_rows
from benchmarks.contenders import Contenders, Run
from benchmarks.scripted import ScriptedModel
from tests.standin import MinuteLimit, StandIn, article

QUESTION = "What has NASA decided about moon landers, and what else is in the news?"
# Each query's results open with the page that is about it.
RESULTS = {
    "NASA picks moon landers": "space.com lwn-1.example gothamist.com ascom.com realsimple.com",
    "Alaska Airlines Oneworld date": "thepointsguy.com theatlantic.com nypost.com github.blog pluralsight.com",
    "Disney+ launch issues": "latimes.com therealdeal.com newsnation.in en.wikipedia.org google-sre-book-1.example",
}
HIDDEN_FACT = "The Aldmoor bridge is 312 metres long."


def add_latency(server: StandIn) -> None:
    server.first_token_seconds, server.tokens_a_second, server.search_seconds = 0.4, 250, 0.8


class Stage:
    def __init__(self, data: Path, contenders: Contenders, repeats: int) -> None:
        self.data, self.contenders, self.repeats = data, contenders, repeats
        self.count_tokens = contenders.token_counter()

    def server(self, model: ScriptedModel, delay: Callable[[int], float] = lambda _: 0.5) -> StandIn:
        server = StandIn()
        add_latency(server)
        server.then, server.count_tokens = model, self.count_tokens
        rows: dict[str, list[dict[str, str]]] = {query: [] for query in RESULTS}
        for number, (query, name) in enumerate((q, name) for q, names in RESULTS.items() for name in names.split()):
            page = (self.data / "pages" / f"{name}.html").read_bytes()
            url = server.add_page(f"/{name}", page, delay=delay(number), listed=False)
            rows[query].append({"url": url, "title": name, "content": f"A page from {name}."})
        server.results = lambda query: rows.get(query) or next(iter(rows.values()))
        return server

    def timed(self, command: Sequence[str], server: StandIn) -> Run:
        runs = []
        for _ in range(self.repeats):
            server.seen.clear()
            runs.append(self.contenders.run(command, server))
            assert len(runs[-1].output) > 900, runs[-1].output
        return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def speed(stage: Stage) -> None:
    ours, peer = stage.contenders.ours, stage.contenders.peer
    plain, reviewed = ScriptedModel(list(RESULTS)), ScriptedModel(list(RESULTS), paraphrases=True)

    def row(name: str, command: Sequence[str], server: StandIn, against: Run | None = None) -> Run:
        run = stage.timed(command, server)
        tokens = sum(stage.count_tokens(seen.text) for seen in server.seen)
        ratio = f"{against.seconds / run.seconds:.2f}×" if against else ""
        print(
            f"| {name} | {run.seconds:.2f} s | {ratio} | {len(server.seen)} | {tokens:,} | {run.megabytes:.0f} MB |",
            flush=True,
        )
        return run

    print(
        "| Run | Time | Against gpt-researcher | Model calls | Prompt tokens | Peak memory |\n|---|---|---|---|---|---|"
    )
    theirs = row("gpt-researcher", peer("gpt-researcher", QUESTION), stage.server(plain))
    row("smolagents, 3 pages", peer("smolagents", QUESTION), stage.server(plain), theirs)
    for provider in ("groq", "gemini"):
        row(f"{provider}, no review needed", ours(QUESTION, "--provider", provider), stage.server(plain), theirs)
    row("groq, with review", ours(QUESTION), stage.server(reviewed), theirs)
    row("groq, --depth quick", ours(QUESTION, "--depth", "quick"), stage.server(plain), theirs)
    second = median(_second_question(stage, stage.server(plain)) for _ in range(stage.repeats))
    print(f"| groq, a second question in the REPL | {second:.2f} s | {theirs.seconds / second:.2f}× | | | |")
    two_slow = stage.server(plain, lambda number: 6 if number in (3, 12) else 0.5)
    theirs = row("gpt-researcher, 2 pages take 6 s", peer("gpt-researcher", QUESTION), two_slow)
    row("groq, 2 pages take 6 s", ours(QUESTION), two_slow, theirs)


def _repl(stage: Stage, server: StandIn, home: str) -> "pexpect.spawn[str]":
    variables = stage.contenders.variables(server, home) | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    command, *arguments = stage.contenders.ours("--provider", "groq", "--no-cache")
    repl = pexpect.spawn(command, arguments, env=variables, cwd=home, encoding="utf-8")
    repl.delaybeforesend = None
    repl.expect_exact(">")
    return repl


def _second_question(stage: Stage, server: StandIn) -> float:
    """After /new, so that every page is fetched again."""
    with tempfile.TemporaryDirectory() as home, _repl(stage, server, home) as repl:
        for line, ending in [(QUESTION, "Model calls"), ("/new", "Started"), (QUESTION, "Model calls")]:
            time.sleep(0.3)
            started = time.perf_counter()
            repl.send(f"{line}\r")
            repl.expect_exact(ending)
        return time.perf_counter() - started


def start_up(stage: Stage) -> None:
    def seconds(action: Callable[[], object]) -> float:
        times = []
        for _ in range(7):
            started = time.perf_counter()
            kept = action()
            times.append(time.perf_counter() - started)
            del kept
        return median(times)

    contenders, server = stage.contenders, StandIn()
    python = str(contenders.folder / "research-agent/bin/python")
    sdks = seconds(lambda: contenders.run([python, "-c", "import groq, openai, google.genai, tavily"], server))
    with tempfile.TemporaryDirectory() as home:
        helping, prompt = (
            seconds(lambda: contenders.run(contenders.ours("--help"), server)),
            seconds(lambda: _repl(stage, server, home)),
        )
    print(f"Importing the four SDKs: {sdks:.2f} s. --help: {helping / sdks:.2f}× that.")
    print(f"The REPL's prompt: {prompt / sdks:.2f}×.")
    print(
        "Installed:",
        ", ".join(
            f"{n} {contenders.installed_megabytes(n):.0f} MB"
            for n in ("research-agent", "gpt-researcher", "smolagents")
        ),
    )


def slow_answer(stage: Stage) -> None:
    server = stage.server(ScriptedModel([*list(RESULTS)[:2], "Aldmoor bridge length"]), lambda _: 2.2)
    url, others = server.add_page("/bridge", article("Bridge", HIDDEN_FACT), delay=4, listed=False), server.results
    server.results = lambda query: [{"url": url}] if "Aldmoor" in query else others(query)
    stage.contenders.run(stage.contenders.ours(QUESTION), server)
    print(f"Pages take 2.2 s and the answer's 4 s; it reached the model: {HIDDEN_FACT in server.seen[1].text}")


def free_minute(stage: Stage) -> None:
    for name, characters in [("xquad-en", 1900), ("xquad-ar", 1750)]:
        documents = read_rows(stage.data / "qa" / f"{name}.documents.jsonl")[:5]
        questions = read_rows(stage.data / "qa" / f"{name}.questions.jsonl")
        queries = [next(row["question"] for row in questions if row["document"] == each["id"]) for each in documents]
        server = StandIn()
        for document in documents:
            server.add_page(f"/{document['id']}", article(document["title"], *document["text"].split("\n")))
        server.count_tokens = stage.count_tokens
        limit = server.then = MinuteLimit(server, ScriptedModel(queries, True, characters))
        output = stage.contenders.run(stage.contenders.ours(queries[0], "--json"), server).output
        evidence = stage.count_tokens(server.seen[1].body["messages"][-1]["content"])
        report = json.loads(output.splitlines()[-1])
        print(
            f"Groq's minute, {name}: {len(report['answer'].split())} words on {evidence} tokens of evidence in "
            f"{len(server.seen)} calls; refusals: {len(limit.refusals)}; waits: {len(output.splitlines()) - 1}"
        )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("environments", type=Path)
    parser.add_argument("--python", default="3.12")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    stage = Stage(options.data, Contenders(options.environments, options.python), options.repeats)
    for measure in (speed, start_up, slow_answer, free_minute):
        measure(stage)


if __name__ == "__main__":
    main()
