"""Gemini's Interactions API, through google-genai."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import httpx2
from google import genai
from google.genai import _interactions as sdk  # The only home of this API's exceptions.

from providers.errors import KeyRefused, ProviderError, TooLarge, Transient, Unreachable, classify, error_fields
from providers.messages import (
    Adapter,
    AssistantMessage,
    Endpoint,
    Message,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    as_text,
    parse_arguments,
)

Step = dict[str, Any]

_CUT_OFF = ("incomplete", "budget_exceeded", "requires_continuation")


@dataclass(frozen=True)
class _Turn:
    """What continues an interaction: its id if it was stored, and otherwise its signed steps."""

    model: str
    id: str
    steps: list[Step]


class _ChainLost(ProviderError):
    pass


class GeminiAdapter:
    def __init__(self, endpoint: Endpoint) -> None:
        self._client = genai.Client(
            api_key=endpoint.key,
            vertexai=False,
            http_options={"base_url": endpoint.url, "timeout": 45_000, "retry_options": {"attempts": 1}},
        )
        self._interactions = self._client.aio.interactions

    async def generate(self, model: str, request: Request, on_text: Callable[[str], None]) -> Reply:
        body = _request_body(model, request)
        if not request.private and (chain := _chained_input(model, request.messages)):
            try:
                return await self._send(body | chain, on_text)
            except _ChainLost:
                pass
        return await self._send(body | {"input": list(_steps(model, request.messages))}, on_text)

    async def close(self) -> None:
        await self._client.aio.aclose()

    async def _send(self, body: dict[str, Any], on_text: Callable[[str], None]) -> Reply:
        reply = _StreamedReply(on_text)
        stream: Any = None
        try:
            stream = await self._interactions.create(**body)
            async with stream:
                async for event in stream:
                    fields = event.model_dump(mode="json", exclude_none=True, warnings=False)
                    if "previous_interaction_id" in body and error_fields(fields).get("code") == "not_found":
                        raise _ChainLost
                    reply.add(fields)
        except sdk.APIConnectionError as error:
            raise (Transient("the reply broke off") if stream else Unreachable(str(error))) from error
        except sdk.APIStatusError as error:
            failure = classify(error.status_code, error.body, error.response.headers)
            chained = "previous_interaction_id" in body and error.status_code in (400, 403, 404)
            if chained and not isinstance(failure, KeyRefused | TooLarge):
                raise _ChainLost from error
            raise failure from error
        except (
            sdk.GeminiNextGenAPIClientError,
            httpx2.HTTPError,
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
        ) as error:
            raise Transient("the reply broke off") from error
        return reply.finish(body["model"])


def _request_body(model: str, request: Request) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": model,
        "stream": True,
        "automatic_continuation": False,
        "system_instruction": request.system,
        "generation_config": {"max_output_tokens": request.max_output_tokens, "thinking_level": "low"},
    }
    if request.tools:
        body["tools"] = [{"type": "function", **vars(tool)} for tool in request.tools]
    if request.wants_thoughts:
        body["generation_config"]["thinking_summaries"] = "auto"
    if request.private:
        body["store"] = False
    return body


def _own_turn(model: str, message: Message) -> _Turn | None:
    turn = message.opaque if isinstance(message, AssistantMessage) else None
    return turn if isinstance(turn, _Turn) and turn.model == model else None


def _chained_input(model: str, messages: Sequence[Message]) -> dict[str, Any] | None:
    for index in reversed(range(len(messages))):
        if (turn := _own_turn(model, messages[index])) and turn.id:
            news = _steps(model, messages[index + 1 :], signed=True)
            return {"previous_interaction_id": turn.id, "input": list(news)}
    return None


def _steps(model: str, messages: Sequence[Message], *, signed: bool = False) -> Iterator[Step]:
    """Calls without this model's signature are rejected, so another model's go as text, with their results."""
    for message in messages:
        if isinstance(message, AssistantMessage):
            turn = _own_turn(model, message)
            signed = turn is not None
            yield from turn.steps if turn else [_text_step("model_output", as_text(message))]
        elif isinstance(message, ToolResult) and signed:
            yield {
                "type": "function_result",
                "call_id": message.call.id,
                "name": message.call.name,
                "result": message.text,
                "is_error": message.is_error,
            }
        else:
            yield _text_step("user_input", as_text(message))


def _text_step(kind: str, text: str) -> Step:
    return {"type": kind, "content": [{"type": "text", "text": text}]}


class _StreamedReply:
    """The closing event carries no steps, so they are rebuilt from the deltas."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text = on_text
        self._steps: dict[int, Step] = {}
        self._streamed: dict[int, str] = {}
        self._interaction: dict[str, Any] = {}
        self._completed = False

    def add(self, event: Mapping[str, Any]) -> None:
        match event.get("event_type"):
            case "error":
                raise classify(None, event, {})
            case "interaction.created" | "interaction.completed" as kind:
                self._interaction |= event["interaction"]
                self._completed = kind == "interaction.completed"
            case "step.start":
                self._steps[event["index"]] = dict(event["step"])
                for block in event["step"].get("content") or ():
                    self._add_delta(event["index"], block)
            case "step.delta":
                self._add_delta(event["index"], event["delta"])

    def _add_delta(self, index: int, delta: Mapping[str, Any]) -> None:
        step = self._steps.setdefault(index, {"type": "model_output"})
        if delta.get("type") == "thought_signature":
            step["signature"] = delta.get("signature")
        elif delta.get("type") == "thought_summary":
            step.setdefault("summary", []).append(delta.get("content"))
        elif piece := delta.get("text") or delta.get("arguments"):
            self._streamed[index] = self._streamed.get(index, "") + piece
            if step["type"] == "model_output":
                self._on_text(piece)

    def finish(self, model: str) -> Reply:
        status = self._interaction.get("status")
        if not self._completed:
            raise Transient("the reply ended early")
        if status not in ("completed", "requires_action", *_CUT_OFF):
            raise classify(None, self._interaction.get("errors") or f"the interaction ended as {status}", {})
        text, calls, steps = "", [], []
        for index, step in self._steps.items():
            streamed = self._streamed.get(index, "")
            if step["type"] == "model_output":
                text += streamed
                step = _text_step("model_output", streamed)
            elif step["type"] == "function_call":
                arguments = parse_arguments(streamed or json.dumps(step.get("arguments")))
                calls.append(ToolCall(step.get("id", ""), step.get("name", ""), arguments))
                step = step | {"arguments": arguments or {}}
            steps.append(step)
        usage = self._interaction.get("usage") or {}
        return Reply(
            AssistantMessage(text, tuple(calls), _Turn(model, self._interaction.get("id") or "", steps)),
            input_tokens=usage.get("total_input_tokens", 0),
            output_tokens=usage.get("total_output_tokens", 0) + usage.get("total_thought_tokens", 0),
            thought=" ".join(part.get("text", "") for step in steps for part in step.get("summary", ())),
            cut_off=status in _CUT_OFF,
        )


def connect(endpoint: Endpoint) -> Adapter:
    return GeminiAdapter(endpoint)
