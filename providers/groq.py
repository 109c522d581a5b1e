"""Groq's chat completions, through its SDK."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import groq
import httpx

from providers.chat_completions import StreamedReply, allowance_from, new_call_id, request_body
from providers.errors import Transient, Unreachable, classify, error_fields
from providers.messages import Adapter, AssistantMessage, Endpoint, Reply, Request, ToolCall, parse_arguments


class GroqAdapter:
    def __init__(self, endpoint: Endpoint) -> None:
        self._client = groq.AsyncGroq(
            api_key=endpoint.key, base_url=endpoint.url, max_retries=0, timeout=httpx.Timeout(60, connect=5)
        )
        self._completions = self._client.chat.completions.with_raw_response

    async def generate(self, model: str, request: Request, on_text: Callable[[str], None]) -> Reply:
        body = request_body(model, request)
        body["max_completion_tokens"] = request.max_output_tokens
        if "gpt-oss" in model:
            body |= {"reasoning_effort": "low", "include_reasoning": False}
        elif model.startswith("qwen/"):
            body["reasoning_format"] = "hidden"
        reply = StreamedReply(on_text)
        try:
            response = await self._completions.create(**body)
            stream: Any = await response.parse()
            async with stream:
                async for chunk in stream:
                    reply.add(chunk.to_dict(warnings=False))
        except groq.APIConnectionError as error:
            raise Unreachable(str(error)) from error
        except groq.APIError as error:
            fields = error_fields(error.body)
            if fields.get("code") in ("tool_use_failed", "output_parse_failed"):
                return _refused_call(fields)
            if isinstance(error, groq.APIStatusError):
                raise classify(error.status_code, error.body, error.response.headers) from error
            raise classify(None, error.body or error.message, {}) from error
        except (httpx.HTTPError, ValueError) as error:
            raise Transient("the reply broke off") from error
        return reply.finish(allowance_from(response.headers))

    async def close(self) -> None:
        await self._client.close()


def _refused_call(fields: Mapping[str, Any]) -> Reply:
    """Groq validates calls itself. Recover the call, so that the model hears from our tools what was wrong."""
    attempt = parse_arguments(str(fields.get("failed_generation") or "")) or {}
    if not isinstance(name := attempt.get("name"), str):
        return Reply(AssistantMessage(), rejected_call=str(fields.get("message") or "invalid tool call"))
    arguments = attempt.get("arguments")
    parsed = parse_arguments(arguments if isinstance(arguments, str) else json.dumps(arguments))
    return Reply(AssistantMessage(calls=(ToolCall(new_call_id(), name, parsed),)))


def connect(endpoint: Endpoint) -> Adapter:
    return GroqAdapter(endpoint)
