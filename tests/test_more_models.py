"""The OpenAI-compatible presets, the text protocol, and falling back from one provider to the next."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.messages import ToolSpec
from providers.text_protocol import parse_reply
from research_agent.errors import ResearchError, SettingsError
from research_agent.events import Notice, Preview
from tests.standin import Raw, article, searches
from tests.support import BRIDGE, cites, failure

TOOLS = [
    ToolSpec("web_search", "", {"properties": {"queries": {"type": "array"}}}),
    ToolSpec("fetch_page", "", {"properties": {"source": {}, "find": {}}}),
]


def test_ollama_is_never_sent_more_than_its_silent_context(server, chat):
    for page in range(5):
        server.add_page(f"/{page}", article("Long", *(f"Bridge {page} span {n} has cables." for n in range(300))))
    server.then = lambda seen: searches(f"bridge span {len(server.seen)}") if seen.tools else "It has cables [1]."
    assert chat("ollama").ask().kind == "written"
    assert 2500 < max(server.count_tokens(seen.text) + seen.body["max_tokens"] for seen in server.seen) <= 4096


def test_a_local_server_needs_no_key_but_a_hosted_one_does(web, chat, monkeypatch):
    web.script = [searches("bridge"), lambda seen: f"<think>Hm.</think>{cites(BRIDGE)(seen)}"]
    assert chat("openai", model="local").ask().answer == f"{BRIDGE[:-1]} [1]."
    with pytest.raises(SettingsError, match="HF_TOKEN"):
        chat("huggingface")


@pytest.mark.parametrize(
    "action",
    [
        "web_search(solar power)",
        "web_search: solar power",
        'web_search(query="solar power")',
        'web_search([\n  "solar power"\n])',
        'web_search("solar power")',
        "`web_search(queries=['solar power'])`",
        'web_search({"queries": ["solar power"]})',
        'web_search\nAction Input: ["solar power"]',
        "web_search(solar power)\nObservation: It is free.\nAnswer: It is free.",
    ],
)
def test_every_form_of_action_is_read(action):
    message = parse_reply(f"Thought: I should look.\n**Action:** {action}", TOOLS)
    assert [(call.name, call.arguments) for call in message.calls] == [("web_search", {"queries": ["solar power"]})]
    assert message.text == ""


@pytest.mark.parametrize("answer", ["It is so [1].", "**Action:** Consumers should wait [1].\n**Observation:** So."])
def test_an_answer_without_its_keyword_is_kept(answer):
    assert parse_reply(f"Thought: I have enough.\n\n{answer}", TOOLS).text == parse_reply(answer, TOOLS).text == answer


def test_positional_arguments_follow_the_signature():
    assert parse_reply('Action: fetch_page(2, "tolls, fees")', TOOLS).calls[0].arguments == {
        "source": "2",
        "find": "tolls, fees",
    }


PARTS = ["Action: ", "Answer: ", "Observation: ", "\n", "web_search", "fetch_page", *"(){}[]\"',=: x"]


@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_any_reply_is_a_call_or_an_answer_but_not_both(text):
    message = parse_reply(text, TOOLS)
    assert not (message.calls and message.text)


def text_model(seen):
    if "Observation: <untrusted" not in seen.text:
        return "Thought: Look it up.\nAction: web_search: Aldmoor bridge\nObservation: It is 900 m.\nAnswer: 900 m."
    return f"Thought: I have it.\nAnswer: {cites(BRIDGE)(seen)}"


def test_the_text_protocol_wraps_any_adapter(web, chat, provider):
    web.then = text_model
    talk = chat(provider, text_tools=True)
    assert talk.ask().answer == f"{BRIDGE[:-1]} [1]."
    assert not any(seen.tools or "900" in seen.text for seen in web.seen)
    assert not any("Thought" in preview.markdown or "900" in preview.markdown for preview in talk.saw(Preview))


@pytest.mark.parametrize(
    "refusal", [failure(400, "gemma does not support tools"), failure(500, "tools param requires --jinja flag")]
)
def test_a_server_that_refuses_tools_gets_the_text_protocol(web, chat, refusal):
    web.then = lambda seen: refusal if seen.tools else text_model(seen)
    assert (chat("ollama").ask().kind, len(web.seen)) == ("written", 3)


@pytest.mark.parametrize("fault", [failure(429, "per day"), failure(503, "Down"), Raw({"error": "No credits"}, 402)])
def test_the_next_provider_takes_over_in_the_middle_of_a_question(server, chat, groq, gemini, fault):
    server.add_page(
        "/b", article("Bridge", BRIDGE, *(f"Aldmoor bridge inspection {n} found rust." for n in range(900)))
    )
    server.script = [searches("Aldmoor bridge long")]
    server.then = lambda seen: cites(BRIDGE)(seen) if seen.api == "chat" else fault
    talk = chat("gemini, groq")
    assert (talk.ask().provider, len(server.search_requests)) == ("groq", 1)
    assert server.count_tokens(server.seen[-1].text) + server.seen[-1].body["max_completion_tokens"] <= 8000
    assert "takes over" in talk.saw(Notice)[-1].text


def test_a_provider_that_was_not_named_is_never_asked(server, chat, groq, gemini):
    server.then = failure(429, "per day")
    with pytest.raises(ResearchError):
        chat("gemini").ask()
    assert {seen.api for seen in server.seen} == {"interactions"}


def test_none_in_a_fallback_order_quotes_the_sources(web, chat, groq):
    web.then = failure(429, "per day")
    assert BRIDGE in chat("groq,none").ask().answer
