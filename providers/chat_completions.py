"""The chat-completions wire format, which Groq, OpenAI and compatible servers share."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import isawaitable
from types import ModuleType
from typing import Any

from providers.errors import ProviderError, Transient, Unreachable, classify, error_fields, parse_duration
from providers.messages import (
    Allowance,
    AssistantMessage,
    Message,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    UserMessage,
    new_call_id,
    parse_arguments,
)

_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_LEAKED_CALL = re.compile(
    r'^\s*<tool_call>|<\|channel\|>|\A\s*\{\s*"name":\s*"\w+",\s*"(?:arguments|parameters)"', re.MULTILINE
)


@dataclass(frozen=True)
class ChatAdapter:
    """Groq's SDK and OpenAI's have the same shape, but exception classes of their own."""

    sdk: ModuleType
    client: Any
    http_error: type[Exception]
    options: Callable[[str, Request], dict[str, Any]]

    async def generate(self, model: str, request: Request, on_text: Callable[[str], None]) -> Reply:
        reply, response = _StreamedReply(on_text), None
        try:
            body = _request_body(model, request) | self.options(model, request)
            response = await self.client.chat.completions.with_raw_response.create(**body)
            parsed = response.parse()
            async with await parsed if isawaitable(parsed) else parsed as stream:
                async for chunk in stream:
                    reply.add(chunk.to_dict(warnings=False))
        except self.sdk.APIConnectionError as error:
            raise (Transient("the reply broke off") if response else Unreachable(str(error))) from error
        except self.sdk.APIError as error:
            fields = error_fields(error.body)
            if fields.get("code") in ("tool_use_failed", "output_parse_failed"):
                return _refused_call(fields)
            if isinstance(error, self.sdk.APIStatusError):
                raise classify(error.status_code, error.body, error.response.headers) from error
            raise classify(None, error.body or error.message, {}) from error
        except (self.http_error, ValueError, TypeError, AttributeError) as error:
            raise Transient("the reply broke off") from error
        return reply.finish(_allowance(response.headers))

    async def close(self) -> None:
        await self.client.close()


def _refused_call(fields: Mapping[str, Any]) -> Reply:
    """Groq validates calls itself. Recover the call, so that the model hears from our tools what was wrong."""
    attempt = parse_arguments(str(fields.get("failed_generation") or "")) or {}
    if not isinstance(name := attempt.get("name"), str):
        return Reply(AssistantMessage(), rejected_call=str(fields.get("message") or "invalid tool call"))
    arguments = attempt.get("arguments")
    parsed = parse_arguments(arguments if isinstance(arguments, str) else json.dumps(arguments))
    return Reply(AssistantMessage(calls=(ToolCall(new_call_id(), name, parsed),)))


def _request_body(model: str, request: Request) -> dict[str, Any]:
    messages = [{"role": "system", "content": request.system}, *map(_wire_message, request.messages)]
    body: dict[str, Any] = {"model": model, "messages": messages, "stream": True}
    if request.tools:
        body["tools"] = [{"type": "function", "function": vars(tool)} for tool in request.tools]
    return body


def _wire_message(message: Message) -> dict[str, Any]:
    if isinstance(message, UserMessage):
        return {"role": "user", "content": message.text}
    if isinstance(message, ToolResult):
        return {"role": "tool", "tool_call_id": message.call.id, "content": message.text}
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {
                "name": call.name,
                "arguments": json.dumps(call.arguments or {}, ensure_ascii=False),
            },
        }
        for call in message.calls
    ]
    return {"role": "assistant", "content": message.text} | ({"tool_calls": calls} if calls else {})


def _allowance(headers: Mapping[str, str]) -> Allowance | None:
    limit, remaining, reset = (headers.get(f"x-ratelimit-{n}-tokens", "") for n in ("limit", "remaining", "reset"))
    if not (limit.isdecimal() and remaining.isdecimal() and int(limit)):
        return None
    return Allowance(int(limit), min(int(remaining), int(limit)), min(60.0, parse_duration(reset) or 60.0))


class _StreamedReply:
    """Puts a reply together from its chunks."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text = on_text
        self._text: list[str] = []
        self._thought: list[str] = []
        self._calls: dict[int, dict[str, str]] = {}
        self._usage: Mapping[str, int] = {}
        self._finish: str | None = None

    def add(self, chunk: Mapping[str, Any]) -> None:
        self._usage = chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or self._usage
        for choice in chunk.get("choices") or ():
            self._finish = self._finish or choice.get("finish_reason")
            delta = choice.get("delta") or {}
            self._thought.append(delta.get("reasoning") or delta.get("reasoning_content") or "")
            self._finish = "content_filter" if delta.get("refusal") else self._finish
            if text := delta.get("content"):
                self._text.append(text)
                self._on_text(text)
            for fragment in delta.get("tool_calls") or ():
                call = self._calls.setdefault(fragment.get("index", 0), {"id": "", "name": "", "arguments": ""})
                function = fragment.get("function") or {}
                call["id"] = fragment.get("id") or call["id"]
                call["name"] = function.get("name") or call["name"]
                call["arguments"] += function.get("arguments") or ""

    def finish(self, allowance: Allowance | None) -> Reply:
        if self._finish in (None, "error"):
            raise Transient("the reply ended early")
        if self._finish == "content_filter":
            raise ProviderError("it declined to answer")
        calls = tuple(
            ToolCall(call["id"] or new_call_id(), call["name"], parse_arguments(call["arguments"]))
            for call in self._calls.values()
        )
        text = _THINKING.sub("", "".join(self._text))
        leaked = not calls and _LEAKED_CALL.search(text)
        return Reply(
            AssistantMessage("" if leaked else text, calls),
            rejected_call="it was written as text" if leaked else "",
            input_tokens=self._usage.get("prompt_tokens") or 0,
            output_tokens=self._usage.get("completion_tokens") or 0,
            cut_off=self._finish == "length",
            thought="".join(self._thought),
            allowance=allowance,
        )
