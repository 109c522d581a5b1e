"""The server's side of the APIs, with the refusals that the real ones make."""

import json
from html import escape
from uuid import uuid4


def _pieces(text):
    return [text[start : start + 16] for start in range(0, len(text), 16)]


def _as_json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _calls_text(calls):
    return " ".join(f"{call['function']['name']} {call['function']['arguments']}" for call in calls)


def _invalid(message):
    return 400, {"code": "invalid_request", "message": message}


class ChatCompletions:
    name = "chat"

    def refusal(self, body):
        calls = [call["id"] for message in body["messages"] for call in message.get("tool_calls", [])]
        if calls != [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]:
            return _invalid("every tool call needs its result")
        if any(set(message) - {"role", "content", "tool_calls", "tool_call_id"} for message in body["messages"]):
            return _invalid("unsupported property in a message")
        return _invalid("tools must be an array") if body.get("tools", True) is None else None

    def prompt(self, body):
        texts = [f"{m['content']}{_calls_text(m['tool_calls']) if 'tool_calls' in m else ''}" for m in body["messages"]]
        return "\n".join([json.dumps(body.get("tools", "")), *texts])

    def whole(self, turn, input_tokens, output_tokens):
        calls = [
            {"id": uuid4().hex, "type": "function", "function": {"name": name, "arguments": _as_json(arguments)}}
            for name, arguments in turn.calls
        ]
        choice = {
            "index": 0,
            "finish_reason": "stop",
            "message": {"role": "assistant", "content": turn.text, "tool_calls": calls},
        }
        usage = {
            "prompt_tokens": input_tokens,
            "completion_tokens": output_tokens,
            "total_tokens": input_tokens + output_tokens,
        }
        return {"id": "c", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}

    def events(self, seen, turn, input_tokens, output_tokens):
        def chunk(delta, finish=None, **more):
            choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
            data = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": choices}
            return f"data: {json.dumps(data | more)}\n\n"

        for piece in _pieces(turn.thought):
            yield chunk({"reasoning": piece}), len(piece)
        for piece in _pieces(turn.text):
            yield chunk({"content": piece}), len(piece)
        for index, (name, arguments) in enumerate(turn.calls):
            function = {"name": name, "arguments": _as_json(arguments)}
            call = {"index": index, "id": uuid4().hex, "type": "function", "function": function}
            yield chunk({"tool_calls": [call]}), len(function["arguments"])
        if turn.ending == "error":
            yield 'event: error\ndata: {"error": {"message": "over capacity", "type": "server_error"}}\n\n', 0
        elif turn.ending in ("stop", "length"):
            usage = {"prompt_tokens": input_tokens, "completion_tokens": output_tokens}
            finish = "tool_calls" if turn.calls else turn.ending
            if "stream_options" in seen.body:
                yield chunk({}, finish) + chunk({}, usage=usage, choices=[]), 0
            else:
                yield chunk({}, finish, usage=usage), 0
            yield "data: [DONE]\n\n", 0


class Interactions:
    name = "interactions"

    def __init__(self, stored):
        self._stored = stored

    def refusal(self, body):
        if "previous_interaction_id" in body and body["previous_interaction_id"] not in self._stored:
            return 404, {"code": "not_found", "message": "Requested entity was not found."}
        signed = False
        for step in body["input"]:
            signed = signed or step.get("signature") == self._signature(body)
            if step["type"] == "function_call" and not signed:
                return _invalid("Function call is missing a thought signature")
            if step["type"] == "function_result" and "name" not in step:
                return _invalid("Missing name in function result")
        return None

    def _signature(self, body):
        return body["model"].encode().hex().ljust(64, "0")

    def _history(self, body):
        def text(step):
            blocks = [block["text"] for block in step.get("content", [])]
            return step.get("result") or "".join(blocks) or json.dumps(step.get("arguments", ""))

        return [*self._stored.get(body.get("previous_interaction_id"), []), *map(text, body["input"])]

    def prompt(self, body):
        return "\n".join([json.dumps(body.get("tools", "")), body["system_instruction"], *self._history(body)])

    def events(self, seen, turn, input_tokens, output_tokens):
        def event(kind, characters=0, **data):
            return f"event: {kind}\ndata: {json.dumps({'event_type': kind} | data)}\n\n", characters

        identity = f"v1_{uuid4().hex}" if seen.body.get("store", True) else ""
        if identity:
            self._stored[identity] = [*self._history(seen.body), turn.text]
        steps = [({"type": "thought"}, [{"type": "thought_signature", "signature": self._signature(seen.body)}])]
        if turn.text:
            steps.append(({"type": "model_output"}, [{"type": "text", "text": p} for p in _pieces(turn.text)]))
        for name, arguments in turn.calls:
            start = {"type": "function_call", "id": uuid4().hex, "name": name, "arguments": {}}
            steps.append((start, [{"type": "arguments_delta", "arguments": _as_json(arguments)}]))
        yield event("interaction.created", interaction={"id": identity, "status": "in_progress"})
        for index, (start, deltas) in enumerate(steps):
            yield event("step.start", len(turn.thought) * (index == 0), index=index, step=start)
            for delta in deltas:
                yield event("step.delta", len(delta.get("text", delta.get("arguments", ""))), index=index, delta=delta)
            yield event("step.stop", index=index)
        if turn.ending == "error":
            yield event("error", error={"code": "api_error", "message": "Internal error"})
        elif turn.ending in ("stop", "length"):
            status = "requires_action" if turn.calls else "incomplete" if turn.ending == "length" else "completed"
            usage = {"total_input_tokens": input_tokens, "total_output_tokens": output_tokens}
            yield event("interaction.completed", interaction={"id": identity, "status": status, "usage": usage})
            yield "event: done\ndata: [DONE]\n\n", 0


def _duckduckgo(rows):
    item = '<div class="result__body"><h2>{title}</h2><a href="{url}">{content}</a></div>'
    return "".join(item.format(**{name: escape(value) for name, value in row.items()}) for row in rows)


def _wikipedia(rows):
    pages = [
        {"index": n, "fullurl": r["url"], "title": r["title"], "extract": r["content"]} for n, r in enumerate(rows)
    ]
    return {"query": {"pages": pages[::-1]}} if pages else {"batchcomplete": True}


SEARCH_REPLIES = {"duckduckgo": _duckduckgo, "wikipedia": _wikipedia, "searxng": lambda rows: {"results": rows}}
