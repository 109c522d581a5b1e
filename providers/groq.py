"""Groq, through its SDK."""

from typing import Any

import groq
import httpx

from providers.chat_completions import ChatAdapter
from providers.messages import Adapter, Endpoint, Request


def connect(endpoint: Endpoint) -> Adapter:
    client = groq.AsyncGroq(
        api_key=endpoint.key, base_url=endpoint.url, max_retries=0, timeout=httpx.Timeout(30, connect=5)
    )
    return ChatAdapter(groq, client, httpx.HTTPError, _options)


def _options(model: str, request: Request) -> dict[str, Any]:
    options: dict[str, Any] = {"max_completion_tokens": request.max_output_tokens}
    if "gpt-oss" in model:
        options["reasoning_effort"] = "low"
    elif model.startswith("qwen/"):
        options["reasoning_format"] = "parsed"
    return options
