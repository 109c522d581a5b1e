"""Asking a search service that answers plain GET requests with JSON."""

from collections.abc import Mapping
from typing import Any

import httpx2

from providers.errors import RateLimited, Transient, Unreachable, parse_duration
from tools.errors import SearchFailed


async def get_json(client: httpx2.AsyncClient, url: str, parameters: Mapping[str, Any], *, if_refused: str) -> Any:
    try:
        response = await client.get(url, params=parameters, timeout=15, follow_redirects=True)
        if response.status_code == 429:
            raise RateLimited("too many requests", parse_duration(response.headers.get("retry-after", "")))
        if response.is_client_error:
            raise SearchFailed(if_refused)
        reply = dict(response.raise_for_status().json())
        if "error" in reply:
            raise Transient(str(reply["error"]))
        return reply
    except httpx2.TransportError as error:
        raise Unreachable(str(error)) from error
    except (httpx2.HTTPError, ValueError, TypeError) as error:
        raise Transient(str(error)) from error
