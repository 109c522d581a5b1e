"""An HTTP transport that keeps pages from reaching into the user's own network."""

import socket
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any, cast
from urllib.request import getproxies, proxy_bypass

import httpcore2
import httpx2

from providers.runtime import Pool
from tools.errors import Unreadable

Resolver = Callable[[str], Awaitable[list[str]]]

_NAT64 = ip_network("64:ff9b::/96")
_SECONDS_AN_ADDRESS = 2.5
# Look-ups have their own threads, so that they never queue behind page extraction.
_lookups = Pool(32)


async def system_resolver(host: str) -> list[str]:
    records = await _lookups.run(socket.getaddrinfo, host, None, 0, socket.SOCK_STREAM)
    return list(dict.fromkeys(str(record[4][0]) for record in records))


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved


class Guard(httpcore2.AsyncNetworkBackend):
    """Connects to the very addresses that it checked, so a changed DNS answer gains nothing."""

    def __init__(self, allowed_hosts: Collection[str], resolver: Resolver) -> None:
        self._allowed = {host.lower().strip("[]") for host in allowed_hosts}
        self._resolver = resolver
        self._network = cast(httpcore2.AsyncNetworkBackend, httpcore2.AnyIOBackend())

    async def checked_addresses(self, host: str, port: int | None) -> list[str]:
        addresses = await self._resolver(host)
        allowed = {host.lower(), f"{host.lower()}:{port}"} & self._allowed
        if not allowed and not all(map(is_public, addresses)):
            raise Unreadable(f"{host} is a private address; to read it, add it to RESEARCH_AGENT_ALLOW_HOSTS")
        return addresses

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Any = None,
    ) -> httpcore2.AsyncNetworkStream:
        try:
            *others, last = await self.checked_addresses(host, port)
        except (OSError, ValueError) as error:
            raise httpcore2.ConnectError(f"no address for {host}") from error
        for address in others:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return await self._network.connect_tcp(address, port, _SECONDS_AN_ADDRESS)
        return await self._network.connect_tcp(last, port, timeout)


class GuardedTransport(httpx2.AsyncBaseTransport):
    def __init__(self, allowed_hosts: Collection[str], resolver: Resolver) -> None:
        self._guard = Guard(allowed_hosts, resolver)
        context = httpx2.create_ssl_context()
        self._direct = httpx2.AsyncHTTPTransport(verify=context)
        # httpx2 has no parameter for a network back end.
        self._direct._pool = httpcore2.AsyncConnectionPool(
            ssl_context=context, max_connections=200, keepalive_expiry=5, network_backend=self._guard
        )
        self._proxies = getproxies()
        self._proxied: dict[str, httpx2.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        url = request.url
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass(url.host):
            return await self._direct.handle_async_request(request)
        # The proxy makes the connection, and may know names that this machine does not.
        with suppress(OSError):
            await self._guard.checked_addresses(url.host, url.port)
        if proxy not in self._proxied:
            self._proxied[proxy] = httpx2.AsyncHTTPTransport(proxy=proxy if "://" in proxy else f"http://{proxy}")
        return await self._proxied[proxy].handle_async_request(request)

    async def aclose(self) -> None:
        for transport in (self._direct, *self._proxied.values()):
            await transport.aclose()
