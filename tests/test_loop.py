"""A question from end to end, through the core, on every provider."""

import pytest

from providers.catalog import PROVIDERS
from research_agent.errors import ResearchError, SettingsError
from research_agent.events import Notice, Preview, Waiting
from tests.standin import Raw, Says, article, searches
from tests.support import BRIDGE, FERRY, cites, failure

DAILY = failure(429, "Rate limit reached on requests per day (RPD). Please try again in 3h2m.")
SEARCH = searches("Aldmoor bridge length", "ferry before the bridge")


def test_a_usual_question_costs_two_calls(web, chat, provider):
    web.script = [SEARCH, cites(FERRY, BRIDGE)]
    report = chat(provider).ask()
    assert report.answer == f"{FERRY[:-1]} [1]. {BRIDGE[:-1]} [2]."
    assert [(source.n, source.title) for source in report.sources] == [(1, "The ferry"), (2, "The bridge")]
    assert (report.status, report.usage.model_calls, report.usage.searches) == ("complete", 2, 2)
    assert "2027-01-02" in web.seen[0].text
    assert sorted(web.fetched) == ["/bridge", "/ferry"]


def test_previews_are_resolved_and_not_repeated_after_a_retry(web, chat, provider):
    web.script = [SEARCH, Says("A first try [2.1] that breaks off ", ending="reset"), cites(BRIDGE)]
    talk = chat(provider)
    assert talk.ask().answer == f"{BRIDGE[:-1]} [1]."
    assert talk.saw(Preview)
    assert not any(
        "2.1" in p.markdown or ("first" in p.markdown and "Aldmoor" in p.markdown) for p in talk.saw(Preview)
    )


def test_the_step_cap_ends_in_an_answer_and_repeats_cost_nothing(web, chat, provider):
    web.then = lambda seen: searches("the Aldmoor bridge?", "aldmoor bridges") if seen.tools else cites(BRIDGE)(seen)
    report = chat(provider, max_steps=3).ask()
    assert (report.status, report.usage.model_calls, len(web.search_requests)) == ("complete", 4, 1)
    assert "previous_interaction_id" not in web.seen[-1].body


@pytest.mark.parametrize(
    ("call", "correction"),
    [
        (("browser.search", {"q": "x"}), "no tool named browser.search"),
        (("web_search", {"query": 3}), "queries: Field required"),
        (("web_search", '{"queries": ['), "not a JSON object"),
        (("fetch_page", {"source": 7}), "7 is not a known source"),
    ],
)
def test_a_bad_call_goes_back_to_the_model(web, chat, provider, call, correction):
    web.script = [Says(calls=[call]), SEARCH, cites(BRIDGE)]
    assert chat(provider).ask().status == "complete"
    assert correction in web.seen[1].text


def test_a_call_that_groq_refuses_is_corrected_even_on_the_last_turn(web, chat, groq):
    refused = Raw({"error": {"code": "tool_use_failed", "message": "bad call", "failed_generation": "hm"}}, 400)
    web.script = [refused, SEARCH, refused, cites(BRIDGE)]
    assert chat(groq, max_steps=2).ask().kind == "written"
    assert "bad call" in web.seen[1].text


def test_an_answer_from_memory_is_searched_for_and_asked_again(web, chat, provider):
    web.script = ["It is 900 metres long [1].", cites(BRIDGE)]
    report = chat(provider).ask()
    assert ("900" in report.answer, len(report.sources)) == (False, 1)
    assert web.search_requests[0]["query"] == "How long is the Aldmoor bridge?"


@pytest.mark.parametrize(("question", "reply"), [("What is 17 * 23?", "391."), ("hi", "Hello! How can I help?")])
def test_arithmetic_and_small_talk_are_labelled_unsourced(web, chat, groq, question, reply):
    web.script = [reply]
    report = chat(groq).ask(question)
    assert (report.answer, report.kind, web.search_requests) == (reply, "unsourced", [])
    assert "Unsourced" in report.notes[0]


@pytest.mark.parametrize(("results", "reason"), [([], "returned nothing"), (Raw({}, 432), "credits are spent")])
def test_with_no_source_there_is_no_report(server, chat, provider, results, reason):
    server.results, server.script = results, [SEARCH, "It is 900 metres long [1]."]
    report = chat(provider).ask()
    assert (report.status, report.answer, report.sources) == ("no_sources", "", [])
    assert reason in " ".join(report.notes)


def test_follow_ups_use_the_ledger_and_the_readers_numbers(web, chat, provider):
    web.script = [SEARCH, cites(FERRY), "A ferry carried 4,000 people a day [2.1]."]
    talk = chat(provider)
    talk.ask()
    report = talk.ask("Shorten that")
    assert (report.answer, report.sources[0].title) == ("A ferry carried 4,000 people a day [1].", "The ferry")
    assert report.usage.searches == 0
    assert "their 1 is your 2" in web.seen[2].text
    assert "previous_interaction_id" not in web.seen[2].body


def test_a_failed_question_keeps_the_conversation(web, chat, groq):
    web.script = [SEARCH, cites(FERRY), failure(400, "Bad gsk-test-key"), "A ferry carried 4,000 people a day [2.1]."]
    talk = chat(groq)
    talk.ask()
    with pytest.raises(ResearchError, match=r"Groq failed: Bad \[key\]"):
        talk.ask("This one fails")
    assert talk.ask("Shorten that").sources[0].title == "The ferry"


def test_a_short_stated_wait_is_obeyed_and_announced(web, chat, provider):
    web.script = [failure(429, "Please try again in 4.77s"), SEARCH, cites(BRIDGE)]
    talk = chat(provider)
    assert talk.ask().status == "complete"
    assert [event.seconds for event in talk.saw(Waiting)] == talk.clock.slept
    assert 4.77 < talk.clock.slept[0] < 5.1


def test_backoff_grows_and_ends(server, chat, provider):
    server.then = failure(503, "Overloaded")
    talk = chat(provider)
    with pytest.raises(ResearchError, match="Overloaded"):
        talk.ask()
    assert (len(talk.clock.slept), talk.clock.slept) == (3, sorted(talk.clock.slept))


@pytest.mark.parametrize(
    ("turn", "kind", "fix"),
    [
        (failure(401, "Invalid API Key"), SettingsError, "_API_KEY"),
        (failure(404, "Gone", "model_not_found"), SettingsError, "--model"),
        (DAILY, ResearchError, "quota is spent"),
        (failure(429, "Please try again in 2h"), ResearchError, "Try later"),
    ],
)
def test_what_waiting_cannot_cure_is_not_retried(server, chat, provider, turn, kind, fix):
    server.then = turn
    with pytest.raises(kind, match=fix):
        chat(provider, model="chosen").ask()
    assert len(server.seen) == 1


@pytest.mark.parametrize("provider", ["groq", "gemini"], indirect=True)
def test_the_sibling_takes_over_when_the_days_quota_is_spent(web, chat, provider):
    web.script = [SEARCH, DAILY, cites(BRIDGE)]
    talk = chat(provider)
    assert talk.ask().model == web.seen[-1].body["model"] == PROVIDERS[provider].default_models[1]
    assert "takes over" in talk.saw(Notice)[0].text


def test_a_model_that_fails_after_the_search_leaves_quotations(web, chat, provider):
    web.script, web.then = [SEARCH], DAILY
    report = chat(provider).ask()
    assert (report.status, report.kind) == ("partial", "quotations")
    assert BRIDGE in report.answer


def test_a_cut_off_answer_is_never_complete(web, chat, provider):
    web.script, web.then = [SEARCH], Says("It opened in 1932 [1.1]. It is 31", ending="length")
    report = chat(provider).ask()
    assert (report.status, report.answer) == ("partial", "It opened in 1932 [1].")


def fill_with_long_pages(server, sentence):
    for page in range(5):
        server.add_page(f"/{page}", article("Long", *(sentence.format(page, n, n * 7) for n in range(300))))


def cost(server, seen):
    return server.count_tokens(seen.text) + seen.body["max_completion_tokens"]


@pytest.mark.parametrize("sentence", ["Bridge {} span {} holds {} cables.", "الجسر bridge {} له {} قوسا و{} حبلا."])
def test_every_request_fits_groqs_minute(server, chat, groq, sentence):
    fill_with_long_pages(server, sentence)
    server.then = lambda seen: searches(f"bridge {len(server.seen)}") if seen.tools else "It has cables [1]."
    assert chat(groq).ask().status == "complete"
    assert 4000 < max(cost(server, seen) for seen in server.seen) <= 8000


def test_a_413_is_answered_with_a_smaller_request(server, chat, groq):
    fill_with_long_pages(server, "Bridge {} span {} holds {} cables.")
    too_large = failure(413, "Request too large on tokens per minute (TPM): Limit 3000, Requested 4500")
    server.script = [SEARCH]
    server.then = lambda seen: too_large if cost(server, seen) > 3000 else "It has cables [1]."
    assert chat(groq, check="wording").ask().kind == "written"
    assert len(server.seen) == 3


def test_endless_413s_end_in_a_message(server, chat, groq):
    server.then = failure(413, "Request too large")
    with pytest.raises(ResearchError):
        chat(groq).ask()
    costs = [cost(server, seen) for seen in server.seen]
    assert costs == sorted(set(costs), reverse=True)


def test_requests_are_paced_by_the_rate_headers(web, chat, groq):
    limits = {"limit": 8000, "remaining": 100, "reset": "59.25s"}
    headers = {f"x-ratelimit-{name}-tokens": value for name, value in limits.items()}
    web.script = [Says(calls=SEARCH.calls, headers=headers), cites(BRIDGE)]
    talk = chat(groq)
    talk.ask()
    assert talk.clock.slept == [pytest.approx((cost(web, web.seen[1]) - 100) / (8000 / 60), rel=0.15)]


@pytest.mark.parametrize(
    ("question", "lang", "code", "instruction"),
    [
        ("ما طول جسر Aldmoor؟", None, "ar", "(Arabic)"),
        ("How long is the bridge?", "AR", "ar", "Write in Arabic"),
        ("Quelle est la longueur du pont Aldmoor ?", None, "fr", "(French)"),
        ("ما هو Retrieval Augmented Generation in AI؟", None, "ar", "(Arabic)"),
        ("تهران در چه قاره است؟", None, "fa", "(Persian)"),
        ("What does جسر mean on the Aldmoor map?", None, "en", "Aldmoor map?"),
    ],
)
def test_the_language_follows_the_flag_or_the_question(web, chat, groq, question, lang, code, instruction):
    web.script = [SEARCH, cites(BRIDGE)]
    assert chat(groq, lang=lang).ask(question).language == code
    assert instruction in web.seen[0].text


@pytest.mark.parametrize("question", ["  ", "why " * 6000, "لماذا " * 3000])
def test_an_empty_or_oversized_question_is_refused_before_any_call(server, chat, groq, question):
    with pytest.raises(SettingsError, match="The question is"):
        chat(groq).ask(question)
    assert server.seen == []


def test_a_call_that_leaks_into_the_text_is_not_a_report(web, chat, groq):
    web.script = [SEARCH, '<tool_call>\n{"name": "web_search"}\n</tool_call>', cites(BRIDGE)]
    assert "312" in chat(groq, max_steps=1).ask().answer


def test_a_follow_up_that_gets_an_empty_reply_is_not_searched_for(web, chat, groq):
    web.script = [SEARCH, cites(BRIDGE), "", cites(BRIDGE)]
    talk = chat(groq)
    talk.ask()
    report = talk.ask("Make that shorter and simpler")
    assert (report.kind, report.usage.searches) == ("written", 0)


def test_a_summary_of_a_dead_link_is_not_a_report_on_other_pages(web, chat, groq):
    web.then = "It says nothing much."
    report = chat(groq).ask(f"Summarise {web.url}/gone")
    assert (report.status, web.search_requests, "404" in report.notes[1]) == ("no_sources", [], True)
