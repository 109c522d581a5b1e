"""OpenAI, and every server that speaks its API, through its SDK."""

import re
from typing import Any

import httpx2
import openai

from providers.chat_completions import ChatAdapter
from providers.messages import Adapter, Endpoint, Request

_OPENAI_URL = "https://api.openai.com/"
# A model on the user's own processor can take minutes to read a prompt.
_TIMEOUT = httpx2.Timeout(600, connect=5)


def connect(endpoint: Endpoint) -> Adapter:
    is_openai = endpoint.url.startswith(_OPENAI_URL)
    # The SDK takes these from the environment; they are no one else's business.
    withheld: Any = {} if is_openai else dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
    client = openai.AsyncOpenAI(
        api_key=endpoint.key or "none", base_url=endpoint.url, max_retries=0, timeout=_TIMEOUT, default_headers=withheld
    )
    return ChatAdapter(openai, client, httpx2.HTTPError, _options)


def _options(model: str, request: Request) -> dict[str, Any]:
    options: dict[str, Any] = {"stream_options": {"include_usage": True}}
    # OpenAI's newer models refuse the old name for the cap, and Ollama ignores the new one.
    is_openais = re.match(r"gpt-\d|o\d", model)
    options["max_completion_tokens" if is_openais else "max_tokens"] = request.max_output_tokens
    if re.match(r"gpt-(?:5\.|[6-9])", model) and "chat" not in model:
        options["reasoning_effort"] = "none"  # With any other, they refuse tools on this API.
    elif "gpt-oss" in model:
        options["reasoning_effort"] = "low"
    return options
