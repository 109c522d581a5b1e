"""Quick and deep research, and narrowing the sources."""

import json
import re
from datetime import date
from pathlib import Path

import pytest
from ddgs.engines.duckduckgo import Duckduckgo

from research_agent.errors import SettingsError
from research_agent.events import Notice, PartProgress
from research_agent.memory.store import Store
from research_agent.narrowing import parse_since
from tests.standin import MinuteLimit, Raw, article
from tests.support import BRIDGE, cites, failure, run
from tests.terminal import Terminal

FACTS = {topic: f"The {topic} rules cover {n + 11} sectors." for n, topic in enumerate(["EU", "US", "UK", "China"])}


@pytest.fixture
def regulation(server):
    for topic, fact in FACTS.items():
        filler = [f"The {topic} rules were debated in sitting {n} by the {topic} committee." for n in range(400)]
        server.add_page(f"/{topic}", article(topic, fact, *filler), listed=False)
    server.results = lambda query: [{"url": f"{server.url}/{topic}"} for topic in FACTS if topic in query]
    server.then = deep_model
    return server


def deep_model(seen):
    if "Split this into" in seen.text:
        return "1. What sectors do EU rules cover?\n2. What sectors do US rules cover?\n3. What about Mars?"
    if "Notes so far" in seen.text:
        return json.dumps(["What sectors do UK rules cover?", "What sectors do EU rules cover?"])
    return cites(*(fact for fact in FACTS.values() if re.search(rf"\] {fact}", seen.text)))(seen)


def test_quick_searches_first_and_calls_once(web, chat, provider):
    web.script = [cites(BRIDGE), "Hello!", cites(BRIDGE)]
    talk = chat(provider, depth="quick")
    report = talk.ask()
    assert (report.usage.model_calls, web.seen[0].tools, report.claims[0].verdict) == (1, [], "supported")
    assert [talk.ask(question).usage.searches for question in ("hi", "Shorten that")] == [0, 0]


def test_deep_plans_fills_gaps_and_writes_on_one_ledger(regulation, chat, provider):
    talk = chat(provider, depth="deep")
    report = talk.ask("Compare AI regulation")
    assert sorted(source.title for source in report.sources) == ["EU", "UK", "US"]
    assert ({claim.verdict for claim in report.claims}, report.usage.searches) == ({"supported"}, 4)
    assert {event.number: event.state for event in talk.saw(PartProgress)} == {
        1: "done",
        2: "done",
        3: "nothing found",
        4: "done",
    }
    assert "What about Mars?\nNothing was found." in regulation.seen[-1].text


def test_deep_paces_itself_under_groqs_minute(regulation, chat, groq):
    talk = chat(groq, depth="deep")
    limit = regulation.then = MinuteLimit(regulation, deep_model, talk.clock.now)
    assert (talk.ask("Compare AI regulation").status, limit.refusals) == ("complete", [])
    assert talk.clock.slept


def test_a_deep_run_is_taken_up_where_it_stopped(regulation, chat, groq):
    regulation.then = lambda seen: failure(429, "per day") if "Notes so far" in seen.text else deep_model(seen)
    assert chat(groq, depth="deep").ask("Compare AI regulation").status == "partial"
    regulation.then, regulation.search_requests = deep_model, []
    talk = chat(groq, saved=Store(Path("home")).load(), no_cache=True)
    assert len(talk.follow(talk.conversation.finish(*talk.conversation.unfinished)).sources) == 3
    assert [request["query"] for request in regulation.search_requests] == ["What sectors do UK rules cover?"]


def test_off_a_terminal_deep_never_waits_for_input(regulation, groq):
    result = run("Compare AI regulation", "--depth", "deep")
    assert (result.returncode, "(done) What sectors do EU" in result.stderr) == (0, True)


def test_a_plan_can_be_edited(regulation, groq):
    with Terminal("Compare AI regulation", "--depth", "deep") as terminal:
        terminal.wait_for("6 to 8 more model calls")
        terminal.process.send("e\r")
        for shown, typed in [
            ("- What sectors do EU", "\x15China sectors\r"),
            ("- What sectors do US", "\r"),
            ("- What about", "\x15\r\r"),
        ]:
            terminal.wait_for(shown)
            terminal.process.send(typed)
        terminal.wait_for("5 to 7 more model calls")
        terminal.process.send("\r")
        assert terminal.finish() == 0
    assert FACTS["China"][:-1] in terminal.text
    assert not any("Mars" in request["query"] for request in regulation.search_requests)


def test_a_cancelled_plan_searches_nothing(regulation, groq):
    with Terminal("Compare AI regulation", "--depth", "deep") as terminal:
        terminal.wait_for("c to cancel")
        terminal.process.send("c\r")
        assert (terminal.finish(), regulation.search_requests) == (130, [])


def test_filters_reach_tavily_and_are_enforced_here_too(server, chat):
    old = server.add_page("/old", article("Old", BRIDGE, head='<meta name="date" content="2001-01-01">'))
    new = server.add_page("/new", article("New", f"Now: {BRIDGE}"))
    server.results.append({"url": old.replace("127.0.0.1", "localhost"), "content": BRIDGE})
    options = {
        "site": ["http://127.0.0.1/x, Example.org"],
        "exclude_site": ["www.b.example"],
        "since": "2026",
        "news": True,
    }
    assert [source.url for source in chat("none", **options).ask().sources] == [new]
    sent = server.search_requests[0]
    assert (sent["include_domains"], sent["exclude_domains"]) == (["127.0.0.1", "example.org"], ["b.example"])
    assert (sent["start_date"], sent["topic"]) == ("2026-01-01", "news")


def test_a_back_end_says_what_it_cannot_apply(web, chat, monkeypatch):
    monkeypatch.setattr(Duckduckgo, "search_url", f"{web.url}/duckduckgo")
    talk = chat("none", search="duckduckgo", news=True, since="5d", exclude_site=["b.example"])
    talk.ask("bridge")
    assert (web.search_requests[0]["query"], "df=w" in web.search_requests[0]["path"]) == (
        "bridge -site:b.example",
        True,
    )
    assert "DuckDuckGo cannot fully apply --news." in [notice.text for notice in talk.saw(Notice)]


def test_since_is_read_as_typed_and_never_guessed():
    today = date(2027, 1, 2)
    assert {parse_since(text, today) for text in ("2026-12-19", "2026/12/19", "2W", "14 days", "٢٠٢٦-١٢-١٩")} == {
        date(2026, 12, 19)
    }
    for text in ("01/02/2024", "2030", "2026-13", "soon"):
        with pytest.raises(SettingsError, match="--since"):
            parse_since(text, today)


def test_a_deep_run_that_met_a_search_outage_can_be_finished(regulation, chat, groq):
    results, regulation.results = regulation.results, Raw({}, 500)
    assert chat(groq, depth="deep").ask("Compare AI regulation").status == "no_sources"
    regulation.results = results
    talk = chat(groq, saved=Store(Path("home")).load())
    assert talk.follow(talk.conversation.finish(*talk.conversation.unfinished)).status == "complete"
