"""Tool use for models that have none, as a wrapper around any adapter: Thought, Action, Observation, Answer."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from providers.errors import NoToolCalling
from providers.messages import (
    Adapter,
    AssistantMessage,
    Message,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    ToolSpec,
    UserMessage,
    new_call_id,
    parse_arguments,
)

_INSTRUCTIONS = """\
To use a tool, reply with these two lines and stop:
Thought: what you need
Action: tool_name(argument)
Its result comes back as an Observation. When you can answer, reply with:
Answer: your answer
The tools:"""
_KEYWORD = re.compile(r"^[ \t*#]*(thought|action input|action|observation|(?:final )?answer)[ *]*:[ *]*", re.I | re.M)
_ACTION = re.compile(r"[`\s]*([\w.]+)[`* ]*(?::(.*)|\((.*)\)|(.*))", re.DOTALL)
_NAMED = re.compile(r"""(\w+)\s*=\s*(\[[^\]]*\]|"[^"]*"|'[^']*'|[^,]+)""")
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")


class TextProtocol:
    def __init__(self, adapter: Adapter, *, always: bool) -> None:
        """Unless `always`, a model has its native tool calling until the server says that it has none."""
        self._adapter = adapter
        self._always = always
        self._without_tools: set[str] = set()

    async def generate(self, model: str, request: Request, on_text: Callable[[str], None]) -> Reply:
        if not request.tools or not (self._always or model in self._without_tools):
            try:
                return await self._adapter.generate(model, request, on_text)
            except NoToolCalling:
                self._without_tools.add(model)
        written = passed_on = ""

        def on_piece(piece: str) -> None:
            nonlocal written, passed_on
            written += piece
            if passed_on or ("answer" in _sections(written) and not parse_reply(written, request.tools).calls):
                answer = _sections(written).get("answer", "")
                on_text(answer[len(passed_on) :])
                passed_on = answer

        system = "\n".join([request.system, _INSTRUCTIONS, *map(_described, request.tools)])
        plain = replace(request, system=system, messages=list(map(_as_prose, request.messages)), tools=())
        reply = await self._adapter.generate(model, plain, on_piece)
        message = reply.message if reply.message.calls else parse_reply(reply.message.text, request.tools)
        return replace(
            reply, message=message, thought=reply.thought or _sections(reply.message.text).get("thought", "")
        )

    async def close(self) -> None:
        await self._adapter.close()


def parse_reply(text: str, tools: Sequence[ToolSpec]) -> AssistantMessage:
    sections = _sections(text)
    action = _ACTION.match(sections.get("action", ""))
    if action is None or action[1].lower() in ("none", "answer"):
        return AssistantMessage(sections.get("answer", "" if sections else text).strip())
    typed = sections.get("action input") or action[2] or action[3] or action[4] or ""
    tool = next((tool for tool in tools if tool.name == action[1]), None)
    arguments = _arguments(typed.strip().strip("`").strip(), tool) if tool else {}
    return AssistantMessage(calls=(ToolCall(new_call_id(), action[1], arguments),))


def _sections(text: str) -> dict[str, str]:
    """The text under each keyword. An observation after an action is made up, as is all that follows it."""
    sections: dict[str, str] = {}
    keywords = list(_KEYWORD.finditer(text))
    for keyword, end in zip(keywords, [*(each.start() for each in keywords[1:]), len(text)], strict=False):
        name = keyword[1].lower().removeprefix("final ")
        if name == "observation" and "action" in sections:
            break
        sections.setdefault(name, text[keyword.end() : len(text) if name == "answer" else end])
        if name == "answer":
            break
    return sections


def _arguments(typed: str, tool: ToolSpec) -> dict[str, Any] | None:
    if typed.startswith("{"):
        return parse_arguments(typed[: typed.rfind("}") + 1] or typed)
    properties, typed = tool.parameters.get("properties", {}), typed.partition("\n")[0]
    names = list(properties)
    if (first := _NAMED.match(typed)) and first[1] in properties:
        values = dict(_NAMED.findall(typed))
    elif len(names) > 1:
        values = dict(zip(names, typed.split(",", len(names) - 1), strict=False))
    else:
        values = dict.fromkeys(names, typed)
    return {
        name: _value(text.strip(), properties.get(name, {}).get("type") == "array") for name, text in values.items()
    }


def _value(text: str, is_list: bool) -> str | list[str]:
    quoted = ["".join(groups) for groups in _QUOTED.findall(text)] if text[:1] in "[\"'" else []
    items = quoted or [text.strip("[]") if is_list else text]
    return items if is_list else items[0]


def _described(tool: ToolSpec) -> str:
    return f"{tool.name}({', '.join(tool.parameters.get('properties', ()))}): {tool.description}"


def _as_prose(message: Message) -> Message:
    if isinstance(message, ToolResult):
        return UserMessage(f"Observation: {message.text}")
    if isinstance(message, AssistantMessage):
        actions = [f"Action: {c.name}({json.dumps(c.arguments or {}, ensure_ascii=False)})" for c in message.calls]
        return AssistantMessage("\n".join(actions) or f"Answer: {message.text}")
    return message
