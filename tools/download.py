"""Getting a page's bytes, within limits."""

from collections.abc import Collection
from dataclasses import dataclass

import httpx2

from citations.urls import is_web_url
from tools import USER_AGENT
from tools.addresses import GuardedTransport, Resolver, system_resolver
from tools.errors import Unreadable

LARGEST_MEGABYTES = 40
MOST_REDIRECTS = 8
_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; {USER_AGENT})",
    "Accept": "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.5",
}


@dataclass(frozen=True)
class Download:
    url: str
    content_type: str
    body: bytes


class Downloader:
    def __init__(self, allowed_hosts: Collection[str], resolver: Resolver = system_resolver) -> None:
        transport = GuardedTransport(allowed_hosts, resolver)
        self._client = httpx2.AsyncClient(transport=transport, headers=_HEADERS, timeout=None)

    async def get(self, url: str) -> Download:
        """The caller sets the deadline."""
        try:
            # Left to follow redirects itself, the client would read each one's body with no limit.
            for _ in range(MOST_REDIRECTS + 1):
                if not is_web_url(url):
                    raise Unreadable("it is not a web address")
                async with self._client.stream("GET", url) as response:
                    if response.next_request is None:
                        return Download(url, response.headers.get("content-type", ""), await _body(response))
                    url = str(response.next_request.url)
        except httpx2.ConnectError as error:
            raise Unreadable("no connection could be made") from error
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, ImportError) as error:
            raise Unreadable(f"the download failed ({type(error).__name__})") from error
        raise Unreadable(f"it redirects more than {MOST_REDIRECTS} times")

    async def close(self) -> None:
        await self._client.aclose()


async def _body(response: httpx2.Response) -> bytes:
    if not response.is_success:
        raise Unreadable(f"the site answered HTTP {response.status_code}")
    if response.headers.get("content-type", "").startswith(("image/", "audio/", "video/")):
        raise Unreadable("it is not text")
    declared = response.headers.get("content-length", "")
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if max(len(body), int(declared) if declared.isdecimal() else 0) > LARGEST_MEGABYTES * 2**20:
            raise Unreadable(f"it is larger than {LARGEST_MEGABYTES} MB")
    return bytes(body)
