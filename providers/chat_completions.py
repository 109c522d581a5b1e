"""The chat-completions wire format, as plain data."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from uuid import uuid4

from providers.errors import ProviderError, Transient, parse_duration
from providers.messages import (
    Allowance,
    AssistantMessage,
    Message,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    UserMessage,
    parse_arguments,
)

_LEAKED_CALL = re.compile(
    r'^\s*<tool_call>|<\|channel\|>|\A\s*\{\s*"name":\s*"\w+",\s*"(?:arguments|parameters)"', re.MULTILINE
)


def request_body(model: str, request: Request) -> dict[str, Any]:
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


def new_call_id() -> str:
    return f"call_{uuid4().hex[:12]}"


def allowance_from(headers: Mapping[str, str]) -> Allowance | None:
    limit, remaining, reset = (headers.get(f"x-ratelimit-{n}-tokens", "") for n in ("limit", "remaining", "reset"))
    if not (limit.isdecimal() and remaining.isdecimal() and int(limit)):
        return None
    return Allowance(int(limit), min(int(remaining), int(limit)), min(60.0, parse_duration(reset) or 60.0))


class StreamedReply:
    """Puts a reply together from its chunks."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text = on_text
        self._text: list[str] = []
        self._calls: dict[int, dict[str, str]] = {}
        self._usage: Mapping[str, int] = {}
        self._finish: str | None = None

    def add(self, chunk: Mapping[str, Any]) -> None:
        self._usage = chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or self._usage
        for choice in chunk.get("choices") or ():
            self._finish = choice.get("finish_reason") or self._finish
            delta = choice.get("delta") or {}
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
        if self._finish is None:
            raise Transient("the reply ended early")
        if self._finish == "content_filter":
            raise ProviderError("its content filter stopped the answer")
        calls = tuple(
            ToolCall(call["id"] or new_call_id(), call["name"], parse_arguments(call["arguments"]))
            for call in self._calls.values()
        )
        text = "".join(self._text)
        leaked = not calls and _LEAKED_CALL.search(text)
        return Reply(
            AssistantMessage("" if leaked else text, calls),
            rejected_call="it was written as text" if leaked else "",
            input_tokens=self._usage.get("prompt_tokens") or 0,
            output_tokens=self._usage.get("completion_tokens") or 0,
            cut_off=self._finish == "length",
            allowance=allowance,
        )
