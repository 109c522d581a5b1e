"""Verdicts in a report, and the review call."""

import json
import os

import pytest

from providers.catalog import PROVIDERS
from tests.standin import Says, article, searches
from tests.support import BRIDGE, FERRY, failure, run
from tests.terminal import Terminal

SEARCH = searches("Aldmoor bridge", "ferry")
PARAPHRASE = "Travellers have used the crossing since 1932 [1.1]."
MIXED = "The bridge is 987 metres long [1.1]. It opened in 1932 [1]. Smith et al. (2004) praised it. It is red [9]."


def opinions(*rows):
    return "\n".join(json.dumps({"id": number} | row) for number, row in enumerate(rows, 1))


def approves(*quotes):
    return {"quote": quotes}


def test_every_sentence_gets_a_verdict_with_its_passage(web, chat, groq):
    web.script = [SEARCH, MIXED]
    report = chat(groq, check="wording").ask()
    assert [claim.verdict for claim in report.claims] == ["conflict", "supported", "uncited", "conflict"]
    first = report.claims[0]
    assert (first.sources, first.evidence[0].quote, "312" in first.reason) == ([1], BRIDGE, True)
    assert report.answer[slice(*first.span)] == "The bridge is 987 metres long [1]."
    assert "⟨" not in report.answer


def test_the_reader_sees_marks_reasons_and_a_summary_and_strict_sets_the_exit_code(web, groq):
    web.script = [SEARCH, MIXED]
    result = run("How long is it?", "--strict", "--check", "wording")
    assert "987 metres long [1]. ⟨conflict⟩ It opened in 1932 [1]. Smith" in result.stdout
    assert "1 of 4 sentences supported by their sources (wording matches)." in result.stdout
    assert "The source gives 312 metres, not 987 metres." in result.stdout
    assert result.returncode == 3


def test_why_shows_sentences_beside_their_passages(web, groq):
    web.script = [SEARCH, MIXED]
    with Terminal("--check", "wording") as terminal:
        for line in ("How long is it?", "/why 7", "/why 1", "exit"):
            terminal.enter(line)
    assert "from 1 to 1" in terminal.text
    assert terminal.text.partition("> /why 1")[2].count(BRIDGE) == 2


def test_a_marker_moves_to_the_source_that_backs_the_sentence(web, chat, groq):
    web.script = [SEARCH, f"{FERRY[:-1]} [1.1]."]
    report = chat(groq).ask()
    assert [source.title for source in report.sources] == ["The ferry"]
    assert (report.claims[0].verdict, report.claims[0].first_cited) == ("supported", [f"{web.url}/bridge"])


def test_one_call_to_the_sibling_reviews_only_what_is_open(web, chat, provider):
    answer = f"{FERRY[:-1]} [2.1]. The bridge is 987 metres long [1.1]. {PARAPHRASE} افتتح الجسر عام ١٩٣٢ [1.1]."
    web.script = [SEARCH, answer, f"```json\n{opinions(approves('opened in 1932'), approves('opened in 1932'))}\n```"]
    report = chat(provider).ask()
    assert [(claim.verdict, claim.checked_by) for claim in report.claims] == [
        ("supported", "wording"),
        ("conflict", "wording"),
        ("supported", "model"),
        ("supported", "model"),
    ]
    review = web.seen[2]
    assert (review.body["model"], review.tools, report.usage.model_calls) == (
        PROVIDERS[provider].default_models[-1],
        [],
        3,
    )
    assert not any(text in review.text for text in ("987", "ferry"))


@pytest.mark.parametrize(
    ("sentence", "quote"),
    [
        ("The bridge was painted green by volunteers [1].", "Its tolls were lifted"),
        ("Engineers praised the crossing [1].", "Engineers praised the crossing"),
        ("Engineers praised the crossing [1].", ""),
        ("The Aldmoor bridge was closed for fraud [1].", "The Aldmoor bridge"),
        ("Its tolls were lifted by Carl Benn [1].", "Its tolls were lifted"),
        ("Its tolls of $40 were lifted [1].", "Its tolls were lifted"),
        ("افتتح الجسر عام ١٩٣٢ [1].", "Its tolls were lifted"),
        ("طلى المتطوعون الجسر [1].", "a ferry carried"),
    ],
)
def test_a_reviewer_that_approves_everything_gains_nothing(server, chat, groq, sentence, quote):
    server.add_page("/bridge", article("Bridge", "The Aldmoor bridge is long.", "Its tolls were lifted after the war."))
    server.add_page("/ferry", article("Ferry", FERRY))
    server.script = [SEARCH, sentence, opinions(approves(quote))]
    report = chat(groq, model="chosen").ask()
    assert (report.claims[0].verdict, server.seen[2].body["model"]) == ("unconfirmed", "chosen")


def test_the_reviewer_can_reject_matching_words(web, chat, groq):
    web.script = [SEARCH, "The long bridge opened Aldmoor in 1932 [1.1].", opinions({"quote": None})]
    (claim,) = chat(groq).ask().claims
    assert (claim.verdict, claim.checked_by) == ("unconfirmed", "model")


@pytest.mark.parametrize(
    ("correction", "answer"),
    [("The bridge opened in 1932.", "The bridge opened in 1932 [1]."), ("The bridge opened in 1933.", None)],
)
def test_a_correction_is_checked_again_and_the_original_is_recorded(web, chat, groq, correction, answer):
    first = "A king opened the bridge to loud cheers"
    web.script = [
        SEARCH,
        f"{first} [1.1].",
        opinions({"correction": correction, "quote": BRIDGE}),
    ]
    report = chat(groq).ask()
    assert report.answer == (answer or f"{first} [1].")
    assert (report.claims[0].original, report.claims[0].verdict) == (
        (f"{first}.", "supported") if answer else (None, "unconfirmed")
    )


@pytest.mark.parametrize(
    "review",
    [
        "Looks good!",
        '{"id": 1, "supported": "maybe"}',
        Says('{"id": 1, "supp', ending="length"),
        failure(429, "per day"),
    ],
)
def test_a_failed_review_leaves_the_codes_verdicts_and_says_so(web, chat, groq, review):
    web.script = [SEARCH, f"{PARAPHRASE} The bridge, 312 metres long, opened in 1932 [1].", review]
    report = chat(groq).ask()
    assert [(c.verdict, c.checked_by) for c in report.claims] == [("unconfirmed", "wording"), ("supported", "wording")]
    assert (report.status, "wording alone" in report.notes[0]) == ("complete", True)


def test_quotations_are_supported_with_no_review(server, chat):
    server.add_page("/a", article("Bridge", f'{BRIDGE}[3] Voss said "the bridge may <b>not</b> last". It *did*.'))
    report = chat("none").ask()
    assert {claim.verdict for claim in report.claims} == {"supported"}


@pytest.mark.skipif(not os.environ.get("TEST_NLI"), reason="set TEST_NLI=1 to download and run the local model")
def test_the_local_model_reads_across_languages_and_costs_no_call(web, chat, groq, monkeypatch):
    monkeypatch.delenv("HTTPS_PROXY")
    web.script = [SEARCH, "افتتح الجسر عام ١٩٣٢ [1.1]. هدم الجسر ولم يفتتح أبدا [1.1]. افتتح الجسر عام ١٩٥٠ [1.1]."]
    report = chat(groq, check="nli").ask()
    assert [claim.verdict for claim in report.claims] == ["supported", "unconfirmed", "unconfirmed"]
    assert (report.claims[0].checked_by, report.usage.model_calls) == ("nli", 2)


def test_a_folder_that_is_no_model_is_refused_before_any_call(web, groq, tmp_path):
    result = run("How long?", "--check", "nli", RESEARCH_AGENT_NLI_MODEL=str(tmp_path))
    assert (result.returncode, result.stderr.count("\n"), web.seen) == (2, 1, [])
