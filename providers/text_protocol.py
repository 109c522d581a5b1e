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
_KEYWORD = re.compile(
    r"(?:^[ \t*#]*|(?<=\. )(?=Action: \w+[(:]))(thought|action input|action|observation|(?:final )?answer)[ *]*:[ *]*",
    re.IGNORECASE | re.MULTILINE,
)
_ACTION = re.compile(r"[`\s]*([\w.]+)[`*]*(?: ?:(.*)|\((.*)\)| \(([^()]*)\)\s*$|(.*))", re.DOTALL)
_NAMED = re.compile(r"""(\w+)\s*=\s*(\[[^\]]*\]|"[^"]*"|'[^']*'|[^,]+)""")
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")


class TextProtocol:
    def __init__(self, adapter: Adapter, *, always: bool) -> None:
        """Unless `always`, a model has its native tool calling until the server says that it has none."""
        self._adapter = adapter
        self._always = always
        self._without_tools: set[str] = set()

    async def generate(self, model: str, request: Request, on_text: Callable[[str], None]) -> Reply:
        if not (self._always or model in self._without_tools):
            try:
                return await self._adapter.generate(model, request, on_text)
            except NoToolCalling:
                self._without_tools.add(model)
        if not request.tools:
            reply = await self._adapter.generate(model, request, on_text)
            return replace(reply, message=replace(reply.message, text=_answer(reply.message.text)))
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
    tool = next((tool for tool in tools if action and tool.name == action[1]), None)
    # A report may have a line that starts with "Action:" too; only what looks like a call is one.
    if action is None or not (tool or action[3] is not None or "_" in action[1]):
        return AssistantMessage(_answer(text))
    typed = sections.get("action input") or next(filter(None, action.groups()[1:]), "")
    arguments = _arguments(typed.strip().strip("`").strip(), tool) if tool else {}
    return AssistantMessage(calls=(ToolCall(new_call_id(), action[1], arguments),))


def _answer(text: str) -> str:
    """What follows "Answer:", or else all but an opening thought."""
    sections = _sections(text)
    opens_with_a_thought = next(iter(sections), "") == "thought" and _KEYWORD.match(text.lstrip())
    return sections.get("answer", text.lstrip().partition("\n")[2] if opens_with_a_thought else text).strip()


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
    properties, typed = (
        tool.parameters.get("properties", {}),
        " ".join(typed.split()) if typed[:1] == "[" else typed.partition("\n")[0],
    )
    names = list(properties)
    if (first := _NAMED.match(typed)) and (first[1] in properties or len(names) == 1):
        values = {name if name in properties else names[0]: value for name, value in _NAMED.findall(typed)}
    elif len(names) > 1:
        values = dict(zip(names, typed.split(",", len(names) - 1), strict=False))
    else:
        values = dict.fromkeys(names, typed)
    return {
        name: _value(text.strip(), properties.get(name, {}).get("type") == "array") for name, text in values.items()
    }


def _value(text: str, is_list: bool) -> str | list[str]:
    quoted = ["".join(groups) for groups in _QUOTED.findall(text)] if text[:1] + text[-1:] in ("[]", '""', "''") else []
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
