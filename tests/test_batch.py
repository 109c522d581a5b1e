"""`batch` and `eval`."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_agent.batch.grading import matches
from research_agent.batch.questions import Question, parse_questions, read_questions
from research_agent.errors import SettingsError
from research_agent.report import Report
from tests.standin import MinuteLimit, article, searches
from tests.support import cites, failure, run
from tests.terminal import Terminal

ASKED = ["Why, then?", "ما هذا؟"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.txt", "\ufeffWhy, then?\r\n\r\n  ما هذا؟\r\n"),
        ("q.csv", "Why, then?\nما هذا؟"),
        ("q.csv", 'Question\n"Why, then?"\n\nما هذا؟\n'),
        ("q.CSV", "sep=;\nQuestions;\n;\nID;QUESTION \n1;Why, then?\n;\n2;ما هذا؟\n"),
        ("q.csv", 'metadata,problem,answer\n"{\'a\': 1}","Why,\nthen?",So\n{},ما هذا؟,So'),
        ("q.txt", "رقم\tالسؤال\n1\tWhy, then?\n2\tما هذا؟"),
        ("q.jsonl", '{"Question": "Why, then?"}\n\n"ما هذا؟"'),
        ("q.json", '[{"question": "Why, then?"},\n {"query": "ما هذا؟"}]'),
    ],
)
def test_questions_are_read_as_people_save_them(name, content):
    Path(name).write_bytes(content.encode())
    assert [question.text for question in read_questions(Path(name))] == ASKED


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".csv", "1,Why?\n2,How?", "Add a header"),
        (".csv", "question,answer\nWhy, then?,So", "Line 2 has more cells"),
        (".csv", 'question,answer\n"Why?,So\nHow?,So', "quotation marks"),
        (".jsonl", '{"question": "Why?"}\n{"text": 1}', "Line 2"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(suffix, content, cause):
    with pytest.raises(SettingsError, match=cause):
        parse_questions(content, suffix)


@given(st.lists(st.text('ab,;"| ', max_size=8).map("x{}?".format), min_size=1), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_is_read_back(questions, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(
        [["question", "answer"], *([q, "1"] for q in questions)]
    )
    assert parse_questions(file.getvalue(), ".csv") == [Question(" ".join(q.split()), ["1"]) for q in questions]


@pytest.fixture
def towns(server):
    for n in range(8):
        server.add_page(
            f"/Town{n}", article(f"Town{n}", f"Town{n} has {n + 11} mills."), listed=False, delay=0.3 * (n == 0)
        )
    server.results = lambda query: [{"url": f"{server.url}/{re.findall('Town.', query)[0]}"}]
    server.then = town_model
    Path("q.csv").write_text(
        "problem,answer\n" + "".join(f"Mills of Town{n}?,{n + 11 if n else 'one'}\n" for n in range(8))
    )
    return server


def town_model(seen):
    n = int(re.search(r"of Town(\d)", seen.text)[1])
    return cites(f"Town{n} has {n + 11} mills.")(seen) if "[1.1]" in seen.text else searches(f"Town{n} mills")


def test_a_failed_rerun_costs_nothing_that_was_there(towns, groq):
    for output in ("out", "all.jsonl"):
        run("batch", "q.csv", "-o", output)
    before = {file: file.read_bytes() for file in [Path("all.jsonl"), *Path("out").iterdir()]}
    for output, fault in [("out", failure(400, "Nope")), ("all.jsonl", failure(401, "Invalid API Key"))]:
        towns.then = fault
        assert run("batch", "q.csv", "-o", output, "--fresh").returncode
    assert {file: file.read_bytes() for file in before} == before
    assert (run("batch", "q.csv").returncode, run("--resume").returncode) == (0, 2)


def test_a_text_file_is_not_mistaken_for_a_table():
    lines = ["Compare three terms: key, query, value", "query", "{x} or not, and why?"]
    assert [question.text for question in parse_questions("\n".join(lines), ".txt")] == lines


@pytest.mark.parametrize(
    ("expected", "written", "is_match"),
    [("312", "1,312", False), ("-40", "40", False), ("Vitamin A", "vitamin C", False), ("The Nile", "NILE", True)],
)
def test_an_answer_matches_only_whole(expected, written, is_match):
    assert (
        matches(Report("", "en", "none", None, "complete", "written", f"It is {written} [1]."), [expected]) == is_match
    )


def test_a_failure_does_not_stop_the_rest_and_a_rerun_does_only_that(towns, groq):
    towns.then = lambda seen: failure(400, "Nope") if "Town3" in seen.text else town_model(seen)
    first = run("batch", "q.csv", "--json", "-o", "all.jsonl")
    reports = [json.loads(line) for line in first.stdout.splitlines()]
    assert [report["question"] for report in reports] == [f"Mills of Town{n}?" for n in range(8)]
    assert (first.returncode, reports[3]["status"], first.stderr) == (1, "failed", "Question 4: Groq failed: Nope\n")
    towns.then, towns.seen = town_model, []
    assert (run("batch", "q.csv", "-o", "all.jsonl").returncode, len(towns.seen)) == (0, 2)
    assert Path("all.jsonl").read_text().count('"complete"') == 8


def test_a_folder_gets_a_file_for_each_and_an_edited_one_is_kept(towns):
    with Terminal("batch", "q.csv", "-o", "out") as terminal:
        assert (terminal.finish(), "/8" in terminal.raw) == (0, True)
    first, *others = sorted(Path("out").iterdir())
    first.write_text("mine")
    assert (run("batch", "q.csv", "-o", "out").returncode, first.read_text(), len(others)) == (2, "mine", 7)


def test_questions_share_one_rate_budget(towns, groq):
    limit = towns.then = MinuteLimit(towns, town_model, limit=32_000)
    assert (run("batch", "q.csv").returncode, limit.refusals) == (0, [])


def test_a_refused_key_stops_the_batch_at_once(towns, groq):
    towns.then = failure(401, "Invalid API Key")
    result = run("batch", "q.csv")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


def test_eval_tabulates_each_provider_and_says_how_it_grades(towns, groq):
    result = run("eval", "q.csv", "--provider", "groq,none", "--json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(r["provider"], r["answer_match"], r["supported"], r["calls"]) for r in rows] == [
        ("groq", 0.875, 1, 2),
        ("none", 0.875, 1, 0),
    ]
    assert "matches if" in result.stderr


def test_a_long_batch_reads_pages_in_workers_that_ignore_the_current_folder(towns):
    Path("pickle.py").write_text("raise SystemExit")
    Path("q.txt").write_text("".join(f"Mills of Town{n % 8} in year {n}?\n" for n in range(20)))
    result = run("batch", "q.txt", "--json", "--no-cache", "--provider", "none")
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    assert [f"has {n % 8 + 11} mills" in report["answer"] for n, report in enumerate(reports)] == [True] * 20, (
        result.stderr
    )
