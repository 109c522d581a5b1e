"""The store, resuming, long conversations and the cache."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from research_agent.events import Notice
from research_agent.memory.store import MIGRATIONS, Store
from tests.standin import MinuteLimit, Raw, article, searches
from tests.support import BRIDGE, COMMAND, FERRY, cites, failure, run
from tools.cache import Cache
from tools.database import Database

STORE = Path("home/conversations.db")


def latest():
    return Store(Path("home")).load()


def test_a_conversation_continues_on_another_provider(web, groq, gemini):
    web.script = [searches("ferry"), cites(FERRY), f"{FERRY[:-1]} [2.1]."]
    first = json.loads(run("What crossed?", "--json").stdout)
    second = json.loads(run("Shorten that", "--json", "--provider", "gemini", "--session", first["session"][:5]).stdout)
    assert (second["sources"], second["session"]) == (first["sources"], first["session"])
    assert (second["claims"][0]["verdict"], "What crossed?" in web.seen[2].text) == ("supported", True)
    assert STORE.stat().st_mode & 0o077 == 0


def test_a_killed_question_is_finished_without_searching_again(web, groq):
    web.script = [searches("bridge"), Raw(delay=120), cites(BRIDGE)]
    with subprocess.Popen([COMMAND, "How long is it?", "--no-cache"]) as process:
        while len(web.seen) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert "(unfinished)" in run("sessions").stdout
    report = json.loads(run("--resume", "--json", "--no-cache").stdout)
    assert (report["question"], report["status"], len(web.search_requests)) == ("How long is it?", "complete", 1)
    assert (len(web.fetched), run("--resume").stdout) == (2, "")


def test_a_spent_quota_says_how_to_resume(web, groq):
    web.script, web.then = [searches("bridge")], failure(429, "per day")
    name = run("How long is it?").stderr.split("--session ")[1].split()[0]
    web.then = cites(BRIDGE)
    assert (run("--session", name).returncode, len(web.search_requests)) == (0, 1)


def test_resuming_keeps_files_from_a_provider_that_was_not_named(server, groq):
    Path("notes.txt").write_text(BRIDGE)
    run("bridge", "--docs", "notes.txt")
    assert BRIDGE in run("How long is the bridge?", "--resume").stdout
    assert (server.seen, server.search_requests) == ([], [])


def test_sessions_are_listed_searched_shown_exported_and_deleted(web):
    run("Aldmoor bridge")
    run(stdin="أين الفِيري ferry\nriver people\n")
    newest, oldest = [json.loads(line) for line in run("sessions", "--json").stdout.splitlines()]
    assert (newest["questions"], oldest["title"]) == (2, "Aldmoor bridge")
    assert run("sessions", "search", "الفيري").stdout.split()[::99] == [newest["id"]]
    assert run("sessions", "show", oldest["id"]).stdout.startswith("# Aldmoor bridge")
    run("export", newest["id"], "--report", "2", "-o", "r.json")
    assert json.loads(Path("r.json").read_bytes())["question"] == "river people"
    assert run("sessions", "delete", newest["id"]).returncode == 0
    assert (run("export", newest["id"]).returncode, b"river people" in STORE.read_bytes()) == (2, False)


def test_processes_share_a_new_store(web):
    processes = [subprocess.Popen([COMMAND, f"bridge {n}"], stderr=subprocess.PIPE, text=True) for n in range(4)]
    assert not any("saved" in process.communicate()[1] for process in processes)
    assert len(Store(Path("home")).summaries()) == 4


def test_two_runs_of_one_conversation_lose_nothing(web, chat):
    chat("none").ask("bridge")
    first, second = chat("none", saved=latest()), chat("none", saved=latest())
    names = first.ask("ferry").session, second.ask("river").session
    questions = [[turn.question for turn in Store(Path("home")).load(name).turns] for name in names]
    assert questions == [["bridge", "ferry"], ["bridge", "river"]]
    assert "Another run" in second.saw(Notice)[0].text


@pytest.mark.parametrize("is_newer", [False, True])
def test_a_damaged_or_newer_store_is_left_alone_and_the_report_still_prints(web, is_newer):
    STORE.parent.mkdir()
    if is_newer:
        with closing(sqlite3.connect(STORE)) as connection:
            connection.execute("PRAGMA user_version = 99")
    else:
        STORE.write_bytes(b"not a database" * 99)
    before = STORE.read_bytes()
    result = run("Aldmoor bridge")
    assert (result.returncode, BRIDGE in result.stdout, STORE.read_bytes()) == (0, True, before)
    assert result.stderr.count("not being saved") == 1


def test_a_migration_keeps_what_was_stored(web, chat):
    chat("none").ask("bridge")
    with Database(STORE, [*MIGRATIONS, "ALTER TABLE turns ADD COLUMN added TEXT"]).transaction() as connection:
        assert connection.execute("SELECT question, added FROM turns").fetchall() == [("bridge", None)]


def test_a_store_of_format_1_still_opens():
    STORE.parent.mkdir()
    with closing(sqlite3.connect(STORE)) as connection:
        connection.executescript(Path(__file__).with_name("store_format_1.sql").read_text(encoding="utf-8"))
    assert BRIDGE[:-1] in run("export").stdout
    assert latest().ledger[1].passages[0].text == BRIDGE


def test_the_fiftieth_question_can_refer_to_the_first(server, chat, groq):
    first = server.add_page("/bridge", article("The bridge", BRIDGE), listed=False)
    server.results = lambda query: [{"url": first if query == "Aldmoor" else f"{server.url}/{query}"}]
    talk = chat(groq, check="wording")
    script = [searches("Aldmoor"), cites(BRIDGE)]
    for n in range(48):
        sentences = [f"Town{n} sold {k + 10} tonnes of grain at market number {k + 100}." for k in range(20)]
        server.add_page(f"/Town{n}", article("Town", *sentences), listed=False)
        script += [searches(f"Town{n}"), cites(*sentences)]
    turns = iter([*script, searches("bridge opened metres long"), cites(BRIDGE)])
    limit = server.then = MinuteLimit(server, lambda seen: t(seen) if callable(t := next(turns)) else t, talk.clock.now)
    for question in ["How long is the Aldmoor bridge?", *(f"What did Town{n} sell?" for n in range(48))]:
        talk.ask(question)
    report = talk.ask("Back to my first question: when was it built?")
    assert "Q1: How long is the Aldmoor bridge?" in server.seen[-2].text
    assert (report.sources[0].url, report.claims[0].verdict, limit.refusals) == (first, "supported", [])


def test_searches_and_pages_are_cached_but_failures_are_not(web, chat):
    web.add_page("/down", "", status=503)
    for options in ({}, {}, {"no_cache": True}):
        chat("none", **options).ask()
    assert (len(web.search_requests), web.fetched.count("/bridge"), web.fetched.count("/down")) == (2, 2, 3)


def test_a_cached_private_page_needs_the_same_permission(web, chat, monkeypatch):
    chat("none").ask(f"{web.url}/bridge")
    monkeypatch.delenv("RESEARCH_AGENT_ALLOW_HOSTS")
    assert chat("none").ask(f"{web.url}/bridge").status == "no_sources"


def test_news_is_not_answered_from_an_older_cache(web, chat):
    questions = ["Aldmoor bridge", "Aldmoor bridge today"]
    for _ in range(2):
        for question in questions:
            chat("none").ask(question)
        with closing(sqlite3.connect("home/cache.db")) as connection, connection:
            connection.execute("UPDATE entries SET stored = stored - 600")
    assert [request["query"] for request in web.search_requests] == [*questions, questions[1]]


def test_the_cache_keeps_under_its_cap():
    times = iter(range(10**6))
    cache = Cache(Path("cache.db"), lambda: next(times), largest=10_000)
    for n in range(100):
        cache.put(n, "x" * 500, 10**6)
    kept = [n for n in range(100) if cache.get(n, 10**6)]
    assert kept == list(range(100 - len(kept), 100))
    assert 10 < len(kept) <= 20


def test_every_partial_question_is_finished_in_order(web, groq):
    web.then = lambda seen: (
        failure(400, "Down") if "[1.1]" in seen.text.rpartition("?")[2] else searches("Aldmoor bridge")
    )
    run(stdin="How long is the bridge?\nWhen did the bridge open?\n")
    web.then = cites(BRIDGE)
    questions = [json.loads(line)["question"] for line in run("--resume", "--json").stdout.splitlines()]
    assert (
        questions
        == [turn.question for turn in latest().turns]
        == ["How long is the bridge?", "When did the bridge open?"]
    )


def test_a_conversation_on_files_continues_after_they_are_moved(server):
    Path("notes.txt").write_text(BRIDGE)
    run("bridge", "--docs", "notes.txt")
    Path("notes.txt").unlink()
    assert (BRIDGE in run("Aldmoor bridge", "--resume").stdout, server.search_requests) == (True, [])
