"""How often the answer reaches the model, and on how many prompt tokens, beside gpt-researcher.

python -m benchmarks.recall DATA ENVIRONMENTS [--python 3.12] [--questions 40] [--seed 1]

Each search returns the question's own document and four others of its set. The model searches for the question.
"""

import argparse
import random
from collections.abc import Sequence
from html import escape
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.common import holds_answer, read_rows
from benchmarks.contenders import Contenders
from benchmarks.scripted import ScriptedModel
from tests.standin import Says, Seen, StandIn, article

SETS = ("nq", "covidqa", "arcd")


class Cases:
    """A stand-in whose model and search both go by the question in the request."""

    def __init__(self, data: Path, name: str, count: int, seed: int) -> None:
        chance, self.server = random.Random(seed), StandIn()
        documents = {row["id"]: row for row in read_rows(data / "qa" / f"{name}.documents.jsonl")}
        rows = {" ".join(row["question"].split()): row for row in read_rows(data / "qa" / f"{name}.questions.jsonl")}
        self.rows = dict(chance.sample(sorted(rows.items()), min(count, len(rows))))
        self.prompts: dict[str, list[str]] = {}
        results: dict[str, dict[str, Any]] = {}
        for key, document in documents.items():
            page = article(escape(document["title"]), *map(escape, document["text"].split("\n")))
            url = self.server.add_page(f"/{key}", page, listed=False)
            results[key] = {"url": url, "title": document["title"], "content": document["text"][:200]}
        found = {}
        for question, row in self.rows.items():
            keys = [row["document"], *chance.sample(sorted(documents.keys() - {row["document"]}), 4)]
            found[question] = [results[key] for key in chance.sample(keys, 5)]
        self.server.results = lambda query: found.get(query, [])
        self.server.then = self._model

    def _model(self, seen: Seen) -> Says:
        question = max((question for question in self.rows if question in seen.text), key=len)
        self.prompts.setdefault(question, []).append(seen.text)
        return ScriptedModel([question])(seen)


def measure(contenders: Contenders, sets: Sequence[Cases], name: str) -> None:
    count_tokens, rates, reached, tokens = contenders.token_counter(), [], [], []
    for cases in sets:
        cases.prompts.clear()
        if name == "gpt-researcher":
            contenders.run(contenders.peer(name, *cases.rows), cases.server)
        for question in cases.rows if name != "gpt-researcher" else ():
            contenders.run(contenders.ours("--provider", name, "--check", "wording", "--", question), cases.server)
        hits = [holds_answer(cases.prompts[question][-1], row["answers"]) for question, row in cases.rows.items()]
        rates.append(f"{mean(hits):.0%}")
        reached += hits
        tokens += [sum(map(count_tokens, prompts)) for prompts in cases.prompts.values()]
    print(f"| {name} | {' | '.join(rates)} | {mean(reached):.1%} | {mean(tokens):,.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("environments", type=Path)
    parser.add_argument("--python", default="3.12")
    parser.add_argument("--questions", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    contenders = Contenders(options.environments, options.python)
    sets = [Cases(options.data, name, options.questions, options.seed) for name in SETS]
    print(f"| | {' | '.join(SETS)} | All | Prompt tokens a question |\n|---|---|---|---|---|---|")
    for name in ("gpt-researcher", "groq", "gemini"):
        measure(contenders, sets, name)


if __name__ == "__main__":
    main()
