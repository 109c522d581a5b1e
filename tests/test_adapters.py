"""The contract that every adapter meets, through its real SDK."""

import json
from pkgutil import resolve_name

import pytest

from providers import errors
from providers.catalog import PROVIDERS
from providers.messages import AssistantMessage, Endpoint, Request, ToolCall, ToolResult, ToolSpec, UserMessage
from tests.standin import Raw, Says
from tests.support import DATA, failure, needs_data

TOOL = ToolSpec("add", "Add.", {"type": "object", "properties": {"x": {"type": "integer"}}})
HELLO = [UserMessage("Hello")]


@pytest.fixture
def connect(server, wait):
    adapters = []

    def connected(name, url=None):
        adapters.append(resolve_name(PROVIDERS[name].adapter)(Endpoint("the-key", url or server.url)))

        def generate(messages=HELLO, model="a-model", on_text=len, **more):
            return wait(adapters[-1].generate(model, Request("Be brief.", messages, **more), on_text))

        return generate

    yield connected
    for adapter in adapters:
        wait(adapter.close())


@pytest.fixture
def generate(provider, connect):
    return connect(provider)


def test_text_streams_and_usage_is_reported(server, generate):
    server.script = ["An answer that arrives in several pieces."]
    pieces = []
    reply = generate(on_text=pieces.append)
    assert len(pieces) > 1
    assert "".join(pieces) == reply.message.text == "An answer that arrives in several pieces."
    assert reply.input_tokens > 0
    assert reply.output_tokens > 0
    assert (server.seen[0].key, "tools" in server.seen[0].body) == ("the-key", False)


@pytest.mark.parametrize("private", [False, True])
def test_calls_and_their_results_make_the_round_trip(server, generate, private):
    server.script = [Says(calls=[("add", {"x": 1}), ("add", '{"x": ')]), "Done."]
    message = generate(tools=[TOOL], private=private).message
    assert [(call.name, call.arguments) for call in message.calls] == [("add", {"x": 1}), ("add", None)]
    results = [ToolResult(message.calls[0], "first result"), ToolResult(message.calls[1], "a mistake", True)]
    assert generate([*HELLO, message, *results], tools=[TOOL], private=private).message.text == "Done."
    assert all(text in server.seen[1].text for text in ("Be brief.", "Hello", "first result", "a mistake"))
    assert server.seen[1].tools == ["add"]


def test_another_providers_calls_can_be_continued(server, generate):
    call = ToolCall("foreign", "add", {"x": 1})
    server.script = ["Done."]
    generate([*HELLO, AssistantMessage(calls=(call,)), ToolResult(call, "its result")], tools=[TOOL])
    assert "its result" in server.seen[0].text


def test_a_cut_off_answer_says_so(server, generate):
    server.script = [Says("Half an", ending="length")]
    assert generate().cut_off


@pytest.mark.parametrize(
    ("turn", "kind"),
    [
        (failure(401, "Invalid API Key", "invalid_api_key"), errors.KeyRefused),
        (Raw([{"error": {"code": 400, "message": "API key not valid."}}], 400), errors.KeyRefused),
        (failure(404, "No such model", "model_not_found"), errors.UnknownModel),
        (failure(413, "Request too large (TPM): Limit 8000, Requested 9000"), errors.TooLarge),
        (failure(429, "Request too large (OTPM): Limit 1000"), errors.TooLarge),
        (failure(429, "Rate limit reached on tokens per day (TPD). Please try again in 14m12.4s"), errors.QuotaSpent),
        (failure(429, "(limit: 20 requests per day on Free Tier). Please retry in 8h42m17s"), errors.QuotaSpent),
        (failure(429, "Slow down", **{"Retry-After": "7200"}), errors.RateLimited),
        (failure(503, "Overloaded"), errors.Transient),
        (failure(400, "Bad field"), errors.ProviderError),
        (Raw("<html>Sign in to the Wi-Fi</html>"), errors.Transient),
        *[(Says("Half an answer", ending=ending), errors.Transient) for ending in ("early", "reset", "error")],
    ],
)
def test_failures_are_named_and_never_retried_by_the_sdk(server, generate, turn, kind):
    server.then = turn
    with pytest.raises(errors.ProviderError) as raised:
        generate()
    assert (raised.type, len(server.seen)) == (kind, 1)


def test_a_stated_wait_is_read(server, generate):
    server.then = failure(429, "Rate limit reached. Please try again in 1m4.77s.")
    with pytest.raises(errors.RateLimited) as raised:
        generate()
    assert raised.value.wait == pytest.approx(64.77)


def test_a_closed_port_is_unreachable(closed_port, provider, connect):
    with pytest.raises(errors.Unreachable):
        connect(provider, closed_port)()


def second_gemini_turn(server, generate, between=lambda: None, **more):
    server.script = [Says(calls=[("add", {"x": 1})]), "Done."]
    message = generate(private=more.get("private", False)).message
    between()
    generate([*HELLO, message, ToolResult(message.calls[0], "2")], **more)
    return server.seen[-1].body, [step["type"] for step in server.seen[-1].body["input"]]


def test_gemini_chains_and_sends_only_what_is_new(server, connect):
    body, steps = second_gemini_turn(server, connect("gemini"))
    assert (body["previous_interaction_id"], steps) == (next(iter(server.interactions)), ["function_result"])


def test_gemini_stores_nothing_private(server, connect):
    body, steps = second_gemini_turn(server, connect("gemini"), private=True)
    assert (body["store"], server.interactions) == (False, {})
    assert steps == ["user_input", "thought", "function_call", "function_result"]


def test_gemini_resends_the_history_when_its_id_has_expired(server, connect):
    body, steps = second_gemini_turn(server, connect("gemini"), server.interactions.clear)
    assert ("previous_interaction_id" in body, len(steps)) == (False, 4)


def test_gemini_gives_a_sibling_the_history_as_text(server, connect):
    _, steps = second_gemini_turn(server, connect("gemini"), model="sibling")
    assert steps == ["user_input", "model_output", "user_input"]


def recording(name):
    text = (DATA / "recorded" / name).read_text(encoding="utf-8")
    if name.endswith(".json"):
        return Raw(json.loads(text), int(name.split("/")[1][:3]))
    if name.endswith(".jsonl"):
        text = "".join(f"data: {line}\n\n" for line in text.splitlines())
    return Raw(text, headers={"Content-Type": "text/event-stream"})


@needs_data
@pytest.mark.parametrize(
    ("name", "calls", "has_text"),
    [
        ("groq/stream_final_text.sse", [], True),
        ("groq/stream_tool_call.sse", ["get_something_by_name"], False),
        ("groq/stream_tool_use_failed.sse", ["get_something_by_name"], False),
        ("groq/400_tool_use_failed_schema.json", ["get_something_by_name"], False),
        ("groq/400_tool_use_failed_text.json", [], False),
        ("openai/stream_parallel_tool_calls.sse", ["get_country", "get_product_name"], False),
        ("gemini/stream_text.sse", [], True),
        ("gemini/stream_thought_summary.sse", [], True),
        ("gemini/stateless_stream_events.jsonl", [], True),
        ("gemini/stream_parallel_tool_calls.sse", ["add", "add"], False),
    ],
)
def test_recorded_replies(server, connect, name, calls, has_text):
    server.script = [recording(name)]
    message = connect(name.split("/")[0])().message
    assert ([call.name for call in message.calls], bool(message.text)) == (calls, has_text)
    assert all(call.arguments is not None for call in message.calls)
    assert "Defining the Scope" not in message.text


@needs_data
@pytest.mark.parametrize(
    ("name", "kind"), [("401_invalid_key", errors.KeyRefused), ("404_model_not_found", errors.UnknownModel)]
)
def test_recorded_errors(server, connect, name, kind):
    server.script = [recording(f"groq/{name}.json")]
    with pytest.raises(kind):
        connect("groq")()
