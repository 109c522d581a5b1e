"""How well the check agrees with people's labels, through `check --pairs`.

python -m benchmarks.claims DATA [--check wording|nli|model] [--half held-out|fitted] [--rows N]

The first half of each set was used for fitting, and the second is for reporting. `--check model` needs a key.
"""

import argparse
import json
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, quantiles
from typing import Any

from benchmarks import word_rule
from benchmarks.common import COMMAND, read_rows
from citations.ledger import Document
from citations.wording.compare import compare

Row = dict[str, Any]
Judge = Callable[[Sequence[Row]], list[str]]
ENGLISH = ("wice", "expertqa", "factcheck")


def through_the_command(check: str, seconds: list[float]) -> Judge:
    def judge(rows: Sequence[Row]) -> list[str]:
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
            file.writelines(f"{json.dumps(row)}\n" for row in rows)
            file.flush()
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [COMMAND, "check", "--pairs", file.name, "--check", check, "--json"]
            output = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8").stdout
            seconds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
        return [json.loads(line)["verdict"] for line in output.splitlines()]

    return judge


def by_the_word_rule(rows: Sequence[Row]) -> list[str]:
    scores = (word_rule.score(row["claim"], row["sources"]) for row in rows)
    return ["supported" if score >= word_rule.THRESHOLD else "unconfirmed" for score in scores]


def with_interval(*groups: Sequence[bool]) -> str:
    """The mean of the groups' rates, with a 95% bootstrap interval."""
    chance = random.Random(0)
    samples = [mean(sum(chance.choices(group, k=len(group))) / len(group) for group in groups) for _ in range(1000)]
    low, *_, high = quantiles(samples, n=40)
    return f"{100 * mean(map(mean, groups)):.1f} ({100 * low:.0f} to {100 * high:.0f})"


def report(sets: dict[str, list[Row]], edits: list[Row], judge: Judge) -> None:
    groups, alarms = {}, []
    for name, rows in sets.items():
        pairs = list(zip(rows, judge(rows), strict=True))
        true = [verdict for row, verdict in pairs if row["label"] == "supported"]
        false = [verdict for row, verdict in pairs if row["label"] != "supported"]
        groups[name] = [v == "supported" for v in true], [v != "supported" for v in false]
        alarms += [verdict == "conflict" for verdict in true]
        print(f"  {name}, {len(rows)} rows: {with_interval(*groups[name])}")
    print(f"  mean of the English sets: {with_interval(*(group for name in ENGLISH for group in groups[name]))}")
    print(f"  true sentences called conflict, of {len(alarms)}: {with_interval(alarms)}")
    edited, originals = judge(edits), judge([row | {"claim": row["original"]} for row in edits])
    caught = [new != "supported" for new, old in zip(edited, originals, strict=True) if old == "supported"]
    figures = [verdict == "conflict" for row, verdict in zip(edits, edited, strict=True) if "num" in row["kind"]]
    print(f"  edits caught, of {len(caught)}: {with_interval(caught)}")
    print(f"  changed figures called conflict, of {len(figures)}: {with_interval(figures)}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--check", default="wording")
    parser.add_argument("--half", choices=["held-out", "fitted"], default="held-out")
    parser.add_argument("--rows", type=int)
    options = parser.parse_args()
    sets, ids = {}, set()
    for name in (*ENGLISH, "ans"):
        rows = read_rows(options.data / "claims" / f"{name}.jsonl")
        half = rows[: len(rows) // 2] if options.half == "fitted" else rows[len(rows) // 2 :]
        sets[name], ids = half[: options.rows], ids | {row["id"] for row in half}
    edits = [row for row in read_rows(options.data / "claims" / "edits.jsonl") if row["id"].split(":")[0] in ids]

    print("The plain word rule")
    report(sets, edits, by_the_word_rule)
    print(f"--check {options.check}")
    seconds: list[float] = []
    judge = through_the_command(options.check, seconds)
    report(sets, edits, judge)
    findings = [compare(row["claim"], [Document("", "", text) for text in row["sources"]]) for row in edits]
    print(f"  edits that skip review as near-verbatim: {sum(f.settled and f.verdict == 'supported' for f in findings)}")
    judge(sets["wice"][:1])
    print(f"  CPU a claim on wice, less start-up: {1000 * (seconds[0] - seconds[-1]) / len(sets['wice']):.1f} ms")


if __name__ == "__main__":
    main()
