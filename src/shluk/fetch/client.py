"""Concurrent downloads: paced per host, retried, capped, and kept off private addresses."""

import asyncio
import errno
import socket
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import aiohttp
from yarl import URL

from shluk.fetch.response import Failure, Request, Response, retry_delay
from shluk.settings import FetchSettings
from shluk.urls import host_of, is_public_ip, is_web, request_form

MAX_REDIRECTS = 10
REQUESTS_PER_HOST = 2
# After this many failed tries in a row, a host's other links are left for a later run.
HOST_FAILURE_LIMIT = 8
USER_AGENT = "Mozilla/5.0 (compatible; shluk)"
_PRIVATE = "a private or loopback address (--allow-private permits it)"
_NO_ROUTE = (errno.ENETUNREACH, errno.ENETDOWN)

Handler = Callable[[Request, Response], Awaitable[None]]


@dataclass
class _Host:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(REQUESTS_PER_HOST))
    next_turn: float = 0.0
    failures: int = 0
    # Once set, this answers for the host's remaining links.
    given_up: Response | None = None


def download(
    requests: Iterable[Request], handle: Handler, settings: FetchSettings, allow_private: bool
) -> None:
    """Call `handle` once for each request. A slow handler slows the downloads, bounding memory."""

    async def run() -> None:
        async with _session(_public_socket) as guarded, _session(None) as trusting:
            client = _Client(trusting if allow_private else guarded, trusting, settings)
            await asyncio.gather(*(client.serve(request, handle) for request in requests))

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(run())
    # A notebook's thread already runs a loop.
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def _public_socket(address: Any) -> socket.socket:
    """Checked at connection time, so that a name cannot resolve one way and connect another."""
    family, kind, protocol, _, (ip, *_) = address
    try:
        public = is_public_ip(ip)
    except ValueError:  # spellings such as 2130706433
        public = False
    if not public:
        raise OSError(errno.EACCES, _PRIVATE)
    return socket.socket(family, kind, protocol)


def _session(socket_factory: Any) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2, socket_factory=socket_factory),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": USER_AGENT},
        timeout=aiohttp.ClientTimeout(),
        max_field_size=65_536,
    )


class _Client:
    def __init__(
        self, found: aiohttp.ClientSession, typed: aiohttp.ClientSession, settings: FetchSettings
    ) -> None:
        self.found, self.typed, self.settings = found, typed, settings
        self.hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self.workers = asyncio.Semaphore(settings.workers)

    async def serve(self, request: Request, handle: Handler) -> None:
        host = self.hosts[host_of(request_form(request.url))]
        for attempt in range(self.settings.retries + 1):
            # The worker's slot lasts through the handling. The host's ends with the download.
            async with AsyncExitStack() as working:
                async with host.slots:
                    await self._turn(host)
                    await working.enter_async_context(self.workers)
                    refusal = host.given_up and replace(host.given_up, url=request.url)
                    response = refusal or await self._follow(request)
                    again = not refusal and self._worth_retrying(host, response, attempt)
                if not again:
                    return await handle(request, response)
            await asyncio.sleep(self.settings.host_interval_seconds * 2**attempt)
        return None

    async def _turn(self, host: _Host) -> None:
        while not host.given_up and (wait := host.next_turn - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        host.next_turn = time.monotonic() + self.settings.host_interval_seconds

    def _worth_retrying(self, host: _Host, response: Response, attempt: int) -> bool:
        asked = retry_delay(response, datetime.now(UTC))
        answering = self.hosts[host_of(response.url)]
        if response.failure is Failure.PRIVATE:
            host.next_turn = 0  # nothing was sent
        if asked is not None and asked > self.settings.max_wait_seconds:
            detail = f"the host asks to wait {asked:.0f} seconds; left for a later run"
            answering.given_up = Response(response.url, failure=Failure.DEFERRED, detail=detail)
            return False
        if asked is not None:
            answering.next_turn = time.monotonic() + asked
        again = response.transient and attempt < self.settings.retries
        host_trouble = response.status == 429 or (
            not response.status
            and response.failure in (Failure.CONNECTION, Failure.TIMEOUT, Failure.NO_NETWORK)
        )
        answering.failures = answering.failures + 1 if host_trouble else 0
        if answering.failures >= HOST_FAILURE_LIMIT:
            detail = f"not asked, as its host kept failing: {response.problem}"
            answering.given_up = Response(
                "", failure=response.failure or Failure.DEFERRED, detail=detail
            )
        return again

    async def _follow(self, request: Request) -> Response:
        """One attempt, redirects included. Cookies last for this chain only."""
        url, permanent, seconds = request_form(request.url), True, self.settings.request_seconds
        cookies = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        for hop in range(MAX_REDIRECTS + 1):
            session = self.typed if request.typed and not hop else self.found
            started = time.monotonic()
            response = await _ask(session, url, request, cookies, seconds)
            if not response.location:
                return replace(response, redirected=hop > 0, permanent=permanent)
            seconds -= time.monotonic() - started
            url, permanent = response.location, permanent and response.status in (301, 308)
            if refusal := request.refuse(url) if is_web(url) else "not a web address":
                detail = f"its redirect was not followed: {refusal}"
                return Response(url, failure=Failure.REFUSED, detail=detail, redirected=True)
            host = self.hosts[host_of(url)]
            await self._turn(host)
            if host.given_up:
                return replace(host.given_up, url=url)
        detail = f"a redirect loop, ended after {MAX_REDIRECTS} hops"
        return Response(url, failure=Failure.LOOP, detail=detail)


async def _ask(
    session: aiohttp.ClientSession,
    url: str,
    request: Request,
    cookies: aiohttp.CookieJar,
    seconds: float,
) -> Response:
    response = Response(url)
    try:
        address = URL(url)
        sent: Mapping[str, Any] = cookies.filter_cookies(address)
        async with (
            asyncio.timeout(seconds),
            session.get(
                address, headers=request.headers, cookies=sent, allow_redirects=False
            ) as raw,
        ):
            cookies.update_cookies(raw.cookies, address)
            headers = {key.lower(): value for key, value in raw.headers.items()}
            response = Response(url, raw.status, raw.content_type, raw.charset, headers)
            if raw.status in (301, 302, 303, 307, 308) and "location" in headers:
                return replace(
                    response, location=request_form(str(address.join(URL(headers["location"]))))
                )
            body = bytearray()
            async for chunk in raw.content.iter_any():
                body += chunk
                if len(body) > request.megabytes * 2**20:
                    detail = f"stopped at the size limit of {request.megabytes:g} MB"
                    return replace(response, failure=Failure.TOO_LARGE, detail=detail)
                if not request.wants(response.content_type, bytes(body[:16])):
                    break
            return replace(response, body=bytes(body))
    except TimeoutError:
        detail = f"stopped at the time limit of {seconds:.0f} seconds"
        return replace(response, failure=Failure.TIMEOUT, detail=detail)
    except (aiohttp.ClientError, OSError, ValueError) as error:
        failure, detail = _explain(error)
        return replace(response, failure=failure, detail=detail)


def _explain(error: Exception) -> tuple[Failure, str]:
    if _PRIVATE in str(error):
        return Failure.PRIVATE, _PRIVATE
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure.NO_NETWORK, "the host's name was not found"
    if getattr(error, "errno", None) in _NO_ROUTE:
        return Failure.NO_NETWORK, "the network is unreachable"
    if isinstance(error, aiohttp.ClientSSLError):
        return Failure.INVALID, "its certificate or TLS set-up is not valid"
    if isinstance(error, aiohttp.ClientConnectorError):
        return Failure.CONNECTION, "the connection was refused"
    if isinstance(error, ValueError):
        return Failure.INVALID, "the address is not valid"
    return Failure.CONNECTION, f"the connection broke ({type(error).__name__})"
