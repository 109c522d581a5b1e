"""Every provider and search service against every fault: a whole report, or a partial one that says how to go on."""

import json
import resource
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from ddgs.engines.duckduckgo import Duckduckgo

from providers.catalog import PROVIDERS
from tests.standin import Raw, Says, searches
from tests.support import BRIDGE, COMMAND, cites, failure, run

PASSING = {
    "minute": failure(429, "Please try again in 2s"),
    "too large": failure(413, "Request too large"),
    "server": failure(500, "Oops"),
    "reset": Says("The Aldmoor bri", ending="reset"),
    "early end": Says("The Aldmoor bri", ending="early"),
    "error in the stream": Says("The Aldmoor bri", ending="error"),
    "HTML": Raw("<html>Gateway</html>"),
    "bad JSON": Raw("data: {oops\n\n", headers={"Content-Type": "text/event-stream"}),
    "odd JSON": Raw(
        'data: {"choices": [7], "event_type": "step.start"}\n\n', headers={"Content-Type": "text/event-stream"}
    ),
    "empty": Says(""),
    "cut off": Says("The Aldmoor bridge opened [1.1]. It is", ending="length"),
}
LASTING = PASSING | {"day": failure(429, "per day"), "refusal": Says("I'm sorry, but I can't help with that.")}


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_ends_in_the_whole_report(web, chat, provider, fault):
    web.script = [searches("bridge"), PASSING[fault], cites(BRIDGE)]
    report = chat(provider).ask()
    assert (report.status, report.answer) == ("complete", f"{BRIDGE[:-1]} [1].")


@pytest.mark.parametrize("fault", LASTING)
def test_a_lasting_fault_ends_in_a_partial_report_with_the_evidence(web, chat, provider, fault):
    web.script, web.then = [searches("bridge")], LASTING[fault]
    report = chat(provider).ask()
    assert (report.status, report.sources[0].title) == ("partial", "The bridge")
    assert len(web.seen) < 25


def test_a_reply_that_never_ends_is_given_up(web, chat, provider, monkeypatch):
    monkeypatch.setitem(PROVIDERS, provider, replace(PROVIDERS[provider], longest_reply=1.0))
    web.script = [searches("bridge"), Raw(": wait\n\n" * 999, headers={"Content-Type": "text/event-stream"}, drip=0.1)]
    web.then = cites(BRIDGE)
    assert chat(provider).ask().status == "complete"


def test_an_expired_interaction_costs_nothing_but_a_resend(web, chat, gemini):
    rows = web.results
    web.results = lambda query: web.interactions.clear() or rows
    web.script = [searches("bridge"), cites(BRIDGE)]
    assert chat(gemini).ask().status == "complete"


def test_a_partial_report_has_one_line_on_the_cause_and_how_to_resume(web, groq):
    web.script, web.then = [searches("bridge")], failure(429, "per day")
    result = run("How long is it?", "--json", "--model", "chosen")
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "quota is spent" in line) == (1, True)
    assert line.endswith(f"--session {json.loads(result.stdout)['session']}")


@pytest.mark.parametrize("service", ["tavily", "duckduckgo", "wikipedia", "searxng"])
@pytest.mark.parametrize(
    "fault",
    [
        Raw({}, 429, {"Retry-After": 7200}),
        Raw({}, 432),
        Raw("Oops", 500),
        Raw("<html>Gateway</html>"),
        Raw([]),
        Raw({"results": 7, "query": {"pages": [7]}}),
    ],
)
def test_a_failing_search_service_ends_in_a_reason(server, chat, monkeypatch, service, fault):
    monkeypatch.setattr(Duckduckgo, "search_url", f"{server.url}/duckduckgo")
    server.results = fault
    talk = chat("none", search=service)
    report = talk.ask()
    assert (report.status, len(report.notes), sum(talk.clock.slept) < 10) == ("no_sources", 2, True)


def test_a_full_disk_still_prints_the_report_and_overwrites_nothing(web):
    Path("out.md").write_text("mine")
    result = subprocess.run(
        [COMMAND, "Aldmoor bridge", "-o", "out.md", "--force"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, BRIDGE in result.stdout, Path("out.md").read_text()) == (1, True, "mine")
    assert ("not being saved" in result.stderr, "too large" in result.stderr) == (True, True)
